"""Installs each GUI toolkit's adapter lazily, when the game imports that toolkit."""

from __future__ import annotations

import importlib
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, Sequence

import noughts_clock as clock
import noughts_win32

# The function that patches each module after it loads.
PATCH_FUNCTIONS = {
    "tkinter": "noughts_tk.patch_module",
    "tkinter.simpledialog": "noughts_tk_dialogs.patch_module",
    "PIL.ImageTk": "noughts_tk_images.patch_module",
    "pygame": "noughts_pygame.patch_module",
    "ctypes": "noughts_win32.patch_ctypes",
}


class PatchingFinder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in PATCH_FUNCTIONS else None
        if spec is None or spec.loader is None:
            return None
        adapter_name, function_name = PATCH_FUNCTIONS[name].split(".")
        if name == "tkinter":
            sys.modules["_tkinter"] = importlib.import_module(adapter_name).create_native_module()
        loader: Any = spec.loader
        original_exec_module = loader.exec_module

        def exec_and_patch(module: ModuleType) -> None:
            original_exec_module(module)
            getattr(importlib.import_module(adapter_name), function_name)(module)

        loader.exec_module = exec_and_patch
        return spec


def install() -> None:
    os.environ.update(
        SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1"
    )
    # numpy would start a thread for each core, and stop them again at every fork.
    os.environ.update(OPENBLAS_NUM_THREADS="1")
    clock.install()
    sys.meta_path.insert(0, PatchingFinder())
    if "ctypes" in sys.modules:
        noughts_win32.patch_ctypes(sys.modules["ctypes"])

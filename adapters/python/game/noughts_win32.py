"""Stubs for the modules and functions that exist only on Windows."""

from __future__ import annotations

import os
import sys
import sysconfig
from types import ModuleType
from typing import Any, Callable

import noughts_host as host
from noughts_console import do_nothing, install_stub_module, read_line

SCREEN_SIZE = (1920, 1080)
# A loop that waits for a key polls at least this often. One that discards pending keys polls once.
MIN_POLL_COUNT = 3
CTYPES_NAMES = ("windll", "oledll", "WinDLL", "OleDLL", "GetLastError")
STUBBED_MODULES = ("winsound", "win32api", "win32con", "win32console", "win32gui")

polled_steps: list[int] = []


class Win32Stub(int):
    """A library, function or constant. A call does nothing, and returns 1 for success."""

    def __getattr__(self, name: str) -> Any:
        return get_stub(name)

    def __call__(self, *_: object, **__: object) -> Win32Stub:
        return Win32Stub(1)


def get_system_metric(index: int) -> int:
    return SCREEN_SIZE[index % 2]


def get_stub(name: str) -> object:
    if name.startswith("__"):
        raise AttributeError(name)
    results: dict[str, object] = {
        "GetSystemMetrics": get_system_metric,
        "GetDpiForSystem": lambda: 96,
        "GetDpiForWindow": lambda _: 96,
        "GetScaleFactorForDevice": lambda _: 100,
        "SM_CXSCREEN": 0,
    }
    return results.get(name, Win32Stub(1))


def read_key() -> str:
    """Reads a key press as the first character of a line. An empty line is the Enter key."""
    return read_line()[:1] or "\r"


def poll_key() -> bool:
    polled_steps.append(len(host.completed_steps))
    del polled_steps[:-MIN_POLL_COUNT]
    return polled_steps.count(polled_steps[-1]) == MIN_POLL_COUNT


def print_key(key: str | bytes) -> None:
    print(key.decode() if isinstance(key, bytes) else key, end="")


def patch_ctypes(ctypes: ModuleType) -> None:
    """Adds the Windows loaders, except for libraries, which detect Windows by their presence."""
    library_directories = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib"))
    original_getattr: Callable[[str], object] | None = vars(ctypes).get("__getattr__")

    def get_attribute(name: str) -> object:
        caller_path = sys._getframe(1).f_code.co_filename
        is_library = caller_path.startswith(library_directories) or "-packages" in caller_path
        if name in CTYPES_NAMES and not is_library:
            return Win32Stub(1)
        # `from ctypes import *` copies the names in `__all__`.
        if name == "__all__" and not is_library:
            return [*CTYPES_NAMES, *(name for name in vars(ctypes) if not name.startswith("_"))]
        if original_getattr:
            return original_getattr(name)
        raise AttributeError(f"module 'ctypes' has no attribute {name!r}")

    if sys.platform != "win32":
        vars(ctypes).update(__getattr__=get_attribute)


def install() -> None:
    """Installs the stubs. On Windows, they keep a game from using the real console or speaker."""
    for name in STUBBED_MODULES:
        install_stub_module(name, __getattr__=get_stub)
    vars(os).update(startfile=do_nothing)
    if sys.platform != "win32":
        install_stub_module("msvcrt")
    vars(__import__("msvcrt")).update(
        getch=lambda: read_key().encode(),
        getche=lambda: read_key().encode(),
        getwch=read_key,
        getwche=read_key,
        kbhit=poll_key,
        putch=print_key,
        putwch=print_key,
    )

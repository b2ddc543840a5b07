"""Lets a game run without the packages that do not affect play: those for colour, banners, sound
or Windows, and unused ones.
"""

from __future__ import annotations

import ast
import importlib.util

import noughts_win32
from noughts_console import do_nothing, install_stub_module


class ColorStub:
    def __getattr__(self, _: str) -> str:
        return ""


def install() -> None:
    noughts_win32.install()
    install_stub_module("playsound", playsound=do_nothing)
    install_stub_module("pyttsx3", init=noughts_win32.Win32Stub(1))
    if not is_installed("pyfiglet"):
        install_stub_module("pyfiglet", figlet_format=lambda text, *_, **__: str(text))
    if not importlib.util.find_spec("colorama"):
        color_stubs = dict.fromkeys(["Fore", "Back", "Style"], ColorStub())
        install_stub_module(
            "colorama",
            init=do_nothing,
            deinit=do_nothing,
            just_fix_windows_console=do_nothing,
            **color_stubs,
        )
    if not importlib.util.find_spec("termcolor"):
        install_stub_module(
            "termcolor",
            colored=lambda text, *_, **__: str(text),
            cprint=lambda text, *_, end="\n", **__: print(text, end=end),
        )


def drop_unused_imports(tree: ast.Module) -> None:
    """Removes the top-level imports of `tree` that are unused and not installed. Editors add such
    imports.
    """
    used_names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}

    def is_unused_and_missing(node: ast.stmt) -> bool:
        if not isinstance(node, (ast.Import, ast.ImportFrom)):
            return False
        names = {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
        module = getattr(node, "module", None) or node.names[0].name
        return names.isdisjoint({*used_names, "*"}) and not is_installed(module.partition(".")[0])

    tree.body = [node for node in tree.body if not is_unused_and_missing(node)]


def is_installed(package: str) -> bool:
    try:
        return importlib.util.find_spec(package) is not None
    except ValueError:  # A stub module, which has no `__spec__`.
        return True

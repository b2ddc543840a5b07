"""Prevents a learner's code from blocking on input, opening windows or running indefinitely."""

from __future__ import annotations

import builtins
import contextlib
import io
import os
import random
import re
import signal
import sys
import time
import types
from typing import Any, Callable, Iterator

GUI_PACKAGES = {"tkinter", "turtle", "pygame", "PyQt5", "PyQt6", "PySide6", "kivy", "pyglet"}
GUI_PACKAGES |= {"customtkinter", "Tkinter", "wx", "streamlit", "ipywidgets"}
FORMATTING_PACKAGES = {"colorama", "termcolor", "IPython", "rich"}
RANDOM_FUNCTIONS = (
    "random",
    "choice",
    "choices",
    "randint",
    "randrange",
    "sample",
    "shuffle",
    "uniform",
)
MARK_PROMPT_PATTERN = re.compile(r"\bx\b.*\bo\b|\bo\b.*\bx\b", re.IGNORECASE)

status = types.SimpleNamespace(is_loading=True, has_used_random=False, has_chosen_mark=False)


class Interruption(BaseException):
    """Aborts the learner's code. As a `BaseException`, it is not caught by `except Exception`."""

    def __init__(self, kind: str, message: str) -> None:
        self.kind, self.message = kind, message


class ModuleStub:
    """A stub for a missing or GUI module.

    After loading, a call raises `Interruption`, unless the package is for a GUI or for formatting.
    """

    _name = "tkinter"

    def __init__(self, name: str = "tkinter") -> None:
        self.__dict__.update(_name=name, __all__=[])

    def __getattr__(self, _: object) -> ModuleStub:
        return self

    __getitem__ = __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __or__ = __getattr__

    def __setitem__(self, *_: object) -> None:
        pass

    def __call__(self, *args: object, **kwargs: object) -> Any:
        if status.is_loading:
            is_decorator = len(args) == 1 and isinstance(args[0], types.FunctionType)
            return args[0] if is_decorator else self
        if self._name in GUI_PACKAGES | FORMATTING_PACKAGES:
            return self
        raise Interruption("module", self._name)

    def __iter__(self) -> Any:
        return iter(())

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (BaseClassStub,)


class BaseClassStub:
    """Replaces a `ModuleStub` that is used as a base class."""

    def __init__(self, *_: object, **__: object) -> None:
        pass

    def __getattr__(self, _: str) -> ModuleStub:
        return ModuleStub()


class NullOutput(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def handle_input(prompt: object = "") -> str:
    """Answers one prompt for X or O during loading, since many programs define their marks from it.

    Any other call raises `Interruption`.
    """
    if status.is_loading and not status.has_chosen_mark and MARK_PROMPT_PATTERN.search(str(prompt)):
        status.has_chosen_mark = True
        return "X"
    raise Interruption("input", "it waits for input")


def track_random_use(function: Callable[..., Any]) -> Callable[..., Any]:
    def call_and_record(*args: Any, **kwargs: Any) -> Any:
        status.has_used_random = True
        return function(*args, **kwargs)

    return call_and_record


def install() -> None:
    sys.stdout = sys.stderr = NullOutput()
    vars(time).update(sleep=lambda _: None)
    vars(os).update(system=lambda _: 0)
    vars(builtins).update(input=handle_input, print=lambda *_, **__: None)
    vars(random).update(
        {name: track_random_use(getattr(random, name)) for name in RANDOM_FUNCTIONS}
    )
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, handle_timeout)


def handle_timeout(_: int, frame: types.FrameType | None) -> None:
    """Raises `Interruption` unless `frame` is the adapter's. The timer repeats, to escape a bare
    `except`.
    """
    while frame and frame.f_globals.get("__name__") in ("noughts_guards", "contextlib"):
        frame = frame.f_back
    adapter_modules = ("__main__", "noughts_adapter", "noughts_loader")
    if frame and frame.f_globals.get("__name__") not in adapter_modules:
        raise Interruption("timeout", "it kept running")


@contextlib.contextmanager
def limit_cpu_time(seconds: float) -> Iterator[None]:
    """Interrupts the block after `seconds` of CPU time, so that system load changes no verdict.

    Does nothing on Windows, which has no `setitimer`.
    """
    if not hasattr(signal, "setitimer"):
        yield
        return
    outer_timer = signal.setitimer(signal.ITIMER_PROF, seconds, 0.01)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *outer_timer)

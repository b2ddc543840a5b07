"""Aborts a running game, even one whose `except:` clause retries `input` for ever."""

from __future__ import annotations

import sys
import types
from typing import Callable, NoReturn

is_unwinding = False


class GameAborted(BaseException):
    """Unwinds the stack to `run_abortable`."""


class LineTrap:
    """A frame's trace function, which raises `GameAborted` before the frame can run another line."""

    def __init__(self, frame: types.FrameType) -> None:
        self.frame, self.has_raised = frame, False

    def __call__(self, _frame: types.FrameType, event: str, _argument: object) -> LineTrap:
        if event != "line":
            return self
        self.has_raised = True
        # The traceback would keep `self` alive, and so prevent `__del__`.
        del self
        raise GameAborted

    def __del__(self) -> None:
        # Python disables tracing, and releases a trace function, when that function raises.
        if is_unwinding and self.has_raised:
            install_trap(self.frame)


def install_trap(frame: types.FrameType) -> None:
    frame.f_trace = LineTrap(frame)
    sys.settrace(lambda *_: None)


def abort_game() -> NoReturn:
    """Returns control to `run_abortable`, without running any more of the game's code."""
    global is_unwinding
    frames = []
    frame = sys._getframe().f_back
    while frame and frame.f_code is not run_abortable.__code__:
        frames.append(frame)
        frame = frame.f_back
    is_unwinding = True
    for frame in frames:
        # The import system must still release its locks, and `noughts_game` does not retry.
        has_handler = getattr(frame.f_code, "co_exceptiontable", True)
        path = frame.f_code.co_filename
        if has_handler and "importlib" not in path and not path.endswith("noughts_game.py"):
            install_trap(frame)
    raise GameAborted


def run_abortable(function: Callable[[], object]) -> None:
    """Runs `function` until it returns or calls `abort_game`."""
    global is_unwinding
    try:
        function()
    except GameAborted:
        pass
    finally:
        is_unwinding = False
        sys.settrace(None)

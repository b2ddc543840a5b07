"""Redirects the standard streams: output is buffered for the checker, which also supplies the
input.
"""

from __future__ import annotations

import builtins
import getpass
import io
import itertools
import os
import subprocess
import sys
import time
import types
from typing import Any

import noughts_host as host

# Only the last characters of the output are kept, since some searches print every position.
MAX_OUTPUT_LENGTH = 16_000
output_chunks: list[str] = []
write_count = 0
original_run = subprocess.run


def write(text: str) -> int:
    global write_count
    if text:
        write_count += 1
        output_chunks.append(text)
    if len(output_chunks) > 2 * MAX_OUTPUT_LENGTH:
        del output_chunks[:MAX_OUTPUT_LENGTH]
    return len(text)


def get_recent_output(count: int) -> str:
    """Returns the text of the last `count` writes, truncated to its last `MAX_OUTPUT_LENGTH`."""
    chunks, length = [], 0
    for text in itertools.islice(reversed(output_chunks), count):
        chunks.append(text)
        length += len(text)
        if length >= MAX_OUTPUT_LENGTH:
            break
    return "".join(reversed(chunks))[-MAX_OUTPUT_LENGTH:]


class CapturedOutput(io.TextIOBase):
    encoding = "utf-8"

    def write(self, text: str) -> int:
        return write(text)

    def reconfigure(self, **_: object) -> None:
        pass

    def fileno(self) -> int:
        return 1


class CheckerInput(io.TextIOBase):
    encoding = "utf-8"

    def readline(self, _: int = -1, /) -> str:  # type: ignore[override]
        return read_line() + "\n"

    def reconfigure(self, **_: object) -> None:
        pass


def read_line(prompt: object = "") -> str:
    output_chunks.append(str(prompt))
    return host.wait_for_input({"state": "typing"})


def report_output(screen: host.Screen) -> None:
    screen.setdefault("text", host.sanitize_text(get_recent_output(len(output_chunks))))
    output_chunks.clear()


def run_command(command: Any = "", *_: object, **__: object) -> int:
    """Replaces a shell command with a newline. Games run them mainly to clear the screen."""
    output_chunks.append("\n")
    return 0


def run_process(command: Any, *args: Any, **kwargs: Any) -> Any:
    if any(name in str(command) for name in ("cls", "clear")):
        return subprocess.CompletedProcess(command, run_command())
    return original_run(command, *args, **kwargs)


def install_stub_module(name: str, **members: object) -> None:
    """Registers a stub module `name` with the attributes `members`."""
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(members)


def do_nothing(*_: object, **__: object) -> None:
    pass


def get_display_attribute(name: str) -> object:
    """Returns a no-op for any `name` in `IPython.display`, except import attributes like
    `__path__`.
    """
    if name.startswith("__"):
        raise AttributeError(name)
    return do_nothing


def install() -> None:
    sys.stdout, sys.stderr, sys.stdin = CapturedOutput(), io.StringIO(), CheckerInput()
    host.screen_reporters.append(report_output)
    vars(builtins).update(input=read_line)
    vars(getpass).update(getpass=read_line)
    vars(time).update(sleep=do_nothing)
    vars(os).update(system=run_command, get_terminal_size=lambda *_: os.terminal_size((120, 50)))
    vars(subprocess).update(call=run_command, run=run_process)


def install_notebook() -> None:
    install_stub_module("IPython", __path__=[])
    install_stub_module("IPython.display", display=print, __getattr__=get_display_attribute)
    install_stub_module("google.colab", output=types.SimpleNamespace(clear=do_nothing))
    vars(sys.modules["IPython"]).update(display=sys.modules["IPython.display"])
    vars(builtins).update(display=print)

"""The `noughts` and `pbrain-noughts` commands, which run inside this interpreter."""

from __future__ import annotations

import os
import signal
import sys

from . import _native


def main() -> int:
    return run_command(sys.argv[1:])


def run_pbrain() -> int:
    return run_command(["gomocup"])


def run_command(arguments: list[str], *, prepend_interpreter: bool = False) -> int:
    _restore_signals()
    _add_interpreter_to_path(should_prepend=prepend_interpreter)
    return _native.run_command(["noughts", *arguments])


def _restore_signals() -> None:
    """Restores default actions, since Python's handler defers SIGINT until the command ends."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)


def _add_interpreter_to_path(*, should_prepend: bool) -> None:
    """Adds this interpreter's directory to PATH, so that `check` finds an unactivated environment.

    The `noughts` script appends it, because tools such as pipx install the script in an environment
    without the user's packages.
    """
    interpreter_path, search_path = [os.path.dirname(sys.executable)], os.get_exec_path()
    os.environ["PATH"] = os.pathsep.join(
        filter(
            None,
            interpreter_path + search_path if should_prepend else search_path + interpreter_path,
        )
    )

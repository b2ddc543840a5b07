"""Runs a learner's Python game as `python FILE` would, with the checker as its player."""

from __future__ import annotations

import ast
import os
import sys
import types
from typing import Any, Callable, NamedTuple

import noughts_adjusted_clock
import noughts_console as console
import noughts_deepcopy
import noughts_entry_point as entry_point
import noughts_file_lookup as file_lookup
import noughts_host as host
import noughts_import_stubs as import_stubs
import noughts_memo as memo
import noughts_patch as patch
import noughts_seeded_random as seeded_random
import noughts_shared_cache as shared_cache
import noughts_toolkits as toolkits
import noughts_tracer as tracer
from noughts_unwind import GameAborted


class Program(NamedTuple):
    code: types.CodeType
    has_relative_import: bool
    # The function that starts the game, if the file never calls it.
    entry_point_name: str | None


main_file: Any = None
# The compiled `main_file`, by its patched text.
programs: dict[str, Program] = {}
allows_memoization = False
traced_functions: list[str] = []


def parse_file(file: Any) -> ast.Module:
    try:
        return ast.parse(str(file["text"]), str(file["name"]))
    except SyntaxError:
        if not file["repaired_text"]:
            raise
    return ast.parse(str(file["repaired_text"]), str(file["name"]))


def compile_program(file: Any) -> Program:
    tree = parse_file(file)
    has_relative_import = any(
        isinstance(node, ast.ImportFrom) and node.level for node in ast.walk(tree)
    )
    if file["name"].endswith(".ipynb"):
        entry_point.extract_notebook_game(tree)
    import_stubs.drop_unused_imports(tree)
    code = compile(tree, file["name"], "exec")
    return Program(code, has_relative_import, entry_point.find_uncalled_entry_point(tree))


def run_main_file() -> None:
    file = patch.patch_file(main_file)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = os.path.abspath(file["name"])
    sys.argv[:1] = [file["name"]]
    if file["text"] not in programs:
        programs.clear()
        programs[file["text"]] = compile_program(file)
    program = programs[file["text"]]
    if program.has_relative_import:
        # Relative imports imply `python -m`. The parent directory is on `sys.path`.
        module.__package__ = os.path.basename(os.getcwd())
    exec(program.code, vars(module))  # noqa: S102 (this is the learner's program)
    if program.entry_point_name and len(host.completed_steps) == 1:
        vars(module)[program.entry_point_name]()


def run_game() -> None:
    """Runs the program from its start, and reports how it ends."""
    host.begin_game()
    try:
        run_main_file()
    except SystemExit:
        pass
    except GameAborted:
        raise
    except BaseException as error:  # noqa: BLE001 (the game may raise any exception)
        host.end_game(error)
    host.end_game()


def report_trace(screen: host.Screen) -> None:
    if traced_functions:
        screen["trace"] = tracer.stop_tracing()


def start_tracing() -> None:
    if traced_functions:
        memo.restore_functions()
        tracer.start_tracing(traced_functions)


def install(start_memoization: Callable[[], None]) -> None:
    """Patches the interpreter, once. `start_memoization` runs at the start of each step, if the
    setup allows memoization.
    """
    sys.dont_write_bytecode = True
    noughts_adjusted_clock.install()
    file_lookup.install()
    seeded_random.install()
    console.install()
    import_stubs.install()
    toolkits.install()
    memo.effect_counters.append(lambda: len(host.completed_steps))
    memo.console = console
    host.step_listeners.append(lambda: start_memoization() if allows_memoization else None)
    host.last_step_listeners.append(start_tracing)
    host.screen_reporters.append(report_trace)
    host.screen_reporters.append(lambda _: shared_cache.export_entries())


def apply_setup(setup: Any) -> None:
    """Selects the program and the options of the protocol's `setup`."""
    global main_file, allows_memoization, traced_functions
    main_file = setup["files"][-1]
    allows_memoization, traced_functions = setup["allows_memoization"], setup["traced_functions"]
    programs.clear()
    shared_cache.caches.clear()
    # The calls that a trace records are numbered by each run.
    shared_cache.is_enabled = not traced_functions
    sys.path.insert(0, os.path.dirname(os.path.abspath(main_file["name"])))
    # An editor runs a file from the project root, which may be the parent directory.
    sys.path.append(os.path.dirname(os.getcwd()))
    if main_file["name"].endswith(".ipynb"):
        console.install_notebook()
    if allows_memoization:
        noughts_deepcopy.install()

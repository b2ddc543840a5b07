"""Applies a candidate fix to the learner's code, in memory. See docs/internals/repair.md.

A *hunk* is `{file, line, old_lines, new_lines}`. A *hot patch* replaces the code objects of
functions that already exist, so that a candidate is tested from a snapshot, without a reload.
"""

from __future__ import annotations

import ast
import importlib.machinery
import json
import os
import re
import signal
import sys
import types
from typing import Any, Callable, Iterator

import noughts_memo as memo

# Encloses the JSON of a patch at the start of a step's input.
PATCH_DELIMITER = "\x01"
# The effects of a function with such a name are already in the program's state.
INITIALIZER_PATTERN = re.compile("init|setup|start|reset|new_?game", re.IGNORECASE)
TOP_LEVEL_LINE_PATTERN = re.compile(r"[^\s#)\]}]")

# The unpatched text of each file that the setup supplied, by absolute path.
source_texts: dict[str, str] = {}
# The hunks that apply to every file as it is loaded.
active_hunks: list[Any] = []
replaced_code: dict[types.FunctionType, types.CodeType] = {}
step_timeout_seconds = 0.0


class NeedsReloadError(Exception):
    """A game's patch cannot be applied as a hot patch. The checker matches this class's name."""


def apply_hunks(text: str, path: str, hunks: list[Any]) -> str:
    """Returns `text` with those of `hunks` applied whose file is `path`."""
    lines = text.split("\n")
    for hunk in sorted(hunks, key=lambda hunk: -hunk["line"]):
        if os.path.abspath(hunk["file"]) == os.path.abspath(path):
            start = hunk["line"] - 1
            lines[start : start + len(hunk["old_lines"])] = hunk["new_lines"]
    return "\n".join(lines)


def patch_file(file: Any) -> Any:
    """Returns the protocol's source `file` with `active_hunks` applied."""
    source_texts[os.path.abspath(file["name"])] = file["text"]
    keys = (key for key in ("text", "repaired_text") if file.get(key))
    return {**file, **{key: apply_hunks(file[key], file["name"], active_hunks) for key in keys}}


def read_source(path: str) -> str:
    if path in source_texts:
        return source_texts[path]
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()


def parse_enclosing_statement(text: str, line: int) -> ast.stmt:
    """Parses only the top-level statement of `text` that contains the 1-based `line`."""
    lines = text.split("\n")
    starts = [index for index, text in enumerate(lines) if TOP_LEVEL_LINE_PATTERN.match(text)]
    start = max((index for index in starts if index < line), default=0)
    end = min((index for index in starts if index >= line), default=len(lines))
    return ast.parse("\n" * start + "\n".join(lines[start:end])).body[0]


def iter_code(code: types.CodeType) -> Iterator[types.CodeType]:
    return (constant for constant in code.co_consts if isinstance(constant, types.CodeType))


def replace_function(statement: ast.stmt, line: int, path: str, scope: dict[str, Any]) -> bool:
    """Replaces the code of the function in `statement` whose body contains `line`. Returns whether
    that has the same effect as a reload.
    """
    names, node = [], statement
    if isinstance(node, ast.ClassDef):
        names.append(node.name)
        node = [node, *(member for member in node.body if member.lineno <= line)][-1]
    if not isinstance(node, ast.FunctionDef) or line <= node.lineno:
        return False
    if isinstance(statement, ast.ClassDef):
        statement.body = [node]
    code = compile(ast.Module([statement], []), path, "exec")
    target: Any = types.SimpleNamespace(**scope)
    for name in [*names, node.name]:
        code = [child for child in iter_code(code) if child.co_name == name][-1]
        target = vars(target)[name]
    while not isinstance(target, types.FunctionType) or hasattr(target, "__wrapped__"):
        target = getattr(target, "__func__", None) or target.__wrapped__
    frame: Any = sys._getframe()
    while frame and frame.f_code is not target.__code__:
        frame = frame.f_back
    if frame or target.__name__ != node.name or INITIALIZER_PATTERN.search(node.name):
        return False
    replaced_code.setdefault(target, target.__code__)
    target.__code__ = code.replace(co_filename=target.__code__.co_filename)
    return True


def replace_constant(statement: ast.stmt, scope: dict[str, Any]) -> bool:
    """Repeats `statement` if it assigns a literal list or tuple, and returns whether it does."""
    if not isinstance(statement, ast.Assign) or not isinstance(
        statement.value, (ast.List, ast.Tuple)
    ):
        return False
    ast.literal_eval(statement.value)
    exec(compile(ast.Module([statement], []), "<patch>", "exec"), scope)
    return True


def apply_hot_patch(hunks: list[Any], modules: list[Any], replaces_constants: bool = False) -> bool:
    """Reverts the previous hot patch, and applies `hunks` to `modules`. Returns `False` if they
    need a reload. Raises `SyntaxError` if the patched file does not parse.
    """
    memo.restore_functions()
    while replaced_code:
        function, code = replaced_code.popitem()
        function.__code__ = code
    scopes = {
        os.path.abspath(vars(module).get("__file__") or ""): vars(module) for module in modules
    }
    line_shifts: dict[str, int] = {}
    for hunk in sorted(hunks, key=lambda hunk: hunk["line"]):
        path = os.path.abspath(hunk["file"])
        text = apply_hunks(read_source(path), path, hunks)
        line = hunk["line"] + line_shifts.get(path, 0)
        growth = len(hunk["new_lines"]) - len(hunk["old_lines"])
        line_shifts[path] = line_shifts.get(path, 0) + growth
        try:
            statement = parse_enclosing_statement(text, line - (not hunk["new_lines"]))
            if not replace_function(statement, line, path, scopes[path]) and not (
                replaces_constants and replace_constant(statement, scopes[path])
            ):
                return False
        except SyntaxError:
            ast.parse(text)
            return False
        except (AttributeError, LookupError, ValueError):
            return False
    return True


def install_import_hook() -> None:
    """Makes `import` apply `active_hunks`."""
    loader_class: Any = importlib.machinery.SourceFileLoader
    get_original_code = loader_class.get_code

    def get_code(loader: Any, name: str) -> Any:
        path = os.path.abspath(loader.path)
        if all(os.path.abspath(hunk["file"]) != path for hunk in active_hunks):
            return get_original_code(loader, name)
        return compile(apply_hunks(read_source(path), path, active_hunks), loader.path, "exec")

    loader_class.get_code = get_code


def begin_step(text: str, is_first_step: bool, end_game: Callable[[Exception], object]) -> str:
    """Applies the patch at the start of a game's input `text`, if any, and returns the rest.

    The patch of the first step applies to files as they load, and a later one is a hot patch, whose
    failure is passed to `end_game`. A forked step exits after the patch's `timeout_seconds`.
    """
    global step_timeout_seconds
    if is_first_step:
        active_hunks.clear()
    if text.startswith(PATCH_DELIMITER):
        _, encoded_patch, text = text.split(PATCH_DELIMITER, 2)
        patch = json.loads(encoded_patch)
        step_timeout_seconds = patch["timeout_seconds"]
        if is_first_step:
            active_hunks.extend(patch["hunks"])
            install_import_hook()
        else:
            modules = [
                module for module in sys.modules.values() if type(module) is types.ModuleType
            ]
            try:
                if not apply_hot_patch(patch["hunks"], modules, replaces_constants=True):
                    end_game(NeedsReloadError())
            except SyntaxError as error:
                end_game(error)
    if step_timeout_seconds and hasattr(os, "fork"):
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, step_timeout_seconds)
    return text

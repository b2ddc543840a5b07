"""Runs a learner's files, and the modules that they import, to obtain their definitions."""

from __future__ import annotations

import ast
import builtins
import contextlib
import importlib.abc
import importlib.machinery
import os
import sys
import traceback
import types
from typing import Any, Iterator

from noughts_guards import GUI_PACKAGES, Interruption, ModuleStub, limit_cpu_time
from noughts_outline import generate_outlines, get_name
from noughts_patch import patch_file
from noughts_values import Json, sanitize_text

# An assignment may build a table, and an import may load numpy, so their timeout is multiplied.
SLOW_STATEMENT_TIMEOUT_FACTOR = 6
ASSIGNMENT_NODES = (ast.Assign, ast.AnnAssign)


class Loader(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, timeout_seconds: float) -> None:
        self.timeout_seconds, self.program_directory = timeout_seconds, os.getcwd()
        self.files: list[tuple[str, ast.Module, types.ModuleType]] = []
        self.description: Json = {"language": "python", "missing_modules": []}
        self.is_in_try_statement = False
        self.original_import = builtins.__import__
        vars(builtins).update(__import__=self.import_or_stub)
        sys.meta_path.insert(0, self)

    def uninstall(self) -> None:
        """Removes the import hooks, and the learner's modules from `sys.modules`."""
        vars(builtins).update(__import__=self.original_import)
        sys.meta_path.remove(self)
        modules = self.get_modules()
        for name in [name for name, module in sys.modules.items() if module in modules]:
            del sys.modules[name]

    def get_modules(self) -> list[types.ModuleType]:
        return list(dict.fromkeys(module for _, _, module in self.files))

    def get_outlines(self) -> list[Json]:
        return [
            outline
            for name, tree, module in self.files
            for outline in generate_outlines(tree, name, vars(module), {})
        ]

    def import_or_stub(self, name: str, scope: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Replaces `__import__`. A learner's failed import returns a stub, except in a `try`
        statement.
        """
        package = name.partition(".")[0]
        is_user_module = any(scope is vars(module) for _, _, module in self.files)
        if is_user_module and package in GUI_PACKAGES:
            return ModuleStub(package)
        try:
            return self.original_import(name, scope, *args, **kwargs)
        except ImportError:
            if not is_user_module or self.is_in_try_statement:
                raise
            if package not in self.description["missing_modules"]:
                self.description["missing_modules"].append(package)
            return ModuleStub(package)

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        origin = spec.origin if spec and spec.origin else ""
        is_user_module = (
            origin.startswith(self.program_directory + os.sep) and "site-packages" not in origin
        )
        if not spec or not is_user_module or not origin.endswith(".py"):
            return None
        spec.loader = self
        return spec

    def exec_module(self, module: types.ModuleType) -> None:
        path = str(module.__file__)
        with open(path, "rb") as file:
            text = file.read().decode("utf-8-sig", "replace")
        self.run_file({"name": os.path.relpath(path, self.program_directory), "text": text}, module)

    def run_main(self, file: Json, module: types.ModuleType) -> None:
        """Runs `file` as `module`, allowing imports from its directory, from the root, and relative
        ones.
        """
        module.__file__ = os.path.abspath(file["name"])
        module.__package__ = os.path.dirname(file["name"]).replace("/", ".").replace(os.sep, ".")
        sys.path[:0] = [os.path.dirname(module.__file__), self.program_directory]
        stem = os.path.splitext(os.path.basename(file["name"]))[0]
        if importlib.machinery.PathFinder.find_spec(stem, sys.path[2:]) is None:
            for name in (stem, f"{module.__package__}.{stem}".lstrip(".")):
                sys.modules.setdefault(name, module)
        self.run_file(file, module)

    def run_sibling_module(self, file: Json) -> None:
        if all(file["name"] != name for name, _, _ in self.files):
            with contextlib.suppress(SyntaxError, ValueError):
                self.run_main(file, types.ModuleType(os.path.splitext(file["name"])[0]))

    def parse_file(self, file: Json) -> ast.Module:
        try:
            return ast.parse(str(file["text"]), str(file["name"]))
        except SyntaxError:
            if not file.get("repaired_text"):
                raise
        self.description["is_repaired"] = True
        return ast.parse(str(file["repaired_text"]), str(file["name"]))

    def run_file(self, file: Json, module: types.ModuleType) -> None:
        """Runs each top-level statement with its own timeout, since one often starts a game."""
        tree = self.parse_file(patch_file(file))
        self.files.append((file["name"], tree, module))
        for statement in select_statements(tree):
            is_slow = isinstance(statement, (*ASSIGNMENT_NODES, ast.Import, ast.ImportFrom))
            self.is_in_try_statement = isinstance(statement, ast.Try)
            try:
                code = compile(ast.Module([statement], []), file["name"], "exec")
                with limit_cpu_time(
                    self.timeout_seconds * (SLOW_STATEMENT_TIMEOUT_FACTOR if is_slow else 1)
                ):
                    exec(code, vars(module))
            except BaseException as error:
                self.description.setdefault("top_level_failure", self.describe_failure(error))
        self.is_in_try_statement = False

    def describe_failure(self, error: BaseException) -> Json:
        """Returns the protocol's failure for `error`, located at the innermost frame in a learner's
        file.
        """
        if isinstance(error, SyntaxError):
            message = f"{type(error).__name__}: {error.msg}"
            return {"message": message, "file": error.filename, "line": error.lineno}
        names = {name for name, _, _ in self.files}
        frames = traceback.walk_tb(error.__traceback__)
        locations = [(frame.f_code.co_filename, line) for frame, line in frames]
        user_locations = [{"file": file, "line": line} for file, line in locations if file in names]
        location = user_locations[-1] if user_locations else {}
        if isinstance(error, Interruption):
            return {"kind": error.kind, "message": error.message, **location}
        message = f"{type(error).__name__}: {error}".rstrip(": ")
        if "'ModuleStub'" in message and self.description["missing_modules"]:
            return {"kind": "module", "message": self.description["missing_modules"][0], **location}
        return {"kind": "crash", "message": sanitize_text(message[:300]), **location}


def select_statements(tree: ast.Module) -> Iterator[ast.stmt]:
    """Yields the top-level statements to run.

    From an `if __name__ == "__main__":` block it yields only functions, imports, and assignments
    to names that functions use.
    """
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    used_names = {
        name
        for function in functions
        for outline in generate_outlines(function, "", {}, {})
        for name in outline["read_names"]
    }
    used_names |= {
        get_name(node.target) for node in ast.walk(tree) if isinstance(node, ast.AugAssign)
    }
    for statement in tree.body:
        if isinstance(statement, ast.If) and "__name__" in map(get_name, ast.walk(statement.test)):
            yield from (child for child in statement.body if is_required(child, used_names))
        else:
            yield statement


def is_required(statement: ast.stmt, used_names: set[str]) -> bool:
    """Returns whether `statement` is a function or an import, or assigns one of `used_names`."""
    if isinstance(statement, (ast.FunctionDef, ast.Import, ast.ImportFrom)):
        return True
    return isinstance(statement, (*ASSIGNMENT_NODES, ast.If)) and any(
        isinstance(getattr(node, "ctx", None), ast.Store) and get_name(node) in used_names
        for node in ast.walk(statement)
    )

"""Restores the interpreter to its state before a game ran, so that the next replay starts afresh.

The learner's modules are unloaded. Libraries stay loaded, because importing them again is slow or
impossible: the attributes of those that the learner imports, and of their classes, are restored.
The state of the toolkit stand-ins is restored recursively.
"""

from __future__ import annotations

import builtins
import gc
import importlib.machinery
import os
import re
import sys
import types
from typing import Any, Mapping, Sequence

STAND_IN_PATTERN = re.compile("noughts_(tk|tcl|pygame|window|win32|clock|console|seeded_random)")
MISSING = object()
IMMUTABLE_TYPE_FLAG, HEAP_TYPE_FLAG = 1 << 8, 1 << 9


def is_equal(current: object, saved: object) -> bool:
    try:
        return bool(current == saved)
    except Exception:  # noqa: BLE001 (the learner's values may raise any exception)
        return False


class Snapshot:
    def __init__(self) -> None:
        self.directory, self.recursion_limit = os.getcwd(), sys.getrecursionlimit()
        # Tuples of (owner, live attributes, saved attributes), by the owner's id.
        self.namespaces: dict[int, tuple[Any, Any, dict[str, Any]]] = {}
        # Tuples of (live container, saved copy), by the container's id.
        self.containers: dict[int, tuple[Any, Any]] = {}
        self.library_names: set[str] = set()
        self.frozen_library_count = 0
        self.seen_imports: set[tuple[str, tuple[str, ...]]] = set()
        self.module_code: dict[str, Any] = {}
        self.environment = dict(os.environ)
        self.original_import = builtins.__import__
        self.original_get_code = importlib.machinery.SourceFileLoader.get_code
        vars(builtins).update(__import__=self.import_module)
        for container in (sys.path, sys.argv):
            self.add_recursively(container)
        for module in (sys, builtins):
            self.add_namespace(module)
        self.add_new_modules()

    def is_user_module(self, name: str, module: object) -> bool:
        attributes = getattr(module, "__dict__", {})
        path = attributes.get("__file__") or next(iter(attributes.get("__path__", ())), "")
        return (
            isinstance(path, str)
            and path.startswith(os.path.join(os.path.dirname(self.directory), ""))
            and not path.startswith(os.path.dirname(os.__file__))
            and "site-packages" not in path
            and not name.startswith("noughts_")
        )

    def add_namespace(self, owner: object) -> None:
        self.namespaces.setdefault(id(owner), (owner, vars(owner), dict(vars(owner))))

    def add_recursively(self, value: Any) -> None:
        if id(value) in self.namespaces or id(value) in self.containers:
            return
        if isinstance(value, (list, dict, set)):
            self.containers[id(value)] = value, value.copy()
            for item in value.values() if isinstance(value, dict) else value:
                self.add_recursively(item)
        elif STAND_IN_PATTERN.match(type(value).__module__) and hasattr(value, "__dict__"):
            self.add_attributes(value)

    def add_attributes(self, owner: object) -> None:
        self.add_namespace(owner)
        for name, value in vars(owner).items():
            if not name.startswith("__"):
                self.add_recursively(value)

    def add_library(self, module: types.ModuleType) -> None:
        self.add_namespace(module)
        for value in list(vars(module).values()):
            if (
                issubclass(type(value), type)
                and value.__flags__ & (HEAP_TYPE_FLAG | IMMUTABLE_TYPE_FLAG) == HEAP_TYPE_FLAG
                and str(value.__module__).startswith(module.__name__)
            ):
                self.add_namespace(value)

    def add_new_modules(self) -> list[str]:
        """Records the newly loaded libraries and stand-ins. Returns the learner's module names."""
        user_names = []
        for name in sys.modules.keys() - self.library_names - {"__main__"}:
            if self.is_user_module(name, sys.modules[name]):
                user_names.append(name)
                continue
            self.library_names.add(name)
            if STAND_IN_PATTERN.match(name):
                self.add_attributes(sys.modules[name])
        return user_names

    def import_module(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        """Replaces `__import__`, to record each library before the learner's code can modify it."""
        key = name, tuple(fromlist or ())
        importer = (globals or {}).get("__name__", "")
        arguments: Any = name, globals, locals, fromlist, level
        if (
            level
            or key in self.seen_imports
            or (
                importer != "__main__"
                and not self.is_user_module(importer, sys.modules.get(importer))
            )
        ):
            return self.original_import(*arguments)
        earlier_namespaces = [
            (live, dict(live), saved) for _, live, saved in self.namespaces.values()
        ]
        result = self.original_import(*arguments)
        self.seen_imports.add(key)
        if self.is_user_module(name, sys.modules.get(name)):
            return result
        # A library is loaded only once, so its patches to other modules must persist.
        for live, earlier, saved in earlier_namespaces:
            saved.update(
                item for item in live.items() if earlier.get(item[0], MISSING) is not item[1]
            )
        self.add_new_modules()
        parts = name.split(".")
        package_names = [".".join(parts[: index + 1]) for index in range(len(parts))]
        for module_name in [*package_names, *(f"{name}.{member}" for member in key[1])]:
            if isinstance(sys.modules.get(module_name), types.ModuleType):
                self.add_library(sys.modules[module_name])
        return result

    def get_code(self, loader: Any, name: str) -> Any:
        """Replaces `SourceFileLoader.get_code`, to compile each module once."""
        if loader.path not in self.module_code:
            self.module_code[loader.path] = self.original_get_code(loader, name)
        return self.module_code[loader.path]

    def restore(self) -> None:
        for name in self.add_new_modules():
            del sys.modules[name]
        sys.modules["__main__"] = types.ModuleType("__main__")
        for owner, live, saved in self.namespaces.values():
            if not is_equal(live, saved):
                restore_attributes(owner, saved)
        for live, saved in self.containers.values():
            live.clear()
            (live.extend if isinstance(live, list) else live.update)(saved)
        self.restore_process_state()
        loader_class: Any = importlib.machinery.SourceFileLoader
        loader_class.get_code = lambda loader, name: self.get_code(loader, name)
        if len(self.library_names) > self.frozen_library_count:
            # Collections and `gc.get_referrers` then skip the libraries' objects.
            self.frozen_library_count = len(self.library_names)
            gc.collect()
            gc.freeze()

    def restore_process_state(self) -> None:
        os.chdir(self.directory)
        sys.setrecursionlimit(self.recursion_limit)
        if id(os) in self.namespaces and dict(os.environ) != self.environment:
            os.environ.clear()
            os.environ.update(self.environment)

    def discard(self) -> None:
        """Restores the snapshot, and removes its hooks."""
        self.restore()
        vars(builtins).update(__import__=self.original_import)
        loader_class: Any = importlib.machinery.SourceFileLoader
        loader_class.get_code = self.original_get_code


def restore_attributes(owner: object, saved: dict[str, Any]) -> None:
    live = vars(owner)
    for name in live.keys() - saved.keys():
        # A submodule stays loaded, so its package must keep the reference to it.
        if getattr(live[name], "__name__", None) == f"{saved.get('__name__')}.{name}":
            saved[name] = live[name]
        else:
            delattr(owner, name)
    for name, value in saved.items():
        if live.get(name, MISSING) is not value:
            setattr(owner, name, value)

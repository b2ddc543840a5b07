"""The read/write set of a learner's function: everything that it can read or modify.

The set starts from the names in the function's bytecode, and grows with each function, class and
module that they reference. An access that cannot be tracked, such as to a clock or a widget, raises
`UntrackedAccessError`. Code that runs only after an access to a `MonitoredModule` is excluded,
since a call that runs it is not cached.
"""

from __future__ import annotations

import functools
import os
import random
import sys
import types
from hashlib import blake2b
from typing import Any, Mapping, Tuple

from noughts_bytecode import describe_code, list_name_accesses, list_qualifier_globals

# The results of these packages' functions depend only on their arguments.
PURE_PACKAGES = {"builtins", "math", "copy", "numpy", "itertools", "operator", "_operator", "sys"}
PURE_PACKAGES |= {"functools", "_functools", "collections", "typing", "enum", "abc"}
PURE_PACKAGES |= {"dataclasses", "reprlib"}
# These access state that no name in the bytecode identifies.
OPAQUE_GLOBALS = {"getattr", "setattr", "hasattr", "delattr", "eval", "exec", "globals", "locals"}
OPAQUE_GLOBALS |= {"vars", "dir", "open", "id", "__import__", "attrgetter", "methodcaller"}
OPAQUE_ATTRIBUTES = {"random", "__dict__", "__getattribute__", "modules", "_getframe"}
OPAQUE_ATTRIBUTES |= {"attrgetter", "methodcaller", "load", "loadtxt", "save", "savetxt"}
CONSTRUCTORS = {"__init__", "__new__", "__post_init__"}
CODE_TYPES = (types.FunctionType, types.ModuleType, type, staticmethod, classmethod, property)

Namespace = Mapping[str, Any]
Binding = Tuple[Namespace, str]


class UntrackedAccessError(Exception):
    """The function may read or modify state outside its read/write set."""


def is_user_namespace(namespace: Namespace) -> bool:
    """Returns whether the module with globals `namespace` is under the working directory."""
    return is_user_file(namespace.get("__file__") or os.sep)


@functools.lru_cache(maxsize=None)
def is_user_file(path: str) -> bool:
    path = os.path.abspath(path)
    return path.startswith(os.getcwd() + os.sep) and "site-packages" not in path


def is_user_class(cls: type) -> bool:
    return cls.__module__ in sys.modules and is_user_namespace(vars(sys.modules[cls.__module__]))


def is_pure(module: object) -> bool:
    parts = str(module).split(".")
    return parts[0] in PURE_PACKAGES and "random" not in parts


def require_pure(module: object) -> None:
    if not is_pure(module):
        raise UntrackedAccessError


class MonitoredModule(types.ModuleType):
    """The class assigned to an impure module such as `pygame`, to count its attribute accesses."""

    access_count = 0
    # The part of `access_count` that is due to `random`.
    random_access_count = 0

    def __getattribute__(self, name: str) -> Any:
        MonitoredModule.access_count += 1
        MonitoredModule.random_access_count += self is random
        return super().__getattribute__(name)


class ReadWriteSet:
    def __init__(self, original_code: Mapping[Any, types.CodeType]) -> None:
        """`original_code` maps each function whose `__code__` has been replaced to its original
        code.
        """
        self.original_code = original_code
        # Holding the objects prevents their ids from being reused.
        self.visited_by_id: dict[int, object] = {}
        self.indexed_objects: dict[int, tuple[int, object]] = {}
        self.classes: dict[type, Namespace] = {}
        self.modules: list[Namespace] = []
        self.attribute_names: set[str] = set()
        # The globals and attributes that are assigned, and those that are used outside an
        # increment.
        self.assigned_names: set[str] = set()
        self.read_names: set[str] = set()
        self.visited_bindings: set[tuple[int, str]] = set()
        self.data_bindings: list[Binding] = []
        self.code_bindings: list[Binding] = []
        self.closure_cells: list[Any] = []
        self.function_data: list[object] = []
        self.code_signature: list[object] = []
        self.has_grown = False

    def get_index(self, value: object) -> int:
        """Returns the number that stands for the function, class or module `value` in a
        fingerprint. Unlike `id`, it is the same in each run of the program.
        """
        if id(value) not in self.indexed_objects:
            self.indexed_objects[id(value)] = len(self.indexed_objects), value
            self.has_grown = True
        return self.indexed_objects[id(value)][0]

    def describe_object(self, value: Any) -> object:
        if isinstance(value, types.FunctionType):
            code = self.original_code.get(value, value.__code__)
            return value.__module__, value.__qualname__, describe_code(code)
        if isinstance(value, type):
            return [(base.__module__, base.__qualname__) for base in value.__mro__]
        if isinstance(value, (staticmethod, classmethod, property)):
            return type(value).__name__
        # Only this process can identify any other callable, such as a bound built-in method.
        is_named = isinstance(value, types.ModuleType) or (
            isinstance(value, types.BuiltinFunctionType)
            and isinstance(value.__self__, types.ModuleType)
        )
        return repr(value) if is_named else (type(value).__name__, repr(value), id(value))

    def compute_digest(self) -> str:
        """Returns a digest that is equal for two sets only if equal fingerprints imply equal calls."""
        namespace_indices: dict[int, int] = {}
        bindings = [
            (namespace_indices.setdefault(id(namespace), len(namespace_indices)), name)
            for namespace, name in self.data_bindings + self.code_bindings
        ]
        targets = [self.get_index(namespace.get(name)) for namespace, name in self.code_bindings]
        visited = [self.get_index(value) for value in [*self.visited_by_id.values(), *self.classes]]
        objects = [self.describe_object(value) for _, value in self.indexed_objects.values()]
        self.has_grown = False
        description = bindings, targets, visited, objects, list(self.assigned_names)
        return blake2b(repr(description).encode(), digest_size=16).hexdigest()

    def is_opaque_attribute(self, name: str) -> bool:
        return name in OPAQUE_ATTRIBUTES

    def get_code_signature(self) -> list[object]:
        """Returns a list that changes when a function is rebound, or a class or module gains a
        name.
        """
        sizes = map(len, [*self.classes.values(), *self.modules])
        return [*[namespace.get(name) for namespace, name in self.code_bindings], *sizes]

    def expand_to_fixed_point(self) -> None:
        """Adds a binding for each referenced attribute, until no new attribute is referenced."""
        binding_count = -1
        while binding_count != len(self.visited_bindings):
            binding_count = len(self.visited_bindings)
            for namespace in [*self.classes.values(), *self.modules]:
                for name in self.attribute_names.intersection(namespace):
                    self.add_binding(namespace, name)
        for base in {base for cls in self.classes for base in cls.__mro__} - set(self.classes):
            if not self.attribute_names.isdisjoint(vars(base)):
                require_pure(base.__module__)
        self.code_signature, self.has_grown = self.get_code_signature(), False

    def add_binding(self, namespace: Namespace, name: str) -> None:
        if (id(namespace), name) in self.visited_bindings:
            return
        self.visited_bindings.add((id(namespace), name))
        if isinstance(namespace.get(name), CODE_TYPES):
            self.code_bindings.append((namespace, name))
            self.add_code(namespace[name])
        else:
            self.data_bindings.append((namespace, name))

    def add_code(self, code: Any) -> None:
        if id(code) in self.visited_by_id:
            return
        self.visited_by_id[id(code)], self.has_grown = code, True
        if isinstance(code, (staticmethod, classmethod)):
            self.attribute_names |= CONSTRUCTORS if isinstance(code, classmethod) else set()
            self.add_code(code.__func__)
        elif isinstance(code, property):
            for accessor in filter(None, (code.fget, code.fset, code.fdel)):
                self.add_code(accessor)
        elif isinstance(code, types.ModuleType) and is_user_namespace(vars(code)):
            self.modules.append(vars(code))
        elif isinstance(code, types.ModuleType):
            require_pure(code.__name__)
        elif isinstance(code, type) and is_user_class(code):
            self.add_class(code)
            for base in filter(self.classes.__contains__, code.__mro__):
                for name in CONSTRUCTORS.intersection(self.classes[base]):
                    self.add_binding(self.classes[base], name)
        elif isinstance(code, type):
            require_pure(code.__module__)
        elif is_user_namespace(code.__globals__):
            self.add_function(code)
        else:
            require_pure(code.__globals__.get("__name__"))
            self.add_code(getattr(code, "__wrapped__", code))

    def monitor_module(self, namespace: Namespace, name: str) -> bool:
        """Monitors the global `name` if it is an impure module, and returns whether it is
        monitored.
        """
        module = namespace.get(name)
        if type(module) is types.ModuleType and not (
            is_user_namespace(vars(module)) or is_pure(module.__name__)
        ):
            module.__class__ = MonitoredModule
        if type(module) is MonitoredModule:
            self.code_bindings.append((namespace, name))
        return type(module) is MonitoredModule

    def add_function(self, function: types.FunctionType) -> None:
        self.function_data += [function.__defaults__, function.__kwdefaults__, vars(function)]
        self.closure_cells += function.__closure__ or ()
        code = self.original_code.get(function, function.__code__)
        monitored_names = frozenset(
            name
            for name in list_qualifier_globals(code)
            if self.monitor_module(function.__globals__, name)
        )
        for opname, name, is_increment in list_name_accesses(code, monitored_names):
            if not is_increment:
                self.read_names.add(name)
            if opname in ("STORE_GLOBAL", "STORE_ATTR"):
                self.assigned_names.add(name)
            if "GLOBAL" in opname or opname == "LOAD_NAME":
                if name in OPAQUE_GLOBALS:
                    raise UntrackedAccessError
                self.attribute_names |= CONSTRUCTORS if name == "type" else set()
                self.add_binding(function.__globals__, name)
            elif opname == "IMPORT_NAME":
                require_pure(name)
            elif opname == "MATCH_CLASS" or self.is_opaque_attribute(name):
                raise UntrackedAccessError
            else:
                self.attribute_names |= CONSTRUCTORS if name == "__class__" else {name}

    def add_class(self, cls: type) -> None:
        """Adds `cls` with its special methods, which operators call implicitly.

        Constructors are excluded, since using an existing instance calls none.
        """
        for base in filter(is_user_class, cls.__mro__):
            namespace = vars(base)
            if namespace.get("__slots__") or "__getattr__" in namespace:
                raise UntrackedAccessError
            if base in self.classes:
                continue
            self.classes[base], self.has_grown = namespace, True
            for name, member in namespace.items():
                if (
                    name.startswith("__")
                    and name not in CONSTRUCTORS
                    and isinstance(member, CODE_TYPES)
                ):
                    self.add_binding(namespace, name)

"""A fingerprint is a key that is equal for two states only if a search cannot distinguish them.

A *variable* is a global or a field that the search assigns, and whose value is immutable. It is a
*counter* if it is an `int` that the search only increments, so that no result can depend on it.
"""

from __future__ import annotations

import enum
import io
import pickle
import sys
import types
from typing import Any, Tuple

from noughts_read_write_set import (
    CODE_TYPES,
    Namespace,
    ReadWriteSet,
    UntrackedAccessError,
    is_user_class,
    require_pure,
)

# A larger state holds a table or a tree, and costs more to compare than to search.
MAX_FINGERPRINT_BYTES = 4000
SCALAR_TYPES = (type(None), bool, int, float, str)
MISSING = object()

# An index into `Fingerprint.variables`, and the new value or, for a counter, the increment.
Change = Tuple[int, Any]


def is_immutable(value: Any) -> bool:
    return type(value) in SCALAR_TYPES or (type(value) is tuple and all(map(is_immutable, value)))


def has_enum_member(result: Any) -> bool:
    """Returns whether `result` refers to an enum, whose class each run defines anew."""
    if type(result) in (tuple, list, dict):
        return any(map(has_enum_member, result.items() if type(result) is dict else result))
    return type(result) not in SCALAR_TYPES and isinstance(result, enum.Enum)


def create_placeholder(*parts: object) -> Any:
    """Returns a reduce tuple that pickles `parts` for an object. It is never unpickled."""
    return list, (), parts


class Fingerprint(pickle.Pickler):
    """Pickle distinguishes types (1 from True), and aliases from copies."""

    def __init__(self, read_write_set: ReadWriteSet, arguments: object) -> None:
        stream = io.BytesIO()
        super().__init__(stream, 4)
        self.read_write_set = read_write_set
        # Tuples of (namespace, name, value, is_counter).
        self.variables: list[tuple[dict[str, Any], str, Any, bool]] = []
        data = [
            ()
            if name in read_write_set.assigned_names and self.extract_variable(namespace, name)
            else [namespace.get(name)]
            for namespace, name in read_write_set.data_bindings
        ]
        closure_values = [cell.cell_contents for cell in read_write_set.closure_cells]
        self.dump((arguments, data, closure_values, read_write_set.function_data))
        # The pickled state, excluding `variables`.
        self.structure = stream.getvalue()
        values = [() if is_counter else [value] for _, _, value, is_counter in self.variables]
        self.key = self.structure + repr(values).encode()
        if len(self.key) > MAX_FINGERPRINT_BYTES:
            raise UntrackedAccessError

    def extract_variable(self, namespace: Namespace, name: str) -> bool:
        """Appends `name` to `variables` if it is one, and returns whether. Class attributes are
        not.
        """
        value = namespace.get(name, MISSING)
        if not isinstance(namespace, dict) or not (value is MISSING or is_immutable(value)):
            return False
        is_counter = type(value) is int and name not in self.read_write_set.read_names
        self.variables.append((namespace, name, value, is_counter))
        return True

    def compute_changes(self, later: Fingerprint) -> list[Change] | None:
        """Returns the changes that lead to `later`, or `None` if more than variables differ."""
        if later.structure != self.structure:
            return None
        changes: list[Change] = []
        for index, (namespace, _, old_value, is_counter) in enumerate(self.variables):
            later_namespace, _, new_value, _ = later.variables[index]
            if new_value is old_value:
                continue
            if later_namespace is not namespace or new_value is MISSING:
                return None
            changes.append((index, new_value - old_value if is_counter else new_value))
        return changes

    def apply_changes(self, changes: list[Change]) -> None:
        for index, change in changes:
            namespace, name, value, is_counter = self.variables[index]
            namespace[name] = value + change if is_counter else change

    def reducer_override(self, value: Any) -> Any:
        """Pickle calls this for every `value` but built-in numbers, strings and containers."""
        value_type, read_write_set = type(value), self.read_write_set
        if value is list:
            return NotImplemented
        if value_type in read_write_set.classes or (
            not isinstance(value, CODE_TYPES) and is_user_class(value_type)
        ):
            return self.reduce_instance(value)
        if isinstance(value, CODE_TYPES):
            read_write_set.add_code(value)
            return create_placeholder(self.read_write_set.get_index(value))
        if isinstance(value, types.MethodType):
            return create_placeholder(value.__func__, value.__self__)
        if callable(value):
            # The state of an `lru_cache` wrapper or of a `partial` cannot be inspected.
            if (
                not isinstance(value, types.BuiltinFunctionType)
                and value_type.__module__ != "numpy"
            ):
                raise UntrackedAccessError
            require_pure(getattr(value, "__module__", "numpy"))
            read_write_set.visited_by_id.setdefault(id(value), value)
            return create_placeholder(self.read_write_set.get_index(value))
        require_pure(value_type.__module__)
        if value_type.__name__ == "ndarray" and not value.dtype.hasobject:
            return create_placeholder(value.dtype.str, value.shape, value.tobytes())
        return NotImplemented

    def reduce_instance(self, value: Any) -> Any:
        """Reduces `value` to the fields that reachable code references, which omits a game's
        widgets.
        """
        if type(value) not in self.read_write_set.classes:
            self.read_write_set.add_class(type(value))
        if isinstance(value, enum.Enum):
            return create_placeholder(self.read_write_set.get_index(type(value)), repr(value))
        if isinstance(value, (list, dict, set, str, int, float)):
            raise UntrackedAccessError
        fields = getattr(value, "__dict__", {})
        variable_names = {
            name
            for name in self.read_write_set.assigned_names
            if self.extract_variable(fields, name)
        }
        referenced_names = (
            self.read_write_set.attribute_names - variable_names
            if variable_names
            else self.read_write_set.attribute_names
        )
        items = tuple.__getitem__(value, slice(None)) if isinstance(value, tuple) else None
        return create_placeholder(
            self.read_write_set.get_index(type(value)),
            items,
            {name: fields[name] for name in fields if name in referenced_names},
        )

    def is_unshared(self, result: Any) -> bool:
        """Returns whether `result` is plain data that shares no mutable object with this state."""
        value_type = type(result)
        if value_type in SCALAR_TYPES or isinstance(result, enum.Enum):
            return True
        if value_type is tuple:
            return all(map(self.is_unshared, result))
        if value_type is list or value_type is dict:
            parts = [*result, *result.values()] if value_type is dict else result
            memo: Any = self.memo
            return id(result) not in memo.copy() and all(map(self.is_unshared, parts))
        return "numpy" in sys.modules and isinstance(result, sys.modules["numpy"].number)

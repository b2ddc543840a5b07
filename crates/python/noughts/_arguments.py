"""Type checks that several parameters share."""

from __future__ import annotations

import contextlib
import enum
import itertools
import os
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import InputError

# Far more than any board, game or `marks` has. It bounds the time spent on an infinite iterator.
_MAX_ITEM_COUNT = 100_000


def describe_value(value: object) -> str:
    """Returns the type's name and an abbreviated `repr`, for an error message."""
    return f"{type(value).__name__} {reprlib.repr(value)}"


def is_collection(value: object) -> bool:
    """Whether `value` is an iterable of cells or rows, and not text, a mapping or a scalar."""
    is_scalar_like = isinstance(value, (str, bytes, Mapping, enum.Enum, type))
    return isinstance(value, Iterable) and not is_scalar_like and getattr(value, "ndim", 1) > 0


def is_ordered(value: object) -> bool:
    """Whether `value` is an iterable of items whose order the caller controls."""
    return is_collection(value) and not isinstance(value, (set, frozenset))


def collect_items(name: str, items: Iterable[Any]) -> list[Any]:
    """Returns the items of the parameter `name` as a list."""
    item_list = list(itertools.islice(items, _MAX_ITEM_COUNT + 1))
    if len(item_list) > _MAX_ITEM_COUNT:
        raise InputError(f"{name} has more than {_MAX_ITEM_COUNT:,} items")
    return item_list


def read_flag(name: str, value: Any) -> bool:
    """Validates the boolean parameter `name`. Rejects a truthy value such as "false"."""
    if value is None or (getattr(value, "ndim", 0) == 0 and value in (True, False)):
        return bool(value)
    raise InputError(f"{name} must be True or False, not {describe_value(value)}")


def read_path(name: str, value: object) -> str:
    """Returns the parameter `name` as a path that the operating system accepts."""
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    with contextlib.suppress(UnicodeEncodeError):
        if isinstance(path, str) and b"\0" not in os.fsencode(path):
            return path
    raise InputError(f"{name} must be a path, not {describe_value(value)}")


def replace_surrogates(text: str) -> str:
    """Escapes lone surrogates in `text`: they have no UTF-8 encoding, which `_native` requires."""
    return text.encode(errors="backslashreplace").decode()

"""Faster list and dict copiers for `copy.deepcopy`, which dominates the time of many searches."""

from __future__ import annotations

import copy
from typing import Any

ATOMIC_TYPES = {type(None), bool, int, float, str}


def copy_list(items: list[Any], memo: dict[int, Any], *_: object) -> list[Any]:
    copied = memo[id(items)] = items[:]
    for index, item in enumerate(items):
        if type(item) is list and id(item) not in memo and ATOMIC_TYPES.issuperset(map(type, item)):
            copied[index] = memo[id(item)] = item[:]
            # `memo` is keyed by id, so it must keep the originals alive.
            memo.setdefault(id(memo), []).append(item)
        elif type(item) not in ATOMIC_TYPES:
            copied[index] = copy.deepcopy(item, memo)
    return copied


def copy_dict(items: dict[Any, Any], memo: dict[int, Any], *_: object) -> dict[Any, Any]:
    copied: dict[Any, Any] = {}
    memo[id(items)] = copied
    for key, item in items.items():
        copied_key = key if type(key) in ATOMIC_TYPES else copy.deepcopy(key, memo)
        copied[copied_key] = item if type(item) in ATOMIC_TYPES else copy.deepcopy(item, memo)
    return copied


def install() -> None:
    """Registers the copiers. Does nothing if `copy._deepcopy_dispatch` does not exist."""
    getattr(copy, "_deepcopy_dispatch", {}).update({list: copy_list, dict: copy_dict})

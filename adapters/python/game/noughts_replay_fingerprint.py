"""Fingerprints that are comparable between replays, whose classes and functions are new objects.

They also cover two kinds of state that `noughts_fingerprint` refuses: the generator of `random`,
and *tables*, which are dictionaries that a search only adds to, such as a transposition table.
"""

from __future__ import annotations

import functools
import itertools
import operator
import random
import sys
import types
from typing import Any

from noughts_fingerprint import Fingerprint, is_immutable
from noughts_read_write_set import Namespace, ReadWriteSet

GENERATOR = vars(random)["_inst"]
# A dictionary is taken for a table if this many of its first items are immutable.
SAMPLED_ITEM_COUNT = 12


class ReplayReadWriteSet(ReadWriteSet):
    def is_opaque_attribute(self, name: str) -> bool:
        is_tracked = name == "random" and "numpy" not in sys.modules
        return not is_tracked and super().is_opaque_attribute(name)

    def monitor_module(self, namespace: Namespace, name: str) -> bool:
        return namespace.get(name) is not random and super().monitor_module(namespace, name)

    def add_binding(self, namespace: Namespace, name: str) -> None:
        value: Any = namespace.get(name)
        is_method = isinstance(value, (types.MethodType, types.BuiltinMethodType))
        if isinstance(value, functools._lru_cache_wrapper):
            self.add_code(value.__wrapped__)
        elif value is not random and not (is_method and value.__self__ is GENERATOR):
            super().add_binding(namespace, name)


class ReplayFingerprint(Fingerprint):
    def __init__(self, read_write_set: ReadWriteSet, arguments: object) -> None:
        self.tables: list[dict[Any, Any]] = []
        super().__init__(read_write_set, arguments)
        self.random_state = GENERATOR.getstate()
        self.table_items = tuple(tuple(table.items()) for table in self.tables)
        self.replay_key = self.key, hash(self.random_state), hash(self.table_items)

    def persistent_id(self, value: Any) -> str | None:
        """Pickle calls this for every `value`. A table is left out of `structure`."""
        if type(value) is not dict or not is_immutable(
            tuple(itertools.islice(value.items(), SAMPLED_ITEM_COUNT))
        ):
            return None
        self.tables.append(value)
        return "table"

    def list_table_additions(self, later: ReplayFingerprint) -> list[dict[Any, Any]] | None:
        """Returns the items that `later` adds to each of `tables`, or `None` if an earlier item has
        changed or any item is mutable.
        """
        additions = []
        for items, later_items in zip(self.table_items, later.table_items):
            if later_items[: len(items)] != items or not is_immutable(later_items):
                return None
            additions.append(dict(later_items[len(items) :]))
        is_same_table = map(operator.is_, self.tables, later.tables)
        is_replayable = all(
            is_same or not items for is_same, items in zip(is_same_table, additions)
        )
        return additions if is_replayable else None

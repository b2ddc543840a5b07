"""Shares a search's cached results between the replays and the forked processes of one game.

A cache is identified by the digest of its read/write set, so it is used only by the same code with
the same bindings. Processes exchange entries by appending them to a file of that name.
"""

from __future__ import annotations

import contextlib
import os
import pickle
from typing import Any

# Each candidate fix has its own digest, so the numbers of caches and files are bounded.
MAX_CACHE_COUNT = 16


class SharedCache:
    def __init__(self, path: str | None) -> None:
        self.path, self.file_offset = path, 0
        self.entries: dict[bytes, Any] = {}
        self.new_keys: list[bytes] = []

    def import_entries(self) -> None:
        """Reads the records that other processes have appended. The last may be incomplete."""
        if self.path:
            errors = OSError, EOFError, pickle.UnpicklingError
            with contextlib.suppress(*errors), open(self.path, "rb") as file:
                file.seek(self.file_offset)
                while True:
                    self.entries.update(pickle.load(file))
                    self.file_offset = file.tell()

    def export_entries(self) -> None:
        if self.path and self.new_keys:
            record = pickle.dumps({key: self.entries[key] for key in self.new_keys})
            with contextlib.suppress(OSError), open(self.path, "ab", buffering=0) as file:
                file.write(record)
        self.new_keys.clear()


is_enabled = False
# The directory of the files, or `None` to share only within this process.
directory: str | None = None
caches: dict[str, SharedCache] = {}


def select_path(digest: str) -> str | None:
    if not directory:
        return None
    file_name = f"{digest}.cache"
    file_names = [name for name in os.listdir(directory) if name.endswith(".cache")]
    is_allowed = file_name in file_names or len(file_names) < MAX_CACHE_COUNT
    return os.path.join(directory, file_name) if is_allowed else None


def open_cache(digest: str) -> SharedCache:
    """Returns the up-to-date cache for `digest`, or a private one unless `is_enabled`."""
    if not is_enabled:
        return SharedCache(None)
    if digest not in caches:
        if len(caches) >= MAX_CACHE_COUNT:
            del caches[next(iter(caches))]
        caches[digest] = SharedCache(select_path(digest))
    caches[digest].import_entries()
    return caches[digest]


def export_entries() -> None:
    for cache in caches.values():
        cache.export_entries()

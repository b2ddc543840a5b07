"""Stops the program's clocks while it is queued for a core.

A search with a time budget then reaches the same depth under any load. Only Linux reports the
queued time; elsewhere the clocks are unchanged.
"""

from __future__ import annotations

import os
import time
from typing import Callable

SCHEDSTAT_PATH = "/proc/self/schedstat"
SAMPLE_INTERVAL_SECONDS = 0.002


class AdjustedClock:
    """Monotonic time, less the run-queue time of this process and of its fork parents."""

    def __init__(self) -> None:
        self.read_wall_clock = time.monotonic
        self.last_sample_time = self.last_call_time = self.read_wall_clock()
        self.process_id, self.queued_seconds = os.getpid(), read_queued_seconds()
        self.total_queued_seconds = 0.0

    def get_seconds(self) -> float:
        now = self.read_wall_clock()
        if now - self.last_sample_time > SAMPLE_INTERVAL_SECONDS:
            process_id, queued_seconds = os.getpid(), read_queued_seconds()
            increase = queued_seconds - (
                self.queued_seconds if process_id == self.process_id else 0.0
            )
            now = self.read_wall_clock()
            # The bound keeps the result monotonic.
            self.total_queued_seconds += min(increase, now - self.last_call_time)
            self.process_id, self.queued_seconds, self.last_sample_time = (
                process_id,
                queued_seconds,
                now,
            )
        self.last_call_time = now
        return now - self.total_queued_seconds


def read_queued_seconds() -> float:
    descriptor = os.open(SCHEDSTAT_PATH, os.O_RDONLY)
    try:
        return int(os.read(descriptor, 100).split()[1]) / 1e9
    finally:
        os.close(descriptor)


def install() -> None:
    if not os.path.exists(SCHEDSTAT_PATH):
        return
    clock = AdjustedClock()

    def adjust_clock(read_clock: Callable[[], float]) -> Callable[[], float]:
        offset = read_clock() - clock.read_wall_clock()
        return lambda: clock.get_seconds() + offset

    names = ("time", "monotonic", "perf_counter")
    vars(time).update({name: adjust_clock(getattr(time, name)) for name in names})

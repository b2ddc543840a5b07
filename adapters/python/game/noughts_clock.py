"""A virtual clock for GUI games: sleeps return at once, and timers and threads run sequentially.

Only the calling thread survives a fork, so a started thread is deferred until the window is idle.
"""

from __future__ import annotations

import heapq
import itertools
import threading
import time
from typing import Any, Callable

# A thread that sleeps for this long is assumed to be an infinite loop, such as a clock or music.
MAX_THREAD_SLEEP_SECONDS = 20.0

original_monotonic = time.monotonic
# Virtual time minus real time: the skipped sleeps, less the time spent waiting for the checker.
offset_seconds = 0.0
start_time = original_monotonic()
timers: list[tuple[float, int]] = []
tasks: dict[int, Callable[[], object]] = {}
task_ids = itertools.count(1)
thread_deadline: float | None = None


class ThreadTimeout(BaseException):
    """Aborts a thread that has slept for more than `MAX_THREAD_SLEEP_SECONDS`."""


def get_time() -> float:
    return original_monotonic() - start_time + offset_seconds


def set_time(target_time: float) -> None:
    global offset_seconds
    offset_seconds += target_time - get_time()


def sleep(seconds: float = 0.0) -> None:
    global offset_seconds
    offset_seconds += max(seconds, 0.0)
    if thread_deadline is not None and offset_seconds > thread_deadline:
        raise ThreadTimeout


def schedule_task(delay_seconds: float, task: Callable[[], object]) -> int:
    """Schedules `task` to run after `delay_seconds`, and returns its id for `cancel_task`."""
    task_id = next(task_ids)
    heapq.heappush(timers, (get_time() + delay_seconds, task_id))
    tasks[task_id] = task
    return task_id


def cancel_task(task_id: int) -> None:
    tasks.pop(task_id, None)


def run_next_task(deadline: float) -> bool:
    """Runs the earliest task that is due by `deadline`, and returns whether there was one."""
    while timers and timers[0][0] <= deadline:
        due_time, task_id = heapq.heappop(timers)
        if task_id in tasks:
            set_time(max(due_time, get_time()))
            tasks.pop(task_id)()
            return True
    return False


def install() -> None:
    """Patches `time`. Call it before the program runs, which may import its functions."""

    def offset_clock(read_clock: Callable[[], float]) -> Callable[[], float]:
        return lambda: read_clock() + offset_seconds

    clock_names = ("time", "monotonic", "perf_counter")
    vars(time).update(
        {name: offset_clock(getattr(time, name)) for name in clock_names}, sleep=sleep
    )


def patch_threading(on_error: Callable[[BaseException], None]) -> None:
    """Makes each thread run as a scheduled task. `on_error` receives its uncaught exceptions."""
    pending_threads: dict[threading.Thread, int] = {}

    def run_thread(thread: Any) -> None:
        global thread_deadline
        if thread not in pending_threads:
            return
        cancel_task(pending_threads.pop(thread))
        outer_deadline, thread_deadline = thread_deadline, offset_seconds + MAX_THREAD_SLEEP_SECONDS
        try:
            if not isinstance(thread, threading.Timer):
                thread.run()
            elif not thread.finished.is_set():
                thread.function(*thread.args, **thread.kwargs)
        except (ThreadTimeout, SystemExit):
            pass
        except Exception as error:  # noqa: BLE001 (the game may raise any exception)
            on_error(error)
        thread_deadline = outer_deadline

    def start(thread: threading.Thread) -> None:
        delay_seconds = thread.interval if isinstance(thread, threading.Timer) else 0.0
        pending_threads[thread] = schedule_task(delay_seconds, lambda: run_thread(thread))

    def join(thread: threading.Thread, timeout: float | None = None) -> None:
        run_thread(thread)

    def is_alive(thread: threading.Thread) -> bool:
        run_thread(thread)
        return False

    for method in (start, join, is_alive):
        setattr(threading.Thread, method.__name__, method)

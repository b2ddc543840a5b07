"""Runs the command line's adapters in Pyodide, which has no processes, pipes or timers."""

from __future__ import annotations

import json
import os
import pathlib
import signal
import time
from collections.abc import Callable
from typing import Any

PROGRAM_DIRECTORY = pathlib.Path("/home/learner/program")
ITIMER_PROF = 2


def install_host(get_cpu_seconds: Callable[[], float], set_timer: Callable[..., Any]) -> int:
    """Replaces the clocks and `setitimer` with the worker's. Returns the timer's signal number."""
    start_time = time.time()
    vars(time).update(
        dict.fromkeys(("process_time", "monotonic", "perf_counter"), lambda: get_cpu_seconds()),
        time=lambda: start_time + get_cpu_seconds(),
    )
    # A Python wrapper could be interrupted while it stops the timer.
    vars(signal).update(setitimer=set_timer, ITIMER_PROF=ITIMER_PROF)
    vars(os).pop("fork", None)
    return int(signal.SIGPROF)


def start_adapter(setup_json: str) -> tuple[str, Callable[[str], str]]:
    """Writes the setup's `directory_files`, and starts the call adapter or the game adapter.

    Returns the JSON reply to the setup, and a function from a request to its JSON reply.
    """
    setup = json.loads(setup_json)
    for file in setup["directory_files"]:
        path = PROGRAM_DIRECTORY / file["name"]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(file["text"], encoding="utf-8", errors="replace")
    os.chdir(PROGRAM_DIRECTORY)
    if "allows_memoization" in setup:
        import noughts_replay

        noughts_replay.set_up(setup)
        return "{}", noughts_replay.handle_request
    import noughts_adapter

    adapter = noughts_adapter.create_adapter(setup)
    return (
        json.dumps(adapter.load_program()),
        lambda call: json.dumps(adapter.handle_call(json.loads(call))),
    )

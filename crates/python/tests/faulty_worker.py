"""For `dask worker --preload`: injects the fault that the worker's name selects."""

from __future__ import annotations

import dataclasses
import itertools
import time
from pathlib import Path
from typing import TYPE_CHECKING

from noughts.cluster import _tasks

if TYPE_CHECKING:
    from distributed import Worker

run_jobs = _tasks.run_jobs
call_counter = itertools.count(1)
JOBS_BEFORE_STALLING = 3


def run_then_stall(config: _tasks.SolveConfig, jobs: list[bytes]) -> list[bytes]:
    """Runs a few jobs, and then blocks for as long as the file `stalled` exists."""
    if next(call_counter) == JOBS_BEFORE_STALLING + 1:
        Path("stalled").touch()
        while Path("stalled").exists():
            time.sleep(0.05)
    return run_jobs(config, jobs)


def forge_reports(config: _tasks.SolveConfig, jobs: list[bytes]) -> list[bytes]:
    """Reports a valid proof of 5,5,3 as one of 5,5,4, and then corrupts valid reports."""
    call_number = next(call_counter)
    if call_number == 1:
        easier_jobs = [job.replace(b"5,5,4", b"5,5,3") for job in jobs]
        return run_jobs(dataclasses.replace(config, game=(5, 5, 3)), easier_jobs)
    [report] = run_jobs(config, jobs)
    return [report[:-9] + bytes(9) if call_number == 2 else report[: len(report) // 2]]


def run_with_old_version(config: _tasks.SolveConfig, jobs: list[bytes]) -> list[bytes]:
    return run_jobs(dataclasses.replace(config, version="0.0.0"), jobs)


def dask_setup(worker: Worker) -> None:
    _tasks.run_jobs = {
        "stalling": run_then_stall,
        "lying": forge_reports,
        "outdated": run_with_old_version,
    }.get(worker.name, run_jobs)

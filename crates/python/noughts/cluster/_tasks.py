"""The functions that run on a Dask worker, whose threads share one persistent table."""

from __future__ import annotations

import asyncio
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .. import _native
from .._errors import ClusterError
from .._limits import DEFAULT_MEMORY, to_byte_count

if TYPE_CHECKING:
    from distributed import Worker

MIN_TABLE_BYTES = 32 << 20

_lock = threading.Lock()
_solvers: dict[SolveConfig, _native.Worker] = {}
# The size of this worker's table for each solve, which outlives a table that `shrink_table` frees.
_table_bytes: dict[SolveConfig, int] = {}


@dataclass(frozen=True)
class SolveConfig:
    """The parameters that all jobs of one solve share."""

    version: str
    game: tuple[int, int, int]
    memory: int | None


def run_jobs(config: SolveConfig, jobs: list[bytes]) -> list[bytes]:
    """Runs each encoded job, and returns the encoded reports."""
    if config.version != _native.VERSION:
        raise ClusterError(
            f"it has noughts {_native.VERSION}, and the solve needs {config.version}"
        )
    solver, reports = _get_or_create_solver(config), []
    for job in jobs:
        report = solver.run_job(_native.Job(job))
        if report is None:
            raise ClusterError("a job was cancelled, because memory ran low or the solve ended")
        reports.append(report)
    return reports


async def validate_reports(jobs: list[bytes], reports: list[bytes]) -> bool:
    """Validates another worker's reports out of band. Raises if one is invalid."""
    for job, report in zip(jobs, reports):
        await asyncio.to_thread(_native.Job(job).validate_report, _native.Report(report))
    return True


def release_table(config: SolveConfig) -> None:
    """Cancels the running jobs of this solve, and frees its table."""
    with _lock:
        _table_bytes.pop(config, None)
        if solver := _solvers.pop(config, None):
            solver.cancel_jobs()


def shrink_table(config: SolveConfig, dask_worker: Worker) -> None:
    """Frees the table of a paused worker, so that Dask can resume it, and halves the next one."""
    with _lock:
        if dask_worker.status.name != "paused":
            return
        if config in _solvers:
            table_bytes = _table_bytes[config]
            usable_bytes = min(table_bytes, dask_worker.memory_manager.memory_limit or table_bytes)
            _table_bytes[config] = min(table_bytes, max(usable_bytes // 2, MIN_TABLE_BYTES))
        while _solvers:
            _solvers.popitem()[1].cancel_jobs()


def _get_or_create_solver(config: SolveConfig) -> _native.Worker:
    from distributed import get_worker

    with _lock:
        if config not in _solvers:
            # Frees the table of any solve whose coordinator was killed.
            _solvers.clear()
            dask_worker = get_worker()
            thread_count = dask_worker.state.nthreads
            default_bytes = to_byte_count(DEFAULT_MEMORY) * thread_count
            # Dask pauses a worker that nears its limit.
            if memory_limit := dask_worker.memory_manager.memory_limit:
                default_bytes = min(default_bytes, memory_limit // 2)
            table_bytes = _table_bytes.setdefault(config, config.memory or default_bytes)
            _solvers[config] = _native.Worker(config.game, table_bytes, thread_count)
        return _solvers[config]

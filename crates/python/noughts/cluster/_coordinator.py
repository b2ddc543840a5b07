"""Dispatches the checkpoint's jobs to each worker thread, and validates the reports.

Each task is pinned to its worker. Dask would otherwise move it to a worker whose transposition
table has no related entries, and an invalid report could not be attributed.
"""

from __future__ import annotations

import asyncio
import contextlib
import logging
import queue
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Union

from .. import _native
from .._errors import ClusterError, InvalidProofError
from . import _tasks
from ._batching import JobBatcher
from ._validation import ReportValidator

if TYPE_CHECKING:
    from distributed import Client, Future

POLL_INTERVAL_SECONDS = 0.5
PROGRESS_INTERVAL_SECONDS = 10
# A worker gets no more jobs after this many consecutive faults.
MAX_CONSECUTIVE_FAULTS = 3
# These threads mostly block, on a report's transfer or on the limit of local checks.
MAX_VALIDATION_THREADS = 256

TaskResult = Union[list[_native.Report], BaseException]

logger = logging.getLogger("noughts.cluster")


@dataclass(eq=False)
class WorkerSlot:
    """One thread of a worker."""

    worker: str
    last_job: _native.Job | None = None


@dataclass(eq=False)
class Task:
    """A submitted Dask task whose result has not been handled."""

    slot: WorkerSlot
    jobs: list[_native.Job]
    future: Future[list[bytes]]


class Coordinator:
    def __init__(
        self, client: Client, checkpoint: _native.Checkpoint, config: _tasks.SolveConfig
    ) -> None:
        self._client, self._checkpoint, self._config = client, checkpoint, config
        self._statuses: dict[str, str] = {}
        """Dask's status of each worker, by address."""
        # A stack, so that the slot that just reported gets the job that its report created.
        self._idle_slots: list[WorkerSlot] = []
        self._in_flight: set[Task] = set()
        self._fault_counts: Counter[str] = Counter()
        self._batcher, self._validator = JobBatcher(), ReportValidator(client)
        self._validation_pool = ThreadPoolExecutor(MAX_VALIDATION_THREADS, "noughts-check")
        self._results: queue.Queue[tuple[Task, TaskResult]] = queue.Queue()

    def run_jobs(self, deadline: float) -> None:
        """Runs until the result is proved, or `time.monotonic()` reaches `deadline`."""
        next_poll_time, next_progress_time = 0.0, time.monotonic() + PROGRESS_INTERVAL_SECONDS
        try:
            while not self._checkpoint.is_solved() and (now := time.monotonic()) < deadline:
                if now >= next_poll_time or self._client.status != "running":
                    self._poll_workers()
                    next_poll_time = now + POLL_INTERVAL_SECONDS
                if now >= next_progress_time:
                    self._log_progress()
                    next_progress_time = now + PROGRESS_INTERVAL_SECONDS
                # Results are handled first, since more pending jobs allow larger batches.
                if self._results.empty():
                    self._dispatch_jobs()
                with contextlib.suppress(queue.Empty):
                    timeout = min(next_poll_time, deadline) - now
                    self._handle_result(*self._results.get(timeout=timeout))
        finally:
            self._shut_down()

    def _poll_workers(self) -> None:
        """Gives slots to the workers that are running, and requeues the jobs of all others."""
        try:
            if self._client.status != "running" or self._client.scheduler is None:
                raise OSError("the connection is closed")
            # `Client.scheduler_info` hides errors, and its arguments depend on Dask's version.
            workers = self._client.sync(self._client.scheduler.identity)["workers"]
        except OSError as error:
            raise ClusterError(f"lost the scheduler: {error}") from error
        previous_statuses = self._statuses
        self._statuses = {worker: info["status"] for worker, info in workers.items()}
        for worker in previous_statuses.keys() - workers.keys():
            logger.warning("The worker %s has gone. Its jobs go to others.", worker)
            self._remove_slots(worker)
            del self._fault_counts[worker]
        status_changes = [
            item for item in self._statuses.items() if item not in previous_statuses.items()
        ]
        for worker, status in status_changes:
            # A worker starts a task only while it is running.
            self._remove_slots(worker)
            if status == "running" and self._fault_counts[worker] < MAX_CONSECUTIVE_FAULTS:
                self._idle_slots[:0] = [
                    WorkerSlot(worker) for _ in range(workers[worker]["nthreads"])
                ]
        if paused := [worker for worker, status in status_changes if status == "paused"]:
            for worker in paused:
                logger.warning(
                    "Dask has paused the worker %s for memory. Its jobs go to others.", worker
                )
            self._run_on_workers(_tasks.shrink_table, paused)

    def _list_workers(self, status: str) -> list[str]:
        return [worker for worker, actual in self._statuses.items() if actual == status]

    def _run_on_workers(self, function: Callable[..., None], workers: list[str] | None) -> None:
        """Calls `function` out of band: as a task it would wait behind the jobs that it stops."""
        with contextlib.suppress(OSError, TimeoutError, asyncio.TimeoutError):
            self._client.run(
                function, self._config, workers=workers, on_error="ignore", callback_timeout=5
            )

    def _remove_slots(self, worker: str) -> None:
        self._idle_slots = [slot for slot in self._idle_slots if slot.worker != worker]
        for task in [task for task in self._in_flight if task.slot.worker == worker]:
            self._requeue_jobs(task)

    def _requeue_jobs(self, task: Task) -> None:
        self._in_flight.remove(task)
        task.future.release()
        for job in task.jobs:
            self._checkpoint.requeue_job(job)

    def _dispatch_jobs(self) -> None:
        slot_count = len(self._idle_slots) + len(self._in_flight)
        while self._idle_slots:
            last_job = self._idle_slots[-1].last_job
            jobs = self._batcher.get_next_batch(
                self._checkpoint, slot_count, len(self._in_flight), last_job
            )
            if not jobs:
                return
            self._submit_task(self._idle_slots.pop(), jobs)

    def _submit_task(self, slot: WorkerSlot, jobs: list[_native.Job]) -> None:
        encoded_jobs = [job.to_bytes() for job in jobs]
        future = self._client.submit(
            _tasks.run_jobs, self._config, encoded_jobs, workers=[slot.worker], pure=False
        )
        task = Task(slot, jobs, future)
        self._in_flight.add(task)
        future.add_done_callback(lambda _: self._schedule_validation(task))

    def _schedule_validation(self, task: Task) -> None:
        # The pool rejects submissions after `_shut_down`.
        with contextlib.suppress(RuntimeError):
            self._validation_pool.submit(self._validate_task, task)

    def _validate_task(self, task: Task) -> None:
        try:
            other_workers = [
                worker for worker in self._list_workers("running") if worker != task.slot.worker
            ]
            reports = self._validator.validate_reports(
                task.jobs, task.future.result(), other_workers
            )
        # `Future.result` re-raises any exception from the worker.
        except (Exception, CancelledError) as error:  # noqa: BLE001
            self._results.put((task, error))
        else:
            self._results.put((task, reports))

    def _handle_result(self, task: Task, result: TaskResult) -> None:
        if task not in self._in_flight:
            return
        slot = task.slot
        if isinstance(result, BaseException):
            self._requeue_jobs(task)
            self._idle_slots.insert(0, slot)
            self._record_fault(slot.worker, result)
            return
        self._in_flight.remove(task)
        task.future.release()
        for report in result:
            self._checkpoint.add_report(report)
            self._batcher.record_job_time(report)
        del self._fault_counts[slot.worker]
        slot.last_job = task.jobs[-1]
        self._idle_slots.append(slot)

    def _record_fault(self, worker: str, error: BaseException) -> None:
        is_invalid_report = isinstance(error, InvalidProofError)
        prefix = "Refused a report from" if is_invalid_report else "A job failed on"
        logger.warning("%s %s: %s", prefix, worker, error)
        self._fault_counts[worker] += 1
        if self._fault_counts[worker] < MAX_CONSECUTIVE_FAULTS:
            return
        logger.warning(
            "The worker %s gets no more jobs, after %d faults in a row.",
            worker,
            MAX_CONSECUTIVE_FAULTS,
        )
        self._remove_slots(worker)
        has_usable_worker = bool(self._idle_slots or self._in_flight) or any(
            self._fault_counts[paused] < MAX_CONSECUTIVE_FAULTS
            for paused in self._list_workers("paused")
        )
        # An invalid report is specific to one machine, so the solve waits for another. An
        # exception indicates a configuration error.
        if not has_usable_worker and not is_invalid_report:
            raise ClusterError(
                f"no worker can do a job: {type(error).__name__}: {error}"
            ) from error

    def _log_progress(self) -> None:
        if slot_count := len(self._idle_slots) + len(self._in_flight):
            progress = self._checkpoint.format_progress()
            logger.info("%s; %d of %d threads at work.", progress, len(self._in_flight), slot_count)
        elif paused := self._list_workers("paused"):
            logger.warning(
                "Waiting for a worker: Dask has paused %d for memory. Free some, or add a worker "
                "with a higher --memory-limit.",
                len(paused),
            )
        else:
            logger.warning("Waiting for a worker.")

    def _shut_down(self) -> None:
        self._validation_pool.shutdown(wait=False, cancel_futures=True)
        for task in self._in_flight:
            task.future.release()
        if self._client.status == "running" and self._statuses:
            self._run_on_workers(_tasks.release_table, workers=None)

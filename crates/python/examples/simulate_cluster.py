"""Simulates a cluster of any size, by replaying the jobs of a finished checkpoint.

    python simulate_cluster.py --game gomoku --checkpoint work --workers 64 1024

The real scheduler dispatches the jobs, and each takes its recorded time.
docs/internals/cluster-scaling.md has the assumptions.
"""

from __future__ import annotations

import argparse
import heapq
import itertools
import struct
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Optional

from noughts import _native
from noughts.cluster._batching import TASK_OVERHEAD_SECONDS, JobBatcher
from noughts.cluster._command import add_position_arguments, read_position
from noughts.cluster._validation import MAX_VALIDATIONS_PER_CORE

RECORD_HEADER = struct.Struct("<12xIQ")
ROUND_TRIP_SECONDS = 0.01
"""The latency of a message to a worker and its response."""
CALIBRATION_SECONDS = 2
"""Reports are validated for this long. Later ones are assumed to have the same throughput."""

# Each job, with its report unless the recorded solve never ran that job.
Task = list[tuple[_native.Job, Optional[_native.Report]]]


class Recording:
    """The reports of a solve, with their sizes in bytes."""

    def __init__(self, checkpoint_directory: Path) -> None:
        self.report_sizes: dict[_native.Report, int] = {}
        with (checkpoint_directory / "jobs.bin").open("rb") as file:
            while header := file.read(RECORD_HEADER.size):
                size = sum(RECORD_HEADER.unpack(header))
                self.report_sizes[_native.Report(file.read(size))] = size
        self.total_seconds = sum(report.elapsed_seconds for report in self.report_sizes)
        self._checked_bytes, self._checked_seconds = 0, 0.0

    def get_job_seconds(self, report: _native.Report | None) -> float:
        return report.elapsed_seconds if report else self.total_seconds / len(self.report_sizes)

    def estimate_check_seconds(self, job: _native.Job, report: _native.Report) -> float:
        if self._checked_seconds < CALIBRATION_SECONDS:
            start_time = time.process_time()
            job.validate_report(report)
            self._checked_seconds += time.process_time() - start_time
            self._checked_bytes += self.report_sizes[report]
        return self.report_sizes[report] / self.get_check_rate()

    def get_check_rate(self) -> float:
        return self._checked_bytes / self._checked_seconds


class Simulation:
    def __init__(
        self,
        recording: Recording,
        checkpoint: _native.Checkpoint,
        worker_count: int,
        core_count: int,
    ) -> None:
        self.recording, self.checkpoint, self.worker_count, self.core_count = (
            recording,
            checkpoint,
            worker_count,
            core_count,
        )
        self.reports: dict[str, deque[_native.Report]] = defaultdict(deque)
        for report in recording.report_sizes:
            self.reports[str(report.node_id)].append(report)
        self.batcher = JobBatcher()
        self.idle_workers: list[_native.Job | None] = [None] * worker_count
        self.events: list[tuple[float, int, Callable[[float], None]]] = []
        self.event_counter = itertools.count()
        self.now = self.busy_seconds = 0.0
        """The coordinator's clock and its busy time, in seconds. It is single-threaded."""
        self.local_check_count = 0
        self.remote_check_seconds: list[float] = []
        """The duration of each validation on a worker, which is added to a later task."""
        self.replayed_seconds = 0.0
        self.unrecorded_job_count = 0

    def run(self) -> None:
        """Runs until the position is solved, or no pending job has a recorded report."""
        self.dispatch_jobs()
        while self.events and not self.checkpoint.is_solved():
            event_time, _, callback = heapq.heappop(self.events)
            callback(event_time)
            if not self.events or self.events[0][0] > self.now:
                self.dispatch_jobs()

    def dispatch_jobs(self) -> None:
        while self.idle_workers:
            start_time, in_flight_count = (
                time.process_time(),
                self.worker_count - len(self.idle_workers),
            )
            jobs = self.batcher.get_next_batch(
                self.checkpoint, self.worker_count, in_flight_count, self.idle_workers[-1]
            )
            self.advance_clock(time.process_time() - start_time)
            if not jobs:
                return
            self.idle_workers.pop()
            self.advance_clock(TASK_OVERHEAD_SECONDS)
            task = [(job, self.take_report(job)) for job in jobs]
            seconds = sum(self.recording.get_job_seconds(report) for _, report in task)
            seconds += self.remote_check_seconds.pop() if self.remote_check_seconds else 0.0
            self.schedule_event(
                self.now + ROUND_TRIP_SECONDS + seconds, partial(self.validate_task, task)
            )

    def take_report(self, job: _native.Job) -> _native.Report | None:
        reports = self.reports[str(job.node_id)]
        self.unrecorded_job_count += not reports
        return reports.popleft() if reports else None

    def validate_task(self, task: Task, event_time: float) -> None:
        seconds = sum(
            self.recording.estimate_check_seconds(job, report) for job, report in task if report
        )
        is_local = self.local_check_count < MAX_VALIDATIONS_PER_CORE * self.core_count
        if is_local:
            self.local_check_count += 1
            end_time = event_time + seconds * max(1, self.local_check_count / self.core_count)
        else:
            self.advance_clock(TASK_OVERHEAD_SECONDS / 2)
            self.remote_check_seconds.append(seconds)
            # It shares a core with that worker's own job.
            end_time = event_time + ROUND_TRIP_SECONDS + 2 * seconds
        self.schedule_event(end_time, partial(self.accept_reports, task, is_local))

    def accept_reports(self, task: Task, was_local: bool, event_time: float) -> None:
        self.now = max(self.now, event_time)
        self.local_check_count -= was_local
        start_time = time.process_time()
        for _, report in task:
            if report:
                self.checkpoint.add_report(report)
                self.batcher.record_job_time(report)
                self.replayed_seconds += report.elapsed_seconds
        self.advance_clock(time.process_time() - start_time)
        self.idle_workers.append(task[-1][0])

    def advance_clock(self, seconds: float) -> None:
        self.now += seconds
        self.busy_seconds += seconds

    def schedule_event(self, event_time: float, callback: Callable[[float], None]) -> None:
        heapq.heappush(self.events, (event_time, next(self.event_counter), callback))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_position_arguments(parser)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--workers", type=int, nargs="+", default=[64, 1024])
    parser.add_argument("--cores", type=int, default=8, help="the coordinator's, for checks")
    options = parser.parse_args()
    position, recording = read_position(options), Recording(options.checkpoint)
    print(
        f"A simulation of {len(recording.report_sizes):,} jobs, "
        f"which took {recording.total_seconds:,.0f} s.\n"
    )
    print(
        "| Workers | Time, s | Speed-up | Coordinator at work | Work replayed | Unrecorded jobs |"
    )
    print("|--:|--:|--:|--:|--:|--:|")
    for worker_count in options.workers:
        with tempfile.TemporaryDirectory() as directory:
            checkpoint = _native.Checkpoint(directory, position._native_position)
            simulation = Simulation(recording, checkpoint, worker_count, options.cores)
            simulation.run()
            checkpoint.close()
        timing_columns = (
            f"{simulation.now:,.1f} | {simulation.replayed_seconds / simulation.now:.1f}"
        )
        busy_ratio = simulation.busy_seconds / simulation.now
        replayed_ratio = simulation.replayed_seconds / recording.total_seconds
        print(
            f"| {worker_count:,} | {timing_columns} | {busy_ratio:.0%} | {replayed_ratio:.0%} "
            f"| {simulation.unrecorded_job_count:,} |",
            flush=True,
        )
    print(f"\nChecks ran at {recording.get_check_rate() / 1e6:.1f} MB a second.")


if __name__ == "__main__":
    main()

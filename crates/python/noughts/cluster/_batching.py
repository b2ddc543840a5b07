"""Chooses the number of jobs in each Dask task.

A task has a few milliseconds of overhead at each end, and many jobs take little longer. One job per
task would waste a quarter of a small cluster's time, and make the coordinator the bottleneck of a
large one. Batching adds latency, so batches are as small as the overhead allows.
"""

from __future__ import annotations

from .. import _native

TASK_OVERHEAD_SECONDS = 0.004
MIN_BATCH_SECONDS = 0.2
MAX_BATCH_SIZE = 32
# The weight of each new report in the exponential moving average of job time.
SMOOTHING_FACTOR = 0.01


class JobBatcher:
    def __init__(self) -> None:
        self._mean_job_seconds = 1.0

    def record_job_time(self, report: _native.Report) -> None:
        # The time in a report is not verified.
        if 0 <= report.elapsed_seconds < float("inf"):
            self._mean_job_seconds += (
                report.elapsed_seconds - self._mean_job_seconds
            ) * SMOOTHING_FACTOR

    def get_next_batch(
        self,
        checkpoint: _native.Checkpoint,
        slot_count: int,
        in_flight_count: int,
        last_job: _native.Job | None,
    ) -> list[_native.Job]:
        """Returns enough jobs to occupy a worker while the coordinator handles the other tasks."""
        batch_seconds = max(in_flight_count * TASK_OVERHEAD_SECONDS, MIN_BATCH_SECONDS)
        batch_size = 1 + int(batch_seconds / max(self._mean_job_seconds, TASK_OVERHEAD_SECONDS))
        jobs: list[_native.Job] = []
        while len(jobs) < min(batch_size, MAX_BATCH_SIZE) and (
            job := checkpoint.take_next_job(slot_count, last_job)
        ):
            jobs.append(job)
        return jobs

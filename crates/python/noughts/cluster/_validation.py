"""Validates each report before it is accepted: locally, or on a second worker under load."""

from __future__ import annotations

import random
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .. import _native
from .._errors import InvalidProofError
from . import _tasks

if TYPE_CHECKING:
    from distributed import Client

# The limit on concurrent local checks. A small cluster never reaches it.
MAX_VALIDATIONS_PER_CORE = 2


class ReportValidator:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._local_check_slots = threading.Semaphore(
            MAX_VALIDATIONS_PER_CORE * _native.get_core_count()
        )

    def validate_reports(
        self, jobs: list[_native.Job], encoded_reports: list[bytes], other_workers: Sequence[str]
    ) -> list[_native.Report]:
        """Returns the decoded reports, or raises `InvalidProofError`.

        `other_workers` may run the check, so it must exclude the worker that wrote the reports.
        """
        if len(encoded_reports) != len(jobs):
            raise InvalidProofError(f"{len(jobs)} jobs got {len(encoded_reports)} reports")
        reports = [_native.Report(encoded_report) for encoded_report in encoded_reports]
        if not self._local_check_slots.acquire(blocking=False):
            if other_workers and self._validate_remotely(
                random.choice(other_workers), jobs, encoded_reports
            ):
                return reports
            # Only a local check can tell whether the author or the second worker is faulty.
            self._local_check_slots.acquire()
        try:
            for job, report in zip(jobs, reports):
                job.validate_report(report)
        finally:
            self._local_check_slots.release()
        return reports

    def _validate_remotely(
        self, worker: str, jobs: list[_native.Job], encoded_reports: list[bytes]
    ) -> bool:
        encoded_jobs = [job.to_bytes() for job in jobs]
        try:
            # Runs out of band, because a task would queue behind that worker's jobs.
            verdicts = self._client.run(
                _tasks.validate_reports,
                encoded_jobs,
                encoded_reports,
                workers=[worker],
                on_error="ignore",
            )
        except OSError:
            return False
        return bool(verdicts.get(worker) is True)

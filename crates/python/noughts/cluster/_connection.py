"""Connects to the scheduler at the user's address, or starts a local cluster."""

from __future__ import annotations

import contextlib
import logging
import signal
from collections.abc import Iterator
from typing import TYPE_CHECKING

from .._errors import ClusterError

if TYPE_CHECKING:
    from distributed import Client, Worker

LOOPBACK = "127.0.0.1"
CONNECT_TIMEOUT_SECONDS = 10


@contextlib.contextmanager
def connect(scheduler: str | None, local_worker_count: int) -> Iterator[Client]:
    try:
        from distributed import Client, LocalCluster
        from distributed.comm.addressing import get_address_host_port
    except ImportError as error:
        raise ClusterError("this needs Dask: pip install distributed") from error
    # This logger reports a lost scheduler with long tracebacks.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    with contextlib.ExitStack() as exit_stack:
        if scheduler is None:
            cluster = LocalCluster(
                n_workers=local_worker_count,
                threads_per_worker=1,
                host=LOOPBACK,
                dashboard_address=None,
                # The scheduler serves metrics even without a dashboard, by default on a fixed port.
                scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},
                preload=[__name__],
                silence_logs=logging.CRITICAL,
            )
            scheduler = exit_stack.enter_context(cluster).scheduler_address
        try:
            # Validated first, because a `Client` with a malformed address is slow to close.
            get_address_host_port(scheduler, strict=False)
            client = Client(scheduler, timeout=CONNECT_TIMEOUT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError(f"cannot reach the scheduler {scheduler}: {error}") from error
        yield exit_stack.enter_context(client)


def dask_setup(worker: Worker) -> None:
    """Makes a local worker ignore the terminal's SIGINT, since the coordinator shuts it down."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

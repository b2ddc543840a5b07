"""Solves on a real `dask scheduler` and `dask worker` processes, all on loopback."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import psutil
import pytest
from distributed import Client

import noughts
import noughts.cluster
from noughts import _native
from noughts.cluster import _batching, _validation

TEST_DIRECTORY = Path(__file__).parent
LOOPBACK_FLAGS = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# X wins, and the job-level search needs about a dozen short jobs to prove it.
MOVES = "h8 a1 h9 h7"
OPENING_FLAGS = ["--game", "gomoku", "--moves", MOVES]
OUTPUT_FLAGS = ["--checkpoint", "work", "--proof", "end.proof", "--json"]
TIMEOUT_SECONDS = 240


def wait_until(predicate: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not predicate():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Process(subprocess.Popen):  # type: ignore[type-arg]
    """`python -m`, with its stderr in a file, which can be read while it runs."""

    def __init__(self, directory: Path, module: str, *arguments: str) -> None:
        self.log_path = directory / f"{time.monotonic_ns()}.log"
        with self.log_path.open("w") as log_file:
            command = [sys.executable, "-m", module, *arguments]
            super().__init__(
                command,
                cwd=directory,
                stdout=subprocess.PIPE,
                stderr=log_file,
                text=True,
                start_new_session=True,
            )

    def read_stderr(self) -> str:
        return self.log_path.read_text()

    def wait_for_json(self, status: int = 0) -> dict[str, Any]:
        stdout = self.communicate(timeout=TIMEOUT_SECONDS)[0]
        assert self.returncode == status and "Traceback" not in self.read_stderr(), (
            self.read_stderr()
        )
        return json.loads(stdout or "{}")

    def kill_and_wait(self) -> None:
        self.kill()
        self.communicate()


class Cluster:
    """Starts processes in `directory`. Workers run in a subdirectory, and share no files."""

    def __init__(self, address: str, directory: Path) -> None:
        self.address, self.directory = address, directory
        self.worker_directory = directory / "elsewhere"
        self.worker_directory.mkdir()
        self.stall_marker = self.worker_directory / "stalled"
        self.processes: list[Process] = []

    def start_process(self, module: str, *arguments: str, directory: Path | None = None) -> Process:
        self.processes.append(Process(directory or self.directory, module, *arguments))
        return self.processes[-1]

    def add_worker(self, name: str, *extra_flags: str, threads: int = 1) -> Process:
        flags = ["--name", name, "--nthreads", str(threads), "--no-nanny", "--local-directory", "."]
        flags += [
            *LOOPBACK_FLAGS,
            "--preload",
            str(TEST_DIRECTORY / "faulty_worker.py"),
            *extra_flags,
        ]
        return self.start_process(
            "dask", "worker", self.address, *flags, directory=self.worker_directory
        )

    def solve(self, *arguments: str) -> Process:
        return self.start_process("noughts.cluster", "--scheduler", self.address, *arguments)

    def assert_proved(self, solve: Process, position: noughts.Position, result: str) -> None:
        assert solve.wait_for_json()["result"] == result
        proved = noughts.verify(self.directory / "end.proof")
        assert (proved.position, proved.result) == (position, result)

    def assert_opening_is_proved(self, solve: Process) -> None:
        self.assert_proved(solve, noughts.Position(game="gomoku", moves=MOVES), "x")


@pytest.fixture(scope="module")
def client(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Client]:
    directory = tmp_path_factory.mktemp("scheduler")
    file = directory / "scheduler.json"
    flags = ["--port", "0", "--scheduler-file", str(file), *LOOPBACK_FLAGS]
    scheduler = Process(directory, "dask", "scheduler", *flags)
    try:
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        with Client(json.loads(file.read_text())["address"], set_as_default=False) as client:
            yield client
    finally:
        scheduler.kill_and_wait()


@pytest.fixture
def cluster(client: Client, tmp_path: Path) -> Iterator[Cluster]:
    cluster = Cluster(client.scheduler.address, tmp_path)
    yield cluster
    for process in cluster.processes:
        if process.returncode is None:
            process.kill_and_wait()
    wait_until(lambda: not client.nthreads())


def test_solve_survives_replacement_of_only_worker(cluster: Cluster) -> None:
    worker, solve = cluster.add_worker("stalling"), cluster.solve(*OPENING_FLAGS, *OUTPUT_FLAGS)
    wait_until(cluster.stall_marker.exists)
    worker.kill_and_wait()
    wait_until(lambda: "has gone" in solve.read_stderr())
    cluster.add_worker("new", threads=2)
    cluster.assert_opening_is_proved(solve)


def set_paused(client: Client, is_paused: bool) -> None:
    """Makes the memory monitor of each current worker read its limit, or else zero."""

    def set_process_memory(dask_worker: Any) -> None:
        memory_bytes = int(0.9 * dask_worker.memory_manager.memory_limit) if is_paused else 0
        dask_worker.monitor.get_process_memory = lambda: memory_bytes

    client.run(set_process_memory)
    expected = "paused" if is_paused else "running"
    wait_until(
        lambda: set(client.run(lambda dask_worker: dask_worker.status.name).values()) == {expected}
    )


def test_worker_paused_from_the_start_gets_no_tasks(cluster: Cluster, client: Client) -> None:
    cluster.add_worker("paused")
    wait_until(client.nthreads)
    set_paused(client, True)
    solve = cluster.solve(*OPENING_FLAGS, *OUTPUT_FLAGS)
    wait_until(lambda: "Dask has paused" in solve.read_stderr())
    assert not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
    cluster.add_worker("honest")
    cluster.assert_opening_is_proved(solve)


def test_tasks_on_paused_worker_go_to_others(cluster: Cluster, client: Client) -> None:
    cluster.add_worker("stalling")
    solve = cluster.solve(*OPENING_FLAGS, *OUTPUT_FLAGS)
    wait_until(cluster.stall_marker.exists)
    set_paused(client, True)
    cluster.add_worker("honest")
    cluster.assert_opening_is_proved(solve)


def test_only_worker_frees_its_table_when_paused_and_then_resumes(
    cluster: Cluster, client: Client
) -> None:
    def get_table_sizes() -> tuple[int, list[int]]:
        from noughts.cluster import _tasks

        return len(_tasks._solvers), list(_tasks._table_bytes.values())

    cluster.add_worker("stalling", "--memory-limit", "2GiB")
    solve = cluster.solve(*OPENING_FLAGS, *OUTPUT_FLAGS, "--memory", "8G")
    wait_until(cluster.stall_marker.exists)
    set_paused(client, True)
    wait_until(lambda: list(client.run(get_table_sizes).values()) == [(0, [1 << 30])])
    cluster.stall_marker.unlink()
    set_paused(client, False)
    cluster.assert_opening_is_proved(solve)
    assert "failed" not in solve.read_stderr()


def test_killed_coordinator_resumes_from_checkpoint(cluster: Cluster) -> None:
    cluster.add_worker("stalling")
    killed_process = cluster.solve(*OPENING_FLAGS, *OUTPUT_FLAGS)
    wait_until(cluster.stall_marker.exists)
    concurrent_solve = cluster.solve(*OPENING_FLAGS, *OUTPUT_FLAGS)
    assert (
        not concurrent_solve.wait_for_json(status=2)
        and "another solve is using it" in concurrent_solve.read_stderr()
    )
    killed_process.kill_and_wait()
    cluster.stall_marker.unlink()
    resumed_process = cluster.solve(*OPENING_FLAGS, *OUTPUT_FLAGS)
    cluster.assert_opening_is_proved(resumed_process)
    assert "Going on from 3 jobs" in resumed_process.read_stderr()


def test_invalid_reports_are_rejected(cluster: Cluster) -> None:
    cluster.add_worker("lying")
    solve = cluster.solve("--game", "5,5,4", *OUTPUT_FLAGS)
    wait_until(lambda: "gets no more jobs" in solve.read_stderr() or solve.poll() is not None)
    assert solve.read_stderr().count("Refused a report") == 3
    assert "a proof in the report is invalid" in solve.read_stderr().splitlines()[0]
    assert (cluster.directory / "work/jobs.bin").stat().st_size == 0
    cluster.add_worker("honest")
    cluster.assert_proved(solve, noughts.Position(game="5,5,4"), "draw")


def test_command_resumes_cluster_checkpoint(cluster: Cluster) -> None:
    cluster.add_worker("stalling")
    stopped_process = cluster.solve(*OPENING_FLAGS, *OUTPUT_FLAGS)
    wait_until(cluster.stall_marker.exists)
    stopped_process.send_signal(signal.SIGTERM)
    assert stopped_process.wait_for_json(status=3)["result"] == "unknown"
    assert not (cluster.directory / "end.proof").exists()
    command = cluster.start_process("noughts", "solve", *OPENING_FLAGS, *OUTPUT_FLAGS)
    cluster.assert_opening_is_proved(command)
    assert "Going on from 3 jobs" in command.read_stderr()

    # The worker is still stalled, so these answers come from the checkpoint.
    cluster_result = cluster.solve(*OPENING_FLAGS, *OUTPUT_FLAGS).wait_for_json()
    command_result = cluster.start_process(
        "noughts", "solve", *OPENING_FLAGS, *OUTPUT_FLAGS
    ).wait_for_json()
    assert list(cluster_result) == list(command_result) and {**cluster_result, "seconds": 0} == {
        **command_result,
        "seconds": 0,
    }


def test_the_library_solves_on_a_client(cluster: Cluster, client: Client) -> None:
    proof = cluster.directory / "end.proof"
    with pytest.warns(RuntimeWarning, match="no proof was written"):
        assert noughts.cluster.solve(client, time=0.1, proof=proof).result == "unknown"
    cluster.add_worker("honest", threads=2)
    noughts.cluster.solve(client, game="4,4,4", proof=proof)
    assert noughts.verify(proof).covers_smaller_boards
    for board in ["xx./oo./...", "x../.../...", "xo./.x./o.x", "xx./xo./o.."]:
        solution = noughts.cluster.solve(client, board, proof=proof)
        assert solution.result == noughts.solve(board).result == noughts.verify(proof).result
        assert not noughts.verify(proof).covers_smaller_boards
    noughts.cluster.solve(client, checkpoint=cluster.directory / "work")
    with pytest.raises(noughts.CheckpointError, match="another solve, of the game 3,3,3"):
        noughts.cluster.solve(client, game="4,4,3", checkpoint=cluster.directory / "work")


def test_version_mismatch_raises_cluster_error(cluster: Cluster, client: Client) -> None:
    cluster.add_worker("outdated")
    with pytest.raises(noughts.ClusterError, match="the solve needs 0.0.0"):
        noughts.cluster.solve(client)


def test_second_worker_validates_when_coordinator_is_saturated(
    cluster: Cluster, client: Client, monkeypatch: pytest.MonkeyPatch
) -> None:
    checkpoint = _native.Checkpoint(
        str(cluster.directory / "work"), noughts.Position()._native_position
    )
    job = checkpoint.take_next_job(1, None)
    assert job and (report := _native.Worker(job.game, 1 << 24, 1).run_job(job))
    cluster.add_worker("honest")
    wait_until(client.nthreads)
    [other_worker] = client.nthreads()
    monkeypatch.setattr(_validation, "MAX_VALIDATIONS_PER_CORE", 0)
    validator = _validation.ReportValidator(client)
    assert validator._validate_remotely(other_worker, [job], [report])
    assert not validator._validate_remotely(other_worker, [job], [report[:-9] + bytes(9)])
    assert validator.validate_reports([job], [report], [other_worker])[0].node_id == job.node_id


def test_batched_jobs_finish_solve_and_simulation(
    cluster: Cluster, client: Client, monkeypatch: pytest.MonkeyPatch
) -> None:
    batch_sizes, original_next = [], _batching.JobBatcher.get_next_batch

    def get_batch_under_load(*arguments: Any) -> list[_native.Job]:
        batcher, checkpoint, slot_count, _, last_job = arguments
        jobs = original_next(batcher, checkpoint, slot_count, 300, last_job)
        batch_sizes.append(len(jobs))
        return jobs

    monkeypatch.setattr(_batching.JobBatcher, "get_next_batch", get_batch_under_load)
    cluster.add_worker("honest")
    checkpoint_directory, proof = cluster.directory / "work", cluster.directory / "end.proof"
    noughts.cluster.solve(
        client, game="gomoku", moves=MOVES, checkpoint=checkpoint_directory, proof=proof
    )
    assert noughts.verify(proof).result == "x" and max(batch_sizes) > 1
    simulate_command = [
        sys.executable,
        TEST_DIRECTORY.parent / "examples/simulate_cluster.py",
        *OPENING_FLAGS,
    ]
    table = subprocess.check_output(
        [*simulate_command, "--checkpoint", checkpoint_directory], text=True
    )
    assert "| 64 |" in table and "| 1,024 |" in table


def test_local_workers_listen_on_loopback_only_and_end_on_ctrl_c(cluster: Cluster) -> None:
    solve = cluster.start_process(
        "noughts.cluster", "--workers", "2", "--game", "11,11,5", *OUTPUT_FLAGS
    )
    jobs = cluster.directory / "work/jobs.bin"
    wait_until(lambda: jobs.exists() and jobs.stat().st_size)
    coordinator = psutil.Process(solve.pid)
    processes = [coordinator, *coordinator.children(recursive=True)]
    sockets = [socket for process in processes for socket in process.net_connections()]
    hosts = [socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN]
    assert len(hosts) >= 3 and set(hosts) == {"127.0.0.1"}
    os.killpg(solve.pid, signal.SIGINT)
    assert solve.wait_for_json(status=3)["result"] == "unknown"


def test_local_workers_need_no_checkpoint(cluster: Cluster) -> None:
    solve = cluster.start_process(
        "noughts.cluster", "--workers", "1", *OPENING_FLAGS, "--proof", "end.proof", "--json"
    )
    cluster.assert_opening_is_proved(solve)


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["xxx/ooo/..."], "both sides"),
        (["--workers", "0"], "--workers must be"),
        (["--time", "soon"], "soon"),
        (["--proof", "no/such/directory.proof"], "no/such/directory.proof"),
        (["--scheduler", "carrier-pigeon://127.0.0.1"], "cannot reach the scheduler"),
    ],
)
def test_error_names_invalid_argument(
    arguments: list[str], expected_message: str, tmp_path: Path
) -> None:
    solve = Process(tmp_path, "noughts.cluster", *arguments)
    assert not solve.wait_for_json(status=2) and expected_message in solve.read_stderr()

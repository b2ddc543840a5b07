"""A cluster solve with a proof and no `checkpoint`, on one local Dask worker."""

from __future__ import annotations

import logging
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from distributed import Client

import noughts
import noughts.cluster
from noughts import _native
from noughts.cluster._connection import connect
from noughts.cluster._solve import ClusterSolve

POSITION = noughts.Position(game="gomoku", moves="h8 a1 h9 h7")


@pytest.fixture(scope="module")
def client() -> Iterator[Client]:
    with connect(None, 1) as client:
        yield client


def interrupt_after_one_job(proof: Path) -> None:
    solve = ClusterSolve(
        POSITION, checkpoint=None, proof=proof, time=None, memory=None, force=False
    )
    with pytest.raises(KeyboardInterrupt), solve:
        job = solve.checkpoint.take_next_job(1, None)
        assert job
        report = _native.Worker(job.game, 1 << 24, 1).run_job(job)
        assert report
        solve.checkpoint.add_report(_native.Report(report))
        raise KeyboardInterrupt


def test_an_interrupted_solve_resumes_and_removes_its_checkpoint(
    client: Client, tmp_path: Path, caplog: pytest.LogCaptureFixture
) -> None:
    proof = tmp_path / "end.proof"
    caplog.set_level(logging.INFO, "noughts.cluster")
    interrupt_after_one_job(proof)
    assert f"Kept in {proof}.checkpoint: 1 job done" in caplog.text
    with pytest.raises(noughts.CheckpointError, match="another solve, of the game 15,15,5"):
        noughts.cluster.solve(client, proof=proof)

    assert noughts.cluster.solve(client, POSITION, proof=proof).proof == proof
    assert "Going on from 1 job" in caplog.text
    assert (noughts.verify(proof).position, list(tmp_path.iterdir())) == (POSITION, [proof])


def test_a_local_solve_resumes_the_checkpoint_of_a_cluster(
    tmp_path: Path, caplog: pytest.LogCaptureFixture
) -> None:
    proof = tmp_path / "end.proof"
    interrupt_after_one_job(proof)
    assert noughts.solve(POSITION, proof=proof, threads=1).result == "x"
    assert "Going on from 1 job" in caplog.text
    assert (noughts.verify(proof).position, list(tmp_path.iterdir())) == (POSITION, [proof])


def test_solve_without_finished_job_leaves_no_files(client: Client, tmp_path: Path) -> None:
    with pytest.warns(RuntimeWarning, match="no proof"):
        noughts.cluster.solve(client, time=0, proof=tmp_path / "end.proof")
    assert not list(tmp_path.iterdir())


def test_another_kind_of_file_is_replaced_only_with_force(client: Client, tmp_path: Path) -> None:
    notes_path = tmp_path / "notes.txt"
    notes_path.write_text("my notes")
    with pytest.raises(FileExistsError, match="force=True"):
        noughts.cluster.solve(client, proof=notes_path)
    assert (list(tmp_path.iterdir()), notes_path.read_text()) == ([notes_path], "my notes")
    noughts.cluster.solve(client, proof=notes_path, force=True)
    assert noughts.verify(notes_path).result == "draw"


def test_the_command_replaces_another_kind_of_file_only_with_force(tmp_path: Path) -> None:
    notes_path = tmp_path / "notes.txt"
    notes_path.write_text("my notes")
    # The game is over, so the command starts no worker.
    command = [sys.executable, "-m", "noughts.cluster", "xxx/oo./...", "--proof", str(notes_path)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2 and "--force" in result.stderr
    assert notes_path.read_text() == "my notes"
    subprocess.run([*command, "--force"], capture_output=True, check=True)
    assert noughts.verify(notes_path).result == "x"

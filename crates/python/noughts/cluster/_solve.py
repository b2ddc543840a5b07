"""The lifecycle of a cluster solve: its checkpoint, its jobs and its proof."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import math
import warnings
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from .. import _native
from .._answers import Solution, create_solution
from .._arguments import read_flag, read_path
from .._game import GameLike
from .._limits import Size, Time, to_byte_count, to_seconds
from .._parser import Marks
from .._position import Board, Moves, Position
from .._proofs import PathLike
from ._coordinator import Coordinator, logger
from ._tasks import SolveConfig

if TYPE_CHECKING:
    from distributed import Client


class ClusterSolve(contextlib.ExitStack):
    """Owns a solve's checkpoint. Invalid limits and paths raise before any worker is needed."""

    def __init__(
        self,
        position: Position,
        checkpoint: PathLike | None,
        proof: PathLike | None,
        time: Time | None,
        memory: Size | None,
        force: bool,
    ) -> None:
        super().__init__()
        self._start_time, timeout_seconds = monotonic(), to_seconds(time)
        self._deadline = math.inf if timeout_seconds is None else self._start_time + timeout_seconds
        table_bytes = None if memory is None else to_byte_count(memory)
        self._config = SolveConfig(_native.VERSION, position._native_position.game, table_bytes)
        directory = None if checkpoint is None else read_path("checkpoint", checkpoint)
        self._proof_path = None if proof is None else read_path("proof", proof)
        self.checkpoint = _native.Checkpoint(
            directory, position._native_position, self._proof_path, read_flag("force", force)
        )
        self.callback(self._close_checkpoint)
        for notice in self.checkpoint.take_notices():
            logger.info(notice)

    def _close_checkpoint(self) -> None:
        if notice := self.checkpoint.close():
            logger.warning(notice)

    def run_jobs(self, client: Client) -> None:
        Coordinator(client, self.checkpoint, self._config).run_jobs(self._deadline)

    def format_result(self) -> tuple[str, str]:
        """Returns the solution so far, as the command's JSON and as its text."""
        return self.checkpoint.format_result(monotonic() - self._start_time)

    def write_proof(self) -> Path | None:
        """Returns the path written, or None unless a proof is requested and available."""
        if self._proof_path is None or not self.checkpoint.is_solved():
            return None
        return Path(self._proof_path) if self.checkpoint.write_proof() else None


def solve(
    client: Client,
    position: Board | None = None,
    *,
    game: GameLike | None = None,
    k: int | None = None,
    turn: str | None = None,
    marks: Marks | None = None,
    moves: Moves | None = None,
    time: Time | None = None,
    proof: PathLike | None = None,
    force: bool = False,
    checkpoint: PathLike | None = None,
    memory: Size | None = None,
) -> Solution:
    """Runs `noughts.solve` on a Dask cluster. If it has no worker, waits for one.

    Args:
        client: The Dask client.
        position, game, k, turn, marks, moves, time, proof, force: As for `noughts.solve`.
        checkpoint: A directory for the finished jobs, from which the same call resumes. By
            default, a solve with `proof` uses `proof + ".checkpoint"`, and removes it on success.
        memory: The table size for each worker, in bytes or as text such as "4G". The default is
            1G for each thread, up to half of the worker's memory limit.

    Raises:
        InputError: An argument is invalid.
        FileExistsError: `proof` is a file of another kind, and `force` is false.
        CheckpointError: The checkpoint directory cannot be used.
        ClusterError: The scheduler is lost, or no worker can run a job.
    """
    parsed_position = Position(position, game=game, k=k, turn=turn, marks=marks, moves=moves)
    with ClusterSolve(parsed_position, checkpoint, proof, time, memory, force) as session:
        session.run_jobs(client)
        solution = create_solution(parsed_position, json.loads(session.format_result()[0]))
        proof_path = session.write_proof()
    if proof is not None and proof_path is None:
        warnings.warn("no proof was written: a limit came first", RuntimeWarning, 2)
    return dataclasses.replace(solution, proof=proof_path)

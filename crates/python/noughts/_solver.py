"""Solves and analyses positions."""

from __future__ import annotations

import dataclasses
import json
import logging
import threading
import warnings
from pathlib import Path

from . import _native
from ._answers import Analysis, Solution, create_analysis, create_solution
from ._arguments import read_flag, read_path
from ._game import GameLike
from ._limits import (
    DEFAULT_MEMORY,
    Size,
    Time,
    resolve_thread_count,
    to_byte_count,
    to_seconds,
    validate_node_limit,
)
from ._parser import Marks
from ._position import Board, Moves, Position
from ._proofs import PathLike

_DEFAULT_ANALYSIS_SECONDS = 10
# The longest timeout that `_native` accepts, about thirty years.
_MAX_TIMEOUT_SECONDS = 1e9

_logger = logging.getLogger("noughts")


class Solver:
    """A solver that keeps its transposition table between calls, for related positions.

    Searches release the GIL, and Ctrl-C interrupts them. Calls from several threads are serialized.

    Args:
        threads: The number of search threads. The default is one for each core. Small searches
            use one thread.
        memory: The table's maximum size, in bytes or as text such as "512M" or "4G". A full table
            slows the search, and changes no result. Writing a proof needs up to 50% more.

    Raises:
        InputError: An argument is invalid.
    """

    def __init__(self, *, threads: int | None = None, memory: Size = DEFAULT_MEMORY) -> None:
        self._solver = _native.Solver(resolve_thread_count(threads), to_byte_count(memory))
        self._lock = threading.Lock()

    def solve(
        self,
        position: Board,
        *,
        time: Time | None = None,
        nodes: int | None = None,
        plies: bool = False,
        proof: PathLike | None = None,
        force: bool = False,
    ) -> Solution:
        """Runs `noughts.solve` with this solver's table. Arguments and errors are the same."""
        position, timeout_seconds = _to_position(position), to_seconds(time)
        max_nodes, needs_plies = validate_node_limit(nodes), read_flag("plies", plies)
        force = read_flag("force", force)
        if proof is None:
            with self._lock:
                result_json = self._solver.solve(
                    position._native_position, timeout_seconds, max_nodes, needs_plies
                )
            return create_solution(position, json.loads(result_json))
        path = read_path("proof", proof)
        with self._lock:
            result_json, is_written = self._solver.solve_with_proof(
                position._native_position,
                timeout_seconds,
                max_nodes,
                needs_plies,
                path,
                force,
                _logger.warning,
            )
        solution = create_solution(position, json.loads(result_json))
        if not is_written:
            warnings.warn("no proof was written: a limit came first", RuntimeWarning, 2)
            return solution
        return dataclasses.replace(solution, proof=Path(path))

    def analyse(
        self, position: Board, *, time: Time | None = _DEFAULT_ANALYSIS_SECONDS
    ) -> Analysis:
        """Runs `noughts.analyse` with this solver's table. Arguments and errors are the same."""
        position, timeout_seconds = _to_position(position), to_seconds(time)
        with self._lock:
            result_json = self._solver.analyse(
                position._native_position,
                _MAX_TIMEOUT_SECONDS if timeout_seconds is None else timeout_seconds,
            )
        return create_analysis(position, json.loads(result_json))


def solve(
    position: Board | None = None,
    *,
    game: GameLike | None = None,
    k: int | None = None,
    turn: str | None = None,
    marks: Marks | None = None,
    moves: Moves | None = None,
    time: Time | None = None,
    nodes: int | None = None,
    plies: bool = False,
    proof: PathLike | None = None,
    force: bool = False,
    threads: int | None = None,
    memory: Size = DEFAULT_MEMORY,
) -> Solution:
    """Returns the result under perfect play, and an optimal move.

    >>> solve(game="4,3,3").result
    'x'
    >>> solve(game="9,9,5", nodes=1000).result
    'unknown'

    Args:
        position, game, k, turn, marks, moves: As for `Position`.
        time: The timeout, including the proof: seconds, a `timedelta`, or text such as "15m". If
            it expires, the result is "unknown".
        nodes: The approximate maximum number of positions to visit. On one thread, this limit is
            deterministic.
        plies: Whether to search until the distance of a win is exact. Otherwise only a short
            search is made for it.
        proof: The path for a proof of the result, which `verify` checks. If a limit is reached
            first, the file is unchanged, and a `RuntimeWarning` is issued. After 10 s the work is
            saved in the directory `proof + ".checkpoint"`, from which the same call resumes.
        force: Whether to replace `proof` even if it is neither empty nor a proof.
        threads, memory: As for `Solver`.

    Raises:
        InputError: An argument is invalid.
        FileExistsError: `proof` is a file of another kind, and `force` is false.
        CheckpointError: The checkpoint of `proof` belongs to another solve, or is unusable.
        OSError: `proof` cannot be written.
    """
    parsed_position = Position(position, game=game, k=k, turn=turn, marks=marks, moves=moves)
    solver = Solver(threads=threads, memory=memory)
    return solver.solve(
        parsed_position, time=time, nodes=nodes, plies=plies, proof=proof, force=force
    )


def analyse(
    position: Board | None = None,
    *,
    game: GameLike | None = None,
    k: int | None = None,
    turn: str | None = None,
    marks: Marks | None = None,
    moves: Moves | None = None,
    time: Time | None = _DEFAULT_ANALYSIS_SECONDS,
    threads: int | None = None,
    memory: Size = DEFAULT_MEMORY,
) -> Analysis:
    """Returns the value of a position and of every legal move.

    >>> [move.cell for move in analyse("x../.../...").moves if move.result == "draw"]
    ['b2']

    Args:
        position, game, k, turn, marks, moves: As for `Position`.
        time: The timeout: seconds, a `timedelta`, or text such as "15m". None means no limit. If
            it expires, the unsolved values are "unknown".
        threads, memory: As for `Solver`.

    Raises:
        InputError: An argument is invalid.
    """
    parsed_position = Position(position, game=game, k=k, turn=turn, marks=marks, moves=moves)
    return Solver(threads=threads, memory=memory).analyse(parsed_position, time=time)


def _to_position(board: Board) -> Position:
    return board if isinstance(board, Position) else Position(board)

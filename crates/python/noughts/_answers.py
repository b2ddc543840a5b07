"""The solver's result types. Their fields are those of the command's JSON."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ._game import Game, Move, Side
from ._position import Position, render_position_svg

Result = Literal["x", "o", "draw", "unknown"]


@dataclass(frozen=True)
class Solution:
    """The proved result of a position. It contains no estimates."""

    position: Position
    result: Result
    """The winner under perfect play, "draw", or "unknown" if a limit was reached first."""
    best: Move | None
    """An optimal move. None if the game is over, or the result is unknown."""
    plies: int | None
    """The distance to the end, when the winner minimizes it and the loser maximizes it. None for a
    draw, or if it is not proved."""
    cannot_win: tuple[Side, ...] = field(repr=False)
    """The sides that are proved unable to force a win, which can be known before the result."""
    nodes: int = field(repr=False, compare=False)
    """The number of positions visited."""
    seconds: float = field(repr=False, compare=False)
    proof: Path | None = field(repr=False, compare=False)
    """The path of the proof, if one was requested and completed."""

    @property
    def game(self) -> Game:
        """The position's game."""
        return self.position.game

    @property
    def turn(self) -> Side:
        """The side to move."""
        return self.position.turn

    @property
    def over(self) -> bool:
        """Whether the game had already ended."""
        return self.position.over


@dataclass(frozen=True, eq=False)
class MoveValue(Move):
    """A move and its game-theoretic value."""

    result: Result
    """The result after this move, under perfect play."""
    plies: int | None
    """The distance to the end, including this move. None for a draw, or if it is not proved."""


@dataclass(frozen=True)
class Estimate:
    """A heuristic evaluation of an unsolved position. None of it is proved."""

    lean: float
    """The evaluation, from -1 (O is winning) to +1 (X is winning)."""
    depth: int
    """The search depth, in plies."""
    line: list[Move]
    """The principal variation."""


@dataclass(frozen=True)
class Analysis(Solution):
    """The value of a position and of each legal move. Jupyter renders it as SVG."""

    moves: list[MoveValue] = field(hash=False)
    """Every legal move, in row-major order."""
    line: list[Move] = field(hash=False)
    """A winning variation, if a side wins. If `plies` is None, it may be incomplete."""
    estimate: Estimate | None = field(hash=False)
    """None unless `result` is "unknown"."""

    def _repr_svg_(self) -> str:
        labels_by_result = {self.turn: "win", "draw": "draw", "unknown": "?"}
        cell_labels: dict[Move, str] = {
            move: labels_by_result.get(move.result, "loss") for move in self.moves
        }
        optimal_moves = [move for move in self.moves if move.result == self.result != "unknown"]
        return render_position_svg(self.position, optimal_moves, cell_labels)


def create_solution(position: Position, result_json: dict[str, Any]) -> Solution:
    result, best = result_json["result"], result_json["best"]
    return Solution(
        position=position,
        result=result,
        best=best and position.move(best["cell"]),
        plies=result_json["plies"],
        cannot_win=tuple(result_json.get("cannot_win", (side for side in "xo" if side != result))),
        nodes=result_json["nodes"],
        seconds=result_json["seconds"],
        proof=None,
    )


def create_analysis(position: Position, result_json: dict[str, Any]) -> Analysis:
    def parse_moves(names: list[str]) -> list[Move]:
        return [position.move(name) for name in names]

    cols, estimate_json = position.game.cols, result_json.get("estimate")
    return Analysis(
        **vars(create_solution(position, result_json)),
        moves=[
            MoveValue(**move, index=move["row"] * cols + move["col"])
            for move in result_json["moves"]
        ],
        line=parse_moves(result_json["line"]),
        estimate=estimate_json
        and Estimate(
            estimate_json["lean"], estimate_json["depth"], parse_moves(estimate_json["line"])
        ),
    )

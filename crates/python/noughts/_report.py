"""The result types of `check`. Field names match the command's JSON, where it has them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from ._game import Move, Side
from ._position import Position


@dataclass(frozen=True)
class Example:
    """A position in which a policy made a suboptimal move, or failed."""

    position: Position
    played: Move | None
    """The suboptimal move, or None for an error."""
    right: list[Move]
    """The optimal moves."""
    error: Exception | None
    """The exception that the policy raised, or the `IllegalMoveError` for its move."""

    def __str__(self) -> str:
        if self.error is None:
            failure_text = f"it played {self.played}"
        else:
            failure_text = f"it failed with {type(self.error).__name__}: {self.error}"
        return (
            f"{self.position.draw()}\n"
            f"With {self.position.turn.upper()} to move, {failure_text}.\n"
            f"Right is {' or '.join(map(str, self.right))}."
        )


@dataclass(frozen=True, repr=False)
class Report:
    """The result of `check`. `str(report)` is a readable summary."""

    verdict: Literal["perfect", "flawed"]
    positions: int
    """The number of positions tested."""
    mistakes: int
    """The number of positions in which the policy's move lost a win or a draw."""
    errors: int
    """The number of positions in which the policy raised, or returned no legal move."""
    sampled: bool
    """Whether the policy is nondeterministic. If so, a rare mistake may have been missed, and
    `exploitability` is an estimate."""
    exploitability: float
    """The mean of the values of `exploitability_as`. It is 0 for an unbeatable policy, even if that
    policy misses wins."""
    exploitability_as: dict[Side, float]
    """For each side, the game's value minus the policy's expected score against a best response. A
    win scores 1, a draw 0, and a loss or an error -1."""
    losing_games: dict[Side, list[Move]]
    """For each side as which the policy can lose, the moves of a shortest lost game."""
    simplest_mistake: Example | None
    """A mistake with the fewest empty cells."""
    simplest_error: Example | None

    def __repr__(self) -> str:
        field_names = "verdict", "positions", "mistakes", "errors", "sampled", "exploitability"
        return f"Report({', '.join(f'{name}={getattr(self, name)!r}' for name in field_names)})"

    def __str__(self) -> str:
        sides_text = ", ".join(
            f"{value:.3f} as {side.upper()}" for side, value in self.exploitability_as.items()
        )
        summary = f"a mistake in {self.mistakes:,} and an error in {self.errors:,}"
        lines = [
            f"{self.verdict.capitalize()}. Of {self.positions:,} positions, it made {summary}.",
            f"Exploitability: {self.exploitability:.3f} ({sides_text}).",
        ]
        if self.sampled:
            lines.append("Its answers vary, so these figures are estimates from a sample.")
        for side, moves in self.losing_games.items():
            lines.append(f"As {side.upper()}, it loses this game: {' '.join(map(str, moves))}.")
        for kind, example in ("error", self.simplest_error), ("mistake", self.simplest_mistake):
            if example:
                lines.append(f"Its simplest {kind}:\n{example}")
        return "\n".join(lines)

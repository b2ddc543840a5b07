"""Verifies proof files."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Union

from . import _native
from ._arguments import read_path
from ._game import Game, Outcome, Side
from ._limits import Size, to_byte_count
from ._position import Position

PathLike = Union[str, "os.PathLike[str]"]


@dataclass(frozen=True)
class Proved:
    """The claim of a valid proof. Check that `position` is the expected position."""

    position: Position
    result: Outcome
    """The side that can force a win, or "draw"."""
    steps: int
    """The number of proof steps verified."""
    covers_smaller_boards: bool = False
    """Whether each empty board that fits in this one is also proved a draw, for `k` or more."""

    @property
    def game(self) -> Game:
        """The position's game."""
        return self.position.game

    @property
    def turn(self) -> Side:
        """The side to move."""
        return self.position.turn


def verify(proof: PathLike, *, memory: Size | None = None) -> Proved:
    """Verifies a proof file, with code that is independent of the solver.

    Args:
        proof: The path of a file or a pipe.
        memory: The limit, in bytes or as text such as "4G". The default is 1G, plus 10 bytes
            for each byte read.

    Raises:
        InvalidProofError: The file is not a valid proof.
        MemoryError: The check needs more than `memory`. The proof may be valid.
        OSError: The file cannot be read.
    """
    path, max_bytes = read_path("proof", proof), None if memory is None else to_byte_count(memory)
    position, winner, step_count, covers_smaller_boards = _native.verify_proof(path, max_bytes)
    return Proved(Position(position), winner or "draw", step_count, covers_smaller_boards)

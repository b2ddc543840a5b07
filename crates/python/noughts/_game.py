"""Games, and the cells of their boards."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, SupportsIndex, Union

from . import _native
from ._arguments import collect_items, describe_value, is_ordered, replace_surrogates
from ._errors import InputError

Side = Literal["x", "o"]
Outcome = Literal["x", "o", "draw"]
GameLike = Union[str, Sequence[int]]


class Game(NamedTuple):
    """An m,n,k game: `k` or more in a row win on a board of `cols` × `rows`."""

    cols: int
    rows: int
    k: int

    def __str__(self) -> str:
        return f"{self.cols},{self.rows},{self.k}"


@dataclass(frozen=True, eq=False)
class Move:
    """A cell of a board. It compares equal to its name, and can index a flat board.

    >>> from noughts import Position
    >>> move = Position().move("c3")
    >>> move
    Move(cell='c3', row=0, col=2, index=2)
    >>> move == "c3", "abcdefghi"[move]
    (True, 'c')
    """

    cell: str
    """A column's letter and a row's number, with a1 at the bottom left."""
    row: int
    """The zero-based row, from the top."""
    col: int
    """The zero-based column, from the left."""
    index: int
    """The zero-based index, in row-major order."""

    def __str__(self) -> str:
        return self.cell

    def __index__(self) -> int:
        return self.index

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Move):
            return self.cell == other.cell
        return self.cell == other if isinstance(other, str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.cell)


MoveLike = Union[Move, str, SupportsIndex, Sequence[int]]


def read_game(game: GameLike) -> Game:
    if not isinstance(game, str) and not is_ordered(game):
        raise InputError(
            f'{describe_value(game)} is not a game: game is "7,7,5", (7, 7, 5), "tictactoe" or "gomoku"'
        )
    text = game if isinstance(game, str) else ",".join(map(str, collect_items("game", game)))
    try:
        return Game(*_native.parse_game(replace_surrogates(text)))
    except InputError as error:
        raise InputError(f"game={game!r:.60}: {error}") from None


@functools.cache
def get_cells(game: Game) -> tuple[Move, ...]:
    """Returns every cell of `game`, in row-major order."""
    return tuple(
        Move(f"{chr(ord('a') + col)}{game.rows - row}", row, col, row * game.cols + col)
        for row in range(game.rows)
        for col in range(game.cols)
    )

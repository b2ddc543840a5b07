"""Converts boards from Python values to the text that the engine parses."""

from __future__ import annotations

import enum
import json
import numbers
import sys
from collections.abc import Sequence
from typing import Any

from . import _native
from ._arguments import collect_items, describe_value, is_collection, is_ordered, replace_surrogates
from ._errors import InputError
from ._game import GameLike, Side, read_game
from ._limits import validate_integer

Marks = Sequence[object]

_MAX_BOARD_DIMENSION = 20


class BoardParser:
    """Parses boards with the caller's `game`, `k`, `turn` and `marks`, which are validated once."""

    def __init__(
        self, game: GameLike | None, k: int | None, turn: str | None, marks: Marks | None
    ) -> None:
        self.game = None if game is None else read_game(game)
        self.k = None if k is None else validate_integer("k", k, 1, _MAX_BOARD_DIMENSION)
        if self.game and self.k not in (None, self.game.k):
            raise InputError(f"k is {k}, but the game is {self.game}")
        self.turn = None if turn is None else read_side("turn", turn)
        self.marks = [] if marks is None else _read_marks(marks)
        self._native_parser = _native.PositionParser(
            self.game and str(self.game), self.k, self.turn, self.marks
        )

    def format_board(self, board: object) -> str:
        if isinstance(board, str):
            return board
        if isinstance(board, bytes):
            return board.decode(errors="replace")
        return json.dumps(self._format_rows(board), ensure_ascii=False)

    def parse_text(self, text: str) -> _native.Position:
        return self._native_parser.parse_position(replace_surrogates(text))

    def _format_rows(self, board: object) -> list[Any]:
        if not is_ordered(board):
            raise InputError(
                f"a board is text, a list or an array, and {board!r:.40} is {type(board).__name__}"
            )
        rows = _to_item_list(board)
        if not any(map(is_collection, rows)):
            return [format_cell(cell) for cell in rows]
        grid = [_to_item_list(row) if is_collection(row) else [row] for row in rows]
        if any(is_collection(cell) for row in grid for cell in row):
            raise InputError(
                "a board has one or two dimensions, and this has more: give many boards to "
                "solve_many, and subtract one side's plane from the other's"
            )
        return [[format_cell(cell) for cell in row] for row in grid]


def read_side(name: str, side: object) -> Side:
    if format_cell(side).lower() not in ("x", "o"):
        raise InputError(f'{name} must be "x" or "o", not {side!r}')
    return "x" if format_cell(side).lower() == "x" else "o"


def format_cell(cell: object) -> str:
    """Formats a cell's value as text. Equal numbers give equal text, whatever their types."""
    if isinstance(cell, str):
        return cell
    if hasattr(cell, "item") and not isinstance(cell, type) and not is_collection(cell):
        cell = cell.item()
    if isinstance(cell, numbers.Rational) and abs(int(cell.numerator)) > sys.float_info.max:
        # `float` would overflow, and `str` rejects an integer of more than 4,300 digits.
        return hex(int(cell.numerator))
    if isinstance(cell, numbers.Real):
        return f"{float(cell) + 0.0:.15g}"
    if type(cell).__name__ == "NAType":  # A missing value in pandas.
        return "None"
    if isinstance(cell, enum.Enum):
        return cell.name
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


def to_numpy_array(boards: Any) -> Any:
    """Converts any object with `__array__`, such as a pandas frame or a PyTorch tensor."""
    import numpy

    if numpy.ma.is_masked(boards):
        raise InputError("some cells are masked: fill them first, as with array.filled(0)")
    return numpy.asarray(boards)


def _to_item_list(value: Any) -> list[Any]:
    return collect_items(
        "board", to_numpy_array(value).tolist() if hasattr(value, "__array__") else value
    )


def split_marks(marks: Any) -> list[Any]:
    """Returns the values of `marks`: those of X, O and optionally the empty cell."""
    if isinstance(marks, (set, frozenset)):
        raise InputError("marks must be in order, X's and then O's, and a set has none")
    if isinstance(marks, str):
        values = marks.split(",") if "," in marks else list(marks)
    else:
        values = collect_items("marks", marks) if is_collection(marks) else []
    if len(values) not in (2, 3):
        raise InputError(
            "marks must have 2 or 3 values, for X, O and optionally the empty cell, as in (1, -1); "
            f"not {describe_value(marks)}"
        )
    return values


def _read_marks(marks: object) -> list[str]:
    values = split_marks(marks)
    names = [replace_surrogates(format_cell(value)).strip() for value in values]
    if len(set(names)) < len(names) or not all(names[:2]) or any(map(is_collection, values)):
        raise InputError(
            "marks must be different scalars, and those of X and O must not be blank; "
            f"not {describe_value(marks)}"
        )
    return names

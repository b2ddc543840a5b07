"""Parses a batch of boards. Duplicates are parsed once."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from . import _native
from ._errors import AmbiguousBoardError, InputError
from ._game import Game
from ._parser import BoardParser, format_cell
from ._position import Position, parse_native_position

if TYPE_CHECKING:
    from numpy.typing import NDArray

ParseResult = Union[_native.Position, InputError]

# Cell codes. `_native.Position` accepts the first three.
_EMPTY, _X, _O, _INVALID = range(4)
# This many 2-bit codes fit in a 64-bit integer, which sorts much faster than a byte string.
_MAX_PACKED_CELLS = 32


class ParsedBatch(NamedTuple):
    unique_boards: list[ParseResult]
    """Each unique board, or its parse error."""
    board_indices: Any
    """For each row, the index of its board in `unique_boards`: a list or an array of integers."""


def parse_boards(boards: Iterable[object], parser: BoardParser) -> ParsedBatch:
    batch = ParsedBatch([], [])
    indices_by_key: dict[object, int] = {}
    for board in boards:
        key: Any = (
            board
            if isinstance(board, Position)
            else _call_or_return_error(parser.format_board, board)
        )
        board_index = indices_by_key.get(key)
        if board_index is None:
            board_index = indices_by_key[key] = len(batch.unique_boards)
            is_invalid = isinstance(key, InputError)
            batch.unique_boards.append(
                key if is_invalid else _call_or_return_error(parse_native_position, key, parser)
            )
        batch.board_indices.append(board_index)
    return batch


def parse_numeric_array(array: NDArray[Any], parser: BoardParser) -> ParsedBatch:
    """A vectorized `parse_boards`, which infers one empty-cell value for the whole array."""
    import numpy

    game = infer_game(array.shape, parser)
    cells = array.reshape(len(array), game.cols * game.rows)
    codes = _encode_cells(cells, parser.marks)
    if codes.shape[1] <= _MAX_PACKED_CELLS:
        keys = numpy.zeros(len(codes), numpy.uint64)
        for column in codes.T:
            keys <<= numpy.uint64(2)
            keys |= column
    else:
        keys = codes.view(f"V{codes.shape[1]}").ravel()
    unique_keys, board_indices = numpy.unique(keys, return_inverse=True)
    representative_rows = numpy.empty(len(unique_keys), numpy.intp)
    representative_rows[board_indices] = numpy.arange(len(keys))

    batch = ParsedBatch([], board_indices)
    for row in representative_rows.tolist():
        board = codes[row].tobytes()
        if _INVALID in board:
            batch.unique_boards.append(
                _create_invalid_cell_error(board.index(_INVALID), game, parser.marks)
            )
        else:
            batch.unique_boards.append(
                _call_or_return_error(_native.Position, game, board, parser.turn == "o")
            )
    return batch


def infer_game(shape: tuple[int, ...], parser: BoardParser) -> Game:
    """Returns the game that the engine infers for an empty board in an array of this `shape`."""
    if len(shape) not in (2, 3):
        raise InputError(
            f"an array of boards has the shape (n, rows, cols) or (n, cells), not {shape}"
        )
    if len(shape) == 2 and not parser.game and math.isqrt(shape[1]) ** 2 != shape[1]:
        raise InputError(
            f"the shape {shape} means {shape[0]:,} boards of {shape[1]} cells, which make no "
            "square: name the game, leave out any other columns, or give one board to solve"
        )
    rows = ["." * shape[-1]] * (shape[1] if len(shape) == 3 else 1)
    return Game(*BoardParser(parser.game, parser.k, None, None).parse_text("/".join(rows)).game)


def _encode_cells(cells: NDArray[Any], marks: list[str]) -> NDArray[Any]:
    import numpy

    if not marks:
        raise AmbiguousBoardError(
            "boards of numbers are ambiguous: say which are X and O, as in marks=(1, -1)"
        )
    is_x, is_o = _match_mark(cells, marks[0]), _match_mark(cells, marks[1])
    is_unmarked = ~(is_x | is_o)
    empty_mark = marks[2] if len(marks) == 3 else _infer_empty_mark(cells, is_unmarked)
    codes = numpy.zeros(cells.shape, numpy.uint8)
    for code, mask in (
        (_X, is_x),
        (_O, is_o),
        (_INVALID, is_unmarked & ~_match_mark(cells, empty_mark)),
    ):
        codes += mask.view(numpy.uint8) * numpy.uint8(code)
    return codes


def _match_mark(cells: NDArray[Any], mark: str) -> NDArray[Any]:
    try:
        number = math.nan if mark in ("None", "") else float(mark)
    except ValueError:
        raise InputError(f"the boards hold numbers, but {mark!r} in marks is not one") from None
    # Only NaN differs from itself.
    mask: NDArray[Any] = cells != cells if math.isnan(number) else cells == number  # noqa: PLR0124
    return mask


def _infer_empty_mark(cells: NDArray[Any], is_unmarked: NDArray[Any]) -> str:
    """Returns "0" if 0 occurs and is not a mark, or else the most frequent unmarked value."""
    import numpy

    if not is_unmarked.any() or (is_unmarked & (cells == 0)).any():
        return "0"
    values, counts = numpy.unique(cells[is_unmarked], return_counts=True)
    return format_cell(values[counts.argmax()])


def _create_invalid_cell_error(index: int, game: Game, marks: list[str]) -> InputError:
    return InputError(
        f"the cell at {divmod(index, game.cols)} is neither X ({marks[0]}), O ({marks[1]}) "
        "nor the blank"
    )


def _call_or_return_error(function: Callable[..., Any], *arguments: object) -> Any:
    try:
        return function(*arguments)
    except InputError as error:
        # A stored traceback would keep its frames alive for every invalid row.
        return error.with_traceback(None)

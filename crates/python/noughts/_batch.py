"""Solves batches of boards."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import _batch_parser, _native
from ._arguments import is_collection, read_flag
from ._errors import BadRowError, InputError
from ._game import GameLike
from ._limits import DEFAULT_MEMORY, Size, Time, resolve_thread_count, to_byte_count, to_seconds
from ._parser import BoardParser, Marks, to_numpy_array

NO_VALUE = _native.NO_VALUE
"""The sentinel for a missing value in `Labels`. It is -128."""

_Label = tuple[int, int, int, list[int]]
_MISSING_LABEL: _Label = (NO_VALUE, NO_VALUE, NO_VALUE, [])


@dataclass(frozen=True, eq=False)
class Labels:
    """One entry for each board, in order: numpy arrays if the boards were an array, else lists."""

    results: Any
    """+1 if X wins, -1 if O wins and 0 for a draw. NO_VALUE for an invalid row or a timeout."""
    best: Any
    """The row-major index of an optimal move. NO_VALUE if there is none."""
    plies: Any
    """The distance to the end of a win. NO_VALUE for a draw, or if it is not proved."""
    move_values: Any
    """If requested, the result after a move to each cell, by row and column. NO_VALUE for an
    illegal move or a timeout."""
    errors: dict[int, str]
    """With `skip_bad`, the error message of each invalid row, by its index."""

    def __len__(self) -> int:
        return len(self.results)


def solve_many(
    boards: Iterable[Any],
    *,
    game: GameLike | None = None,
    k: int | None = None,
    turn: str | None = None,
    marks: Marks | None = None,
    move_values: bool = False,
    plies: bool = False,
    skip_bad: bool = False,
    time: Time | None = None,
    threads: int | None = None,
    memory: Size = DEFAULT_MEMORY,
) -> Labels:
    """Solves a batch of boards on every core. Duplicate boards are solved once.

    >>> solve_many(["xx./oo./...", "x../.o./...", "xx./oo./x.."]).results
    [1, 0, -1]

    Args:
        boards: An array of shape (n, rows, cols) or (n, cells), or an iterable of boards in the
            forms that `Position` accepts.
        game, k, marks: As for `Position`. A numeric array has one value for all its empty cells.
        turn: The side to move on boards with equal numbers of X and O.
        move_values: Whether to also compute the result after every move.
        plies: Whether to search until the distance of each win is exact.
        skip_bad: Whether to list invalid rows in `errors`, instead of raising.
        time: The timeout for each board: seconds, a `timedelta`, or text such as "15m".
        threads, memory: For the whole batch, as for `Solver`.

    Raises:
        BadRowError: A board cannot be parsed or is unreachable. No board is solved.
        InputError: Another argument is invalid.
    """
    parser = BoardParser(game, k, turn, marks)
    plies, move_values = read_flag("plies", plies), read_flag("move_values", move_values)
    skip_bad = read_flag("skip_bad", skip_bad)
    solver_arguments = (
        to_seconds(time),
        plies,
        move_values,
        resolve_thread_count(threads),
        to_byte_count(memory),
    )
    if not is_collection(boards):
        raise InputError(
            f"solve_many takes a list or an array of boards, not one {type(boards).__name__}"
        )
    array: Any = to_numpy_array(boards) if hasattr(boards, "__array__") else None
    is_numeric = array is not None and array.dtype.kind in "biuf" and array.shape != (0,)
    if is_numeric:
        batch = _batch_parser.parse_numeric_array(array, parser)
    else:
        batch = _batch_parser.parse_boards(boards if array is None else array.tolist(), parser)

    errors = _collect_errors(batch)
    if errors and not skip_bad:
        raise BadRowError(errors) from batch.unique_boards[batch.board_indices[min(errors)]]
    valid_positions = [
        board for board in batch.unique_boards if isinstance(board, _native.Position)
    ]
    valid_labels = iter(_native.solve_batch(valid_positions, *solver_arguments))
    labels = [
        _MISSING_LABEL if isinstance(board, InputError) else next(valid_labels)
        for board in batch.unique_boards
    ]
    if array is None:
        return _to_list_labels(batch, labels, errors, move_values)
    games = (
        [_batch_parser.infer_game(array.shape, parser)]
        if is_numeric
        else [position.game for position in valid_positions]
    )
    board_shapes = {(height, width) for width, height, _ in games}
    return _to_array_labels(batch, labels, errors, board_shapes if move_values else None)


def _collect_errors(batch: _batch_parser.ParsedBatch) -> dict[int, str]:
    messages = {
        board_index: str(board)
        for board_index, board in enumerate(batch.unique_boards)
        if isinstance(board, InputError)
    }
    if not messages:
        return {}
    return {
        row: messages[board_index]
        for row, board_index in enumerate(batch.board_indices)
        if board_index in messages
    }


def _to_list_labels(
    batch: _batch_parser.ParsedBatch,
    labels: list[_Label],
    errors: dict[int, str],
    needs_move_values: bool,
) -> Labels:
    def get_move_value_grid(board_index: int) -> list[list[int]]:
        board, values = batch.unique_boards[board_index], labels[board_index][3]
        if isinstance(board, InputError):
            return []
        cols = board.game[0]
        return [values[start : start + cols] for start in range(0, len(values), cols)]

    results, best, plies = (
        [labels[board_index][field_index] for board_index in batch.board_indices]
        for field_index in range(3)
    )
    grids = (
        [get_move_value_grid(board_index) for board_index in batch.board_indices]
        if needs_move_values
        else None
    )
    return Labels(results, best, plies, grids, errors)


def _to_array_labels(
    batch: _batch_parser.ParsedBatch,
    labels: list[_Label],
    errors: dict[int, str],
    board_shapes: set[tuple[int, int]] | None,
) -> Labels:
    """`board_shapes` has each board's row and column counts, or is None without move values."""
    import numpy

    board_indices = numpy.asarray(batch.board_indices, numpy.intp)
    results, best, plies = [
        numpy.array([label[field_index] for label in labels], dtype)[board_indices]
        for field_index, dtype in enumerate([numpy.int8, numpy.int16, numpy.int16])
    ]
    if board_shapes is None:
        return Labels(results, best, plies, None, errors)
    if len(board_shapes) > 1:
        raise InputError("move_values needs boards of one size in an array: pass a list")
    height, width = next(iter(board_shapes), (0, 0))
    values = numpy.array([label[3] or [NO_VALUE] * height * width for label in labels], numpy.int8)
    return Labels(
        results, best, plies, values.reshape(len(labels), height, width)[board_indices], errors
    )

"""A board and the side to move."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Union

from . import _moves, _native, _rendering
from ._arguments import describe_value, is_ordered
from ._errors import IllegalMoveError, ImpossiblePositionError, InputError
from ._game import Game, GameLike, Move, MoveLike, Outcome, Side, get_cells
from ._parser import BoardParser, Marks, format_cell, split_marks

if TYPE_CHECKING:
    from numpy.typing import NDArray

Board = Union["Position", str, Iterable[Any]]
Moves = Union[str, Iterable[MoveLike]]

TIC_TAC_TOE = Game(3, 3, 3)


class Position:
    """A reachable board, and the side to move. It is immutable and hashable.

    >>> position = Position("x../.o./...").after("c1")
    >>> position.turn, str(position)
    ('o', 'x../.o./..x')
    >>> position == Position([[1, 0, 0], [0, -1, 0], [0, 0, 1]], marks=(1, -1))
    True

    Args:
        board: Text in any notation that the command accepts, or a list or an array, flat or in
            rows from the top. The default is the empty board.
        game: "COLS,ROWS,K", "tictactoe", "gomoku" or three integers. The default is the size of
            `board`.
        k: The length of a winning line. Without `game`, the default is min(cols, rows, 5).
        turn: The side to move if `board` has equal numbers of X and O: "x" (the default) or "o".
        marks: The values of X, O and optionally the empty cell. Required for a numeric board.
        moves: Moves to play from `board`, as names, "b2 a1", or as a list, ["b2", 6, (0, 2)].

    Raises:
        InputError: An argument cannot be parsed, the board is unreachable, or a move is illegal.
    """

    __slots__ = ("_native_position",)
    _native_position: _native.Position

    def __init__(
        self,
        board: Board | None = None,
        *,
        game: GameLike | None = None,
        k: int | None = None,
        turn: str | None = None,
        marks: Marks | None = None,
        moves: Moves | None = None,
    ) -> None:
        parser = BoardParser(game, k, turn, marks)
        self._native_position = (
            _create_empty_position(parser)
            if board is None
            else parse_native_position(board, parser)
        )
        if parser.turn not in (None, self.turn) and not self.over:
            raise ImpossiblePositionError(
                f"turn is {turn!r}, but {self.turn.upper()} is to move on this board"
            )
        if moves is not None:
            self._native_position = _play_moves(self, moves)

    @property
    def game(self) -> Game:
        """The board's size, and the length of a winning line."""
        return Game(*self._native_position.game)

    @property
    def turn(self) -> Side:
        """The side to move; once the game is over, the side that did not move last."""
        return self._native_position.turn

    @property
    def outcome(self) -> Outcome | None:
        """The winner, "x" or "o", or "draw". None if the game is not over."""
        return self._native_position.outcome

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self.outcome is not None

    def move(self, move: MoveLike) -> Move:
        """Converts a cell reference to a `Move`. The cell may be occupied.

        Args:
            move: A `Move`, a name such as "b2", a row-major index, or a (row, col) pair. Integers
                count from 0 at the top left, and are never negative.

        Raises:
            IllegalMoveError: The cell is off the board.
            InputError: `move` has another type, or is a number as text, such as "4".
        """
        game = self.game
        if isinstance(move, Move):
            return get_cells(game)[self._native_position.parse_cell(move.cell)]
        if isinstance(move, str):
            return get_cells(game)[self._native_position.parse_cell(_moves.validate_name(move))]
        coordinates = _moves.read_coordinates(move)
        if len(coordinates) == 1 and 0 <= coordinates[0] < game.cols * game.rows:
            return get_cells(game)[coordinates[0]]
        if (
            len(coordinates) == 2
            and 0 <= coordinates[0] < game.rows
            and 0 <= coordinates[1] < game.cols
        ):
            return get_cells(game)[coordinates[0] * game.cols + coordinates[1]]
        raise IllegalMoveError(
            f"{move!r} is off the board, whose indices run from 0 to {game.cols * game.rows - 1}, "
            f"and its pairs from (0, 0) to ({game.rows - 1}, {game.cols - 1})"
        )

    def mark(self, cell: MoveLike) -> Side | None:
        """Returns the side that occupies `cell`, or None if it is empty.

        Raises:
            InputError: `cell` is invalid, as for `move`.
        """
        mark = self._get_flat_board()[self.move(cell).index]
        return None if mark == "." else "x" if mark == "x" else "o"

    def empty_cells(self) -> list[Move]:
        """Returns the empty cells, in row-major order."""
        return [
            move for move, mark in zip(get_cells(self.game), self._get_flat_board()) if mark == "."
        ]

    def legal_moves(self) -> list[Move]:
        """Returns the empty cells, or an empty list if the game is over."""
        return [] if self.over else self.empty_cells()

    def winning_lines(self) -> list[list[Move]]:
        """Returns the completed lines, each with its cells in order."""
        cells = get_cells(self.game)
        return [
            [cells[index] for index in line] for line in self._native_position.find_winning_lines()
        ]

    def after(self, *moves: MoveLike) -> Position:
        """Returns the position after `moves`, each in a form that `move` accepts.

        Raises:
            IllegalMoveError: A cell is occupied or off the board, or the game is over.
            InputError: A move cannot be parsed.
        """
        native_position = self._native_position
        for move in moves:
            native_position = native_position.play_move(self.move(move).cell)
        return from_native(native_position)

    def to_list(self, marks: Marks = (1, -1, 0)) -> list[list[Any]]:
        """Returns the board as a list of rows, from the top.

        Args:
            marks: The values for X, O and the empty cell. The third is 0 by default, and is
                required if the value for X or O is 0.

        Raises:
            InputError: `marks` does not have two or three values, or lacks a required third.
        """
        mark_values = split_marks(marks)
        if len(mark_values) == 2 and "0" in map(format_cell, mark_values):
            raise InputError(
                f"marks={marks!r:.60} needs a third value, for an empty cell: its default, 0, is a mark"
            )
        values_by_mark = dict(zip("xo.", [*mark_values, 0]))
        return [[values_by_mark[mark] for mark in row] for row in self._get_rows()]

    def to_numpy(self, marks: Marks = (1, -1, 0)) -> NDArray[Any]:
        """Returns `to_list(marks)` as an array of shape (rows, cols)."""
        import numpy

        rows = self.to_list(marks)
        try:
            return numpy.array(rows)
        except ValueError:
            raise InputError(f"the values of marks differ in shape: {marks!r:.60}") from None

    def draw(self) -> str:
        """Returns the board as lines of text, with its rows and columns labelled."""
        return _rendering.render_text(self._get_rows())

    def _repr_svg_(self) -> str:
        return render_position_svg(
            self, [move for line in self.winning_lines() for move in line], {}
        )

    def _get_rows(self) -> list[str]:
        return self._native_position.board.split("/")

    def _get_flat_board(self) -> str:
        return self._native_position.board.replace("/", "")

    def __str__(self) -> str:
        return self._native_position.board

    def __repr__(self) -> str:
        return f"Position({self._native_position.complete_text!r})"

    def __eq__(self, other: object) -> bool:
        return (
            self._native_position == other._native_position
            if isinstance(other, Position)
            else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self._native_position)

    def __reduce__(self) -> tuple[type[Position], tuple[str]]:
        return Position, (self._native_position.complete_text,)


def from_native(native_position: _native.Position) -> Position:
    position = Position.__new__(Position)
    position._native_position = native_position
    return position


def parse_native_position(board: object, parser: BoardParser) -> _native.Position:
    if not isinstance(board, Position):
        return parser.parse_text(parser.format_board(board))
    if parser.game not in (None, board.game) or parser.k not in (None, board.game.k):
        expected_game = parser.game or f"for {parser.k} in a row"
        raise InputError(
            f"the position is of the game {board.game}, but the game is {expected_game}"
        )
    return board._native_position


def render_position_svg(
    position: Position, highlighted_cells: Collection[Move], cell_labels: Mapping[Move, str]
) -> str:
    status_text = "the game is over" if position.over else f"{position.turn.upper()} to move"
    return _rendering.render_svg(
        position.game,
        position._get_rows(),
        f"{position}, {status_text}",
        highlighted_cells,
        cell_labels,
    )


def _create_empty_position(parser: BoardParser) -> _native.Position:
    cols, rows, k = parser.game or TIC_TAC_TOE
    return _native.Position((cols, rows, parser.k or k), bytes(cols * rows), parser.turn == "o")


def _play_moves(start: Position, moves: Moves) -> _native.Position:
    if not isinstance(moves, str) and not is_ordered(moves):
        raise InputError(
            'moves must be text such as "b2 a1", or a list of moves such as [4, 6]; '
            f"not {describe_value(moves)}"
        )
    try:
        if isinstance(moves, str):
            return start._native_position.play_moves(_moves.validate_names(moves))
        return functools.reduce(Position.after, moves, start)._native_position
    except InputError as error:
        raise type(error)(f"moves: {error}") from None

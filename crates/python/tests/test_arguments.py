"""Invalid arguments raise `InputError`, whose message names the parameter."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

import numpy
import pytest

import noughts
from noughts import Position

BOARD = "xx./oo./..."
# Every parameter below must refuse each of these.
INVALID_VALUES: list[Any] = [
    -7,
    -1.5,
    float("nan"),
    1j,
    "?????",
    "\ud800",
    b"\xff\xff\xff\xff\xff",
    object(),
    print,
    list,
    numpy.ndarray,
    {"a": 1},
    {3, 4, 5},
    [None] * 5,
    numpy.full(5, 0.5),
    numpy.array(-0.5),
    itertools.repeat(None),
]


def create_test_case(function: Callable[..., Any], name: str, **fixed_arguments: Any) -> Any:
    return pytest.param(
        lambda value: function(**{**fixed_arguments, name: value}),
        name,
        id=f"{function.__name__}-{name}",
    )


@pytest.mark.parametrize(
    ("call", "name"),
    [
        *(
            create_test_case(noughts.solve, name)
            for name in ["game", "k", "turn", "marks", "moves"]
        ),
        *(create_test_case(noughts.solve, name) for name in ["time", "nodes", "plies", "memory"]),
        *(
            create_test_case(noughts.check, name, policy=str)
            for name in ["game", "side", "samples"]
        ),
        *(create_test_case(noughts.positions, name) for name in ["game", "finished"]),
        *(
            create_test_case(noughts.sample, name, game="3,3,3", count=1)
            for name in ["game", "count"]
        ),
        *(create_test_case(noughts.Opponent, name) for name in ["level", "nodes"]),
        *(
            create_test_case(noughts.solve_many, name, boards=[BOARD])
            for name in ["game", "marks", "move_values", "plies", "skip_bad", "threads"]
        ),
    ],
)
def test_invalid_value_names_its_parameter(call: Callable[[Any], Any], name: str) -> None:
    for value in INVALID_VALUES:
        with pytest.raises(noughts.InputError, match=rf"\b{name}\b"):
            call(value)


def test_invalid_seed_path_or_huge_count_names_its_parameter() -> None:
    value: Any
    for value in [[1], 1j, "\ud800"]:
        with pytest.raises(noughts.InputError, match="seed"):
            noughts.Opponent(seed=value)
        with pytest.raises(noughts.InputError, match="proof"):
            noughts.solve(proof=value)
        with pytest.raises(noughts.InputError, match="proof"):
            noughts.verify(value)
    with pytest.raises(noughts.InputError, match="nodes"):
        noughts.solve(nodes=10**400)


@pytest.mark.parametrize("function", [Position, Position().after, Position().mark])
def test_invalid_board_or_move_is_input_error(function: Callable[[Any], Any]) -> None:
    for value in [*INVALID_VALUES, [10**400] * 9]:
        with pytest.raises(noughts.InputError):
            function(value)


@pytest.mark.parametrize(
    "marks", [(), (1,), (0, 1), (1, 2, 3, 4), 7, None, "x", {1, 2}, {1: 2, 3: 4}]
)
def test_export_refuses_invalid_marks(marks: Any) -> None:
    for export in Position(BOARD).to_list, Position(BOARD).to_numpy:
        with pytest.raises(noughts.InputError, match="marks"):
            export(marks=marks)


def test_export_splits_marks_as_import_does() -> None:
    position = Position(BOARD)
    assert position.to_list("b,w,-")[1] == position.to_list("bw-")[1] == ["w", "w", "-"]
    assert position.to_list((1, 1, 0))[1] == [1, 1, 0]


@pytest.mark.parametrize("moves", [7, Position().move("b2"), b"b2", {"b2", "a1"}])
def test_moves_must_be_text_or_ordered(moves: Any) -> None:
    with pytest.raises(noughts.InputError, match="moves must be"):
        noughts.solve(game="gomoku", moves=moves, nodes=1)


@pytest.mark.parametrize("game", ["3,3,3", "4,4,3"])
@pytest.mark.parametrize(
    "moves",
    ["4, 1", "41", "0 4", "[4, 1]", "4. 1.", "b2 1", "1. b2 4", "\uff14", ["4", "1"], [" 4\n"]],
)
def test_cell_number_in_moves_text_is_ambiguous(game: str, moves: Any) -> None:
    with pytest.raises(noughts.InputError, match=r"moves: .* ambiguous.*b2.*from 0"):
        Position(game=game, moves=moves)


def test_cell_number_in_other_text_is_ambiguous() -> None:
    for method in Position().move, Position().after, Position().mark:
        with pytest.raises(noughts.InputError, match="ambiguous"):
            method("4")
    board: Any
    for board in ["b2 a1 4", ["b2", "a1", 4]]:
        with pytest.raises(noughts.BadRowError, match="ambiguous"):
            noughts.solve_many([board])


@pytest.mark.parametrize(
    "moves",
    [
        "b2b3",
        "1. b2 b3",
        "1) B2 2) B3",
        [4, 1],
        numpy.array([4, 1]),
        ["b 2", (0, 1)],
        range(4, 0, -3),
    ],
)
def test_unambiguous_moves_are_played(moves: Any) -> None:
    assert Position(moves=moves) == Position("1. b2 b3") == Position(".o./.x./...")

from __future__ import annotations

import enum
import json
import pickle
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy
import oracle
import pytest

import noughts
from noughts import Position

DATA_DIRECTORY = Path(__file__).parents[2] / "engine/tests/data"
NUMERIC_BOARD = [[1, -1, 0], [0, 1, 0], [0, 0, -1]]
Mark = enum.Enum("Mark", "EMPTY X O")
Stone = enum.IntEnum("Stone", "BLACK WHITE NOTHING")


@pytest.mark.parametrize(
    ("board", "marks"),
    [
        ("XO- -X- --O", None),
        (b"xo./.x./..o", None),
        (["xo.", ".x.", "..o"], None),
        (["XO ", " X ", "  O"], None),
        (list("XO  X   O"), None),
        ([["X", "O", None], [None, "X", None], [None, None, "O"]], None),
        ([["X", "O", ""], ["", "X", ""], ["", "", "O"]], None),
        (("X", "O", 3, 4, "X", 6, 7, 8, "O"), None),
        (
            [
                [Mark[name] for name in row.split()]
                for row in ["X O EMPTY", "EMPTY X EMPTY", "EMPTY EMPTY O"]
            ],
            None,
        ),
        ([Stone(number) for number in (1, 2, 3, 3, 1, 3, 3, 3, 2)], (Stone.BLACK, Stone.WHITE)),
        ([True, False, None, None, True, None, None, None, False], (True, False)),
        (list("bw..b...w"), "bw"),
        (NUMERIC_BOARD, (1, -1)),
        (NUMERIC_BOARD, "1,-1"),
        (NUMERIC_BOARD, numpy.array([1, -1, 0])),
        ([numpy.array(row) for row in NUMERIC_BOARD], (1, -1)),
        (numpy.array(NUMERIC_BOARD, numpy.float32), (1, -1)),
        (-numpy.array(NUMERIC_BOARD, float), (-1, 1)),
        (numpy.array(NUMERIC_BOARD, numpy.int8).T.copy().T, (1.0, -1.0)),
        (numpy.array(NUMERIC_BOARD).ravel() % 3, (1, 2)),
        (numpy.array(NUMERIC_BOARD) + 1, (2, 0)),
        (numpy.where(NUMERIC_BOARD, NUMERIC_BOARD, numpy.nan), (1, -1)),
        (numpy.array(list("xo..x...o"), "S1").reshape(3, 3), None),
    ],
)
def test_parses_every_board_representation(board: Any, marks: Any) -> None:
    assert repr(Position(board, marks=marks)) == "Position('3,3,3 xo./.x./..o x')"


def test_text_parsing_matches_engine_fixtures() -> None:
    errors = {"ambiguous": noughts.AmbiguousBoardError, "error": noughts.InputError}
    for line in (DATA_DIRECTORY / "notations.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        if case["expect"] in errors:
            with pytest.raises(errors[case["expect"]]):
                Position(case["input"])
        else:
            assert str(Position(case["input"])) == case["expect"]


@pytest.mark.parametrize(
    ("arguments", "error", "expected_message"),
    [
        ({"board": NUMERIC_BOARD}, noughts.AmbiguousBoardError, r"marks=\(1, -1\)"),
        ({"board": "xxx/ooo/..."}, noughts.ImpossiblePositionError, "both sides"),
        ({"board": "x../.../...", "turn": "x"}, noughts.ImpossiblePositionError, "O is to move"),
        ({"board": [["x", "o"], ["x"]]}, noughts.InputError, "differ in length"),
        ({"board": [[0.5, 1], [0, 0]], "marks": (1, -1)}, noughts.InputError, "0.5"),
        ({"board": numpy.zeros((3, 3, 2))}, noughts.InputError, "dimensions"),
        ({"board": numpy.ma.masked_equal(NUMERIC_BOARD, 1)}, noughts.InputError, "masked"),
        ({"board": []}, noughts.InputError, "no board"),
        ({"board": 7}, noughts.InputError, "int"),
        ({"board": {1: "x"}}, noughts.InputError, "dict"),
        ({"board": Position(), "game": "gomoku"}, noughts.InputError, "3,3,3"),
        ({"game": (21, 3, 3)}, noughts.InputError, "columns"),
        ({"game": 7}, noughts.InputError, "not a game"),
        ({"game": "5,5,4", "k": 3}, noughts.InputError, "k is 3"),
        ({"k": -1}, noughts.InputError, "k must"),
        ({"turn": 0}, noughts.InputError, "turn must"),
        ({"marks": (1, 1.0)}, noughts.InputError, "different"),
        ({"moves": "b2 b2"}, noughts.IllegalMoveError, "move 2: b2 is already taken"),
    ],
)
def test_error_message_names_its_cause(
    arguments: Any, error: type[Exception], expected_message: str
) -> None:
    with pytest.raises(error, match=expected_message):
        Position(**arguments)


def test_parses_every_move_representation() -> None:
    position = Position(game="4,3,3")
    representations: list[Any] = ["C2", 6, numpy.int64(6), (1, 2), [1, 2], numpy.array([1, 2])]
    for representation in [*representations, numpy.array([6]), Position().move("c2")]:
        move = position.move(representation)
        assert (move.cell, move.row, move.col, move.index) == ("c2", 1, 2, 6)
    invalid_move: Any
    for invalid_move in ["e1", "", 12, -1, (3, 0), (0, -1), True, 1.5, None, (1, 2, 3), ("b", 2)]:
        with pytest.raises(noughts.InputError):
            position.move(invalid_move)


def test_after_does_not_mutate_position() -> None:
    start = Position("xx./oo./...")
    end = start.after("c3")
    assert (start.outcome, start.mark("c3"), end.outcome, end.mark("c3")) == (None, None, "x", "x")
    assert [[move.cell for move in line] for line in end.winning_lines()] == [["a3", "b3", "c3"]]
    assert (end.legal_moves(), len(end.empty_cells())) == ([], 4)
    with pytest.raises(noughts.IllegalMoveError, match="over"):
        end.after("a1")
    assert Position(moves=["a3", (1, 0), 1, "b2"]) == Position(moves="a3 a2 b3 b2") == start


def test_round_trips_preserve_game_and_turn() -> None:
    for position in [Position(game="4,4,3", turn="o"), *noughts.sample("5,1,3", 9, seed=1)]:
        assert pickle.loads(pickle.dumps(position)) == position == eval(repr(position))
        array = position.to_numpy((7, 8))
        assert Position(array, game=position.game, turn=position.turn, marks=(7, 8)) == position


def test_renders_text_and_svg() -> None:
    position = Position("xo./.x./...")
    assert position.draw() == "3  X O .\n2  . X .\n1  . . .\n   a b c"
    svg_root = ElementTree.fromstring(noughts.analyse("xo./.../...")._repr_svg_())
    assert [element.text for element in svg_root].count("win") == 3
    shapes = [
        element.tag.split("}")[1] for element in ElementTree.fromstring(position._repr_svg_())
    ]
    assert (shapes.count("path"), shapes.count("circle")) == (2, 1)


def test_positions_yields_each_reachable_position_once() -> None:
    assert sorted(map(oracle.flatten_board, noughts.positions())) == sorted(
        oracle.enumerate_reachable()
    )
    visited, layer = set(), {Position(game="4,2,2")}
    while layer:
        visited |= layer
        layer = {position.after(move) for position in layer for move in position.legal_moves()}
    assert set(noughts.positions("4,2,2")) == visited
    with pytest.raises(noughts.InputError, match="sample"):
        noughts.positions("gomoku")


def test_sample_is_deterministic_for_seed() -> None:
    positions = list(noughts.sample("7,6,4", 50, seed=1))
    assert positions == list(noughts.sample("7,6,4", 50, seed=1))
    assert positions != list(noughts.sample("7,6,4", 50, seed=2))
    assert len(set(positions)) == 50 and not any(position.over for position in positions)
    with pytest.raises(noughts.InputError, match="only 17 "):
        list(noughts.sample("2,2,2", 18, seed=1))

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

import numpy
import oracle
import pytest

import noughts
from noughts import Position


def get_optimal_moves(position: object) -> list[int]:
    board = oracle.flatten_board(position)
    children = oracle.get_children(board).items()
    return [
        index
        for index, child in children
        if oracle.compute_value(child) == oracle.compute_value(board)
    ]


@pytest.mark.parametrize(
    "encode_move", [int, lambda index: divmod(index, 3), lambda index: {index: 1}]
)
def test_optimal_policy_is_perfect(encode_move: Callable[[int], Any]) -> None:
    report = noughts.check(lambda position: encode_move(get_optimal_moves(position)[0]))
    assert (report.verdict, report.positions, report.sampled) == ("perfect", 4520, False)
    assert (report.exploitability, report.losing_games, report.simplest_mistake) == (0, {}, None)


def test_perfect_opponent_is_perfect_and_sampled() -> None:
    report = noughts.check(noughts.Opponent("perfect", seed=1, nodes=10**6), samples=2)
    assert (report.verdict, report.sampled, report.exploitability) == ("perfect", True, 0)


def test_reports_mistakes_of_flawed_policy() -> None:
    report = noughts.check(lambda position: position.empty_cells()[0])
    unfinished_boards = filter(oracle.get_children, oracle.enumerate_reachable())
    expected_mistake_count = sum(
        board.index(".") not in get_optimal_moves(board) for board in unfinished_boards
    )
    assert (report.verdict, report.mistakes, report.errors) == ("flawed", expected_mistake_count, 0)
    example = report.simplest_mistake
    assert example is not None and len(example.position.empty_cells()) == 2
    assert [move.index for move in example.right] == get_optimal_moves(example.position)
    assert Position(moves=report.losing_games["x"]).outcome == "o"
    assert Position(moves=report.losing_games["o"]).outcome == "x"
    assert f"it played {example.played}" in str(report)


def test_the_exploitability_of_probabilities_is_exact() -> None:
    report = noughts.check(lambda position: dict.fromkeys(position.empty_cells(), 1))
    # The mean of these values equals OpenSpiel's exploitability of the uniform policy.
    assert report.exploitability_as == pytest.approx({"x": 874 / 945, "o": 191 / 192})
    assert not report.sampled


def test_a_random_policy_is_marked_as_sampled() -> None:
    rng = random.Random(1)
    report = noughts.check(lambda position: rng.choice(position.empty_cells()), samples=3)
    assert report.sampled and "estimates" in str(report)


def test_missed_win_is_mistake_with_zero_exploitability() -> None:
    def policy(position: Position) -> Any:
        return "c2" if str(position) == "xx./oo./..." else get_optimal_moves(position)[0]

    report = noughts.check(policy)
    assert (report.verdict, report.mistakes, report.exploitability) == ("flawed", 1, 0)


@pytest.mark.parametrize(
    ("create_return_value", "expected_message"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: None, "None is not a move"),
        (lambda: "b2", "b2 is already taken"),
        (lambda: "d4", "d4"),
        (lambda: 9, "off the board"),
        (lambda: {"b2": 1, "a1": 0}, "b2 is already taken"),
    ],
)
def test_policy_failure_is_reported_with_its_cause(
    create_return_value: Callable[[], Any], expected_message: str
) -> None:
    def policy(position: Position) -> Any:
        return (
            create_return_value()
            if str(position) == ".../.x./..."
            else get_optimal_moves(position)[0]
        )

    report = noughts.check(policy, side="o")
    assert (report.verdict, report.positions, report.errors) == ("flawed", 2097, 1)
    assert report.exploitability_as == {"o": 1} and expected_message in str(report)


class FakeTensor:
    """As in TensorFlow, it has `__index__` whatever its element type, and no `tolist`."""

    def __index__(self) -> int:
        raise TypeError("only integer tensors can be converted to an index")


async def choose_asynchronously() -> int:
    return 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("create_return_value", "expected"),
    [
        (lambda: 4.0, "float"),
        (lambda: True, "bool"),
        (lambda: numpy.True_, "bool"),
        (lambda: numpy.float32(4), "float32"),
        (lambda: numpy.full(9, 1 / 9), "ndarray"),
        (lambda: numpy.eye(3, dtype=int), "ndarray"),
        (lambda: FakeTensor(), "FakeTensor"),
        (lambda: b"a1", "bytes"),
        (lambda: {0}, "set"),
        (lambda: (0, 0.5), "tuple"),
        (lambda: [("a1", 0.5), ("a2", 0.5)], "list"),
        (lambda: Position().empty_cells()[:2], "list"),
        (lambda: (index for index in [0]), "generator"),
        (choose_asynchronously, "coroutine"),
        (Position, "Position"),
        (lambda: "top left", "str"),
        (lambda: "4", "str.*ambiguous"),
        (lambda: {"4": 1}, "dict.*ambiguous"),
        (lambda: {"move": 4}, "dict.*move"),
        (lambda: {"b2": 1, 0.5: 1}, "dict.*float"),
        (lambda: {None: 1}, "dict.*NoneType"),
        (lambda: {"a1": "1"}, "dict.*not str"),
        (lambda: {"a1": None}, "dict.*not NoneType"),
        (lambda: {"a1": numpy.ones(2)}, "dict.*not ndarray"),
        (lambda: {"a1": -1, "a2": 2}, "dict.*not int -1"),
        (lambda: {"a1": float("nan")}, "dict.*nan"),
        (lambda: {"a1": 0}, "dict.*positive"),
        (dict, "dict.*positive"),
    ],
)
def test_invalid_return_value_raises_with_its_type(
    create_return_value: Callable[[], Any], expected: str
) -> None:
    def policy(position: Position) -> Any:
        return create_return_value() if position.turn == "o" else position.empty_cells()[0]

    with pytest.raises(noughts.PolicyError, match=f"policy returned {expected}"):
        noughts.check(policy, game="2,2,2")


@pytest.mark.parametrize(
    ("policy", "expected"),
    [
        (lambda position: None, "NoneType"),
        (lambda board, player: 0, "one argument.*player"),
        (lambda: 0, "one argument"),
        ("bot.py", "not str"),
    ],
)
def test_policy_that_never_returns_a_move_has_no_verdict(policy: Any, expected: str) -> None:
    with pytest.raises(noughts.PolicyError, match=expected):
        noughts.check(policy, game="2,2,2")


def test_illegal_move_costs_only_its_own_probability() -> None:
    def policy(position: Position) -> Any:
        best_index = get_optimal_moves(position)[0]
        return {best_index: 0.75, "b2": 0.25} if str(position) == ".../.x./..." else best_index

    report = noughts.check(policy, side="o")
    assert (report.errors, report.mistakes, report.exploitability) == (1, 0, 0.25)


def test_exploitability_is_relative_to_game_value() -> None:
    # X wins 3,2,2 against any play by O, so O's exploitability is 0.
    report = noughts.check(lambda position: position.empty_cells()[0], game="3,2,2")
    assert report.exploitability_as["o"] == 0
    with pytest.raises(noughts.InputError, match="12 cells"):
        noughts.check(lambda position: 0, game="4,4,4")

from __future__ import annotations

import pickle
from collections.abc import Callable
from typing import Any

import numpy
import oracle
import pytest

import noughts
from noughts import NO_VALUE

BOARDS = sorted(oracle.enumerate_reachable())
VALUES = [oracle.compute_value(board) for board in BOARDS]
ARRAY = numpy.array([["o.x".index(cell) - 1 for cell in board] for board in BOARDS]).reshape(
    -1, 3, 3
)


def test_every_label_matches_brute_force() -> None:
    labels = noughts.solve_many(ARRAY, marks=(1, -1), move_values=True)
    assert labels.results.tolist() == VALUES
    for board, best, values in zip(BOARDS, labels.best, labels.move_values):
        expected_values = {
            index: oracle.compute_value(child)
            for index, child in oracle.get_children(board).items()
        }
        assert values.ravel().tolist() == [
            expected_values.get(index, NO_VALUE) for index in range(9)
        ]
        assert (
            expected_values[best] == oracle.compute_value(board)
            if expected_values
            else best == NO_VALUE
        )


@pytest.mark.parametrize(
    ("convert", "marks"),
    [
        (lambda boards: boards.astype(numpy.int8), (1, -1)),
        (lambda boards: boards.astype(">i4"), (1, -1, 0)),
        (lambda boards: -boards.astype(numpy.float16), (-1, 1)),
        (lambda boards: (boards % 3).astype(numpy.uint8), (1, 2)),
        (lambda boards: boards + 1, (2, 0)),
        (lambda boards: numpy.where(boards, boards, numpy.nan), (1, -1)),
        (lambda boards: numpy.where(boards, boards / 10, 0).astype(numpy.float32), (0.1, -0.1)),
        (numpy.asfortranarray, (1, -1)),
        (lambda boards: boards.repeat(2, axis=2)[:, :, ::2], (1, -1)),
        (lambda boards: boards.reshape(-1, 9), (1, -1)),
        (lambda boards: boards.reshape(-1, 1, 9), (1, -1)),
        (lambda boards: boards.astype(object), (1, -1)),
        (lambda boards: numpy.array(list("bxo"))[boards].reshape(-1, 9), None),
        (lambda boards: boards.tolist(), (1, -1)),
        (list, (1, -1)),
        (lambda boards: (noughts.Position(board, marks=(1, -1)) for board in boards), None),
    ],
)
def test_parses_every_dtype_and_memory_layout(convert: Callable[[Any], Any], marks: Any) -> None:
    labels = noughts.solve_many(convert(ARRAY[::11]), marks=marks)
    assert list(labels.results) == VALUES[::11]


def test_non_square_array_preserves_row_and_column_order() -> None:
    positions = [
        position
        for position in noughts.sample("7,5,4", 200, seed=1)
        if len(position.empty_cells()) < 15
    ]
    boards = numpy.asfortranarray([position.to_numpy() for position in positions * 2])
    labels = noughts.solve_many(boards, k=4, marks=(1, -1), move_values=True)
    list_labels = noughts.solve_many(positions * 2, move_values=True)
    assert labels.move_values.shape == (2 * len(positions), 5, 7) and len(positions) > 3
    assert (labels.results.tolist(), labels.move_values.tolist()) == (
        list_labels.results,
        list_labels.move_values,
    )


def test_turn_applies_only_to_equal_mark_counts() -> None:
    boards = ["xx./oo./...", "xx./o../...", "xxx/oo./o..", "ooo/xx./x.."]
    array = numpy.array([noughts.Position(board).to_list() for board in boards])
    for batch in boards, array:
        labels = noughts.solve_many(batch, turn="o", marks=(1, -1), plies=True)
        assert (list(labels.results), labels.plies[0]) == ([-1, 1, 1, -1], 1)


def test_error_reports_index_of_invalid_row() -> None:
    boards = ARRAY[:10].copy()
    boards[4], boards[7, 1, 2] = 1, 5
    with pytest.raises(noughts.BadRowError, match="row 4: .*X has 9 marks") as error_info:
        noughts.solve_many(boards, marks=(1, -1))
    assert isinstance(error_info.value.__cause__, noughts.ImpossiblePositionError)
    assert pickle.loads(pickle.dumps(error_info.value)).row == 4

    labels = noughts.solve_many(boards, marks=(1, -1), skip_bad=True, move_values=True)
    assert list(labels.errors) == [4, 7] and "(1, 2)" in labels.errors[7]
    assert labels.results.tolist() == [
        NO_VALUE if index in (4, 7) else VALUES[index] for index in range(10)
    ]
    labels = noughts.solve_many([None, "xx./oo./...", "xyz"], skip_bad=True, move_values=True)
    assert (labels.results, list(labels.errors)) == ([NO_VALUE, 1, NO_VALUE], [0, 2])


@pytest.mark.parametrize(
    ("boards", "options", "expected_message"),
    [
        (ARRAY, {}, "marks="),
        (ARRAY, {"marks": "xo"}, "hold numbers"),
        (ARRAY, {"marks": (1, -1), "game": "4,4,4"}, "3×3, but the game is 4×4"),
        (ARRAY[0], {"marks": (1, -1)}, "one board"),
        (numpy.zeros((5, 3, 3, 2)), {"marks": (1, -1)}, "shape"),
        (numpy.zeros((5, 21, 21)), {"marks": (1, -1)}, "from 1 to 20"),
        ("xx./oo./...", {}, "not one str"),
        (numpy.array("xx./oo./..."), {}, "not one"),
    ],
)
def test_rejects_invalid_batch(boards: Any, options: dict[str, Any], expected_message: str) -> None:
    with pytest.raises(noughts.InputError, match=expected_message):
        noughts.solve_many(boards, **options)


def test_empty_batch_returns_empty_labels() -> None:
    assert noughts.solve_many([]).results == []
    assert noughts.solve_many(ARRAY[:0], marks=(1, -1), move_values=True).move_values.shape == (
        0,
        3,
        3,
    )


def test_timeout_gives_no_value_instead_of_draw() -> None:
    labels = noughts.solve_many(numpy.zeros((1, 11, 11)), marks=(1, -1), time=0.01)
    assert (labels.results[0], labels.best[0]) == (NO_VALUE, NO_VALUE)

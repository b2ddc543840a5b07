"""Tests a policy on every position of a small game."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field

from ._batch import solve_many
from ._errors import IllegalMoveError, InputError, PolicyError
from ._game import GameLike, Move, Side, read_game
from ._generate import positions
from ._limits import validate_integer
from ._parser import read_side
from ._policy import Distribution, Policy, read_distribution, validate_policy
from ._position import Position
from ._report import Example, Report

# The 4×3 board has about 100,000 positions, and 4×4 has nearly ten million.
_MAX_CELL_COUNT = 12
_SCORES = {"x": 1, "draw": 0, "o": -1}


@dataclass
class _TestPosition:
    """A position, its optimal moves, and the policy's responses to it."""

    position: Position
    result: int
    optimal_moves: list[Move]
    samples: list[dict[Move, float]] = field(default_factory=list)
    """For each call of the policy, the probability of each legal move."""
    error: Exception | None = None
    returned_none: bool = False
    returned_move: bool = False

    def sample_policy(self, policy: Policy) -> None:
        probabilities, error = self.call_policy(policy)
        self.samples.append(probabilities)
        self.error = self.error or error

    def call_policy(self, policy: Policy) -> Distribution:
        try:
            return_value: object = policy(self.position)
        except Exception as error:  # noqa: BLE001
            return Distribution({}, error)
        if return_value is None:
            self.returned_none = True
            return Distribution({}, IllegalMoveError("None is not a move"))
        self.returned_move = True
        return read_distribution(self.position, return_value)

    def has_varying_samples(self) -> bool:
        return any(sample != self.samples[0] for sample in self.samples)

    def get_mean_probabilities(self) -> dict[Move, float]:
        """Averages `samples`. The remainder of 1 is the probability of an error."""
        mean_probabilities: dict[Move, float] = defaultdict(float)
        for sample in self.samples:
            for move, probability in sample.items():
                mean_probabilities[move] += probability / len(self.samples)
        return mean_probabilities

    def find_suboptimal_move(self) -> Move | None:
        return next(
            (move for move in self.get_mean_probabilities() if move not in self.optimal_moves), None
        )


def check(
    policy: Policy, *, game: GameLike = "tictactoe", side: str | None = None, samples: int = 10
) -> Report:
    """Calls a policy on every unfinished position, and compares its moves with perfect play.

    >>> report = check(lambda position: position.empty_cells()[0])
    >>> report.verdict, report.positions, report.exploitability
    ('flawed', 4520, 1.0)

    Args:
        policy: A function from a `Position` to a move, in any form that `Position.move` accepts,
            or to a mapping from moves to their probabilities.
        game: A game of at most 12 cells. X moves first.
        side: "x" or "o", for a policy that plays only that side.
        samples: The number of calls for each position if the policy is nondeterministic. If two
            calls agree on every position, there are no more.

    Raises:
        PolicyError: `policy` does not take one argument, returns a value that is neither a move
            nor such a mapping, or only ever returns None.
        InputError: `game`, `side` or `samples` is invalid.
    """
    validate_policy(policy)
    rules, samples = read_game(game), validate_integer("samples", samples, 2)
    if rules.cols * rules.rows > _MAX_CELL_COUNT:
        raise InputError(f"check takes games of at most {_MAX_CELL_COUNT} cells, not {rules}")
    sides: list[Side] = ["x", "o"] if side is None else [read_side("side", side)]
    test_positions = _create_test_positions(rules)
    selected_positions = [
        test_position
        for test_position in test_positions.values()
        if test_position.position.turn in sides
    ]
    for sample_index in range(samples):
        if sample_index == 2 and not any(
            test_position.has_varying_samples() for test_position in selected_positions
        ):
            break
        for test_position in selected_positions:
            test_position.sample_policy(policy)
    # An occasional None is an error in that position. Only None means a missing `return`.
    if any(test_position.returned_none for test_position in selected_positions) and not any(
        test_position.returned_move for test_position in selected_positions
    ):
        raise PolicyError(
            "policy returned None (NoneType), and never a move: it must return its move"
        )

    mistakes = [
        test_position
        for test_position in selected_positions
        if test_position.find_suboptimal_move() is not None
    ]
    errors = [
        test_position for test_position in selected_positions if test_position.error is not None
    ]
    start = Position(game=rules)
    exploitability_by_side = {
        side: _compute_exploitability(test_positions, start, side) for side in sides
    }
    losing_games = {side: _find_losing_game(test_positions, start, side) for side in sides}
    return Report(
        verdict="flawed" if mistakes or errors else "perfect",
        positions=len(selected_positions),
        mistakes=len(mistakes),
        errors=len(errors),
        sampled=any(test_position.has_varying_samples() for test_position in selected_positions),
        exploitability=sum(exploitability_by_side.values()) / len(sides),
        exploitability_as=exploitability_by_side,
        losing_games={side: moves for side, moves in losing_games.items() if moves},
        simplest_mistake=_create_example(mistakes[-1], is_error=False) if mistakes else None,
        simplest_error=_create_example(errors[-1], is_error=True) if errors else None,
    )


def _create_test_positions(game: GameLike) -> dict[Position, _TestPosition]:
    """Returns every unfinished position, in increasing order of mark count."""
    unfinished_positions = list(positions(game, finished=False))
    labels = solve_many(unfinished_positions, move_values=True)
    test_positions = {}
    for position, result, values in zip(unfinished_positions, labels.results, labels.move_values):
        optimal_moves = [
            move for move in position.empty_cells() if values[move.row][move.col] == result
        ]
        test_positions[position] = _TestPosition(position, result, optimal_moves)
    return test_positions


def _compute_exploitability(
    test_positions: dict[Position, _TestPosition], start: Position, side: Side
) -> float:
    """Returns the game's value minus the policy's expected score against a best response."""
    sign = _SCORES[side]
    expected_scores: dict[Position, float] = {}

    def compute_expected_score(position: Position) -> float:
        if position.outcome:
            return sign * _SCORES[position.outcome]
        if position not in expected_scores:
            if position.turn == side:
                # An error scores -1, so each move's score is weighted relative to -1.
                moves = test_positions[position].get_mean_probabilities().items()
                weighted_scores = (
                    probability * (compute_expected_score(position.after(move)) + 1)
                    for move, probability in moves
                )
                expected_scores[position] = math.fsum(weighted_scores) - 1
            else:
                expected_scores[position] = min(
                    map(compute_expected_score, map(position.after, position.empty_cells()))
                )
        return expected_scores[position]

    # Rounding removes floating-point error, so that an unbeatable policy gets exactly 0.
    return abs(round(sign * test_positions[start].result - compute_expected_score(start), 12))


def _find_losing_game(
    test_positions: dict[Position, _TestPosition], start: Position, side: Side
) -> list[Move]:
    """Returns a shortest game that the policy can lose as `side`, by breadth-first search."""
    queue: deque[tuple[Position, list[Move]]] = deque([(start, [])])
    visited = set()
    while queue:
        position, moves = queue.popleft()
        for move in (
            test_positions[position].get_mean_probabilities()
            if position.turn == side
            else position.empty_cells()
        ):
            child = position.after(move)
            if child.outcome not in (None, "draw", side):
                return [*moves, move]
            if not child.over and child not in visited:
                visited.add(child)
                queue.append((child, [*moves, move]))
    return []


def _create_example(test_position: _TestPosition, *, is_error: bool) -> Example:
    if is_error:
        return Example(
            test_position.position, None, test_position.optimal_moves, test_position.error
        )
    return Example(
        test_position.position,
        test_position.find_suboptimal_move(),
        test_position.optimal_moves,
        None,
    )

"""Interprets a policy's return value. An illegal move is reported; an invalid type raises."""

from __future__ import annotations

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Union

from ._arguments import describe_value
from ._errors import IllegalMoveError, InputError, PolicyError
from ._game import Move, MoveLike
from ._position import Position

Policy = Callable[[Position], Union[MoveLike, Mapping[Any, float]]]


class Distribution(NamedTuple):
    probabilities: dict[Move, float]
    """The probability of each legal move. The remainder of 1 is the probability of `error`."""
    error: Exception | None


def validate_policy(policy: Any) -> None:
    """Raises `PolicyError` unless `policy` can be called with one positional argument."""
    if not callable(policy):
        raise PolicyError(
            f"policy must be a function from a position to a move, not {type(policy).__name__}; "
            "for a file, run the command `noughts check FILE`"
        )
    try:
        signature = inspect.signature(policy, follow_wrapped=False)
    except (TypeError, ValueError):  # Some built-in functions have no signature.
        return
    try:
        signature.bind(None)
    except TypeError as error:
        raise PolicyError(f"policy must take one argument, a Position: {error}") from None


def read_distribution(position: Position, return_value: object) -> Distribution:
    """Raises `PolicyError` unless `return_value` is a move or a mapping from moves to weights."""
    try:
        weights = (
            _normalize_weights(return_value)
            if isinstance(return_value, Mapping)
            else [(return_value, 1.0)]
        )
        return _partition_moves(position, weights)
    except InputError as error:
        if inspect.iscoroutine(return_value):
            return_value.close()  # Suppresses the "never awaited" warning.
        raise PolicyError(
            f"policy returned {type(return_value).__name__} for {position!r}: {error}. "
            "A policy returns one move, or a dict from moves to probabilities"
        ) from None


def _normalize_weights(weights: Mapping[Any, Any]) -> list[tuple[Any, float]]:
    """Returns each key that has a positive weight, with its probability."""
    values = [_read_weight(move, weight) for move, weight in weights.items()]
    max_weight = max(values, default=0.0)
    if max_weight == 0:
        raise InputError("no move has a positive probability")
    # Scaling first keeps the sum finite.
    total = math.fsum(value / max_weight for value in values)
    return [(move, value / max_weight / total) for move, value in zip(weights, values) if value > 0]


def _read_weight(move: object, weight: Any) -> float:
    try:
        value = math.fsum([weight])  # Unlike `float`, it does not parse text.
    except (TypeError, ValueError, OverflowError, RuntimeError):
        value = math.nan
    if not 0 <= value < math.inf:
        raise InputError(
            f"the probability of {move!r:.60} must be a finite number of at least 0, "
            f"not {describe_value(weight)}"
        )
    return value


def _partition_moves(position: Position, weights: list[tuple[Any, float]]) -> Distribution:
    probabilities: dict[Move, float] = defaultdict(float)
    first_error = None
    for key, probability in weights:
        try:
            move = position.move(key)
            position.after(move)
        except IllegalMoveError as error:
            first_error = first_error or error
        else:
            probabilities[move] += probability
    return Distribution(probabilities, first_error)

"""Validates durations, sizes, counts and seeds before they are passed to `_native`."""

from __future__ import annotations

import math
import numbers
import random
from datetime import timedelta
from typing import Union

from . import _native
from ._arguments import describe_value, replace_surrogates
from ._errors import InputError

Time = Union[float, str, timedelta]
Size = Union[int, str]

DEFAULT_MEMORY = "1G"
MAX_THREAD_COUNT = 256


def to_seconds(time: Time | None) -> float | None:
    """Returns `time` in seconds, or None for no limit."""
    if time is None or (getattr(time, "ndim", 0) == 0 and time == math.inf):
        return None
    text = str(time.total_seconds() if isinstance(time, timedelta) else time)
    return _native.parse_seconds(replace_surrogates(text))


def to_byte_count(memory: Size) -> int:
    """Returns `memory` in bytes."""
    return _native.parse_byte_size(replace_surrogates(str(memory)))


def validate_integer(name: str, number: object, minimum: int, maximum: int = 2**63) -> int:
    """Returns the parameter `name` as an `int` from `minimum` to `maximum`, inclusive."""
    if (
        isinstance(number, numbers.Real)
        and not number < minimum
        and number <= maximum
        and number % 1 == 0
    ):
        return int(float(number))
    range_text = f"from {minimum} to {maximum}" if maximum < 2**63 else f"of at least {minimum}"
    raise InputError(f"{name} must be a whole number {range_text}, not {number!r}")


def validate_node_limit(nodes: int | None) -> int | None:
    return None if nodes is None else validate_integer("nodes", nodes, 0)


def resolve_thread_count(threads: int | None) -> int:
    if threads is None:
        return min(_native.get_core_count(), MAX_THREAD_COUNT)
    return validate_integer("threads", threads, 1, MAX_THREAD_COUNT)


def create_rng(seed: int | None) -> random.Random:
    """Returns a random number generator for `seed`, which may be a numpy integer."""
    try:
        return random.Random(int(seed) if isinstance(seed, numbers.Integral) else seed)
    except (TypeError, ValueError):
        raise InputError(f"seed must be an integer or None, not {describe_value(seed)}") from None

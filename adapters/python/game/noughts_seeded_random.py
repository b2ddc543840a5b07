"""Seeds the program's random generators with the checker's seeds, and detects their use."""

from __future__ import annotations

import _thread
import os
import random
import sys
from typing import Any

try:
    import ctypes

    # Python's after-fork handlers nearly double the cost of a fork, and only threads need them.
    libc_fork: Any = ctypes.PyDLL(None).fork
except (ImportError, OSError, TypeError, AttributeError):
    libc_fork = None

original_seed, original_random = random.seed, random.random
# A program that sets a constant seed can play only the games of that seed, so it is not reseeded.
has_constant_seed = False
first_sample = 0.0
initial_numpy_position: object = None


def seed_if_constant(value: Any = None, *args: Any) -> None:
    """Replaces `random.seed`. Ignores a `value` that looks like a timestamp, and `None`."""
    global has_constant_seed
    is_constant = isinstance(value, str) or (isinstance(value, int) and abs(value) < 10**9)
    if is_constant:
        has_constant_seed = True
        original_seed(value, *args)


def install() -> None:
    vars(random).update(seed=seed_if_constant, SystemRandom=lambda *_: random)


def get_numpy_position() -> object:
    generator = sys.modules.get("numpy.random")
    return generator and generator.get_state()[2]


def apply_seed(step_seed: int) -> None:
    global first_sample, initial_numpy_position
    if not has_constant_seed:
        original_seed(step_seed)
        first_sample = original_random()
        original_seed(step_seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(step_seed)
    initial_numpy_position = get_numpy_position()


def was_random_used() -> bool:
    """Returns whether the step used a generator. It consumes a sample, so call it once, as a step
    ends.
    """
    if not has_constant_seed and original_random() != first_sample:
        return True
    return get_numpy_position() != initial_numpy_position


def fork_process() -> int:
    """Forks like `os.fork`, but does not reseed `random` in the child."""
    if libc_fork and not _thread._count():
        return int(libc_fork())
    state = random.getstate()
    process_id = os.fork()
    random.setstate(state)
    return process_id

"""Memoizes the recursive functions of a slow search.

Plain minimax makes half a million calls on about five thousand positions. Once a step has run for
`MEMOIZATION_DELAY_SECONDS`, each function that is then recursing is memoized. A cached result is
returned only if that is indistinguishable from making the call:

- everything that the call can read (its `ReadWriteSet`) has the same fingerprint as when it was
  cached;
- the call read no input, and used no module such as `random`, `time` or `pygame`;
- it changed nothing but variables, and those changes are replayed;
- its output is replayed, and so are its calls if `noughts_call_tree` is recording;
- the result is plain data that the state does not share, and each caller gets a copy.

By induction on the calls, the program then goes through the same states as without memoization.
"""

from __future__ import annotations

import collections
import contextlib
import copy
import functools
import gc
import signal
import sys
import time
import types
import weakref
from typing import Any, Callable, List, Protocol, Tuple

import noughts_shared_cache as shared_cache
from noughts_call_tree import GENERATOR_FLAGS, get_finished_calls
from noughts_fingerprint import SCALAR_TYPES, Change, Fingerprint, has_enum_member
from noughts_read_write_set import MonitoredModule, ReadWriteSet, is_user_namespace

MEMOIZATION_DELAY_SECONDS = 0.01
# A function is restored once its overhead exceeds the time saved by this much.
MAX_NET_OVERHEAD_SECONDS = 0.06
# Every process loads all exported entries, so the many cheap ones are left out.
MIN_EXPORTED_COST_SECONDS = 0.001
MAX_CACHE_ENTRY_COUNT = 200_000
# Windows and Pyodide have no CPU timer.
HAS_TIMER = hasattr(signal, "setitimer") and sys.platform != "emscripten"
SAMPLE_INTERVAL_EVENTS = 10_000
MAX_SAMPLED_EVENT_COUNT = 200_000


class Console(Protocol):
    write_count: int

    def write(self, text: str) -> int: ...

    def get_recent_output(self, count: int) -> str: ...


# The result, the changes, the output, the recorded calls, and the seconds without memoization. A
# plain tuple is several times faster to unpickle than a named one.
CacheEntry = Tuple[Any, List[Change], str, List[int], float]

# `None` if the program's output is discarded.
console: Console | None = None
original_code: dict[Any, types.CodeType] = {}
unmemoized_functions: weakref.WeakSet[Any] = weakref.WeakSet()
# Code objects for which memoization has been attempted.
processed_code: set[types.CodeType] = set()
# Each returns a count that changes whenever the program has an external side effect.
effect_counters: list[Callable[[], int]] = [lambda: MonitoredModule.access_count]


@functools.lru_cache(maxsize=None)
def compile_trampoline(free_variable_count: int) -> types.CodeType:
    free_variables = ", ".join(f"free{index}" for index in range(free_variable_count))
    source = f"""def create_closure({free_variables}):
        def forward_call(*args, **kwargs):
            if False: [{free_variables}]
            return "target".call_function(args, kwargs)
        return forward_call"""
    scope: dict[str, Any] = {}
    exec(compile(source, "<trampoline>", "exec"), scope)
    code: types.CodeType = scope["create_closure"](*range(free_variable_count)).__code__
    return code


def create_trampoline(function: types.FunctionType, target: object) -> types.CodeType:
    """Returns code that forwards every call to `target.call_function`.

    Replacing `function.__code__` with it affects every reference to `function`. That assignment
    requires the same number of free variables.
    """
    code = compile_trampoline(len(function.__code__.co_freevars))
    constants = [target if value == "target" else value for value in code.co_consts]
    return code.replace(co_consts=tuple(constants))


class Memoizer:
    """Intercepts the calls of `function`, and caches their results by fingerprint."""

    def __init__(self, function: types.FunctionType) -> None:
        self.function = function
        self.unmemoized_function = types.FunctionType(
            function.__code__, function.__globals__, None, None, function.__closure__
        )
        unmemoized_functions.add(self.unmemoized_function)
        self.overhead_seconds = self.saved_seconds = 0.0
        self.reset_cache()
        original_code[function] = function.__code__
        function.__code__ = create_trampoline(function, self)

    def reset_cache(self) -> None:
        self.unmemoized_function.__defaults__ = self.function.__defaults__
        self.unmemoized_function.__kwdefaults__ = self.function.__kwdefaults__
        self.read_write_set = ReadWriteSet(original_code)
        self.read_write_set.add_code(self.function)
        self.read_write_set.expand_to_fixed_point()
        self.select_cache()

    def select_cache(self) -> None:
        self.cache = shared_cache.open_cache(self.read_write_set.compute_digest())
        # The entries whose results are objects of this run.
        self.private_entries: dict[bytes, CacheEntry] = {}

    def restore_function(self) -> None:
        self.function.__code__ = original_code.pop(self.function, self.function.__code__)

    def compute_fingerprint(self, arguments: object) -> Fingerprint | None:
        start_time = time.process_time()
        try:
            if self.read_write_set.get_code_signature() != self.read_write_set.code_signature:
                self.reset_cache()
            fingerprint = Fingerprint(self.read_write_set, arguments)
            while self.read_write_set.has_grown:
                self.read_write_set.expand_to_fixed_point()
                self.select_cache()
                fingerprint = Fingerprint(self.read_write_set, arguments)
        except Exception:  # No exception, `UntrackedAccessError` or other, may reach the program.
            self.restore_function()
            return None
        self.overhead_seconds += time.process_time() - start_time
        return fingerprint

    def estimate_unmemoized_time(self) -> float:
        return time.process_time() - self.overhead_seconds + self.saved_seconds

    def call_function(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        state_before = self.compute_fingerprint((args, kwargs))
        if state_before is None:
            return self.unmemoized_function(*args, **kwargs)
        cache = self.cache
        finished_calls = get_finished_calls()
        if entry := cache.entries.get(state_before.key) or self.private_entries.get(
            state_before.key
        ):
            result, changes, text, calls, cost_seconds = entry
            finished_calls.extend(calls)
            self.saved_seconds += cost_seconds
            if changes:
                state_before.apply_changes(changes)
            if console and text:
                console.write(text)
            return copy_result(result)
        net_overhead_seconds = self.overhead_seconds - self.saved_seconds
        entry_count = len(cache.entries) + len(self.private_entries)
        if net_overhead_seconds > MAX_NET_OVERHEAD_SECONDS or entry_count > MAX_CACHE_ENTRY_COUNT:
            self.restore_function()
        effect_counts = [get_count() for get_count in effect_counters]
        start_time = self.estimate_unmemoized_time()
        write_count = console.write_count if console else 0
        call_count = len(finished_calls)
        result = self.unmemoized_function(*args, **kwargs)
        state_after = self.compute_fingerprint((args, kwargs))
        has_effects = effect_counts != [get_count() for get_count in effect_counters]
        was_cache_reset = cache is not self.cache
        if not state_after or has_effects or was_cache_reset or not state_after.is_unshared(result):
            return result
        variable_changes = state_before.compute_changes(state_after)
        if variable_changes is not None:
            text = console.get_recent_output(console.write_count - write_count) if console else ""
            cost_seconds = self.estimate_unmemoized_time() - start_time
            calls = finished_calls[call_count:]
            entry = copy_result(result), variable_changes, text, calls, cost_seconds
            if has_enum_member(result):
                self.private_entries[state_before.key] = entry
            else:
                cache.entries[state_before.key] = entry
                if cost_seconds >= MIN_EXPORTED_COST_SECONDS:
                    cache.new_keys.append(state_before.key)
        return result


def copy_result(result: Any) -> Any:
    return result if type(result) in SCALAR_TYPES else copy.deepcopy(result)


def find_recursive_code(frame: types.FrameType | None) -> list[types.CodeType]:
    """Returns the learner's code objects that are on the stack of `frame` at least twice."""
    recursion_depths: collections.Counter[types.CodeType] = collections.Counter()
    while frame:
        code = frame.f_code
        if "<" not in code.co_filename + code.co_name and is_user_namespace(frame.f_globals):
            recursion_depths[code] += not code.co_flags & GENERATOR_FLAGS
        frame = frame.f_back
    return [code for code, depth in recursion_depths.items() if depth > 1]


def find_functions(code: types.CodeType) -> list[types.FunctionType]:
    """Returns the learner's functions that run `code`."""
    return [
        function
        for function in gc.get_referrers(code)
        if isinstance(function, types.FunctionType) and function not in unmemoized_functions
    ]


def memoize_recursive_functions(_signal: int, frame: types.FrameType | None) -> None:
    """Timer signal handler. Memoizes each of the learner's functions that is on the stack twice."""
    for code in find_recursive_code(frame):
        if code not in processed_code:
            processed_code.add(code)
            for function in find_functions(code):
                with contextlib.suppress(Exception):
                    Memoizer(function)


def start_sampling_profiler() -> None:
    """Samples the stack by event count, in place of the timer, until it finds a recursion."""
    event_count = 0

    def count_event(frame: types.FrameType, *_: object) -> None:
        nonlocal event_count
        event_count += 1
        if event_count % SAMPLE_INTERVAL_EVENTS == 0:
            memoize_recursive_functions(0, frame)
            if processed_code or event_count >= MAX_SAMPLED_EVENT_COUNT:
                sys.setprofile(None)

    sys.setprofile(count_event)


def begin_step() -> None:
    """Starts the memoization timer, which a forked child does not inherit."""
    if HAS_TIMER:
        signal.signal(signal.SIGVTALRM, memoize_recursive_functions)
        signal.setitimer(
            signal.ITIMER_VIRTUAL, MEMOIZATION_DELAY_SECONDS, 4 * MEMOIZATION_DELAY_SECONDS
        )
    elif not processed_code:
        start_sampling_profiler()


def restore_functions() -> None:
    """Stops the timer, and restores the original code of every memoized function."""
    if HAS_TIMER:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    else:
        sys.setprofile(None)
    while original_code:
        function, code = original_code.popitem()
        function.__code__ = code


def restart_memoization() -> None:
    """Discards every cached result, and starts the memoization timer again."""
    restore_functions()
    processed_code.clear()
    begin_step()

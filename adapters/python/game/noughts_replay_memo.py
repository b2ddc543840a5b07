"""Keeps the results of a step's searches, so that a replay of that step does not repeat them.

Only a search's outermost calls are kept. A result is reused under the conditions of `noughts_memo`,
and only in the same step of the same request prefix. The state of `random` is part of the
fingerprint, so a search may use it. Inner calls are memoized by `noughts_memo`.
"""

from __future__ import annotations

import contextlib
import sys
import types
from typing import Any, Dict, NamedTuple, Optional, Tuple

import noughts_console as console
import noughts_host as host
import noughts_memo as memo
from noughts_fingerprint import Change, has_enum_member
from noughts_read_write_set import MonitoredModule
from noughts_replay_fingerprint import GENERATOR, ReplayFingerprint, ReplayReadWriteSet

# The stack is searched for a recursion at this interval.
SAMPLE_INTERVAL_CALLS = 101
MAX_SAMPLED_CALL_COUNT = 50_000
# A step whose searches make fewer calls is cheaper to repeat than to look up.
MIN_CACHED_CALL_COUNT = 40
# Inner calls are memoized once a step has made this many.
MEMOIZATION_DELAY_CALLS = 300
# Below a call that cannot be cached, the calls down to this depth are tried.
MAX_CACHED_DEPTH = 2


class CacheEntry(NamedTuple):
    result: Any
    changes: list[Change]
    table_additions: list[dict[Any, Any]]
    text: str
    # `None` if the call used no random number.
    random_state: Any


# The value is `None` for a call that cannot be cached.
StepCache = Dict[Tuple[Any, ...], Optional[CacheEntry]]

# The cache of each request prefix that has run, or `None` if its last step is cheap.
step_caches: dict[tuple[bytes, ...], StepCache | None] = {}
recursive_code: dict[types.CodeType, None] = {}
# Their names, which are cheaper to look up.
recursive_names: set[str] = set()
current_steps: tuple[bytes, ...] = ()
current_cache: StepCache | None = None
is_new_step = False
call_count = sampled_call_count = 0
# The number of running calls that cannot be cached, or more than `MAX_CACHED_DEPTH` in one that can.
call_depth = 0


class ReplayMemoizer(memo.Memoizer):
    is_memoizing = False
    has_tried_memoizing = False
    is_trackable = True
    replay_read_write_set: ReplayReadWriteSet | None = None

    def reset_cache(self) -> None:
        self.unmemoized_function.__defaults__ = self.function.__defaults__
        self.unmemoized_function.__kwdefaults__ = self.function.__kwdefaults__
        if self.is_memoizing:
            super().reset_cache()

    def restore_function(self) -> None:
        """Stops memoizing inner calls. The outermost calls are still intercepted."""
        self.is_memoizing = False

    def call_inner(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if call_count > MEMOIZATION_DELAY_CALLS and not self.has_tried_memoizing:
            self.is_memoizing = self.has_tried_memoizing = True
            try:
                self.reset_cache()
            except Exception:  # noqa: BLE001 (no exception may reach the program)
                self.is_memoizing = False
        if self.is_memoizing:
            return super().call_function(args, kwargs)
        return self.unmemoized_function(*args, **kwargs)

    def compute_replay_fingerprint(self, arguments: object) -> ReplayFingerprint | None:
        read_write_set = self.replay_read_write_set
        try:
            if (
                not read_write_set
                or read_write_set.get_code_signature() != read_write_set.code_signature
            ):
                read_write_set = self.replay_read_write_set = ReplayReadWriteSet(memo.original_code)
                read_write_set.add_code(self.function)
            while True:
                if read_write_set.has_grown:
                    read_write_set.expand_to_fixed_point()
                fingerprint = ReplayFingerprint(read_write_set, arguments)
                if not read_write_set.has_grown:
                    return fingerprint
        except Exception:  # noqa: BLE001 (no exception may reach the program)
            self.is_trackable = False
            return None

    def call_function(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        global call_count, call_depth
        call_count += 1
        if call_count == 1:
            stop_sampling()
        cache = current_cache
        if cache is None or call_depth > MAX_CACHED_DEPTH or not self.is_trackable:
            return self.call_inner(args, kwargs)
        state_before = self.compute_replay_fingerprint((args, kwargs))
        if state_before is None:
            return self.call_inner(args, kwargs)
        key = self.function.__qualname__, *state_before.replay_key
        if entry := cache.get(key):
            state_before.apply_changes(entry.changes)
            for table, additions in zip(state_before.tables, entry.table_additions):
                table.update(additions)
            console.write(entry.text)
            if entry.random_state:
                GENERATOR.setstate(entry.random_state)
            return memo.copy_result(entry.result)
        effect_count, write_count, outer_depth = count_effects(), console.write_count, call_depth
        call_depth += 1 if key in cache else MAX_CACHED_DEPTH + 1
        try:
            result = self.call_inner(args, kwargs)
        finally:
            call_depth = outer_depth
        cache[key] = None
        if effect_count == count_effects() and not has_enum_member(result):
            state_after = self.compute_replay_fingerprint((args, kwargs))
            text = console.get_recent_output(console.write_count - write_count)
            if state_after:
                cache[key] = create_entry(state_before, state_after, result, text)
        return result


def create_entry(
    before: ReplayFingerprint, after: ReplayFingerprint, result: Any, text: str
) -> CacheEntry | None:
    """Returns the entry of a call that led from `before` to `after`, if it can be replayed."""
    changes, additions = before.compute_changes(after), before.list_table_additions(after)
    if changes is None or additions is None or not after.is_unshared(result):
        return None
    random_state = None if after.random_state == before.random_state else after.random_state
    return CacheEntry(memo.copy_result(result), changes, additions, text, random_state)


def count_effects() -> int:
    module_access_count = MonitoredModule.access_count - MonitoredModule.random_access_count
    return module_access_count + len(host.completed_steps)


def intercept_functions(frame: types.FrameType) -> None:
    """Intercepts the functions in `recursive_code`. One of them is running in `frame`."""
    scopes = [frame.f_globals, *(vars(type(value)) for value in frame.f_locals.values())]
    for code in recursive_code:
        functions = [
            function
            for function in (scope.get(code.co_name) for scope in scopes)
            if isinstance(function, types.FunctionType)
        ]
        for function in dict.fromkeys(functions or memo.find_functions(code)):
            if function.__code__ == code:
                with contextlib.suppress(Exception):
                    ReplayMemoizer(function)


def sample_call(frame: types.FrameType, *_: object) -> None:
    """The trace function that waits for a search to start."""
    global sampled_call_count
    sampled_call_count += 1
    if sampled_call_count % SAMPLE_INTERVAL_CALLS == 0:
        new_code = memo.find_recursive_code(frame)
        recursive_code.update(dict.fromkeys(new_code))
        recursive_names.update(code.co_name for code in new_code)
    if frame.f_code.co_name in recursive_names and frame.f_code in recursive_code:
        stop_sampling()
        intercept_functions(frame)
    elif sampled_call_count > MAX_SAMPLED_CALL_COUNT:
        stop_sampling()


def stop_sampling() -> None:
    if sys.gettrace() is sample_call:
        sys.settrace(None)


def end_step() -> None:
    global call_count, is_new_step
    if call_count >= MIN_CACHED_CALL_COUNT:
        step_caches[current_steps] = current_cache or {}
    elif is_new_step:
        step_caches[current_steps] = None
    call_count, is_new_step = 0, False
    stop_sampling()


def begin_step() -> None:
    global current_steps, current_cache, is_new_step, sampled_call_count
    end_step()
    current_steps, sampled_call_count = tuple(host.completed_steps), 0
    is_new_step = current_steps not in step_caches
    current_cache = step_caches.get(current_steps, {})
    if current_cache is not None:
        sys.settrace(sample_call)


def end_replay() -> None:
    global call_depth
    end_step()
    call_depth = 0
    memo.restore_functions()
    memo.processed_code.clear()


def clear() -> None:
    """Discards every result, before another program runs."""
    step_caches.clear()
    recursive_code.clear()

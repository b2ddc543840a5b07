"""Records the shape of all calls to a learner's functions, as the protocol's `CallTree`."""

from __future__ import annotations

import inspect
import sys
import threading
from types import CodeType, FrameType
from typing import Any

from noughts_read_write_set import is_user_namespace
from noughts_values import Json

MAX_OPERATION_COUNT = 100_000
MAX_STORED_CALL_COUNT = 500_000
GENERATOR_FLAGS = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
# These run a learner's code where `sys.settrace` cannot observe it.
UNTRACEABLE_MODULES = ("multiprocessing.pool", "concurrent.futures.process", "numba")
# Pseudo-IDs for code whose calls are not recorded. The lines of `INLINE_CODE` are still counted.
LIBRARY_CODE, INLINE_CODE = -1, -2


class CallTreeRecorder:
    def __init__(self) -> None:
        self.function_ids: dict[CodeType, int] = {}
        self.subtree_indices: dict[tuple[int, ...], int] = {}
        # Each open call's function ID and finished calls. The first entry collects the roots.
        self.stack: list[list[int]] = [[0]]
        self.operation_count = 0

    def assign_function_id(self, frame: FrameType) -> int:
        code = frame.f_code
        function_id = len(self.function_ids)
        if code.co_filename.startswith("<") or not is_user_namespace(frame.f_globals):
            function_id = LIBRARY_CODE
        elif code.co_flags & GENERATOR_FLAGS or code.co_name.endswith("comp>"):
            function_id = INLINE_CODE
        self.function_ids[code] = function_id
        return function_id

    def handle_call(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        function_id = self.function_ids.get(frame.f_code)
        if function_id is None:
            function_id = self.assign_function_id(frame)
        is_counting = self.operation_count < MAX_OPERATION_COUNT
        if function_id < 0:
            return self.count_line if function_id == INLINE_CODE and is_counting else None
        self.stack.append([function_id])
        frame.f_trace_lines = is_counting
        return self.handle_event

    def count_line(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        self.operation_count += 1
        frame.f_trace_lines = self.operation_count < MAX_OPERATION_COUNT
        return self.count_line

    def handle_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "return":
            self.close_call()
        else:
            self.count_line(frame, event, argument)
        return self.handle_event

    def handle_thread_start(self, *_: Any) -> None:
        self.operation_count += MAX_OPERATION_COUNT
        sys.settrace(None)

    def close_call(self) -> None:
        if len(self.stack) > 1:
            indices = self.subtree_indices
            subtree = tuple(self.stack.pop())
            self.stack[-1].append(indices.setdefault(subtree, len(indices)))

    def build_tree(self) -> Json:
        while len(self.stack) > 1:
            self.close_call()
        subtrees, roots = list(self.subtree_indices), self.stack[0][1:]
        if sum(map(len, subtrees)) + len(roots) > MAX_STORED_CALL_COUNT:
            subtrees, roots = [], []
        if any(name in sys.modules for name in UNTRACEABLE_MODULES):
            self.operation_count += MAX_OPERATION_COUNT
        return {"subtrees": subtrees, "roots": roots, "operation_count": self.operation_count}


recorder: CallTreeRecorder | None = None


def get_finished_calls() -> list[int]:
    """Returns the list to which the current call's finished calls are appended.

    A memoized function extends it on a cache hit, so that the tree is that of the original code.
    """
    return recorder.stack[-1] if recorder else []


def start_recording() -> None:
    global recorder
    recorder = CallTreeRecorder()
    threading.settrace(recorder.handle_thread_start)
    sys.settrace(recorder.handle_call)


def stop_recording() -> Json:
    """Returns the protocol's `CallTree`, or `None` if no recording was started."""
    global recorder
    sys.settrace(None)
    threading.settrace(None)
    tree = recorder.build_tree() if recorder else None
    recorder = None
    return tree

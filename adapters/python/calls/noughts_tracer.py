"""Traces the recursive calls of a search, in a loaded module or in a running game."""

from __future__ import annotations

import opcode
import os
import sys
from types import FrameType
from typing import Any, Iterator

import noughts_call_tree as call_tree
import noughts_memo as memo
from noughts_values import Json, encode_value, get_board_cells, get_fields, is_scalar

# After `MAX_VISIT_COUNT` calls only the top levels are recorded, so that the root's choice is
# traced.
MAX_VISIT_COUNT = 2500
ALWAYS_RECORDED_DEPTH = 3
# No search of nine cells is this deep, so it indicates infinite recursion.
MAX_DEPTH = 32
# The traced function name that requests a call tree.
ALL_FUNCTIONS = "*"
STANDARD_LIBRARY = os.path.dirname(os.__file__)


def find_boards(value: Any, max_depth: int = 2) -> Iterator[list[Any]]:
    cells = get_board_cells(value)
    if cells:
        yield cells
    elif max_depth and not is_scalar(value):
        fields = value if isinstance(value, dict) and len(value) < 20 else get_fields(value)
        for field in list(fields.values()):
            yield from find_boards(field, max_depth - 1)


class Tracer:
    def __init__(self, names: list[str], max_visit_count: int) -> None:
        self.names, self.max_visit_count = set(names), max_visit_count
        self.function_ids: dict[tuple[str, str], int] = {}
        self.cell_ids: dict[Any, int] = {}
        self.visits: list[Json] = []
        self.call_stack: list[Json] = []
        self.board_names_by_scope: dict[int, list[str]] = {}

    def encode_board(self, cells: list[Any]) -> str:
        """Returns a character per cell: "0" plus its index in the trace's cell values."""
        return "".join(
            chr(48 + self.cell_ids.setdefault(cell, len(self.cell_ids))) for cell in cells
        )

    def find_visible_boards(self, frame: FrameType) -> list[str]:
        scope = frame.f_globals
        if id(scope) not in self.board_names_by_scope:
            public_names = (name for name in list(scope) if not name.startswith("__"))
            self.board_names_by_scope[id(scope)] = [
                name for name in public_names if any(find_boards(scope[name]))
            ]
        values = [*frame.f_locals.values(), *map(scope.get, self.board_names_by_scope[id(scope)])]
        boards = (self.encode_board(cells) for value in values for cells in find_boards(value))
        return list(dict.fromkeys(boards))[:6]

    def handle_call(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        code = frame.f_code
        if code.co_name not in self.names or code.co_filename.startswith(STANDARD_LIBRARY):
            return None
        is_full = len(self.visits) >= self.max_visit_count
        if len(self.call_stack) >= MAX_DEPTH or len(self.visits) >= 2 * self.max_visit_count:
            sys.settrace(None)
            return None
        if is_full and len(self.call_stack) >= ALWAYS_RECORDED_DEPTH:
            self.call_stack[-1]["is_partial"] = True
            return None
        function_key = code.co_name, os.path.basename(code.co_filename)
        names = [name for name in code.co_varnames[: code.co_argcount] if name != "self"]
        arguments = [(name, frame.f_locals.get(name)) for name in names]
        visit = {
            "function": self.function_ids.setdefault(function_key, len(self.function_ids)),
            "depth": len(self.call_stack),
            "arguments": [
                encode_value(value) if is_scalar(value) else {"is": name}
                for name, value in arguments
            ],
            "boards": self.find_visible_boards(frame),
            "line": code.co_firstlineno,
        }
        self.visits.append(visit)
        self.call_stack.append(visit)
        frame.f_trace_lines = False
        return self.handle_return

    def handle_return(self, frame: FrameType, event: str, result: Any) -> Any:
        if event == "return" and self.call_stack:
            visit = self.call_stack.pop()
            # An exception also triggers a "return" event, but not at a return instruction.
            if opcode.opname[frame.f_code.co_code[frame.f_lasti]].startswith("RETURN"):
                visit.update(has_returned=True, value=encode_value(result, 1), line=frame.f_lineno)
        return self.handle_return


tracer = Tracer([], 0)


def start_tracing(names: list[str], max_visit_count: int = MAX_VISIT_COUNT) -> None:
    """Starts recording the calls of the functions in `names`."""
    global tracer
    tracer = Tracer(names, max_visit_count)
    if ALL_FUNCTIONS in names:
        memo.restart_memoization()
        call_tree.start_recording()
    else:
        sys.settrace(tracer.handle_call)


def stop_tracing() -> Json:
    """Stops recording, and returns the protocol's `Trace`."""
    sys.settrace(None)
    tracer.call_stack.clear()
    return {
        "call_tree": call_tree.stop_recording(),
        "functions": [{"name": name, "file": file} for name, file in tracer.function_ids],
        "cell_values": [encode_value(cell) for cell in tracer.cell_ids],
        "visits": tracer.visits,
    }

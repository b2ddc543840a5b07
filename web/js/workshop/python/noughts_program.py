"""Loads and runs the steps' code for `program.js`. Every result is JSON."""

import ast
import functools
import inspect
import io
import json
import math
import reprlib
import sys
import time
import warnings
from collections.abc import Callable
from types import CodeType
from typing import Any

from noughts_instrument import MONITOR_NAME, encode_location, instrument_step
from noughts_lint import find_warnings, has_shared_state
from noughts_monitor import FILE_PREFIX, CallRecord, Monitor, locate_frame

MAX_EXACT_INTEGER = 2**53
MAX_NESTING_DEPTH = 2
MAX_ITEM_COUNT = 100
MAX_TEXT_LENGTH = 200
# The time of a traced call, in loop iterations.
WORK_PER_CALL = 8

warnings.simplefilter("ignore", SyntaxWarning)
# A pause before each move would be repeated for thousands of positions.
time.sleep = lambda seconds: None


def encode_value(value: Any, depth: int = 0) -> Any:
    """Returns the JSON form of `value`, which `decodeValue` in `program.js` reads."""
    if (
        type(value) is list
        and value.count("") + value.count("X") + value.count("O") == len(value) == 9
    ):
        return value
    if isinstance(value, str):
        return value[:MAX_TEXT_LENGTH]
    if value is None or (isinstance(value, (int, float)) and abs(value) < MAX_EXACT_INTEGER):
        return value
    if isinstance(value, float):
        return {"number": repr(value).replace("inf", "Infinity")}
    if isinstance(value, list | tuple) and depth < MAX_NESTING_DEPTH:
        items = [encode_value(item, depth + 1) for item in value[:MAX_ITEM_COUNT]]
        return items if isinstance(value, list) else {"tuple": items}
    return {
        "repr": f"function {value.__name__}" if inspect.isroutine(value) else reprlib.repr(value)
    }


def encode_completion(record: CallRecord) -> list[Any] | None:
    if not record.completion:
        return None
    value, board, write_locations, (location, has_return, name) = record.completion
    assignment = record.assignments.get(name or "")
    origin = assignment[1] if assignment and assignment[0] is value else None
    return [
        encode_value(value),
        encode_value(board),
        write_locations,
        location,
        has_return,
        name,
        origin,
    ]


def encode_record(record: CallRecord) -> list[Any]:
    callee = record.callee
    return [
        [callee.name, callee.parameters, callee.is_recursive],
        [encode_value(argument) for argument in record.args],
        record.call_site,
        record.write_locations,
        record.loop_location,
        record.is_partial,
        [encode_record(child) for child in record.children],
        encode_completion(record),
    ]


def describe_exception(error: BaseException) -> dict[str, Any]:
    """Returns the message of `error`, and the innermost location in a step's code."""
    location, traceback = None, error.__traceback__
    while traceback:
        location = locate_frame(traceback.tb_frame, traceback.tb_lineno) or location
        traceback = traceback.tb_next
    return {"error": f"{type(error).__name__}: {error}"[:MAX_TEXT_LENGTH], "location": location}


@functools.lru_cache(maxsize=16)
def compile_step(text: str, step_index: int) -> CodeType:
    tree = instrument_step(ast.parse(text), step_index)
    return compile(tree, f"{FILE_PREFIX}{step_index}", "exec")


class Program:
    """The steps share one namespace, as they do in the downloaded file."""

    def __init__(self, function_names_json: str, report_progress: Callable[[], None]) -> None:
        self.function_names: list[str] = json.loads(function_names_json)
        self.monitor = Monitor(self.function_names, report_progress)
        self.namespace: dict[str, Any] = {"__name__": "workshop", MONITOR_NAME: self.monitor}
        self.texts: list[str] = []
        self.call_count = 0

    def run_monitored(self, callback: Callable[[], Any], limits: list[Any]) -> dict[str, Any]:
        """`limits` are the arguments of `Monitor.start_run`."""
        monitor, streams, value = self.monitor, (sys.stdin, sys.stdout, sys.stderr), None
        monitor.start_run(*limits)
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), monitor, monitor
        try:
            value = callback()
        except BaseException as error:
            monitor.termination = monitor.termination or describe_exception(error)
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
        callees = monitor.callees.values()
        self.call_count += sum([callee.call_count for callee in callees])
        return {
            "value": value,
            "termination": monitor.termination,
            "output": monitor.output,
            "totalWork": monitor.work + WORK_PER_CALL * self.call_count,
            "recursiveCallCount": sum(
                [callee.call_count for callee in callees if callee.is_recursive]
            ),
        }

    def load_step(self, request_json: str) -> str:
        """Runs the next step's top-level code. The request is `[text, limits]`."""
        text, limits = json.loads(request_json)
        step_index = len(self.texts)
        self.texts.append(text)
        try:
            code = compile_step(text, step_index)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = getattr(error, "lineno", None) or 1
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
            location = encode_location(step_index, line)
            return json.dumps({"termination": {"syntaxError": message, "location": location}})
        outcome = self.run_monitored(lambda: exec(code, self.namespace), limits)
        function = self.namespace.get(self.function_names[step_index])
        return json.dumps(
            outcome | {"names": [*self.namespace], "signature": get_signature(function)}
        )

    def execute(self, request_json: str) -> str:
        """Calls the last step's function. The request is `[args, limits]`, with null for infinity."""
        args, limits = json.loads(request_json)
        if len(args) >= 4:
            args[2:4] = -math.inf, math.inf
        name = self.function_names[len(self.texts) - 1]
        outcome = self.run_monitored(lambda: self.namespace[name](*args), limits)
        value = outcome["value"]
        # Only an integer can index the board.
        is_invalid_move = name == self.function_names[2] and isinstance(value, str | float)
        outcome["value"] = {"repr": json.dumps(value)} if is_invalid_move else encode_value(value)
        outcome["board"] = encode_value(args[0])
        return json.dumps(outcome)

    def get_records(self) -> str:
        return json.dumps(
            [encode_record(record) for record in self.monitor.roots], check_circular=False
        )

    def set_stub(self, name: str, get_result: Callable[[str], str]) -> None:
        """`get_result` maps the arguments to `[result]`, or to `[]` to run the function itself."""

        def call_stub(args: list[Any]) -> Any:
            return json.loads(get_result(json.dumps([encode_value(value) for value in args])))

        self.monitor.stub = (name, call_stub)

    def has_shared_state(self) -> bool:
        return any(has_shared_state(text) for text in self.texts)

    def find_warnings(self, step_index: int) -> str:
        return json.dumps(find_warnings(self.texts[step_index], self.texts[:step_index]))


def get_signature(function: Any) -> tuple[int, int] | None:
    """Returns the minimum and maximum number of positional arguments. None if it is no function."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except TypeError, ValueError:
        return None
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    is_variadic = any(each.kind == each.VAR_POSITIONAL for each in parameters)
    required_count = sum(each.default is each.empty for each in positional)
    return required_count, MAX_ITEM_COUNT if is_variadic else len(positional)

"""The runtime of instrumented code. It records calls, and enforces the judge's limits."""

import functools
import inspect
import itertools
import marshal
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn

from noughts_instrument import STEP_COUNT, encode_location

WORK_PER_PROGRESS_REPORT = 100_000
# If the work limit is reached in a loop with this many iterations, that loop is reported.
LONG_LOOP_ITERATION_COUNT = 1000
MAX_COPIED_ITEM_COUNT = 20
MAX_LOG_LENGTH = 20_000
# Later versions encode equal values differently, depending on their reference counts.
MARSHAL_VERSION = 2
# The file name of a step's code is this prefix, followed by the step's index.
FILE_PREFIX = "step "
SEARCH_FUNCTION_NAMES = ("score", "alpha_beta")


class LimitExceeded(BaseException):
    """Stops a run. `except Exception` does not catch it."""


@dataclass(slots=True, eq=False)
class Callee:
    name: str
    # None if the function has variadic parameters.
    parameters: tuple[str, ...] | None
    is_recursive: bool = False
    call_count: int = 0
    active_count: int = 0


@dataclass(slots=True)
class CallRecord:
    callee: Callee
    args: list[Any]
    call_site: int | None
    write_locations: dict[int, int] | None
    children: list[CallRecord] = field(default_factory=list)
    # The last value and location of each assigned variable.
    assignments: dict[str, tuple[Any, int]] = field(default_factory=dict)
    is_partial: bool = False
    loop_location: int | None = None
    # The value, the board, its write locations, and `Monitor.last_exit`.
    completion: tuple[Any, Any, dict[int, int] | None, tuple[int, bool, str | None]] | None = None


def copy_if_list(value: Any) -> Any:
    return value[:MAX_COPIED_ITEM_COUNT] if isinstance(value, list) else value


def locate_frame(frame: Any, line: int | None = None) -> int | None:
    """Returns the location of `frame`, or None if it does not run a step's code."""
    file_name = frame.f_code.co_filename
    if not file_name.startswith(FILE_PREFIX):
        return None
    return encode_location(int(file_name[-1]), line or frame.f_lineno)


def find_call_site() -> int | None:
    """Returns the location of the innermost frame that runs a step's code."""
    frame: Any = sys._getframe(1)
    while frame and not frame.f_code.co_filename.startswith(FILE_PREFIX):
        frame = frame.f_back
    return locate_frame(frame) if frame else None


def find_latest_step_location() -> int | None:
    """Returns the innermost running line of the latest step that is on the stack."""
    frame: Any = sys._getframe(1)
    locations = []
    while frame:
        locations.append(locate_frame(frame))
        frame = frame.f_back
    return max(filter(None, locations), key=lambda location: location % STEP_COUNT, default=None)


def bind_arguments(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
    """Returns the arguments in the order of the parameters, with their default values."""
    if kwargs or len(args) < function.__code__.co_argcount:
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        values = (
            dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False)) | kwargs
        )
        named = itertools.takewhile(values.__contains__, names[len(args) :])
        args += tuple(values[name] for name in named)
    return [copy_if_list(argument) for argument in args]


def encode_inputs(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bytes | None:
    """Encodes the arguments and captured variables of a call. Returns None if one is an object."""
    try:
        if not function.__closure__:
            return marshal.dumps((args, kwargs), MARSHAL_VERSION)
        captured = [cell.cell_contents for cell in function.__closure__]
        variables = [value for value in captured if not callable(value)]
        return marshal.dumps((args, kwargs, variables), MARSHAL_VERSION)
    except ValueError:
        return None


class Monitor:
    """Instrumented code calls its methods. It also serves as `sys.stdout`."""

    def __init__(self, step_function_names: list[str], report_progress: Callable[[], None]) -> None:
        self.step_function_names = step_function_names
        self.report_progress = report_progress
        self.callees: dict[Any, Callee] = {}
        # The results of searches, keyed by callee and `encode_inputs`.
        self.result_cache: dict[tuple[Callee, bytes], bytes] = {}
        # The name of a stubbed function, and a function from its arguments to `[result]` or `[]`.
        self.stub: tuple[str, Callable[[list[Any]], list[Any]]] | None = None
        self.work = 0
        # The location of the last return, whether it was explicit, and the returned variable.
        self.last_exit: tuple[int, bool, str | None] = (0, False, None)
        self.start_run(0, 0, 0, 0, "full")

    def start_run(
        self,
        max_iteration_count: int,
        max_work: int,
        max_call_depth: int,
        max_record_count: int,
        mode: str,
    ) -> None:
        self.max_iteration_count = max_iteration_count
        self.work_limit = self.work + max_work
        self.next_work_check = min(self.work_limit, self.work + WORK_PER_PROGRESS_REPORT)
        self.max_call_depth = max_call_depth
        self.remaining_record_count = max_record_count
        self.mode = mode
        self.depth = 0
        self.roots: list[CallRecord] = []
        # The record of the running call. None at the top level, and if the call is not recorded.
        self.current_record: CallRecord | None = None
        # Each list is retained, so that its `id` is not reused.
        self.write_locations: dict[int, tuple[list[Any], dict[int, int]]] = {}
        self.termination: dict[str, Any] | None = None
        # The iteration count of each long loop that is running, by location.
        self.long_loops: dict[int, int] = {}
        self.output = ""
        for callee in self.callees.values():
            callee.call_count = 0

    def write(self, text: str) -> int:
        if len(self.output) < MAX_LOG_LENGTH:
            self.output += text
        return len(text)

    def flush(self) -> None:
        pass

    def terminate(self, **termination: Any) -> NoReturn:
        """Stops the run. Every later iteration and call also raises, despite any `except`."""
        self.termination = self.termination or termination
        self.work_limit = self.next_work_check = -1
        raise LimitExceeded

    def check_work(self) -> None:
        if self.work > self.work_limit:
            for location, count in self.long_loops.items():
                self.terminate(limit="loop", location=location, count=count)
            self.terminate(limit="work", location=find_latest_step_location())
        self.next_work_check = min(self.work_limit, self.work + WORK_PER_PROGRESS_REPORT)
        self.report_progress()

    def count_iterations[T](self, iterable: Iterable[T], location: int) -> Iterator[T]:
        index = 0
        try:
            for index, item in enumerate(iterable):
                self.work += 1
                if index >= LONG_LOOP_ITERATION_COUNT:
                    self.long_loops[location] = index
                    if index >= self.max_iteration_count:
                        self.terminate(limit="loop", location=location, count=index)
                if self.work > self.next_work_check:
                    self.check_work()
                yield item
        finally:
            if index >= LONG_LOOP_ITERATION_COUNT:
                self.long_loops.pop(location, None)

    def count_comprehension[T](self, iterable: Iterable[T], location: int) -> Iterable[T]:
        self.record_loop_exit(location)
        if type(iterable) is tuple and len(iterable) <= MAX_COPIED_ITEM_COUNT:
            self.work += len(iterable)
            return iterable
        return self.count_iterations(iterable, location)

    def create_loop_counter(self, location: int) -> Callable[[], int]:
        """Returns the function that each iteration of one execution of a `while` loop calls."""
        return self.count_iterations(itertools.count(), location).__next__

    def record_loop_exit(self, location: int) -> None:
        if self.current_record:
            self.current_record.loop_location = location

    def record_return[T](self, value: T, location: int, variable_name: str | None) -> T:
        self.last_exit = (location, True, variable_name)
        return value

    def record_end(self, location: int) -> None:
        self.last_exit = (location, False, None)

    def record_assignment[T](self, value: T, location: int, variable_name: str) -> T:
        if self.current_record:
            self.current_record.assignments[variable_name] = (value, location)
        return value

    def record_write[T](self, target: Any, index: T, location: int) -> T:
        """Called before `target[index]` is assigned. Returns `index`."""
        is_recorded = self.current_record and self.mode == "full"
        if is_recorded and type(target) is list and isinstance(index, int) and target:
            locations = self.get_write_locations(target) or {}
            self.write_locations[id(target)] = (target, locations | {index % len(target): location})
        return index

    def get_write_locations(self, target: Any) -> dict[int, int] | None:
        entry = self.write_locations.get(id(target))
        return entry[1] if entry else None

    def create_tracer(self, name: str) -> Callable[[Any], Any]:
        return functools.partial(self.trace_function, name)

    def trace_function(self, name: str, function: Any) -> Any:
        """Returns a wrapper of `function` that counts, records and caches its calls."""
        code = function.__code__
        if code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE):
            return function
        is_variadic = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
        parameters = None if is_variadic else code.co_varnames[: code.co_argcount]
        callee = self.callees.setdefault(code, Callee(name, parameters))
        is_step_function = name in self.step_function_names
        is_search = name in SEARCH_FUNCTION_NAMES

        @functools.wraps(function)
        def call_traced(*args: Any, **kwargs: Any) -> Any:
            self.work += 1
            if self.work > self.next_work_check:
                self.check_work()
            if callee.active_count:
                callee.is_recursive = True
                if self.depth >= self.max_call_depth:
                    self.terminate(limit="recursion", location=find_call_site(), name=name)
            if self.stub and self.stub[0] == name:
                for result in self.stub[1](bind_arguments(function, args, kwargs)):
                    return result
            callee.call_count += 1
            callee.active_count += 1
            self.depth += 1
            caller = self.current_record
            try:
                if self.mode == "searches" and not is_search:
                    if is_step_function:
                        return self.call_cached(callee, function, args, kwargs)
                    return function(*args, **kwargs)
                if self.remaining_record_count > 0:
                    return self.call_recorded(callee, function, args, kwargs)
                if caller:
                    caller.is_partial = True
                    self.current_record = None
                if self.mode == "cached" and (is_step_function or callee.is_recursive):
                    return self.call_cached(callee, function, args, kwargs)
                return function(*args, **kwargs)
            finally:
                callee.active_count -= 1
                self.depth -= 1
                self.current_record = caller

        return call_traced

    def call_recorded(
        self, callee: Callee, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        self.remaining_record_count -= 1
        board = args[0] if args else kwargs.get((callee.parameters or ("",))[0])
        arguments = bind_arguments(function, args, kwargs)
        call_site = find_call_site() if self.mode == "full" else None
        record = CallRecord(callee, arguments, call_site, self.get_write_locations(board))
        (self.current_record.children if self.current_record else self.roots).append(record)
        self.current_record = record
        value = function(*args, **kwargs)
        if not self.termination:
            write_locations = self.get_write_locations(board)
            record.completion = (value, copy_if_list(board), write_locations, self.last_exit)
        return value

    def call_cached(
        self, callee: Callee, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        """The outermost call always runs. A result is cached if the call left its inputs unchanged."""
        inputs = encode_inputs(function, args, kwargs)
        if inputs and self.depth > 1 and (result := self.result_cache.get((callee, inputs))):
            return marshal.loads(result)
        value = function(*args, **kwargs)
        if inputs and inputs == encode_inputs(function, args, kwargs):
            try:
                self.result_cache[callee, inputs] = marshal.dumps(value)
            except ValueError:
                pass
        return value

"""Loads a learner's Python program, describes it, and runs the checker's calls. See
docs/internals/call-protocol.md.
"""

from __future__ import annotations

import json
import os
import random
import sys
import time
import types
from typing import Any

import noughts_adjusted_clock
import noughts_deepcopy
import noughts_file_lookup as file_lookup
import noughts_guards as guards
import noughts_memo as memo
import noughts_patch as patch
import noughts_tracer as tracer
from noughts_loader import Loader
from noughts_state import State
from noughts_values import NAMED_VALUES, Json, decode_value, encode_value

OMITTED_ARGUMENT = {"is": "default"}
# A search of at most this many empty cells is fast enough without memoization.
MAX_UNMEMOIZED_EMPTY_CELLS = 5


class Adapter:
    def __init__(self, setup: Json) -> None:
        self.setup = setup
        self.loader = Loader(setup["statement_timeout_seconds"])
        self.cache_id = None
        self.hunks: list[Json] | None = []

    def load_program(self) -> Json:
        """Runs the setup's files, and returns the protocol's `Description`."""
        main_module = sys.modules["noughts_bot"] = types.ModuleType("noughts_bot")
        for file in self.setup["files"]:
            try:
                self.loader.run_main(file, main_module)
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                return {
                    "load_failure": {"file": file["name"], **self.loader.describe_failure(error)}
                }
        for file in self.setup.get("sibling_modules", ()):
            self.loader.run_sibling_module(file)
        self.state = State(
            self.loader.get_modules(),
            self.loader.get_outlines(),
            self.setup["statement_timeout_seconds"],
        )
        guards.status.is_loading = False
        return {**self.loader.description, **self.state.describe_state()}

    def reload_program(self, hunks: list[Json]) -> None:
        """Loads the files again, with `hunks` applied. Raises `SyntaxError` if that fails."""
        self.loader.uninstall()
        self.loader = Loader(self.setup["statement_timeout_seconds"])
        patch.active_hunks[:] = hunks
        guards.status.is_loading, guards.status.has_chosen_mark = True, False
        if "load_failure" in self.load_program():
            raise SyntaxError("the patched program does not load")

    def select_patch(self, hunks: list[Json]) -> None:
        """Replaces the previous call's candidate fix with `hunks`."""
        if hunks == self.hunks:
            return
        self.hunks = self.cache_id = None
        if patch.active_hunks:
            self.reload_program([])
        if not patch.apply_hot_patch(hunks, self.loader.get_modules()):
            self.reload_program(hunks)
        self.hunks = hunks

    def prepare_call(self, call: Json) -> None:
        """Restores the state after loading, then sets the variables, board and seed of `call`."""
        self.state.restore_snapshot()
        if call.get("cache_id") is None or call["cache_id"] != self.cache_id:
            self.state.clear_caches()
        self.cache_id = call.get("cache_id")
        for path, value in call.get("assignments", ()):
            self.state.set_variable(path, decode_value(value))
        boards = [
            self.state.fill_board(path, decode_value(call["board"]))
            for path in call.get("board_paths", ())
        ]
        NAMED_VALUES["board"] = boards[0] if boards else decode_value(call["board"])
        guards.status.has_used_random = False
        random.seed(call.get("seed", 0))
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(call.get("seed", 0))

    def call_function(self, call: Json) -> Any:
        """Passes `call["args"]` by position up to the first omitted argument, and by keyword after
        it.
        """
        path, arguments = call["function"], call["args"]
        positional_count = (
            arguments.index(OMITTED_ARGUMENT) if OMITTED_ARGUMENT in arguments else len(arguments)
        )
        keywords = {}
        if arguments[positional_count:]:
            outline = next(
                outline for outline in self.state.outlines if outline.get("path") == path
            )
            remaining = list(zip(outline["parameters"], arguments))[positional_count:]
            keywords = {
                name: decode_value(value) for name, value in remaining if value != OMITTED_ARGUMENT
            }
        return self.state.callables[path](*decode_value(arguments[:positional_count]), **keywords)

    def handle_call(self, call: Json) -> Json:
        """Runs `call` under its CPU timeout, and returns the protocol's `Reply`."""
        reply: Json = {}
        start_time = time.process_time()
        timeout_seconds = call.get("timeout_seconds") or (
            self.setup["probe_timeout_seconds"]
            if call.get("is_probe")
            else self.setup["call_timeouts_seconds"][call["empty_count"]]
        )
        try:
            self.select_patch(call.get("patch", []))
            self.prepare_call(call)
            if "trace_request" in call or call.get("is_isolated"):
                memo.restore_functions()
            elif call["empty_count"] > MAX_UNMEMOIZED_EMPTY_CELLS:
                memo.begin_step()
            if "trace_request" in call:
                tracer.start_tracing(
                    call["trace_request"]["function_names"],
                    call["trace_request"]["max_visit_count"],
                )
            with guards.limit_cpu_time(timeout_seconds):
                reply["value"] = encode_value(self.call_function(call))
        except BaseException as error:
            reply["failure"] = self.loader.describe_failure(error)
        if "trace_request" in call:
            reply["trace"] = tracer.stop_tracing()
        for board in [
            *map(self.state.get_variable, call.get("board_paths", ())),
            NAMED_VALUES.get("board"),
        ]:
            if encode_value(board) != call["board"]:
                reply.setdefault("board", encode_value(board))
        reply["variables"] = {
            path: encode_value(self.state.get_variable(path))
            for path in call.get("output_paths", ())
        }
        return {
            **reply,
            "used_randomness": guards.status.has_used_random,
            "duration_seconds": time.process_time() - start_time,
        }


def create_adapter(setup: Json) -> Adapter:
    """Installs the guards and stubs in this interpreter, and returns an adapter for `setup`."""
    file_lookup.install()
    guards.install()
    noughts_adjusted_clock.install()
    noughts_deepcopy.install()
    return Adapter(setup)


def main() -> None:
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb", buffering=0)
    setup = json.loads(requests.readline())
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    adapter = create_adapter(setup)

    def send_message(message: Json) -> None:
        replies.write(f"noughts:{json.dumps(message, separators=(',', ':'))}\n".encode())

    send_message(adapter.load_program())
    for line in requests:
        send_message(adapter.handle_call(json.loads(line)))


if __name__ == "__main__":
    try:
        main()
    finally:
        sys.stderr = sys.__stderr__

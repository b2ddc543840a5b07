"""The steps of a running game, and its screens. See docs/internals/game-protocol.md.

`noughts_forking` or `noughts_replay` supplies `serve_requests`, which does the backtracking.
"""

from __future__ import annotations

import json
import os
import sys
import time
import traceback
from typing import Any, Callable, Dict, NoReturn

import noughts_patch as patch
import noughts_seeded_random as seeded_random

Screen = Dict[str, Any]
NEEDS_RESTART: Screen = {"state": "needs-restart"}

# Serves the requests that the given screen answers, and returns the next input.
serve_requests: Any = None
request: list[bytes] = []
completed_steps: list[bytes] = []
step_start_time = 0.0
# Callbacks that add fields to the screen at the end of each step.
screen_reporters: list[Callable[[Screen], None]] = []
# Callbacks for the start of each step.
step_listeners: list[Callable[[], None]] = []
# Callbacks for the start of a request's last step.
last_step_listeners: list[Callable[[], None]] = []


def begin_game() -> None:
    """Serves requests, and returns when the program must start."""
    serve_requests({"state": "ended"})


def wait_for_input(screen: Screen) -> str:
    """Sends `screen` to the checker, and returns the next input."""
    for report in screen_reporters:
        report(screen)
    screen["used_randomness"] = seeded_random.was_random_used()
    screen["duration_seconds"] = time.process_time() - step_start_time
    return str(serve_requests(screen))


def end_game(error: BaseException | None = None) -> NoReturn:
    """Reports that the game ended normally, or failed with `error`."""
    wait_for_input(
        {"state": "ended"}
        if error is None
        else {"state": "failed", "failure": describe_failure(error)}
    )
    raise AssertionError("wait_for_input returned after the game ended")


def describe_failure(error: BaseException) -> Screen:
    """Returns the protocol's failure for `error`, located at the innermost frame in a learner's
    file.
    """
    program_directory = os.getcwd() + os.sep
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if os.path.abspath(frame.filename).startswith(program_directory)
        and "<" not in frame.filename
    ]
    location = (
        {"file": os.path.basename(frames[-1].filename), "line": frames[-1].lineno} if frames else {}
    )
    if isinstance(error, ModuleNotFoundError) and error.name:
        return {"kind": "module", "message": error.name.partition(".")[0], **location}
    message = f"{type(error).__name__}: {error}".rstrip(": ")
    if isinstance(error, SyntaxError):
        message += " in Python {}.{}".format(*sys.version_info)
    return {"kind": "crash", "message": sanitize_text(message[:300]), **location}


def sanitize_text(text: str) -> str:
    return text.encode("utf-8", "replace").decode()


def encode_screen(screen: Screen) -> bytes:
    return json.dumps(screen).encode() + b"\n"


def find_reply(screen: Screen) -> Screen | None:
    """Returns the reply to `request` from a game at `screen`, or `None` if it must take a step."""
    if request[: len(completed_steps)] != completed_steps:
        return NEEDS_RESTART
    if len(request) == len(completed_steps):
        return screen
    can_continue = screen["state"] in ("typing", "clicking") or not completed_steps
    return None if can_continue else {"state": "ended"}


def begin_next_step() -> str:
    global step_start_time
    completed_steps.append(request[len(completed_steps)])
    seed, _, text = completed_steps[-1].decode().partition(" ")
    text = patch.begin_step(text, len(completed_steps) == 1, end_game)
    seeded_random.apply_seed(int(seed))
    step_start_time = time.process_time()
    is_last = len(completed_steps) == len(request)
    for listener in step_listeners + (last_step_listeners if is_last else []):
        listener()
    return text

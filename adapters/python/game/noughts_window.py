"""Code shared by the toolkit adapters: recording a step's frames, and waiting for a click."""

from __future__ import annotations

from typing import Any, Dict

import noughts_clock as clock
import noughts_host as host

Frame = Dict[str, Any]
# Above this count, frames are dropped from the middle of an animation.
MAX_FRAME_COUNT = 24

frames: list[Frame] = []
failures: list[host.Screen] = []
# The dialogs that this step has closed and the fields that it has filled, for a witness.
implicit_actions: list[dict[str, str]] = []


def record_frame(frame: Frame) -> bool:
    """Appends `frame` if it differs from the previous one, and returns whether it did."""
    if frames and frames[-1] == frame:
        return False
    frames.append(frame)
    if len(frames) > MAX_FRAME_COUNT:
        del frames[MAX_FRAME_COUNT // 2]
    return True


def record_failure(error: BaseException) -> None:
    """Records an `error` from a callback or a thread, which does not close the window."""
    failures.append(host.describe_failure(error))


def report_frames(screen: host.Screen) -> None:
    """Adds the frames and first failure to any `screen`: a game may show a move and exit in one
    step.
    """
    if frames:
        screen["frames"] = frames[:]
    if failures:
        screen.setdefault("failure", failures[0])
    if implicit_actions:
        screen["implicit_actions"] = implicit_actions[:]
    implicit_actions.clear()
    frames.clear()
    failures.clear()


def wait_for_input(screen: host.Screen) -> str:
    """Sends `screen` and returns the next input. The virtual clock is paused meanwhile."""
    paused_time = clock.get_time()
    input_text = host.wait_for_input(screen)
    clock.set_time(paused_time)
    return input_text


def wait_for_click(controls: list[str], messages: list[str]) -> tuple[str, list[int]]:
    """Returns the input's kind ("cell", "control" or "click") and its index or coordinates."""
    screen: host.Screen = {"state": "clicking", "controls": list(map(host.sanitize_text, controls))}
    if messages:
        screen["text"] = host.sanitize_text("\n".join(messages))
    kind, *arguments = wait_for_input(screen).split() or [""]
    return kind, [round(float(argument)) for argument in arguments]


def install() -> None:
    if report_frames not in host.screen_reporters:
        host.screen_reporters.append(report_frames)
        clock.patch_threading(record_failure)

"""Tk's event loop: runs the timers, reports the windows to the checker, dispatches clicks."""

from __future__ import annotations

from typing import Callable

import noughts_clock as clock
import noughts_host as host
import noughts_window as window
from noughts_tk_view import LayoutPath, View
from noughts_tk_widget import Interpreter, Widget

# Timers run until the board is unchanged for this many virtual seconds, since a clock's never end.
IDLE_TIMEOUT_SECONDS = 6.0
MAX_TIMER_COUNT = 600
# A game that calls `update_display()` this many times without a new frame is waiting for a click.
MAX_IDLE_UPDATE_COUNT = 200

interpreters: list[Interpreter] = []
grabs: list[Widget] = []
# The messages that dialogs have shown during this step.
dialog_messages: list[str] = []
player_names = ["Ada", "Ben"]
cached_board: list[LayoutPath] = []
initialized_widgets: set[Widget] = set()
idle_update_count = 0


def get_windows() -> list[Widget]:
    widgets = (widget for interpreter in interpreters for widget in interpreter.widgets.values())
    return [widget for widget in widgets if widget.is_window]


def create_view() -> View:
    global cached_board
    view = View([toplevel for toplevel in get_windows() if not toplevel.is_withdrawn], cached_board)
    cached_board = view.board or cached_board
    return view


def record_frame() -> bool:
    """Records a frame, and returns whether it is new. Skips the costly view unless a widget is
    dirty.
    """
    if window.frames and not any(interpreter.is_dirty for interpreter in interpreters):
        return False
    for interpreter in interpreters:
        interpreter.is_dirty = False
    return window.record_frame(create_view().create_frame())


def initialize_new_widgets() -> None:
    """Sends `<Configure>` to each new widget, and enters a player name in each new empty entry."""
    label = ""
    for widget, _ in create_view().visible_widgets:
        if widget.kind == "label":
            label = str(widget.get_text())
        if widget not in initialized_widgets and widget.exists():
            initialized_widgets.add(widget)
            widget.interpreter.dispatch_event(
                [widget.path], "<Configure>", widget.get_event_fields()
            )
            if widget.kind == "entry" and not widget.get_text():
                name = player_names[0]
                player_names.reverse()
                widget.set_entry_text(name)
                window.implicit_actions.append({"label": host.sanitize_text(label), "text": name})


def run_until_stable(should_stop: Callable[[], bool]) -> None:
    initialize_new_widgets()
    record_frame()
    deadline = clock.get_time() + IDLE_TIMEOUT_SECONDS
    for _ in range(MAX_TIMER_COUNT):
        if should_stop() or not clock.run_next_task(deadline):
            break
        if record_frame():
            deadline = clock.get_time() + IDLE_TIMEOUT_SECONDS
    initialize_new_widgets()


def wait_for_click(controls: list[str], messages: list[str]) -> tuple[str, list[int]]:
    messages = [*dialog_messages, *messages]
    dialog_messages.clear()
    return window.wait_for_click(controls, messages)


def process_click() -> None:
    record_frame()
    modal_widgets = [grab for grab in grabs if grab.exists()][-1:]
    view = View([modal_widgets[0].get_window()], cached_board) if modal_widgets else create_view()
    window.record_frame(view.create_frame())
    controls = view.get_controls()
    kind, arguments = wait_for_click(
        [control.label for control in controls], view.get_label_texts()
    )
    if kind == "cell" and view.board:
        view.click_cell(arguments[0])
    elif kind == "control" and arguments[0] < len(controls):
        controls[arguments[0]].activate()
    elif kind == "click" and view.canvas:
        view.canvas.click(*arguments)


def run_until(is_done: Callable[[], bool]) -> None:
    def should_stop() -> bool:
        return is_done() or not get_windows()

    while not should_stop():
        run_until_stable(should_stop)
        if not should_stop():
            process_click()


def update_display(should_run_timers: bool) -> None:
    """Runs Tk's `update_display()` or, if `should_run_timers` is false, `update_idletasks()`."""
    global idle_update_count
    idle_update_count = 0 if record_frame() else idle_update_count + 1
    if should_run_timers:
        # Timers that these callbacks schedule are due later, and wait for the next update.
        deadline = clock.get_time()
        for _ in range(MAX_TIMER_COUNT):
            if not clock.run_next_task(deadline):
                break
        if idle_update_count > MAX_IDLE_UPDATE_COUNT:
            idle_update_count = 0
            run_until_stable(lambda: False)
            process_click()

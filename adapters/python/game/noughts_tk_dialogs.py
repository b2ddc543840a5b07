"""Tk's message boxes and input dialogs."""

from __future__ import annotations

from typing import Any, Callable

import noughts_host as host
import noughts_tcl as tcl
import noughts_tk_loop as loop
import noughts_window as window

BUTTON_NAMES = ("abort", "retry", "ignore", "yes", "no", "ok", "cancel")


def record_modal_frame() -> None:
    """Records the board, then an empty frame, since a modal dialog blocks clicks on the board."""
    loop.record_frame()
    window.record_frame({})


def show_message_box(*tcl_words: Any) -> str:
    options = tcl.parse_options(tcl_words)
    message = str(options.get("message") or options.get("title", ""))
    buttons = [button for button in BUTTON_NAMES if button in options.get("type", "ok")]
    buttons = [button for button in buttons if button != "no" or "yes" in buttons]
    if len(buttons) == 1:
        loop.record_frame()
        loop.dialog_messages.append(message)
        window.implicit_actions.append({"label": host.sanitize_text(message)})
        return buttons[0]
    while True:
        record_modal_frame()
        kind, arguments = loop.wait_for_click([button.title() for button in buttons], [message])
        if kind == "control" and arguments[0] < len(buttons):
            return buttons[arguments[0]]


def create_prompt_function(convert: Callable[[str], object]) -> Callable[..., object]:
    def ask_value(title: object = "", prompt: object = "", **_: object) -> object:
        while True:
            record_modal_frame()
            try:
                return convert(
                    window.wait_for_input(
                        {"state": "typing", "text": host.sanitize_text(str(prompt))}
                    )
                )
            except ValueError:
                continue

    return ask_value


def patch_module(simpledialog: Any) -> None:
    vars(simpledialog).update(
        askstring=create_prompt_function(str),
        askinteger=create_prompt_function(int),
        askfloat=create_prompt_function(float),
    )

"""The values that tkinter exchanges with Tcl: lists, options, numbers and errors."""

from __future__ import annotations

import re
from typing import Any, Iterable, Sequence

OPTION_ALIASES = {"bg": "background", "fg": "foreground", "bd": "borderwidth"}
PIXELS_PER_UNIT = {"c": 37.8, "m": 3.78, "i": 96.0, "p": 1.33}


class TclError(Exception):
    pass


def flatten_items(items: Iterable[Any]) -> tuple[Any, ...]:
    flattened: list[Any] = []
    for item in items:
        if isinstance(item, (tuple, list)):
            flattened.extend(flatten_items(item))
        elif item is not None:
            flattened.append(item)
    return tuple(flattened)


def split_list(value: Any) -> tuple[Any, ...]:
    if isinstance(value, (tuple, list)):
        return tuple(value)
    tcl_words = re.findall(r"\{([^{}]*)\}|((?:\\.|\S)+)", str(value))
    return tuple(braced_word or bare_word.replace("\\", "") for braced_word, bare_word in tcl_words)


def to_tcl_value(value: Any) -> Any:
    """Returns `value` as Tcl stores it: a widget, image or variable becomes its name."""
    return value if isinstance(value, (str, int, float, tuple, bytes)) else str(value)


def to_string(value: Any) -> str:
    """The string by which Tcl compares `value`. A boolean is "1" or "0"."""
    return str(int(value) if isinstance(value, bool) else value)


def parse_option_name(flag: Any) -> str:
    name = str(flag).lstrip("-")
    return OPTION_ALIASES.get(name, name)


def parse_options(tcl_words: Sequence[Any]) -> dict[str, Any]:
    return {
        parse_option_name(flag): to_tcl_value(value)
        for flag, value in zip(tcl_words[::2], tcl_words[1::2])
    }


def format_options(values: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(tcl_word for name, value in values.items() for tcl_word in ("-" + name, value))


def is_flag(tcl_word: Any) -> bool:
    return isinstance(tcl_word, str) and tcl_word[:1] == "-" and tcl_word[1:2].isalpha()


def parse_pixels(distance: Any) -> float:
    text = str(distance) or "0"
    return float(text.rstrip("cmip")) * PIXELS_PER_UNIT.get(text[-1], 1.0)


def parse_integer(value: Any) -> int:
    try:
        return value if isinstance(value, int) else int(str(value))
    except ValueError:
        raise TclError(f'expected integer but got "{value}"') from None


def parse_double(value: Any) -> float:
    try:
        return float(value)
    except ValueError:
        raise TclError(f'expected floating-point number but got "{value}"') from None


def parse_boolean(value: Any) -> bool:
    return str(value).lower() not in ("", "0", "false", "no", "off")

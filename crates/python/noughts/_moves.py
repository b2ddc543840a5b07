"""Validates moves that are given as text or as numbers."""

from __future__ import annotations

import contextlib
import operator
import re
import unicodedata
from typing import Any

from ._arguments import describe_value, replace_surrogates
from ._errors import InputError
from ._game import Move

# The "1." of "1. b2 a1", and a number that is not part of a name.
_MOVE_NUMBER = re.compile(r"(?<![^\W_])\d+[.):。]")
_CELL_NUMBER = re.compile(r"(?<![^\W_])\d")


def validate_name(text: str) -> str:
    """Returns `text` for the engine, unless it is a number, which the engine counts from 1."""
    if not _has_letter(text) and _CELL_NUMBER.search(text):
        raise _create_ambiguity_error(text, 'a name, "b2", or an integer index from 0, 4')
    return replace_surrogates(text)


def validate_names(text: str) -> str:
    """`validate_name` for a list of moves, which may be numbered."""
    normalized_text = unicodedata.normalize("NFKC", text)
    if _CELL_NUMBER.search(
        _MOVE_NUMBER.sub(" ", normalized_text) if _has_letter(normalized_text) else normalized_text
    ):
        raise _create_ambiguity_error(text, 'names, "b2 b3", or a list of indices from 0, [4, 1]')
    return replace_surrogates(text)


def read_coordinates(move: Any) -> list[int]:
    """Returns an index as one integer, or a (row, col) pair as two."""
    # An `__index__` method may raise TypeError, as that of a tensor of floats does.
    with contextlib.suppress(TypeError):
        value = move.tolist() if hasattr(move, "tolist") else move
        items = value if isinstance(value, (tuple, list)) else [value]
        if len(items) in (1, 2) and not any(isinstance(item, (bool, Move)) for item in items):
            return [operator.index(item) for item in items]
    raise InputError(
        f'{describe_value(move)} is not a move: give a name such as "b2", an integer index, '
        "or (row, col)"
    )


def _has_letter(text: str) -> bool:
    return any(character.isalpha() for character in text)


def _create_ambiguity_error(text: str, alternatives: str) -> InputError:
    return InputError(
        f"{text!r:.60} is ambiguous, since a cell number in text may count from 0 or from 1: "
        f"write {alternatives}"
    )

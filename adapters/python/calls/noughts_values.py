"""Converts between Python values and the JSON of docs/internals/call-protocol.md."""

from __future__ import annotations

import enum
import itertools
import math
import sys
import types
from typing import Any

Json = Any
MAX_ITEM_COUNT = 12
MAX_DEPTH = 3

# Values that are encoded by name. `encode_value` adds each Enum member that it encodes.
NAMED_VALUES: dict[str, Any] = {"Infinity": math.inf, "-Infinity": -math.inf, "NaN": math.nan}


def sanitize_text(text: str) -> str:
    """Replaces the lone surrogates in `text`, which UTF-8 cannot encode."""
    return text.encode("utf-8", "replace").decode()


def is_numpy(value: Any) -> bool:
    return type(value).__module__ == "numpy" and hasattr(value, "tolist")


def is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, (str, int, float, enum.Enum))


def get_fields(value: Any) -> dict[str, Any]:
    """Returns the fields of `value`, or {} for a module, class, function or Enum member."""
    if isinstance(value, tuple):
        return dict(zip(getattr(value, "_fields", ()), value))
    if isinstance(value, (type, types.ModuleType, types.FunctionType, enum.Enum)):
        return {}
    slots = (name for name in getattr(type(value), "__slots__", ()) if hasattr(value, name))
    fields = getattr(value, "__dict__", None)
    return fields if isinstance(fields, dict) else {name: getattr(value, name) for name in slots}


def encode_number(number: float) -> Json:
    if isinstance(number, float) and math.isnan(number):
        return {"is": "NaN"}
    if abs(number) > 1e300:
        return {"is": "Infinity" if number > 0 else "-Infinity"}
    return int(number) if number == int(number) and abs(number) < 2**63 else float(number)


def encode_value(value: Any, depth: int = 0) -> Json:
    def encode_items(items: Any) -> list[Json]:
        return [encode_value(item, depth + 1) for item in itertools.islice(items, MAX_ITEM_COUNT)]

    if isinstance(value, enum.Enum):
        name = f"{type(value).__name__}.{value.name}"
        NAMED_VALUES[name] = value
        return {"is": name}
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (int, float)):
        return encode_number(value)
    if isinstance(value, str):
        return sanitize_text(value[:60])
    if is_numpy(value) and value.size <= MAX_ITEM_COUNT**2:
        encoded = encode_value(value.tolist(), depth)
        return {"array": encoded} if value.ndim else encoded
    if depth < MAX_DEPTH:
        if isinstance(value, tuple):
            return {"tuple": encode_items(value)}
        if isinstance(value, (list, set, frozenset, types.GeneratorType)):
            return encode_items(value)
        fields = value if isinstance(value, dict) else get_fields(value)
        if fields or isinstance(value, dict):
            keys, values = encode_items(fields), encode_items(fields.values())
            if all(isinstance(key, str) for key in keys):
                return {"fields": dict(zip(keys, values))}
            return {"dict": [list(pair) for pair in zip(keys, values)]}
    return {"is": f"<{type(value).__name__}>"}


def decode_value(value: Json) -> Any:
    if isinstance(value, list):
        return [decode_value(item) for item in value]
    if not isinstance(value, dict):
        return value
    ((tag, content),) = value.items()
    if tag == "is":
        return NAMED_VALUES.get(content)
    if tag == "tuple":
        return tuple(decode_value(content))
    if tag == "array":
        return sys.modules["numpy"].array(decode_value(content))
    if tag == "dict":
        return dict(decode_value(content))
    return {key: decode_value(item) for key, item in content.items()}


def get_board_cells(value: Any) -> list[Any] | None:
    """Returns the nine cells of `value`, or `None` if it does not have the shape of a board."""
    if is_numpy(value):
        value = value.tolist() if value.size in (9, 10) else None
    if isinstance(value, dict) and len(value) == 9:
        value = list(value.values())
    if not isinstance(value, (list, tuple, str)):
        return None
    if len(value) == 3 and all(isinstance(row, (list, tuple)) and len(row) == 3 for row in value):
        value = [cell for row in value for cell in row]
    return list(value[-9:]) if len(value) in (9, 10) and all(map(is_scalar, value)) else None

"""Comparing values as JavaScript would, and writing them as source."""

import json
import re

from pydantic import JsonValue


def same_value(one: JsonValue, other: JsonValue) -> bool:
    """Equality as JavaScript sees data: 1 is 1.0, but is not true."""
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same_value, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same_value(one[key], other[key]) for key in one)
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def parts_of(value: JsonValue) -> dict[str, JsonValue]:
    if isinstance(value, list):
        return {str(index): item for index, item in enumerate(value)}
    return value if isinstance(value, dict) else {}


def same_shape(one: JsonValue, other: JsonValue) -> bool:
    """Whether two lists or objects can be compared part by part."""
    return type(one) is type(other) and bool(parts_of(one)) and parts_of(one).keys() == parts_of(other).keys()


def write_literal(value: JsonValue, quote: str = "'", line_start: str = "") -> str:
    """With `line_start` (a line break and the indent), a list or object gets one member a line."""
    if isinstance(value, str):
        return write_string(value, quote)
    if isinstance(value, list):
        brackets, items = "[]", [write_literal(item, quote) for item in value]
    elif isinstance(value, dict):
        brackets, items = "{}", [f"{write_key(key, quote)}: {write_literal(value[key], quote)}" for key in value]
    else:
        return json.dumps(value, allow_nan=False).removesuffix(".0")
    body = "".join(f"{line_start}  {item}," for item in items) + line_start if line_start else ", ".join(items)
    return brackets[0] + body + brackets[1]


def write_key(key: str, quote: str) -> str:
    return key if key.isascii() and key.isidentifier() else write_string(key, quote)


def write_string(text: str, quote: str) -> str:
    def escape(found: re.Match[str]) -> str:
        character = found[0]
        return {"\n": "\\n", "\\": "\\\\", quote: "\\" + quote}.get(character, f"\\u{ord(character):04x}")

    return quote + re.sub(f"[\\\\{quote}\0-\x1f\u2028\u2029\ufeff]", escape, text) + quote

"""Whether a value may take the place of a constant's."""

import re
from collections.abc import Sequence

from pydantic import JsonValue

from harness.messages import Message, say
from harness.project.literals import MAX_DEPTH
from modify.change import ChangeError
from modify.values.constants import Constant, is_colour, is_within
from modify.values.literals import parts_of

MAX_NUMBER = 2**53
MAX_TEXT = 10_000


def type_name(value: JsonValue) -> Message:
    match value:
        case bool():
            return say("true or false")
        case int() | float():
            return say("a number")
        case str():
            return say("text")
        case list():
            return say("a list")
        case dict():
            return say("an object")
    return say("null")


def check_value(name: str, value: JsonValue, models: Sequence[Constant]) -> None:
    """Raise ChangeError unless the value is like one of `models`.

    A constant is its own model. A list's item may be like any item that the list has now, so lists can grow.
    """
    alike = [model for model in models if type_name(model.value) == type_name(value)]
    if not alike and (typed := [model for model in models if model.value is not None]):
        wanted, given = type_name(typed[0].value), type_name(value)
        raise ChangeError(say("{name} must be {wanted}, not {given}.", name=name, wanted=wanted, given=given))
    if name.count(".") > MAX_DEPTH:
        raise ChangeError(say("{name} is nested too deeply.", name=name))
    match value:
        case bool() | None:
            pass
        case int() | float():
            check_number(name, value, alike)
        case str():
            check_text(name, value, alike)
        case list():
            items = [item for model in alike for item in model.parts.values()]
            # One item of each sort is enough, and keeps a large grid from costing the square of its size.
            sorts = {sort_of(item): item for item in items}
            for index, item in parts_of(value).items():
                check_value(f"{name}.{index}", item, list(sorts.values()))
        case dict():
            check_object(name, value, alike)


def sort_of(constant: Constant) -> tuple[object, ...]:
    """Equal for two constants that allow the same values."""
    parts = frozenset(
        (key if isinstance(constant.value, dict) else "", sort_of(part)) for key, part in constant.parts.items()
    )
    return type(constant.value), constant.range, constant.is_colour, constant.is_whole, tuple(constant.choices), parts


def check_number(name: str, value: float, models: Sequence[Constant]) -> None:
    if not abs(value) <= MAX_NUMBER:
        raise ChangeError(say("{name} must be a finite number of at most 15 digits.", name=name))
    if value % 1 and models and all(model.is_whole for model in models):
        raise ChangeError(say("{name} must be a whole number, not {given}.", name=name, given=f"{value:.15g}"))
    ranges = [model.range for model in models if model.range]
    if ranges and len(ranges) == len(models) and not any(is_within(value, limits) for limits in ranges):
        low, high, given = (f"{number:.15g}" for number in (*ranges[0], value))
        raise ChangeError(
            say("{name} must be from {low} to {high}, not {given}.", name=name, low=low, high=high, given=given)
        )


def check_text(name: str, text: str, models: Sequence[Constant]) -> None:
    if len(text) > MAX_TEXT:
        raise ChangeError(say("{name} is too long; the limit is {limit} characters.", name=name, limit=MAX_TEXT))
    check_characters(name, text)
    if models and all(model.is_colour for model in models) and not is_colour(text):
        raise ChangeError(say("{name} must be a colour such as #3b82f6, not {given}.", name=name, given=text[:40]))
    if models and all(model.choices and text not in model.choices for model in models):
        choices = ", ".join(models[0].choices)
        raise ChangeError(
            say("{name} must be one of {choices}, not {given}.", name=name, choices=choices, given=text[:40])
        )


def check_characters(name: str | Message, text: str) -> None:
    if re.search("[\0\ud800-\udfff]", text):
        raise ChangeError(say("{name} holds a character that is not text.", name=name))


def check_object(name: str, value: dict[str, JsonValue], models: Sequence[Constant]) -> None:
    known = {key for model in models for key in model.parts}
    for key, part in value.items():
        check_characters(name, key)
        # In a JavaScript literal __proto__ is not data: it sets the prototype.
        if key == "__proto__" or (known and key not in known):
            raise ChangeError(say("{name} has no part {part}.", name=name, part=key))
        check_value(f"{name}.{key}", part, [model.parts[key] for model in models if key in model.parts])
    if missing := [key for key in sorted(known - value.keys()) if all(key in model.parts for model in models)]:
        raise ChangeError(say("The new {name} lacks {parts}.", name=name, parts=", ".join(missing)))

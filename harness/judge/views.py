"""Views in few words, for a reader who pays for each."""

from collections.abc import Iterator, Sequence
from typing import Any

from harness.verdict import View

ALWAYS_SHOWN = ("phase", "score")


def cut(value: Any, items: int | None) -> Any:
    """Long lists are cut and say so, but for the buttons, whose ids a rule needs."""
    if isinstance(value, dict):
        return {name: cut(item, None if name == "buttons" else items) for name, item in value.items()}
    if isinstance(value, list):
        more = len(value) - len(value[:items])
        return [cut(item, items) for item in value[:items]] + ([f"and {more} more"] if more else [])
    return round(value, 2) if isinstance(value, float) else value


def as_changes(views: Sequence[View]) -> Iterator[View]:
    """The first view whole, and of each later one what differs from the one before. A field that is gone is null."""
    for before, view in zip([{}, *views], views, strict=False):
        yield dict.fromkeys(name for name in before if name not in view) | {
            name: _new_things(before.get(name), value)
            for name, value in view.items()
            if name in ALWAYS_SHOWN or name not in before or before[name] != value
        }


def _new_things(before: Any, value: Any) -> Any:
    """Only things with an id are left out of a list. Others, such as a board's cells, are known by their place."""
    if not (isinstance(before, list) and isinstance(value, list)):
        return value
    known = {str(thing["id"]): thing for thing in before if isinstance(thing, dict) and "id" in thing}
    new = [thing for thing in value if not (isinstance(thing, dict) and known.get(str(thing.get("id"))) == thing)]
    return [f"{len(value) - len(new)} as before", *new] if len(new) < len(value) else new

"""Values that a rewrite was not asked to change. A creator may have tuned any of them."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from harness.project.files import Files
from modify.change import ChangeError, Edit, EditKind
from modify.values.constants import Constant, read_assets, read_constants
from modify.values.edits import apply_edits
from modify.values.literals import same_shape, same_value


def unplanned(before: Files, after: Files, named: Collection[str]) -> Iterator[Edit]:
    """The old value of each constant or picture that differs or is gone, unless it is `named`."""
    for name, old in read_constants(before).items():
        yield from moved("config", old, read_constants(after).get(name), named)
    pictures = read_assets(after)
    for name, old in read_assets(before).items():
        yield from moved("asset", old, pictures.get(name), named)


def moved(kind: EditKind, old: Constant, new: Constant | None, named: Collection[str]) -> Iterator[Edit]:
    """An object may gain members. A list may not gain items: the creator may have taken them out."""
    if old.id in named or (new and same_value(old.value, new.value)):
        return
    both_objects = new and isinstance(old.value, dict) and isinstance(new.value, dict)
    if new and (both_objects or same_shape(old.value, new.value)):
        for key, part in old.parts.items():
            yield from moved(kind, part, new.parts.get(key), named)
    elif not any(name.startswith(f"{old.id}.") for name in named):
        yield Edit(kind=kind, id=old.id, value=old.value)


def put_back(before: Files, after: Files, named: Collection[str]) -> tuple[Files, list[str]]:
    """`after` with the old values, and their names. One that is gone cannot be put back; the proof objects to it."""
    names = []
    for edit in list(unplanned(before, after, named)):
        with suppress(ChangeError):
            after = apply_edits(after, [edit])
            names.append(edit.id)
    return after, names

"""A plan's new pictures: those that the image model draws from words, and those that the creator attached."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from generation.art.easel import Easel
from generation.art.subjects import MAX_FIGURES, subject_for
from generation.llm import Models
from harness.messages import Message, say
from harness.project.files import Files
from modify.change import Change, ChangeError, Edit
from modify.pictures import sprite_url
from modify.plans.plan import Plan, make_plan
from modify.values.constants import find_constant
from modify.values.readers import is_read

# What a planner writes in place of an address.
TO_DRAW = re.compile(r"\s*draw[:：]\s*(\S.*)", re.IGNORECASE | re.DOTALL)
ATTACHED = re.compile(r"\s*attached[:：]\s*(\d{1,2})\s*", re.IGNORECASE)
MAX_DRAWN = MAX_FIGURES + 1
MAX_DESCRIPTION_CHARS = 400
NO_IMAGE_MODEL = say("No image model is connected, so nothing can be drawn. You can attach a picture instead.")


@dataclass(frozen=True)
class Artist:
    """The image model, for one game. `allow` raises ChangeError unless the creator may have so many pictures."""

    models: Models
    theme: str
    allow: Callable[[int], None] = lambda count: None

    def draw(self, files: Files, descriptions: Mapping[str, str]) -> tuple[dict[str, str], dict[str, Message]]:
        if len(descriptions) > MAX_DRAWN:
            raise ChangeError(say("Up to {limit} pictures can be drawn at once.", limit=MAX_DRAWN))
        self.allow(len(descriptions))
        subjects = {
            key: subject_for(files, key, what[:MAX_DESCRIPTION_CHARS], self.theme) for key, what in descriptions.items()
        }
        with Easel(self.models) as easel:
            return easel.finish(subjects)


def plan_redraw(key: str, words: str, files: Files, artist: Artist | None) -> Plan:
    """Draw one picture from a description, with no planner."""
    try:
        change = Change(category="asset", edits=[Edit(kind="asset", id=key, value=f"draw: {words}")])
        fill_in_pictures(change, files, artist)
        return make_plan(files, change, ())
    except ChangeError as error:
        return Plan.question(error.message)


def fill_in_pictures(change: Change, files: Files, artist: Artist | None) -> Message | None:
    """Give each edit that names a picture to draw, or an attached one, its address. Raises ChangeError.

    One that could not be drawn drops out, as long as another was, and the result says so.
    """
    for edit, found in naming(ATTACHED, change.edits):
        if not 1 <= int(found[1]) <= change.evidence.attached:
            raise ChangeError(say("No picture was attached for {name}.", name=edit.id))
        edit.value = sprite_url(edit.id, change.evidence.pictures[int(found[1]) - 1], key=edit.id)
    wanted = naming(TO_DRAW, change.edits)
    if not wanted:
        return None
    if artist is None:
        raise ChangeError(NO_IMAGE_MODEL)
    # Nothing is paid for a picture that could not be used.
    for edit, _ in wanted:
        find_constant(files, "asset", edit.id)
        if edit.id == "BASE_URL" or (change.mode == "deterministic" and not is_read(files, edit)):
            raise ChangeError(say("Nothing in the game reads {name}, so changing it would do nothing.", name=edit.id))
    pictures, problems = artist.draw(files, {edit.id: found[1] for edit, found in wanted})
    for edit, _ in wanted:
        if edit.id in pictures:
            edit.value = pictures[edit.id]
        else:
            change.edits.remove(edit)
    if not problems:
        return None
    first = next(iter(problems.values()))
    note = say(
        "The image model gave no usable picture for {names}. {problem}", names=", ".join(problems), problem=first
    )
    if not pictures:
        raise ChangeError(note)
    return note


def naming(pattern: re.Pattern[str], edits: Sequence[Edit]) -> list[tuple[Edit, re.Match[str]]]:
    return [(edit, found) for edit in edits if edit.kind == "asset" and (found := pattern.fullmatch(str(edit.value)))]

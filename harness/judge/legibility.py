"""Advice on texts that cannot be read and buttons that a finger would miss, from the frames of the bot's run."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator

from pydantic import TypeAdapter, ValidationError

from harness.messages import Message, say
from harness.play.observations import Run
from harness.verdict import Note, NoteKind, Record

# Sizes are for a stage whose shorter side is 540, which a phone shows at about two thirds.
STAGE_SIDE = 540
SMALLEST_TEXT = 14
SMALLEST_BUTTON = 56
LEAST_CONTRAST = 2
MOST_LOST_PIXELS = 3
MOST_COVERED = 0.25
WHOLLY_COVERED = 0.9
AIM_PIXELS = 8
MAX_NOTES = 20
# A label on a shape may be a score or a badge. These tell a button.
ACTION = re.compile(
    r"\W*((start|play|pause|resume|restart|retry|replay|try again|next|back|ok|yes|no|cancel|close|buy|sell|upgrade|"
    r"shop|menu|undo|reset|hint|skip|submit|continue|fire|jump|roll|spin)( (game|again|level))?\W*$|"
    "(开始|暂停|继续|重来|重试|重新开始|再来|再玩|下一|返回|确定|确认|取消|关闭|购买|出售|升级|商店|菜单|撤销|重置|提示|跳过|提交)"
    r"\w{0,2}\W*$)",
    re.IGNORECASE,
)


class Shape(Record):
    label: str = ""
    x: float
    y: float
    width: float
    height: float


class DrawnText(Record):
    text: str
    x: float
    y: float
    size: float
    lost: float  # Pixels beyond the stage or its clip.
    contrast: float
    covered: float
    under: str | None = None  # A later text that overlaps it.
    holder: Shape | None = None
    # In the next frame it has the same place; the same size and opacity.
    is_still: bool = False
    is_steady: bool = False


class Measured(Record):
    """One frame, as js/probe/legibility measured it."""

    frame: int
    playing: bool
    side: int
    texts: list[DrawnText]
    buttons: list[Shape]  # Those that the view names.


SCREENS = TypeAdapter(list[Measured])


def _faults(text: DrawnText, screen: Measured) -> Iterator[tuple[NoteKind, Message]]:
    named: dict[str, str | int] = {"text": text.text, "x": round(text.x), "y": round(text.y)}
    if text.is_still and text.lost > MOST_LOST_PIXELS:
        message = say("The text “{text}” at ({x}, {y}) is cut off by {pixels} px.", pixels=round(text.lost), **named)
        yield "cut off", message
    if text.is_still and text.under and text.covered < WHOLLY_COVERED:
        yield "covered", say("The text “{text}” at ({x}, {y}) runs into “{other}”.", other=text.under, **named)
    elif text.is_still and text.covered > MOST_COVERED:
        yield "covered", say("The text “{text}” at ({x}, {y}) is covered by something drawn after it.", **named)
    least = round(SMALLEST_TEXT * screen.side / STAGE_SIDE)
    if text.is_steady and round(text.size) < least:
        message = say(
            "The text “{text}” at ({x}, {y}) is drawn at {size} px, or squeezed to that. A phone needs {least} px.",
            size=round(text.size),
            least=least,
            **named,
        )
        yield "small", message
    if text.is_steady and text.contrast < LEAST_CONTRAST:
        message = say(
            "The text “{text}” at ({x}, {y}) is too faint: its contrast with what is behind it is {ratio} to 1.",
            ratio=f"{text.contrast:.1f}",
            **named,
        )
        yield "faint", message


def _text_notes(screens: list[Measured]) -> Iterator[Note]:
    """A fault counts if most sightings of the text have it. What may be passing by must be seen twice."""
    sightings = defaultdict(list)
    for screen in screens:
        for text in screen.texts:
            place = (round(text.x / 100), round(text.y / 20)) if text.is_still else None
            sightings[re.sub(r"\d+", "0", text.text), screen.playing, place].append((text, screen))
    for seen in sightings.values():
        faults = defaultdict(list)
        for text, screen in seen:
            for kind, message in _faults(text, screen):
                faults[kind].append(Note(kind=kind, message=message, run="bot", frame=screen.frame))
        text, screen = seen[0]
        for kind, notes in faults.items():
            may_pass = not text.is_still or (kind == "covered" and screen.playing)
            if len(notes) > len(seen) / 2 and len(notes) > may_pass:
                yield notes[0]


def _button_notes(screens: list[Measured], presses: set[tuple[float, float]]) -> Iterator[Note]:
    for screen in screens:
        least = round(SMALLEST_BUTTON * screen.side / STAGE_SIDE)
        labelled = [
            holder.model_copy(update={"label": text.text})
            for text in screen.texts
            if (holder := text.holder) and text.is_still and round(min(holder.width, holder.height)) < least
            if ACTION.match(text.text) or any(math.dist(at, (holder.x, holder.y)) < AIM_PIXELS for at in presses)
        ]
        for button in {(round(each.x), round(each.y)): each for each in [*screen.buttons, *labelled]}.values():
            if round(min(button.width, button.height)) < least:
                message = say(
                    "The button “{text}” at ({x}, {y}) is {width} × {height} px. A finger needs {least} px each way.",
                    text=button.label,
                    least=least,
                    **{name: round(getattr(button, name)) for name in ("x", "y", "width", "height")},
                )
                yield Note(kind="button", message=message, run="bot", frame=screen.frame)


def legibility_notes(bot: Run) -> list[Note]:
    try:
        screens = SCREENS.validate_json(bot.screens_text)
    except ValidationError:  # They were measured in the game's realm, whose built-ins it may have changed.
        return []
    # The taps that start a round go to the stage's centre, whatever is there.
    presses = {tuple(at[2:4]) for at in bot.inputs if at[1] == "press" and bot.start_frame <= at[0] < bot.end_frame}
    distinct: dict[tuple[str, str], Note] = {}
    for note in [*_text_notes(screens), *_button_notes(screens, presses)]:
        distinct.setdefault((note.kind, re.sub(r"\d+", "0", str(note.message.values["text"]))), note)
    return list(distinct.values())[:MAX_NOTES]

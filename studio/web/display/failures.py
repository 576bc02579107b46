"""A failure as a creator needs it: in plain words, and with the place in the files where it lies."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from harness.messages import Message, say
from harness.project.files import RULES_FILE, SPEC_FILE
from harness.verdict import Letter
from studio.jobs.models import Job

# What each gate's failure means to somebody who plays the game. The judge's own words are for mending the code.
PLAIN_FAILURES: dict[str, Message] = {
    Letter.BOOT: say("The game does not start."),
    Letter.NO_ERRORS: say("The game runs into an error while it is played."),
    Letter.FRAME_RATE: say("The game runs too slowly to be played."),
    Letter.DRAWS: say("The screen is blank, or something that the player has to see is missing from it."),
    Letter.ALIVE: say("The picture stands still during play."),
    Letter.ENGINE: say("The game lacks the sounds or effects that it should have."),
    Letter.INPUT_MATTERS: say("What the player does makes no difference."),
    Letter.PROGRESS: say(
        "A round does not run its course: it should start on a tap, reward good play, end, and start afresh."
    ),
    Letter.CONTROL: say("What the player steers does not follow the finger or the mouse."),
}


@dataclass(frozen=True)
class Place:
    file: str
    line: int


def plain_failure(letter: str, detail: object) -> Message:
    if isinstance(detail, Message) and detail.values.keys() >= {"level", "count"}:
        return say("The bot could not win level {level}. It may have no solution.", level=detail.values["level"])
    return PLAIN_FAILURES[letter]


def in_plain_words(message: Message) -> Message:
    """The message, with whatever it quotes of a gate replaced by what that means to a player."""
    if "detail" in message.values and (letter := str(message.values.get("letter"))) in PLAIN_FAILURES:
        return plain_failure(letter, message.values["detail"])
    values = {
        name: in_plain_words(part) if isinstance(part, Message) else part for name, part in message.values.items()
    }
    return Message(template=message.template, values=values)


def places(messages: Iterable[Message]) -> Iterator[Place]:
    for message in messages:
        file, line = message.values.get("file"), message.values.get("line")
        if isinstance(file, str) and isinstance(line, int):
            yield Place(file, line)
        yield from places(part for part in message.values.values() if isinstance(part, Message))


def fault_of(job: Job) -> Place | None:
    """The first place in the files that a job's failure names."""
    verdict = job.verdict
    messages = [*filter(None, [job.message]), *(verdict.problems + verdict.explanation if verdict else [])]
    # A rule that the game breaks is not itself at fault.
    faulty_test = bool(verdict and (verdict.problems or any(rule.status == "faulty" for rule in verdict.rules)))
    named = (place for place in places(messages) if faulty_test or place.file != RULES_FILE)
    return next(named, None) or place_in_spec(" ".join(map(str, messages)))


def place_in_spec(text: str) -> Place | None:
    line = re.search(r"line (\d+) column", text)
    return Place(SPEC_FILE, int(line[1]) if line else 1) if SPEC_FILE in text else None

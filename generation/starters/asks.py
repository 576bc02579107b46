"""With no model: which clauses of an idea a filled-in starter follows, and which it leaves out."""

import re

from generation.asks import Ask, clauses
from generation.starters.casting import face
from generation.starters.fill import GIVEN_TITLE, REQUEST, Fill
from generation.starters.questions import Typed
from generation.starters.words import Word, read_words, split_emoji, stems, vocabulary
from harness.messages import Message, say

COURTESY = re.compile(r"please|thanks?( you)?|hi|hello|谢谢|你好|(make me |i want )?a game|", re.IGNORECASE)


def asks_without_model(idea: str, filled: Fill) -> list[Ask]:
    """Words alone prove nothing, so a clause that the starter follows is still not checked."""
    if filled.typed and (filled.typed.rest or filled.typed.questions):
        return quiz_asks(filled.typed, filled)
    return clause_asks(idea, filled)


def quiz_asks(typed: Typed, filled: Fill) -> list[Ask]:
    asks = clause_asks(typed.rest, filled) if typed.rest else []
    if typed.questions:
        first, more = typed.questions[0].question, len(typed.questions) - 1
        asks.append(Ask(says=f"{first} (+{more})" if more else first))
    for question in typed.unread:
        asks.append(ask := Ask(says=question))
        ask.end_as(
            "left_out", say("Its answers could not be read. Write it as: Capital of France? Paris* / Rome / Oslo")
        )
    if asks and not typed.questions and not typed.unread:
        reason = say("With no model, these are sample questions. Type your own in the idea, or paste them in Tune.")
        asks[0].end_as("left_out", reason)
    return asks


def clause_asks(idea: str, filled: Fill) -> list[Ask]:
    asked = [clause for clause in clauses(idea) if not COURTESY.fullmatch(REQUEST.sub("", clause))]
    asks = [Ask(says=clause) for clause in asked or clauses(idea)]
    for ask in asks:
        if reason := why_left_out(ask.says, filled):
            ask.end_as("left_out", reason)
    return asks


def why_left_out(clause: str, filled: Fill) -> Message | None:
    settings = filled.config.model_dump()
    clause, titles = GIVEN_TITLE.subn("", clause)
    said = f" {' '.join(stems(clause))} "
    own = vocabulary()["starters"][filled.starter.id].get("has", "").split()
    named = {name for name in (*vocabulary()["lacking"].split(), *own) if f" {' '.join(stems(name))} " in said}
    if named.difference(own):
        return say("The {starter} has no such feature.", starter=filled.starter.name)
    numbers = set(re.findall(r"\d+", clause))
    if unused := numbers - {str(len(value) if name == "questions" else value) for name, value in settings.items()}:
        return say(
            "The {starter} has no setting that can be {number}.", starter=filled.starter.name, number=min(unused)
        )
    if titles or numbers or named or any(is_followed(word, filled) for word in read_words(clause)):
        return None
    return say("Nothing in the {starter} was set from these words.", starter=filled.starter.name)


def is_followed(word: Word, filled: Fill) -> bool:
    config = filled.config
    pictures = split_emoji(config.model_dump_json(exclude={"title", "tagline", "score_label", "questions"}))
    things = split_emoji(word.meanings.get("thing", ""))
    chosen = dict.fromkeys(("name", "action", "loose"), filled.starter.id)
    chosen |= {"theme": config.theme, "look": config.look, "difficulty": config.difficulty}
    return any(thing in pictures or face(thing) in pictures for thing in things) or bool(
        chosen.items() & word.meanings.items()
    )

"""Sentences for people, kept as template and values so that a page can translate them."""

from collections.abc import Iterable

from pydantic import BaseModel, ConfigDict


class Message(BaseModel):
    """`str()` gives the English. A value that is itself a message is translated with it."""

    model_config = ConfigDict(frozen=True)

    template: str
    values: dict[str, "Message | str | int | float"] = {}

    def __str__(self) -> str:
        return self.template.format_map(self.values)


def say(template: str, /, **values: Message | str | int | float) -> Message:
    """The template must be a literal, because the translation catalogue is extracted from these calls."""
    return Message(template=template, values=values)


class ExplainedError(Exception):
    """An error whose message is fit to show to the person who caused it or must mend it."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


class HarnessError(ExplainedError):
    """The harness could not judge. This is never a verdict on the game, and never a pass."""


def in_a_row(sentences: Iterable[Message]) -> Message:
    """One message made of several, each of which is still translated by itself."""
    named = {f"sentence{number}": sentence for number, sentence in enumerate(sentences)}
    return Message(template=" ".join(f"{{{name}}}" for name in named), values=dict(named))

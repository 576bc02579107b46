"""A game's design, on either route."""

from typing import Annotated

from pydantic import Field, PlainSerializer

from generation.asks import Ask
from harness.project.spec import PlaySpec
from harness.verdict import Record

MAX_TITLE = 80
MAX_THEME = 200

# Stored without the defaults that it never named, so that a resumed job writes the same file and the same prompts.
StoredSpec = Annotated[PlaySpec, PlainSerializer(lambda spec: spec.model_dump(mode="json", exclude_unset=True))]


class Design(Record):
    title: str = Field(min_length=1, max_length=MAX_TITLE)
    theme: str = Field(min_length=1, max_length=MAX_THEME, description="Who does what, and where, in one phrase.")
    text: str = Field(min_length=1, description="The design in prose; on the starter route, the filled-in settings.")
    asks: list[Ask] = Field([], description="What the idea asks for, and what of it the design leaves out.")
    starter: str = Field(description="The starter that is filled in or, on the code route, the worked example.")
    spec: StoredSpec

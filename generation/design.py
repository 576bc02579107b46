"""A game's design, on either route."""

from pydantic import Field

from harness.spec import PlaySpec
from harness.verdict import Record

MAX_TITLE = 80
MAX_THEME = 200


class Design(Record):
    title: str = Field(min_length=1, max_length=MAX_TITLE)
    theme: str = Field(min_length=1, max_length=MAX_THEME, description="Who does what, and where, in one phrase.")
    text: str = Field(min_length=1, description="The design in prose; on the starter route, the filled-in settings.")
    starter: str = Field(description="The starter that is filled in or, on the code route, the worked example.")
    spec: PlaySpec

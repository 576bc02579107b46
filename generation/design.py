"""A game's design, and reading one from the design role's reply."""

from pydantic import Field

from harness.spec import PlaySpec
from harness.verdict import Record


class Design(Record):
    title: str = Field(min_length=1, max_length=80)
    theme: str = Field(min_length=1, max_length=200, description="Who does what, and where, in one phrase.")
    text: str = Field(min_length=1, description="The design in prose; on the starter route, the filled-in settings.")
    starter: str = Field(description="The starter that is filled in or, on the code route, the worked example.")
    spec: PlaySpec

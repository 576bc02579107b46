"""What a creator wants done to a game, and which mode carries it out."""

from typing import Literal

from pydantic import Field, JsonValue

from harness.messages import ExplainedError
from harness.verdict import Record

CORE_FILE = "core.js"
ASSETS_FILE = "assets.js"
LOGIC_FILE = "game-logic.js"
MAX_WORDS = 2000
MAX_EDITS = 20

EditKind = Literal["config", "level", "asset"]
Category = Literal["config", "level", "asset", "behavior", "big-change", "unclear"]
Mode = Literal["deterministic", "regenerate-module"]
MODES: dict[Category, Mode | None] = {
    "config": "deterministic",
    "level": "deterministic",
    "asset": "deterministic",
    "behavior": "regenerate-module",
    "big-change": None,
    "unclear": None,
}


class ChangeError(ExplainedError):
    """The change cannot be made as asked; the message names the constant, file or field."""


class Edit(Record):
    """A new value for one literal."""

    kind: EditKind = "config"
    id: str = Field(description="A constant or a part of one (TEXT.title); for an asset, an image key or BASE_URL.")
    value: JsonValue

    @property
    def file(self) -> str:
        return ASSETS_FILE if self.kind == "asset" else CORE_FILE


class Change(Record):
    """Values for code to replace, and an intent for a model: a rewrite of `writable`, or for `big-change` a remake."""

    category: Category
    edits: list[Edit] = []
    intent: str = ""
    writable: list[str] = []

    @property
    def mode(self) -> Mode | None:
        return MODES[self.category]

    @property
    def files(self) -> list[str]:
        """The files that may differ afterwards. A remake is not bound by them."""
        return sorted({*self.writable, *(edit.file for edit in self.edits)})

"""What a creator wants done to a game, and which mode carries it out."""

from typing import Literal

from pydantic import ConfigDict, Field, JsonValue

from generation.asks import Ask
from harness.messages import ExplainedError
from harness.untrusted.pictures import small_picture, webp_url
from harness.verdict import Record

CORE_FILE = "core.js"
ASSETS_FILE = "assets.js"
LOGIC_FILE = "game-logic.js"
MAX_WORDS = 2000
# A planner spells a request out for the coder, at many times its length.
MAX_INTENT_CHARS = 20_000
MAX_EDITS = 20

EditKind = Literal["config", "level", "asset"]
PlannedCategory = Literal["config", "level", "asset", "behavior", "big-change", "unclear"]
# Only a creator edits the rules alone; no model may plan that.
Category = Literal[PlannedCategory, "rules"]
Mode = Literal["deterministic", "regenerate-module", "rules"]
MODES: dict[Category, Mode | None] = {
    "config": "deterministic",
    "level": "deterministic",
    "asset": "deterministic",
    "behavior": "regenerate-module",
    "big-change": None,
    "unclear": None,
    "rules": "rules",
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


class Evidence(Record):
    """What the planner, the rules' author and the coder are shown beside the words, such as a recorded fault."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    text: str = ""
    pictures: list[bytes] = Field([], description="PNG or JPEG files.")
    attached: int = Field(0, description="How many of the pictures, from the first, the creator attached to the words.")

    @property
    def thumbnails(self) -> list[str]:
        return [webp_url(small_picture(png, 96)) for png in self.pictures[: self.attached]]


class Change(Record):
    """Values for code to replace, and an intent for a model: a rewrite of `writable`, or for `big-change` a remake.

    For `rules`, the intent is a rule to add. With none, and nothing to retire, the game's first rules are written.
    """

    category: Category
    edits: list[Edit] = []
    intent: str = ""
    writable: list[str] = []
    asks: list[Ask] = Field([], description="The request's clauses. With none, a rewrite's job lists them.")
    retire: list[str] = Field([], description="The sentences of the rules that the request contradicts.")
    replaces: list[str] = Field([], description="The earlier asks that it contradicts, or makes again.")
    constants: list[str] = Field([], description="The constants and pictures that a rewrite may change or remove.")
    ends_winning: bool = Field(False, description="The request takes the win out of the game.")
    evidence: Evidence = Field(default_factory=Evidence)

    @property
    def mode(self) -> Mode | None:
        return MODES[self.category]

    @property
    def files(self) -> list[str]:
        """The files that may differ afterwards. A remake is not bound by them."""
        return sorted({*self.writable, *(edit.file for edit in self.edits)})

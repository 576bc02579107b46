"""What can be set in each starter. The descriptions are read by the model that fills them in."""

import unicodedata
from typing import Annotated, Literal, Self

import emoji
from pydantic import AfterValidator, ConfigDict, Field, WithJsonSchema, model_validator

from generation.starters.themes import Look, Mood, ThemeName
from harness.verdict import Record

Language = Literal["en", "zh"]
Difficulty = Literal["easy", "normal", "hard"]

MAX_TITLE = 40
MAX_TAGLINE = 80
MAX_LABEL = 16
MAX_QUESTIONS = 200
MAX_QUESTION = 200
MAX_ANSWER = 80
MAX_WRONG = 5
# The flat set of sprites has no newer emoji.
NEWEST_EMOJI_VERSION = 15


def one_line(text: str) -> str:
    text = " ".join(text.split())
    if any(unicodedata.category(character) == "Cc" for character in text):
        raise ValueError("must not hold control characters")
    return text


def one_emoji(text: str) -> str:
    if not emoji.is_emoji(text):
        raise ValueError("must be exactly one emoji, such as 🐱")
    if emoji.version(text) > NEWEST_EMOJI_VERSION:
        raise ValueError("is too new; choose another emoji")
    # The library's own spelling has the selector that asks for a picture instead of a text glyph.
    return emoji.emojize(emoji.demojize(text))


def all_different(pictures: list[str]) -> list[str]:
    if len(set(pictures)) < len(pictures):
        raise ValueError(f"a player must be able to tell these apart: {' '.join(pictures)}")
    return pictures


Line = Annotated[str, AfterValidator(one_line)]
Emoji = Annotated[str, AfterValidator(one_emoji), Field(json_schema_extra={"format": "emoji"})]


class StarterConfig(Record):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    title: Line = Field(min_length=1, max_length=MAX_TITLE)
    tagline: Line = Field("", max_length=MAX_TAGLINE, description="One sentence of story under the title.")
    language: Language = Field("en", description="The language of the idea, and so of every text in the game.")
    theme: ThemeName = "meadow"
    look: Look = Field("candy", description="The style of the screens, the type and the backdrop.")
    music: Literal["theme", Mood, "none"] = Field("theme", description="The tune's mood; 'theme' for the theme's own.")
    difficulty: Difficulty = "normal"
    score_label: Line = Field("", max_length=MAX_LABEL, description="What the score counts; empty for 'Score'.")


class TimedConfig(StarterConfig):
    round_seconds: int = Field(30, ge=15, le=60)


class GoodAndBadConfig(TimedConfig):
    item: Emoji
    hazard: Emoji

    @model_validator(mode="after")
    def good_differs_from_bad(self) -> Self:
        all_different([self.item, self.hazard])
        return self


class ClickerConfig(GoodAndBadConfig):
    target: int = Field(20, ge=5, le=30, description="How many must be tapped to win.")
    item: Emoji = Field("🎈", description="What the player taps.")
    hazard: Emoji = Field("💣", description="What must not be tapped.")


class CatcherConfig(GoodAndBadConfig):
    hero: Emoji = Field("🐱", description="Who catches.")
    item: Emoji = Field("🍎", description="What falls and must be caught.")
    hazard: Emoji = Field("💣", description="What falls and must be avoided.")


class DodgeConfig(GoodAndBadConfig):
    hero: Emoji = Field("🚀", description="Who dodges.")
    item: Emoji = Field("⭐", description="A bonus to pick up.")
    hazard: Emoji = Field("☄️", description="What rains down.")


class RunnerConfig(GoodAndBadConfig):
    hero: Emoji = Field("🦖", description="Who runs; a whole body looks best.")
    item: Emoji = Field("🪙", description="A bonus in the air.")
    hazard: Emoji = Field("🌵", description="What must be jumped over.")


class FlappyConfig(TimedConfig):
    hero: Emoji = Field("🐤", description="Who flies or swims.")
    item: Emoji = Field("⭐", description="A bonus in each gap.")


class BreakoutConfig(TimedConfig):
    rows: int = Field(5, ge=3, le=8, description="Rows of bricks.")
    hero: Emoji = Field("🐼", description="Who carries the paddle.")
    ball: Emoji = Field("⚽", description="What bounces; something round looks best.")
    item: Emoji = Field("💎", description="The prize in the bricks that blow up their neighbours.")


class ShooterConfig(TimedConfig):
    hero: Emoji = Field("🚀", description="Who shoots.")
    hazard: Emoji = Field("👾", description="The attackers.")
    shot: Emoji = Field("⚡", description="What is fired.")


class SlingshotConfig(TimedConfig):
    hero: Emoji = Field("🐻", description="Who stands at the sling.")
    shot: Emoji = Field("🏀", description="What is thrown.")
    item: Emoji = Field("🎯", description="What must be hit.")


class MatchConfig(TimedConfig):
    faces: Annotated[list[Emoji], AfterValidator(all_different)] = Field(
        ["🍎", "🍌", "🍇", "🍉", "🍓", "🍍"], min_length=4, max_length=10, description="One picture for each pair."
    )


class SnakeConfig(StarterConfig):
    target: int = Field(15, ge=5, le=30, description="How many must be eaten to win.")
    hero: Emoji = Field("🐍", description="The head; a face looks best.")
    item: Emoji = Field("🍎", description="The food.")


Answer = Annotated[Line, Field(min_length=1, max_length=MAX_ANSWER)]


class Question(Record):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    question: Line = Field(min_length=1, max_length=MAX_QUESTION)
    answer: Answer
    wrong: list[Answer] = Field(min_length=1, max_length=MAX_WRONG)

    @model_validator(mode="after")
    def right_differs_from_wrong(self) -> Self:
        if self.answer in self.wrong:
            raise ValueError(f"{self.answer} is both the right answer and a wrong one")
        return self


class QuizConfig(StarterConfig):
    # The schema is written in place, since a model is shown only this field's.
    questions: list[Annotated[Question, WithJsonSchema(Question.model_json_schema())]] = Field(
        [],
        max_length=MAX_QUESTIONS,
        description="The idea's own questions, all of them and word for word. If it has none, write 8 on its subject.",
    )
    hero: Emoji = Field("🦉", description="Who asks.")
    item: Emoji = Field("⭐", description="The reward for a right answer.")


class PuzzleConfig(StarterConfig):
    levels: int = Field(8, ge=3, le=8)
    hero: Emoji = Field("🐻", description="Who pushes.")
    item: Emoji = Field("📦", description="What is pushed.")


class DefenceConfig(StarterConfig):
    waves: int = Field(4, ge=3, le=8, description="Waves on each of the three maps.")
    hero: Emoji = Field("🧙", description="The towers.")
    hazard: Emoji = Field("👾", description="The attackers.")
    shot: Emoji = Field("🔥", description="What is fired.")


class MergeConfig(StarterConfig):
    faces: Annotated[list[Emoji], AfterValidator(all_different)] = Field(
        ["🍒", "🍓", "🍇", "🍊", "🍎", "🍑", "🍍", "🍉"],
        min_length=6,
        max_length=10,
        description="From small to large.",
    )


class DuelConfig(StarterConfig):
    target: int = Field(5, ge=3, le=7, description="Goals to win.")
    hero: Emoji = Field("🦊", description="The red player.")
    rival: Emoji = Field("🐧", description="The blue player.")
    ball: Emoji = Field("⚽", description="The puck; something round looks best.")

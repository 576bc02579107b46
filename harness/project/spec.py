"""play-spec.json: how the bot plays, and what must be true afterwards."""

import json
import re
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, model_validator

from harness.messages import ExplainedError, say
from harness.project.keys import KEY_CODES
from harness.verdict import Form, Record


class SpecError(ExplainedError):
    """The play-spec cannot be used; the message names the field."""


def known_key(code: str) -> str:
    if code not in KEY_CODES:
        raise ValueError(f"{code!r} is not a KeyboardEvent.code such as Space, ArrowLeft, KeyA or Digit1")
    return code


def dotted_path(path: str) -> str:
    if not re.fullmatch(r"[^.\s\[\]]+(\.[^.\s\[\]]+)*", path):
        raise ValueError(f"{path!r} is not a dotted path such as ball.x, bricks.length or targets.0")
    return path


ViewPath = Annotated[str, Field(max_length=200), AfterValidator(dotted_path)]
KeyCode = Annotated[str, AfterValidator(known_key)]


class Sparse(Record):
    """A record in which a null counts as left out, as models and other programs often write it."""

    nullable: ClassVar[tuple[str, ...]] = ()

    @model_validator(mode="before")
    @classmethod
    def null_means_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None or name in cls.nullable}


class SpecPart(Sparse):
    # A misspelt check must not be a check that silently never runs.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class TapTargets(SpecPart):
    type: Literal["tap-targets"]
    targets_path: ViewPath


class TapPairs(SpecPart):
    type: Literal["tap-pairs"]
    cards_path: ViewPath


class PaddleIntercept(SpecPart):
    type: Literal["paddle-intercept"]
    ball_path: ViewPath


class SeekX(SpecPart):
    type: Literal["seek-x"]
    target_path: ViewPath | None = None
    hazards_path: ViewPath | None = None
    player_path: ViewPath | None = None

    @model_validator(mode="after")
    def has_something_to_steer_by(self) -> Self:
        if not (self.target_path or (self.hazards_path and self.player_path)):
            raise ValueError("needs targetPath, or hazardsPath with playerPath")
        return self


class FlapToGap(SpecPart):
    type: Literal["flap-to-gap"]
    player_path: ViewPath
    gap_path: ViewPath


class KeyCycle(SpecPart):
    type: Literal["key-cycle"]
    keys: list[KeyCode] = Field(min_length=1)
    every_ms: float = Field(250, gt=0, le=60_000)


class DragAiming(SpecPart):
    type: Literal["drag-aiming"]
    from_path: ViewPath
    target_path: ViewPath
    pull: bool = True


class AimFire(SpecPart):
    type: Literal["aim-fire"]
    targets_path: ViewPath
    fire_key: KeyCode | None = None


class Policy(SpecPart):
    """The project's bot.js decides."""

    type: Literal["policy"]


Driver = TapTargets | TapPairs | PaddleIntercept | SeekX | FlapToGap | KeyCycle | DragAiming | AimFire | Policy


class TimedTap(SpecPart):
    type: Literal["tap"]
    at_ms: float = Field(ge=0)
    x: float
    y: float


class TimedKey(SpecPart):
    type: Literal["key"]
    at_ms: float = Field(ge=0)
    code: KeyCode


class Assertion(SpecPart):
    nullable = ("value",)

    path: ViewPath
    op: Literal["increased", "decreased", "changed", "eq", "gte", "lte"]
    value: Any = None

    @model_validator(mode="after")
    def has_its_value(self) -> Self:
        if self.op == "eq" and "value" not in self.model_fields_set:
            raise ValueError("eq needs a value")
        if self.op in ("gte", "lte") and type(self.value) not in (int, float):
            raise ValueError(f"{self.op} needs a number as its value")
        return self

    def implies(self, other: "Assertion") -> bool:
        if self.path != other.path:
            return False
        if other.op == "changed":
            return self.op in ("changed", "increased", "decreased")
        if self.op != other.op:
            return False
        if self.op in ("gte", "lte"):
            return bool(self.value >= other.value if self.op == "gte" else self.value <= other.value)
        return self.op != "eq" or bool(self.value == other.value)


class ControlCheck(SpecPart):
    path: ViewPath
    within_ms: float = Field(1000, gt=0, le=3000)


class PlaySpec(SpecPart):
    form: Form = "round"
    driver: Annotated[Driver, Field(discriminator="type")] | None = None
    inputs: list[Annotated[TimedTap | TimedKey, Field(discriminator="type")]] = Field([], max_length=10_000)
    assert_after_play: list[Assertion] = []
    expect_latch: bool = True
    expect_beats_idle: bool = Field(False, description="The bot must outscore the idle round, or win where it loses.")
    control_check: ControlCheck | None = None
    expected_engine_call_prefixes: list[str] = []
    export_state: list[ViewPath] = []
    visible: list[ViewPath] = []
    max_play_ms: int = Field(60_000, gt=0, le=600_000)

    @property
    def latches(self) -> bool:
        """Whether the game, once it has ended, must stay so and start afresh on a tap."""
        return self.expect_latch if self.form == "round" else self.form != "open"

    @property
    def uses_pointer(self) -> bool:
        if self.driver is None:
            return any(given.type == "tap" for given in self.inputs)
        return not isinstance(self.driver, KeyCycle)

    def to_json(self) -> str:
        return json.dumps(self.model_dump(mode="json", exclude_unset=True), indent=2, ensure_ascii=False) + "\n"


def describe_faults(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, fault['loc'])) or 'top level'}: {fault['msg']}" for fault in error.errors()[:10]
    )


def check_spec(given: object) -> PlaySpec:
    """Turn parsed JSON into a spec, or raise SpecError."""
    try:
        return PlaySpec.model_validate(given)
    except ValidationError as error:
        raise SpecError(say("play-spec.json: {faults}", faults=describe_faults(error))) from None


def parse_spec(text: str) -> PlaySpec:
    try:
        return check_spec(json.loads(text.removeprefix("\ufeff")))
    except (ValueError, RecursionError) as error:
        raise SpecError(say("play-spec.json is not valid JSON: {error}", error=str(error))) from None

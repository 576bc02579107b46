"""A person's play, as their browser recorded it."""

import json
from typing import Annotated, Any, Literal

from pydantic import Field

from harness.play.observations import FRAMES_A_SECOND, to_ms
from harness.verdict import Input, Record, Recording, Replay

RUN = "person"
MAX_MINUTES = 30
MAX_FRAMES = MAX_MINUTES * 60 * FRAMES_A_SECOND
ACTIONS = ("press", "release", "keyDown", "text", "wheel")

Frame = Annotated[int, Field(ge=0, le=MAX_FRAMES)]
Whole = Annotated[int, Field(gt=-(2**53), lt=2**53)]  # As far as JavaScript counts.
Pointer = Literal["move", "press", "release"]
# What a person can do. A rule's commands, such as a reload, are not among them.
PersonsInput = (
    tuple[Frame, Pointer, Whole, Whole]
    | tuple[Frame, Pointer, Whole, Whole, Whole]
    | tuple[Frame, Literal["keyDown", "keyUp", "text", "compose"], str]
    | tuple[Frame, Literal["wheel"], Whole]
    | tuple[Frame, Literal["letGo"]]
)


class Play(Record):
    seed: Whole
    storage: str | None = Field(None, description="The save as it was at the start, as JSON.")
    inputs: list[Annotated[PersonsInput, Field(union_mode="left_to_right")]] = Field(fail_fast=True)
    frames: Frame = Field(description="How many were played, with the one that threw.")
    view: str | None = Field(None, description="The last one on the device, as JSON.")

    @property
    def ms(self) -> int:
        return to_ms(self.frames)

    @property
    def last_view(self) -> Any:
        """None if the device sent none that can be read."""
        try:
            return json.loads(self.view or "null")
        except (ValueError, RecursionError):
            return None

    @property
    def replay_inputs(self) -> list[Input]:
        return [list(given) for given in self.inputs]

    def actions(self, before: int) -> list[Input]:
        """What the person did before that frame, without the pointer's moves."""
        return [list(given) for given in self.inputs if given[1] in ACTIONS and given[0] < before]

    def replay(self, *, threw: bool) -> Replay:
        """For the viewer. It opens near the error, or else near the last thing that the person did."""
        actions = [] if threw else self.actions(self.frames)
        moment = actions[-1][0] if actions else self.frames
        recording = Recording(frames=self.frames, inputs=self.replay_inputs, storage=self.storage, moment=moment)
        return Replay(seed=self.seed, runs={RUN: recording})

"""The project's bot.js. It runs in a tab of its own, is given only the view, and answers with input steps."""

import json
from typing import Annotated, Literal, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from harness.browser.cdp import Reply
from harness.browser.tab import PageStopped, Tab
from harness.messages import say
from harness.play.observations import Fault, to_frames
from harness.project.sourcemap import BOT_URL
from harness.project.spec import KeyCode, Part, describe_faults
from harness.verdict import View

MAX_STEPS = 2000
# `forget` evaluates bot.js anew, so that neither its memory nor its variables outlive a round.
RUNNER = """((load) => { let bot, memory; return {
forget() { bot = load().default; memory = {}; },
decide: (view) => JSON.stringify(bot(JSON.parse(view), memory) ?? []) ?? 'null',
}; })"""


class Step(Part):
    type: Literal["move", "press", "release", "keyDown", "keyUp", "wait"]
    x: float | None = None
    y: float | None = None
    code: KeyCode | None = None
    ms: float = Field(100, ge=0, le=600_000)
    frames: float | None = Field(None, ge=0, le=36_000)

    @model_validator(mode="after")
    def is_complete(self) -> Self:
        if self.type in ("keyDown", "keyUp") and not self.code:
            raise ValueError(f"{self.type} needs a code")
        if (self.type == "move" or (self.x, self.y) != (None, None)) and None in (self.x, self.y):
            raise ValueError(f"{self.type} needs numbers for x and y")
        return self

    @property
    def duration_frames(self) -> int:
        return max(1, to_frames(self.ms) if self.frames is None else round(self.frames))


STEPS: TypeAdapter[list[Step]] = TypeAdapter(Annotated[list[Step], Field(max_length=MAX_STEPS)])


def policy_code(loader: str) -> str:
    return f"{RUNNER}({loader})"


class Policy:
    def __init__(self, tab: Tab, runner: Reply) -> None:
        self._tab, self._runner = tab, runner

    @classmethod
    async def load(cls, tab: Tab, code: str) -> Self:
        return cls(tab, await tab.evaluate(code, BOT_URL))

    async def forget(self) -> None:
        await self._call("forget")

    async def decide(self, view: View) -> list[Step]:
        answer = await self._call("decide", json.dumps(view))
        try:
            return STEPS.validate_json(answer)
        except ValidationError as error:
            message = say(
                "bot.js must return a list of steps ({faults}). It returned {answer}",
                faults=describe_faults(error),
                answer=answer[:300],
            )
            raise Fault("B", message) from None

    async def _call(self, method: str, *arguments: str) -> str:
        try:
            return str(await self._tab.invoke(self._runner, method, *arguments))
        except PageStopped as stop:
            if stop.kind == "error":
                raise Fault("B", say("bot.js threw {error}", error=stop.text), stop.stack) from None
            raise Fault("B", say("bot.js hung, or used too much memory.")) from None

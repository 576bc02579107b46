"""What a run is given from outside."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from generation.art.easel import Easel
from generation.design import Design
from generation.llm import Models, Role
from generation.prompts import Prompt
from generation.runner.outcome import Halt, Outcome, Reason
from generation.runner.progress import Progress, TextWritten
from generation.runner.store import Store
from harness.judge.pipeline import Judge
from harness.messages import say

NO_MODEL = say(
    "Writing code needs a model. Set OPENAI_BASE_URL, OPENAI_API_KEY and NINEGATE_MODEL, or use the starter route."
)


@dataclass(frozen=True)
class Context:
    models: Models | None
    judge: Judge
    store: Store
    progress: Progress = lambda event: None
    # For batches. Returns the title of another job's near-duplicate design, or else notes this one as taken.
    claim_design: Callable[[Design], str | None] = lambda design: None
    # Entered once a game is built and left after its verdict, so that some runs can be made to give way to others.
    play_turn: Callable[[], AbstractContextManager[object]] = nullcontext
    # Until the job's deadline, if it has one.
    seconds_left: Callable[[], float] = lambda: math.inf
    easel: Easel | None = None
    # For a change: the screenshots that were stored with its base.
    base_shots: Callable[[], dict[str, bytes]] = dict

    def need_models(self) -> Models:
        if self.models is None:
            raise Halt(Outcome(reason=Reason.NO_MODEL, message=NO_MODEL))
        return self.models

    def ask(self, role: Role, prompt: Prompt, *, as_json: bool = False) -> str:
        """Ask a model, and announce its reply as it is written."""
        call = self.need_models().ask(
            role, prompt, as_json=as_json, on_text=lambda text: self.progress(TextWritten(text))
        )
        return call.reply

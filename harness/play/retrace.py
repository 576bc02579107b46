"""Two bundles play the same recorded inputs side by side, until they differ."""

import asyncio
from collections.abc import Awaitable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Self, TypeVar

from harness.browser.cdp import Reply
from harness.browser.tab import PageStopped, Tab
from harness.browser.warm import Session
from harness.play.loaded import READS_BACK
from harness.project.build import project_code
from harness.project.toolchain import script
from harness.verdict import Input, Replay, RunName

T = TypeVar("T")

STRETCH_FRAMES = 180


@dataclass(frozen=True)
class Moment:
    """Every sixth frame: the view as JSON, a hash of the drawing since the last moment, and one of the engine calls."""

    frame: int
    view: str
    drawing: int
    engine: int


@dataclass(frozen=True)
class Divergence:
    """The first stretch in which two bundles differ. A game that failed has fewer moments."""

    run: RunName
    old: list[Moment]
    new: list[Moment]


@dataclass
class Tracer:
    tab: Tab
    remote: Reply

    @classmethod
    async def load(cls, tab: Tab, bundle: str, seed: int, inputs: list[Input]) -> Self:
        options = {"seed": seed, "inputs": inputs, "readsBack": bool(READS_BACK.search(project_code(bundle)))}
        await tab.evaluate(bundle)
        module = await tab.evaluate(f"(()=>{{'use strict';{script('tracer')}return tracer}})()")
        remote = await tab.invoke_for_object(module, "attach", options)
        await tab.invoke(remote, "ready")
        return cls(tab, remote)

    async def play(self, last: int) -> list[Moment]:
        moments: list[Moment] = []
        while more := await self.tab.ask(self.remote, "play", last):
            moments += (Moment(**moment) for moment in more)
            if moments[-1].frame == last:
                break
        return moments


async def together(work: Iterable[Awaitable[T]]) -> list[T]:
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


async def find_divergence(session: Session, old: str, new: str, recorded: Replay) -> Divergence | None:
    """The runs are played in their order. A page that hangs or crashes gives a divergence with no moments."""
    first = run = next(iter(recorded.runs))
    with suppress(PageStopped):
        async with session.tab("retrace") as one, session.tab("retrace") as other:
            pairs, inputs = ((one, old), (other, new)), recorded.runs[first].inputs
            tracers = await together(Tracer.load(tab, bundle, recorded.seed, inputs) for tab, bundle in pairs)
            for run, recording in recorded.runs.items():
                if run != first:
                    await together(each.tab.invoke(each.remote, "restart", recording.inputs) for each in tracers)
                for start in range(0, recording.frames, STRETCH_FRAMES):
                    last = min(start + STRETCH_FRAMES, recording.frames)
                    before, after = await together(each.play(last) for each in tracers)
                    if before != after:
                        return Divergence(run, before, after)
            return None
    return Divergence(run, [], [])

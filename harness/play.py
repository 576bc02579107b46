"""Plays every run of a verdict, in three tabs at once."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue

from harness import trials
from harness.browser import PHONE, Session
from harness.cdp import BrowserLost
from harness.gates import needs_a_closer_look
from harness.messages import say
from harness.observations import Fault, Observations, to_frames
from harness.policy import Policy
from harness.rounds import END_FRAMES, SECOND, TAP_FRAME
from harness.run import Run
from harness.spec import PlaySpec
from harness.stage import Stage
from harness.tab import PageStopped
from harness.verdict import RUN_NAMES, Recording, RunName

# Frames after the start tap. The first ones are close together because an idle round can be over in a second.
EARLY_SAMPLES = (10, 35, 65, 125)
CLOSE_SAMPLES = 120


def _sample_frames(last: int, every: int) -> list[int]:
    """The gaps are odd, to stay out of step with anything that blinks, and they grow in a very long round."""
    frames = [TAP_FRAME + offset for offset in EARLY_SAMPLES]
    while frames[-1] < last:
        frames.append(frames[-1] + max(every, frames[-1] // 20) | 1)
    return frames


def _spread(first: int, last: int) -> range:
    return range(first, last, (last - first) // CLOSE_SAMPLES | 1)


def _fault_of(stop: PageStopped, booting: bool) -> Fault:
    message = {
        "hang": say("The code hung: look for a loop that never ends."),
        "crash": say("The page crashed twice, most likely for want of memory: look for data that grows without end."),
        "dialog": say("The game opened a dialog; it may only draw on its canvas."),
        "navigation": say("The game tried to open {address}; a game has no network.", address=stop.text),
        "error": say("The game threw {error}", error=stop.text),
    }[stop.kind]
    return Fault("A" if booting else "B", message, stop.stack)


async def replay(stage: Stage, recording: Recording, sample_frames: Sequence[int] = ()) -> Observations:
    """Let the page play recorded inputs by itself, as far as the recording or a fault."""
    run = Run(stage, Observations("bot"), sample_frames)
    await run.restart(recording.inputs)
    with suppress(Fault):
        await run.wait(recording.frames, paint_last=True)
    return run.seen


class Stopped(Exception):
    """A run met a fault that makes the others not worth waiting for."""


@dataclass
class Play:
    bundle: str
    policy_code: str | None
    spec: PlaySpec
    seed: int
    runs: dict[RunName, Observations] = field(default_factory=dict)
    shots: dict[str, bytes] = field(default_factory=dict)
    new_shots: SimpleQueue[tuple[str, bytes] | None] = field(default_factory=SimpleQueue)  # For another thread.
    _crashed_before: bool = False

    async def play(self, session: Session) -> None:
        self.runs = {name: Observations(name) for name in RUN_NAMES}
        self.shots = {}
        idle_done = asyncio.Event()
        try:
            async with asyncio.TaskGroup() as tabs:
                tabs.create_task(self._phone_tab(session))
                tabs.create_task(self._bot_tab(session, idle_done))
                tabs.create_task(self._idle_tab(session, idle_done))
        except ExceptionGroup as group:
            if not group.subgroup(Stopped):
                raise group.exceptions[0] from None

    async def _bot_tab(self, session: Session, idle_done: asyncio.Event) -> None:
        frames = _sample_frames(TAP_FRAME + to_frames(self.spec.max_play_ms) + END_FRAMES, 2 * SECOND)
        async with self._stage(session, "bot") as stage, self._policy(session) as policy:
            shoot = partial(self._shoot, stage)
            seen = await self._try(stage, "bot", lambda run: trials.bot_round(run, policy, shoot), frames, fresh=True)
            if not seen.frame or (seen.fault and seen.fault.gate == "C"):
                return
            end = seen.end_frame or seen.frame - 1
            for name, frame in (("mid-play.png", end // 2), ("after-play.png", end)):
                if name not in self.shots:
                    await replay(stage, Recording(frames=frame, inputs=seen.inputs))
                    await shoot(name)
            await idle_done.wait()
            if seen.round and needs_a_closer_look(self.spec, self.runs):
                await self._look_closer(stage)

    async def _look_closer(self, stage: Stage) -> None:
        """A few samples can miss a brief or a blinking thing. Before a game fails for that, many more are taken."""
        bot, idle = self.runs["bot"], self.runs["idle"]
        whole = _spread(bot.start_frame, bot.end_frame)
        shared = _spread(bot.start_frame, min(bot.end_frame, idle.end_frame or idle.frame))
        bot.samples = (await replay(stage, Recording(frames=bot.end_frame, inputs=bot.inputs), whole)).samples
        for seen in (bot, idle):
            again = await replay(stage, Recording(frames=shared.stop, inputs=seen.inputs), shared)
            seen.close_samples = again.samples

    async def _idle_tab(self, session: Session, idle_done: asyncio.Event) -> None:
        frames = _sample_frames(TAP_FRAME + END_FRAMES, 2 * SECOND)
        frames = frames[:6] + frames[6::3]  # The later ones only weigh the drawing, for the frame rate.
        async with self._stage(session, "idle") as stage:
            shoot = partial(self._shoot, stage)
            await self._try(stage, "idle", lambda run: trials.idle_round(run, shoot), frames, fresh=True)
            idle_done.set()
            await self._try(stage, "random", lambda run: trials.random_input(run, self.seed))
            if check := self.spec.control_check:
                await self._try(stage, "control", lambda run: trials.control_check(run, check))

    async def _phone_tab(self, session: Session) -> None:
        async with self._stage(session, "clock") as stage:
            await self._try(stage, "clock", trials.real_clock, fresh=True)
            if self.spec.uses_pointer:
                async with self._policy(session) as policy:
                    await self._try(stage, "touch", lambda run: trials.touch_round(run, policy))

    @asynccontextmanager
    async def _stage(self, session: Session, name: RunName) -> AsyncIterator[Stage]:
        screen = PHONE if name == "clock" else None
        async with session.tab(name, screen) as tab:
            booting = True
            try:
                stage = await Stage.load(tab, self.bundle, self.spec, self.seed, screen)
                booting = False
                yield stage
            except PageStopped as stop:
                raise self._stop(self.runs[name], stop, booting) from None

    @asynccontextmanager
    async def _policy(self, session: Session) -> AsyncIterator[Policy | None]:
        async with AsyncExitStack() as stack:
            code = self.policy_code
            yield await Policy.load(await stack.enter_async_context(session.tab("policy")), code) if code else None

    def _stop(self, seen: Observations, stop: PageStopped, booting: bool = False) -> Exception:
        if stop.kind == "crash" and not self._crashed_before:
            # Once may be the machine's doing, or the browser's.
            self._crashed_before = True
            return BrowserLost("a page crashed")
        seen.fault = seen.fault or _fault_of(stop, booting)
        return Stopped()

    async def _try(
        self,
        stage: Stage,
        name: RunName,
        trial: Callable[[Run], Awaitable[None]],
        sample_frames: Sequence[int] = (),
        fresh: bool = False,
    ) -> Observations:
        seen = self.runs[name]
        run = Run(stage, seen, sample_frames)
        try:
            if not fresh:
                await run.restart()
            try:
                await trial(run)
                seen.finished = True
            except Fault as fault:
                seen.fault = fault
                if fault.gate == "C":
                    raise Stopped from None
            await run.drop_everything()
        except PageStopped as stop:
            raise self._stop(seen, stop) from None
        return seen

    async def _shoot(self, stage: Stage, name: str) -> None:
        self.shots[name] = await stage.screenshot()
        self.new_shots.put((name, self.shots[name]))

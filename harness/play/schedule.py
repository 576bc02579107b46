"""Plays every run of a verdict, in three tabs at once."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue

from harness.browser.cdp import BrowserLost
from harness.browser.tab import PageStopped
from harness.browser.warm import PHONE, Session
from harness.judge.gates import drawing_in_doubt, input_matters
from harness.messages import say
from harness.play import trials
from harness.play.observations import Fault, Observations, Sample, to_frames
from harness.play.policy import Policy
from harness.play.rounds import END_FRAMES, SECOND, TAP_FRAME
from harness.play.run import Run
from harness.play.stage import Stage
from harness.project.build import project_code
from harness.project.spec import PlaySpec
from harness.verdict import RUN_NAMES, Recording, RunName

# Painting a frame costs as much as playing a hundred, so few are sampled until a gate is in doubt; then these many.
CLOSER_SAMPLES = (8, 60)
# The first ones are close together because an idle round can be over in a second or two.
EARLY_SAMPLES = (45, 100, 250)
ANSWER_FRAMES = (1, 6)
SAMPLE_EVERY = 4 * SECOND
MID_PLAY_FRAME = 8 * SECOND


def _sample_frames(last: int) -> list[int]:
    """The gaps are odd, to stay out of step with anything that blinks, and they grow in a very long round."""
    frames = list(EARLY_SAMPLES)
    while frames[-1] < last:
        frames.append(frames[-1] + (max(SAMPLE_EVERY, frames[-1] // 8) | 1))
    return frames


def _spread(first: int, last: int, count: int) -> range:
    return range(first, last, (last - first) // count | 1)


def _after_inputs(bot: Observations, last: int, count: int) -> set[int]:
    """Frames at which a brief answer to one of the bot's first inputs would show."""
    given = [frame for frame, *_ in bot.inputs if bot.start_frame <= frame < last][:count]
    return {frame + delay for frame in given for delay in ANSWER_FRAMES}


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
    _crashed: bool = False
    _crashed_before: bool = False  # In an earlier attempt: pages that die together count once.

    async def play(self, session: Session) -> None:
        self.runs = {name: Observations(name) for name in RUN_NAMES}
        self.shots, self._crashed_before = {}, self._crashed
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
        frames = _sample_frames(TAP_FRAME + to_frames(self.spec.max_play_ms) + END_FRAMES)
        async with self._stage(session, "bot") as stage, self._policy(session) as policy:
            shoot = partial(self._shoot, stage)
            seen = await self._try(stage, "bot", lambda run: trials.bot_round(run, policy, shoot), frames, fresh=True)
            if not seen.frame or (seen.fault and seen.fault.gate == "C"):
                return
            end = seen.end_frame or seen.frame - 1
            for name, frame in (("mid-play.png", min(end // 2, MID_PLAY_FRAME)), ("after-play.png", end)):
                if name not in self.shots:
                    await replay(stage, Recording(frames=frame, inputs=seen.inputs))
                    await shoot(name)
            await idle_done.wait()
            if seen.round:
                await self._look_closer(stage)

    async def _look_closer(self, stage: Stage) -> None:
        """A few samples can miss a brief or a blinking thing, so no game fails on a few."""
        bot, idle = self.runs["bot"], self.runs["idle"]
        both_end = min(bot.end_frame, idle.end_frame or idle.frame)

        async def resample(seen: Observations, last: int, frames: Sequence[int]) -> list[Sample]:
            return (await replay(stage, Recording(frames=last, inputs=seen.inputs), frames)).samples

        for count in CLOSER_SAMPLES:
            if drawing_in_doubt(self.spec, self.runs):
                bot.close_samples = await resample(bot, bot.end_frame, _spread(bot.start_frame, bot.end_frame, count))
            if input_matters(self.spec, self.runs).status != "pass":
                frames = sorted({*_spread(bot.start_frame, both_end, count), *_after_inputs(bot, both_end, count // 4)})
                for seen in (bot, idle):
                    seen.paired_samples = await resample(seen, both_end, frames)

    async def _idle_tab(self, session: Session, idle_done: asyncio.Event) -> None:
        frames = _sample_frames(TAP_FRAME + END_FRAMES)
        frames = frames[:2] + frames[2::5]  # The later ones only weigh the drawing, for the frame rate.
        async with self._stage(session, "idle") as stage:
            shoot, source = partial(self._shoot, stage), project_code(self.bundle)
            await self._try(stage, "idle", lambda run: trials.idle_round(run, shoot, source), frames, fresh=True)
            idle_done.set()
            await self._try(stage, "random", lambda run: trials.random_input(run, self.seed, source))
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
            self._crashed = True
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
        if not fresh and not stage.booted:
            return seen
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
            if stop.kind == "hang":
                recording = Recording(frames=seen.frame + END_FRAMES, inputs=seen.inputs)
                stop.stack = await stage.tab.find_hang(lambda: replay(stage, recording))
            raise self._stop(seen, stop) from None
        return seen

    async def _shoot(self, stage: Stage, name: str) -> None:
        self.shots[name] = await stage.screenshot()
        self.new_shots.put((name, self.shots[name]))

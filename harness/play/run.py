"""One run of a game on the stepped clock: inputs go in as browser events, frames are played, and all is noted."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from harness.messages import say
from harness.play.observations import Fault, Observations, Sample, is_number
from harness.play.stage import Stage
from harness.verdict import HostEvent, Input

FRAME_BUDGET_MS = 17
# Slow work "stays" when it lasts this many frames, or, in a game too slow to wait for, a few frames and this long.
SLOW_FRAMES = 45
SLOW_SECONDS = 1.5


class Point(NamedTuple):
    x: float
    y: float


class Watch(NamedTuple):
    """Has the page look at the view every few frames and come back only when the bot would act.

    That is when the value at one of the paths has changed, or with `greater`, when the first is above the second.
    """

    paths: Sequence[str]
    every: int
    greater: bool = False

    def wire(self) -> list[object]:
        return [[path.split(".") for path in self.paths], self.every, self.greater]


def _fault(kind: str, text: str, stack: str, booted: bool) -> Fault:
    gate = "B" if booted else "A"
    match kind:
        case "image":
            advice = say("Use a valid data: URL (in an SVG, set xmlns and write # as %23) or an allowed asset origin.")
            return Fault("A", say("The image {image} did not load. {advice}", image=text, advice=advice))
        case "text":
            return Fault("B", say("The game drew the text “{text}”.", text=text), stack)
        case "number":
            return Fault("B", say("In the view, {what}.", what=text))
        case "network":
            return Fault(gate, say("The game tried to load {address}; a game has no network.", address=text))
        case "view":
            return Fault(
                "H", say("The view must always have a phase (ready, playing or gameover) and a numeric score.")
            )
    return Fault(gate, say("The game threw {error}", error=text), stack)


class Run:
    def __init__(self, stage: Stage, seen: Observations, sample_frames: Sequence[int] = ()) -> None:
        self.stage, self.seen, self.sample_frames = stage, seen, sample_frames
        self.centre = Point(stage.width / 2, stage.height / 2)
        self.pointer = self.centre
        self.held: dict[str, int] = {}  # "pointer" or a key's code, and the frame at which it went down.
        self._changed: set[str] = set()  # What has gone down or up since the last frame.
        self._sent = 0
        self._slow_since: tuple[int, int, float] | None = None

    @property
    def frame(self) -> int:
        return self.seen.frame

    @property
    def phase(self) -> str | None:
        return self.seen.view.get("phase")

    @property
    def busy(self) -> bool:
        return self.seen.view.get("busy") is True

    async def restart(self, inputs: list[Input] | None = None) -> None:
        """Make the game anew. With `inputs`, the page plays those by itself."""
        await self.stage.invoke("restart", inputs)

    def move(self, point: Point) -> None:
        # A finger cannot hover.
        if self._place(point) and ("pointer" in self.held or not self.stage.hands.touch):
            self._record("move", *self.pointer)

    async def press(self, point: Point | None = None) -> None:
        if "pointer" in self.held:
            return self.move(point or self.pointer)
        await self._change("pointer", down=True)
        self._place(point or self.pointer)
        self._record("press", *self.pointer)

    async def release(self) -> None:
        if "pointer" in self.held:
            await self._change("pointer", down=False)
            self._record("release", *self.pointer)

    async def key(self, code: str, *, down: bool) -> None:
        if down != (code in self.held):
            await self._change(code, down=down)
            self._record("keyDown" if down else "keyUp", code)

    async def let_go(self, held_since: int = 0) -> None:
        for name in [name for name, since in self.held.items() if since >= held_since]:
            await (self.release() if name == "pointer" else self.key(name, down=False))

    async def drop_everything(self) -> None:
        """Leave nothing held for the next run in this tab. No frame is played, so none of it is in the record."""
        recorded = len(self.seen.inputs)
        self._changed.clear()
        await self.let_go()
        await self.send_inputs()
        del self.seen.inputs[recorded:]

    async def wait(self, frames: int, *, paint_last: bool = False) -> None:
        last = self.frame + frames
        while self.frame < last:
            await self.step(last - self.frame, paint_last=paint_last)

    async def wait_while(self, phase: str | None, frames: int) -> None:
        last = self.frame + frames
        while self.phase == phase and self.frame < last:
            await self.step(last - self.frame)

    async def send_inputs(self) -> None:
        if unsent := self.seen.inputs[self._sent :]:
            self._sent = len(self.seen.inputs)
            await self.stage.hands.send(self.stage.tab, unsent)

    async def step(self, frames: int, *, paint_last: bool = False, watch: Watch | None = None) -> None:
        """Play up to `frames` frames; fewer if the phase changes, they are slow or the watch says so. Raises Fault."""
        await self.send_inputs()
        self._changed.clear()
        last, planned = self.frame + frames, self.sample_frames
        samples = list(planned[bisect_right(planned, self.frame) : bisect_right(planned, last)])
        news, view = await self.stage.ask("play", last, samples, paint_last, watch and watch.wire())
        self._note(news, view)
        self.stage.booted |= self.frame > 0
        if fault := news.get("fault"):
            raise _fault(**fault, booted=self.stage.booted)
        if not (self.phase and is_number(self.seen.view.get("score"))):
            raise _fault(
                "view", "", "", booted=True
            )  # The page saw them, but as getters or the like, which JSON drops.
        if news["slow"]:
            await self._meter_slow_frames(news["painted"])
        else:
            self._slow_since = None

    def _note(self, news: dict[str, Any], view: Any) -> None:
        seen = self.seen
        seen.frame = news["frame"]
        seen.view_before, seen.view = seen.view, view if isinstance(view, dict) else {}
        seen.samples += map(Sample.model_validate, news["samples"])
        seen.texts += news["texts"]
        seen.calls.update(news["calls"])
        seen.paths_seen.update(self.stage.spec.export_state[at] for at in news["paths"])
        for event in news["events"]:
            # With a fault, an event may carry anything that the game gave it.
            seen.events.append(HostEvent(type=event["type"]) if "fault" in news else HostEvent(**event))

    async def _meter_slow_frames(self, painted: int) -> None:
        """The page's clock raises the suspicion; processor time, which load does not inflate, settles it."""
        cpu = await self.stage.tab.cpu_seconds()
        since_frame, since_painted, since_cpu = self._slow_since = self._slow_since or (self.frame, painted, cpu)
        frames, seconds = self.frame - since_frame, cpu - since_cpu
        if frames >= SLOW_FRAMES or (frames >= 3 and seconds > SLOW_SECONDS):
            self._slow_since = (self.frame, painted, cpu)
            limit = FRAME_BUDGET_MS * (1 + (painted - since_painted) / frames)  # A painted frame has twice the budget.
            if (cost := seconds * 1000 / frames) > limit:
                raise Fault(
                    "C",
                    say(
                        "The game's work stays at {cost} ms a frame; the limit is {limit} ms. Look for a list that "
                        "only grows, a loop over all pairs, shadowBlur or a filter.",
                        cost=round(cost, 1),
                        limit=round(limit),
                    ),
                )

    def _place(self, point: Point) -> bool:
        before = self.pointer
        self.pointer = Point(
            min(max(round(point.x), 0), self.stage.width - 1), min(max(round(point.y), 0), self.stage.height - 1)
        )
        return self.pointer != before

    async def _change(self, name: str, *, down: bool) -> None:
        if name in self._changed:  # The game must get a frame in which to see each press and each release.
            await self.wait(1)
        self._changed.add(name)
        if down:
            self.held[name] = self.frame
        else:
            del self.held[name]

    def _record(self, kind: str, *details: object) -> None:
        inputs = self.seen.inputs
        if kind == "move" and len(inputs) > self._sent and inputs[-1][1] == "move":
            inputs.pop()
        inputs.append([self.frame, kind, *details])

"""A game loaded in a tab, with the probe in its realm, and the player, the bot and the rules each in their own."""

import asyncio
import json
import math
import re
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, groupby
from typing import Any, Self

from harness.browser.cdp import BrowserLost, Reply
from harness.browser.tab import PULSE, TAKE_REALMS, PageStopped, Screen, Tab, discard, realm_code
from harness.play.coverage import start_coverage
from harness.play.events import RealInput
from harness.play.meter import watch_speed
from harness.play.observations import Fault, RuleEnding, Run
from harness.play.trials import Trial, replay_of
from harness.project.build import project_code
from harness.project.files import BOT_FILE, RULES_FILE
from harness.project.keys import COMMON_KEYS, KEY_CODES
from harness.project.sourcemap import GAME_URL
from harness.project.spec import PlaySpec
from harness.project.toolchain import script

# A game that asks its canvas what is on it needs the real drawing.
READS_BACK = re.compile("getImageData|getTransform|isPointIn")
LOADS = count()


@dataclass(frozen=True)
class Playable:
    """A project, built for the judge."""

    bundle: str
    spec: PlaySpec = field(default_factory=PlaySpec)
    guests: dict[str, str] = field(default_factory=dict)  # By file: the `realm_code` of bot.js and rules.test.js.


def named_keys(source: str) -> list[str]:
    """The common keys that the game's code names, or may put together from a stem."""
    built = tuple(stem for stem in ("Key", "Digit", "Arrow") if re.search(rf"{stem}[\"'$]", source))
    return [code for code in COMMON_KEYS if code in source or code.startswith(built)]


def _wiring(game: Playable, seed: int) -> str:
    """Code that gives the probe and the guests to the player, and leaves the page no path to any of them."""
    source, spec = project_code(game.bundle), game.spec
    for_probe = {
        "seed": seed,
        "stagePaths": [path.split(".") for path in spec.visible],
        "statePaths": [path.split(".") for path in spec.export_state],
        "readsBack": bool(READS_BACK.search(source)),
    }
    keys = {"keys": list(KEY_CODES), "commonKeys": COMMON_KEYS, "namedKeys": named_keys(source)}
    named_inputs = [name for name in ("pointers", "wheel", "setTyping") if re.search(rf"\b{name}\b", source)]
    for_player = json.dumps({"spec": spec.model_dump(mode="json"), "namedInputs": named_inputs, **keys})
    return (
        f"((attach)=>{{'use strict';const realms={TAKE_REALMS},pulse=window.{PULSE};delete window.{PULSE};pulse('');"
        f"return realms.player(attach({json.dumps(for_probe)},pulse),{json.dumps(for_player)},"
        f"realms['{BOT_FILE}'],realms['{RULES_FILE}'])}})"
    )


class LoadedGame:
    """Whatever the code in it does, each method returns a Run. Once `tab.stopped` is set, no more can be played."""

    _player: Reply

    def __init__(self, tab: Tab) -> None:
        self.tab = tab
        self.url = f"{next(LOADS)}/{GAME_URL}"  # So that V8 does not take it for a script that it has covered.
        self.further_until = math.inf  # In the tab's processor time: when a further seed is given up.
        self.boot_fault: Fault | None = None

    @classmethod
    async def load(cls, tab: Tab, game: Playable, seed: int, *, for_trials: bool = False) -> Self:
        """Boot the game. The bundle runs nothing of the project until then, so all else is in place first.

        Only one `for_trials` has the bot and the rules, and measures coverage.
        """
        loaded = cls(tab)
        await tab.open_realm("player", realm_code("player", f"(()=>{{{script('player')}return player.attach}})()"))
        if for_trials:
            for name, code in game.guests.items():
                await tab.open_realm(name, code)
            await start_coverage(tab)
        await tab.call("Runtime.addBinding", name=PULSE)
        await tab.evaluate(game.bundle, loaded.url)
        probe = await tab.evaluate(f"(()=>{{'use strict';{script('probe')}return probe}})()")
        wire = f"function(){{'use strict';return {_wiring(game, seed)}(this.attach)}}"
        loaded._player = await tab.call_on(probe, wire)
        try:
            await loaded.invoke("ready")
            fault = (await tab.ask(loaded._player, "bootReport")).get("fault")
            loaded.boot_fault = fault and Fault(**fault, in_boot=True)
        except PageStopped as stop:
            if stop.kind == "hang":
                await tab.interrupt()
                stop.stack = await loaded._find_hang(Trial(name="boot", kind="replay", seed=seed))
            loaded.boot_fault = Fault(kind=stop.kind, text=stop.text, stack=stop.stack, in_boot=True)
        return loaded

    async def invoke(self, method: str, *arguments: object) -> Any:
        return await self.tab.invoke(self._player, method, *arguments)

    async def play(self, trial: Trial) -> Run:
        return await self.finish(trial, self.begin(trial))

    async def begin(self, trial: Trial) -> None:
        """Play the trial, for as long as it keeps to the frame budget."""
        meter = asyncio.create_task(
            watch_speed(self.tab, trial.kind == "rule", self.further_until if trial.further else math.inf)
        )
        try:
            await self.invoke("play", trial.model_dump_json())
        finally:
            discard(meter)

    async def play_for_real(self, trial: Trial, recorded: Run, screen: Screen | None) -> Run:
        """Send a run's inputs again as the browser's own events."""
        last = recorded.checkpoints[-1][0]
        inputs = [given for given in recorded.inputs if given[0] < last]
        by_frame = {frame: list(group) for frame, group in groupby(inputs, key=lambda given: given[0])}

        async def send_all() -> None:
            size = await self.tab.ask(self._player, "size")
            await self.tab.resize(shown := screen or Screen(**size))
            real = RealInput(size["width"], size["height"], shown)
            await self.begin(trial.model_copy(update={"kind": "live"}))
            for frame in sorted({*by_frame, last}):
                if not await self.invoke("playTo", frame):
                    break
                if frame in by_frame:
                    await real.send(self.tab, by_frame[frame])
            await real.let_go(self.tab)

        run = await self.finish(trial, send_all())
        return run.model_copy(update={"inputs_text": json.dumps(inputs), "finished": not run.fault})

    async def finish(self, trial: Trial, playing: Awaitable[None]) -> Run:
        """Wait for the play, and then for the page's account of it."""
        try:
            await playing
            return await self._report(trial)
        except PageStopped as stop:
            if stop.kind == "error":  # The player catches all that the game and the guests throw.
                raise RuntimeError(stop.stack) from None
            return await self._salvage(trial, stop)

    async def _report(self, trial: Trial) -> Run:
        seen, notes = await self.tab.ask(self._player, "report")
        return Run.model_validate(seen | notes | {"name": trial.name, "seed": trial.seed, "says": trial.says})

    async def _salvage(self, trial: Trial, stop: PageStopped) -> Run:
        """The run as far as it got, with the stop laid on the game, the bot or the rule."""
        run = trial.unplayed()
        if stop.kind == "crash" and trial.kind in ("rule", "sentences"):
            run.running = "rule"  # The page cannot say. A game that grows without end crashes the other runs too.
        elif stop.kind not in ("crash", "dialog"):
            with suppress(PageStopped, BrowserLost):
                await self.tab.interrupt()
                run = await self._report(trial)
        run.finished = False
        if stop.kind == "out of time":
            run.left_out = True
        elif stop.kind == "slow rule" or (run.running == "rule" and stop.kind in ("hang", "crash")):
            run.ending = run.ending or RuleEnding(kind="crash" if stop.kind == "crash" else "hang", frame=run.frame)
        elif run.running == "bot" and stop.kind == "hang":
            run.fault = run.fault or Fault(kind="bot hang")
        else:
            if stop.kind == "hang" and not self.tab.stopped:
                run.frame += 1  # The frame that never ended.
                stop.stack = await self._find_hang(replay_of(run, run.frame))
            run.fault = run.fault or Fault(kind=stop.kind, text=stop.text, stack=stop.stack)
        if stop.kind == "navigation":
            self.tab.stop(stop)
        return run

    async def _find_hang(self, trial: Trial) -> str:
        return await self.tab.find_hang(lambda: self.invoke("play", trial.model_dump_json()))

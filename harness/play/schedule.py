"""Plays the trials of a verdict in four tabs at once: two share a queue, and two phones mostly wait for the display."""

import asyncio
import base64
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from harness.browser.cdp import BrowserLost
from harness.browser.warm import PHONE, Session
from harness.play.clock import play_on_the_clock
from harness.play.coverage import Coverage
from harness.play.loaded import LoadedGame, Playable
from harness.play.observations import FRAMES_A_SECOND, Miss, RuleEnding, Run, Runs
from harness.play.trials import FURTHER_SEEDS_FRAMES, RULE_LIST, Trial, replay_of, rule_trials
from harness.project.files import RULES_FILE
from harness.verdict import SHOTS, RunName

MID_PLAY_FRAME = 8 * FRAMES_A_SECOND
MAX_RULES = 200
# A tab that has had this much processor time plays no further seeds.
FURTHER_SECONDS = 10.0
# These faults cost seconds each time that they are met.
COSTLY = ("hang", "bot hang", "slow", "crash", "dialog", "navigation")

Task = Callable[[LoadedGame], Awaitable[None]]


class Abandoned(Exception):
    """A run met a fault that makes the others not worth waiting for."""


@dataclass
class Schedule:
    game: Playable
    seed: int
    trials: dict[RunName, Trial]  # With none, only the rules are played.
    on_run: Callable[[Run], None] = lambda run: None
    on_shot: Callable[[str, bytes], None] = lambda name, png: None
    look_closer: Callable[[LoadedGame, Runs], Awaitable[None]] | None = None
    frozen: bool = False
    _crashed: bool = False

    # What came of it:
    runs: Runs = field(init=False)
    left_out: list[RunName] = field(init=False)
    shots: dict[str, bytes] = field(init=False)
    coverage: Coverage = field(init=False)

    async def play(self, session: Session) -> None:
        """It may be called once more, if the browser was lost."""
        self.runs = {name: trial.unplayed() for name, trial in self.trials.items()}
        self.left_out, self.shots, self.coverage = [], {}, Coverage()
        self._crashed_before = self._crashed  # Pages that die together count once.
        self._recorded: defaultdict[RunName, asyncio.Event] = defaultdict(asyncio.Event)
        self._queue = deque(self.trials[name] for name in self.trials if name not in ("bot", "mouse", "clock"))
        self._wants_further, self._booted = True, False
        has_gates = "bot" in self.trials
        try:
            async with asyncio.TaskGroup() as tabs:
                if has_gates:
                    tabs.create_task(self._in_tab(session, "phone", self._clock))
                if "touch" in self.trials:
                    tabs.create_task(self._in_tab(session, "phone", self._touch))
                tabs.create_task(self._work(session, "bot", self._bot if has_gates else None))
                tabs.create_task(self._work(session, "rules", self._list_rules))
        except ExceptionGroup as group:
            if not group.subgroup(Abandoned):
                raise group.exceptions[0] from None
        self.runs = {name: run for name, run in self.runs.items() if name not in self.left_out}

    async def _in_tab(self, session: Session, purpose: str, task: Task) -> None:
        async with session.tab(purpose, PHONE if purpose == "phone" else None) as tab:
            loaded = await LoadedGame.load(tab, self.game, self.seed, for_trials=purpose != "phone")
            if loaded.boot_fault:
                self._note(Run(name="bot", seed=self.seed, fault=loaded.boot_fault))
                if tab.stopped or self._booted:
                    raise Abandoned
            elif (bot := self.runs.get("bot")) and bot.fault and bot.fault.in_boot:
                raise Abandoned
            else:
                self._booted = True
                await task(loaded)

    async def _work(self, session: Session, purpose: str, first: Task | None) -> None:
        """Do `first`, and then take trials from the queue. A tab that a trial has ruined is replaced."""

        async def work(loaded: LoadedGame) -> None:
            nonlocal first
            task, first = first, None
            loaded.further_until = await loaded.tab.cpu_seconds() + FURTHER_SECONDS
            if task:
                await task(loaded)
            await self._recorded[RULE_LIST].wait()
            while self._queue and not loaded.tab.stopped:
                await self._play(loaded, self._queue.popleft())
            if not loaded.tab.stopped:
                await self.coverage.take(loaded.tab, loaded.url)

        await self._in_tab(session, purpose, work)
        while self._queue and self._booted:
            await self._in_tab(session, purpose, work)

    async def _is_one_too_many(self, trial: Trial) -> bool:
        if trial.kind != "seed":
            return False
        await self._recorded["bot"].wait()
        return (trial.seed - self.seed - 1) * self.runs["bot"].end_frame > FURTHER_SEEDS_FRAMES

    async def _play(self, loaded: LoadedGame, trial: Trial) -> None:
        if await self._is_one_too_many(trial):
            self.left_out.append(trial.name)
            return
        run = await loaded.play(trial) if self._wants_further or not trial.further else None
        if not run or run.left_out:
            self._wants_further = False
            self.left_out.append(trial.name)
            return
        overflowed = trial.says and run.fault and "Maximum call stack" in run.fault.text
        if overflowed and run.fault and not (await loaded.play(replay_of(run, run.frame))).fault:
            # The rule had filled the stack before it called the game.
            run.ending, run.fault = RuleEnding(kind="error", text=run.fault.text, frame=run.frame), None
        self._note(run, ended=trial.name != "touch" or bool(run.fault))
        if trial.name == "idle" and not loaded.tab.stopped:
            await self.coverage.take(loaded.tab, loaded.url)

    def _note(self, run: Run, *, ended: bool = True) -> None:
        kind = run.fault.kind if run.fault else run.ending and run.ending.kind
        if kind == "crash" and not self._crashed_before:
            self._crashed = True
            raise BrowserLost("a page crashed")  # Once may be the machine's doing, or the browser's.
        self.runs = self.runs | {run.name: run}  # A new dict, since another thread may be reading the last.
        self._keep_shots(run)
        self._recorded[run.name].set()
        if run.fault and kind in COSTLY:
            self._wants_further = False
            if not (run.name in self.trials and self.trials[run.name].further):
                raise Abandoned
        if ended:
            self.on_run(run)

    def _keep_shots(self, run: Run) -> None:
        for name, url in run.shots.items():
            if name not in self.shots and url:
                self.shots[name] = base64.b64decode(url.partition(",")[2])
                self.on_shot(name, self.shots[name])

    async def _list_rules(self, loaded: LoadedGame) -> None:
        if RULES_FILE in self.game.guests:
            listed = await loaded.play(Trial(name=RULE_LIST, kind="sentences", seed=self.seed))
            if len(listed.sentences) > MAX_RULES:
                listed.ending = RuleEnding(kind="too many", text=str(MAX_RULES))
            sentences = [] if listed.ending else listed.sentences
            trials = [
                trial
                for number, says in enumerate(sentences, 1)
                for trial in rule_trials(number, says, self.seed, self.frozen)
            ]
            self.runs = self.runs | {trial.name: trial.unplayed() for trial in trials}
            # The shortest come last, so that both tabs end together.
            own, further = ([each for each in self._queue if each.further is flag] for flag in (False, True))
            self._queue = deque([*own, *further[:1], *trials, *further[1:]])
            if listed.ending:
                self._note(listed.model_copy(update={"says": RULES_FILE}))
        self._recorded[RULE_LIST].set()

    async def _bot(self, loaded: LoadedGame) -> None:
        bot = await loaded.play(self.trials["bot"])
        self._note(bot, ended=False)
        end = bot.end_frame or bot.frame - 1
        middle = min(end // 2, MID_PLAY_FRAME)
        if not bot.fault and bot.checkpoints:
            mouse = self.trials["mouse"].model_copy(update={"shot": SHOTS[1], "shot_frame": middle})
            await self._for_real(loaded, mouse, bot)
        for name, frame in zip(SHOTS, (1, middle, end), strict=True):
            if name not in self.shots and frame > 0:
                self._keep_shots(await loaded.play(replay_of(bot, frame, shot=name)))
        if bot.round and self.look_closer:
            await self._recorded["idle"].wait()
            await self.look_closer(loaded, self.runs)
        self._note(bot)

    async def _clock(self, loaded: LoadedGame) -> None:
        self._note(await play_on_the_clock(loaded, self.trials["clock"]))

    async def _touch(self, loaded: LoadedGame) -> None:
        await self._recorded["touch"].wait()
        if not (touch := self.runs["touch"]).fault and touch.checkpoints:
            await self._for_real(loaded, self.trials["touch"], touch)

    async def _for_real(self, loaded: LoadedGame, trial: Trial, recorded: Run) -> None:
        real = await loaded.play_for_real(trial, recorded, PHONE if trial.touch else None)
        pairs = zip(real.checkpoints, recorded.checkpoints, strict=False)
        if frame := next((ours[0] for ours, theirs in pairs if ours != theirs), None):
            real.misses.append(Miss(kind="differs for real", frame=frame))
        self._note(real)

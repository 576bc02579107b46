"""The one path from a project's files to a verdict: validate, build, play, judge."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Self

from harness.browser.tab import realm_code
from harness.browser.warm import Browser, Session
from harness.judge.closer import look_closer
from harness.judge.feedback import Explainer
from harness.judge.gates import NOT_REACHED
from harness.judge.news import News
from harness.judge.replaying import Replayed, play_again
from harness.judge.ruling import Ruling
from harness.messages import ExplainedError, HarnessError, say
from harness.play.loaded import Playable
from harness.play.observations import Run
from harness.play.person import Play
from harness.play.retrace import Divergence, find_divergence
from harness.play.schedule import Schedule
from harness.play.trials import gate_trials, replay_of
from harness.project.assets import fetch_images
from harness.project.build import build_game, build_guest
from harness.project.files import BOT_FILE, RULES_FILE, Files
from harness.project.spec import PlaySpec, Policy
from harness.project.toolchain import script
from harness.project.validate import InvalidGame, validate
from harness.verdict import GATE_NAMES, Gate, Judgement, Replay, Rule, Verdict
from harness.verdict import Stage as StageName

logger = logging.getLogger(__name__)


def _ignore(*_: object) -> None:
    pass


@contextmanager
def _our_fault() -> Iterator[None]:
    """A crash of ours must never read as a verdict."""
    try:
        yield
    except ExplainedError:
        raise
    except CancelledError:
        raise HarnessError(say("The judge was closed while it played.")) from None
    except Exception as error:
        logger.exception("The harness failed")
        raise HarnessError(say("The harness failed: {error}", error=repr(error))) from error


def rejection(error: InvalidGame, seed: int = 1) -> Verdict:
    """The verdict on a project that cannot be played."""
    return Verdict(
        passed=False,
        stage=error.stage,
        gates=dict.fromkeys(GATE_NAMES, NOT_REACHED),
        problems=error.problems,
        feedback="\n".join(map(str, error.problems)),
        explanation=error.problems,
        seed=seed,
    )


def _schedule(game: Playable, seed: int) -> Schedule:
    return Schedule(game, seed, gate_trials(game.spec, seed), look_closer=partial(look_closer, game.spec))


class Judge:
    """Cheap to make and safe to share between threads. It keeps its browser warm until it is closed."""

    def __init__(self, browser: str | None = None, asset_origins: Sequence[str] = ()) -> None:
        self._executable, self._asset_origins = browser, tuple(asset_origins)
        self._started: Browser | None = None
        self._starting = threading.Lock()
        self._one_at_a_time = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._starting:
            if self._started:
                self._started.close()
            self._started = None

    @property
    def _browser(self) -> Browser:
        with self._starting:
            self._started = self._started or Browser(self._executable)
            return self._started

    def check_ready(self) -> None:
        """Raise HarnessError unless the build tools and the browser work."""

        async def open_a_tab(session: Session) -> None:
            async with session.tab("bot") as tab:
                await tab.evaluate("0")

        with _our_fault():
            script("host")
            self._browser.submit(open_a_tab).result()

    def build(self, files: Files) -> str:
        """Validate and bundle, without playing. Raises InvalidGame."""
        with _our_fault():
            validate(files)
            return build_game(files, fetch_images(files, self._asset_origins))

    def judge(
        self,
        files: Files,
        *,
        seed: int = 1,
        base: Files | None = None,
        on_stage: Callable[[StageName], None] = _ignore,
        on_gate: Callable[[str, Gate], None] = _ignore,
        on_rule: Callable[[Rule], None] = _ignore,
        on_shot: Callable[[str, bytes], None] = _ignore,
    ) -> Judgement:
        """Judge a project, or a change of `base`. Raises HarnessError if it cannot be judged.

        The callbacks run in the calling thread. A gate or a rule is announced again if the rest of the play alters it.
        """
        began = time.perf_counter()
        bundle, evidence, news = None, {}, News(on_gate, on_rule)
        try:
            game = self._prepare(files, on_stage)
        except InvalidGame as error:
            verdict = rejection(error, seed)
        else:
            on_stage("play")
            ruling = Ruling(files, _schedule(game, seed))
            self._play(ruling.played, partial(news.tell_ended, ruling), on_shot)
            with _our_fault():
                verdict = ruling.verdict()
                if base and not verdict.passed:
                    verdict = ruling.verdict(self._faults_of_base(base, ruling.played))
                replay = ruling.replay(verdict).model_dump_json(exclude_none=True).encode()
            bundle, evidence = game.bundle, {**ruling.played.shots, "replay.json": replay}
        verdict.wall_ms = round((time.perf_counter() - began) * 1000)
        news.tell(verdict.gates, verdict.rules)
        return Judgement(verdict, bundle, {"verdict.json": verdict.model_dump_json(indent=2).encode(), **evidence})

    def try_rules(self, files: Files, *, seed: int = 1, frozen: bool = False) -> list[Rule]:
        """Play only the rules. A `frozen` game is no longer updated after its start tap. Raises InvalidGame."""
        ruling = Ruling(files, Schedule(self._prepare(files), seed, {}, frozen=frozen))
        if RULES_FILE not in files:
            return []
        self._play(ruling.played)
        with _our_fault():
            return ruling.rules()

    def _prepare(self, files: Files, on_stage: Callable[[StageName], None] = _ignore) -> Playable:
        on_stage("validate")
        with _our_fault():
            spec = validate(files)
        on_stage("build")
        with _our_fault():
            return self._build_all(files, spec)

    def _build_all(self, files: Files, spec: PlaySpec) -> Playable:
        names = [BOT_FILE] * isinstance(spec.driver, Policy) + [RULES_FILE] * (RULES_FILE in files)
        with ThreadPoolExecutor() as threads:
            guests = threads.map(partial(build_guest, files), names)
            bundle = build_game(files, fetch_images(files, self._asset_origins))
            return Playable(bundle, spec, {name: realm_code(name, next(guests)) for name in names})

    def _faults_of_base(self, base: Files, changed: Schedule) -> set[Hashable]:
        """The base is also given the very inputs on which the change failed, as its bot may play otherwise."""
        try:
            schedule = _schedule(self._prepare(base), changed.seed)
        except InvalidGame:
            return set()
        for name, run in changed.runs.items():
            if run.fault and not run.fault.in_boot:
                again = replay_of(run, run.frame).model_copy(update={"name": f"{name}-again", "further": True})
                schedule.trials[again.name] = again
        self._play(schedule)
        return Ruling(base, schedule).faults()

    def _play(
        self,
        schedule: Schedule,
        on_run: Callable[[Run], None] = _ignore,
        on_shot: Callable[[str, bytes], None] = _ignore,
    ) -> None:
        """The browser's thread plays, and this one makes the callbacks."""
        to_do: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        schedule.on_run = lambda run: to_do.put(partial(on_run, run))
        schedule.on_shot = lambda name, png: to_do.put(partial(on_shot, name, png))
        with self._one_at_a_time:
            playing = self._browser.submit(schedule.play)
            playing.add_done_callback(lambda _: to_do.put(None))
            try:
                while call := to_do.get():
                    call()
                with _our_fault():
                    playing.result()
            finally:
                playing.cancel()  # The caller may have been interrupted.

    def replay(
        self,
        files: Files,
        play: Play,
        *,
        frames: int | None = None,
        views_at: Collection[int] = (),
        pictures_at: Collection[int] = (),
    ) -> Replayed:
        """Play a person's play again, to its end or for `frames`. Raises InvalidGame."""
        game, last = Playable(self.build(files)), play.frames if frames is None else frames
        with self._one_at_a_time, _our_fault():
            playing = self._browser.submit(lambda session: play_again(session, game, play, last, views_at, pictures_at))
            return Replayed.of(playing.result(), Explainer(files, game))

    def retrace(self, olds: Sequence[str], new: str, recorded: Replay) -> list[Divergence | None]:
        """Play recorded inputs on each old bundle beside the new one. None stands for a pair that never differs."""

        async def work(session: Session) -> list[Divergence | None]:
            return [await find_divergence(session, old, new, recorded) for old in olds]

        with _our_fault():
            return self._browser.submit(work).result()

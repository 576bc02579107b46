"""The one path from a project's files to a verdict: validate, build, play, judge."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Self

from harness.browser.warm import Browser, Session
from harness.judge.feedback import explain_gates, play_log
from harness.judge.gates import NOT_REACHED, judge_gates
from harness.messages import ExplainedError, HarnessError, say
from harness.play.policy import policy_code
from harness.play.retrace import Divergence, find_divergence
from harness.play.schedule import Play
from harness.project.assets import fetch_images
from harness.project.build import BOT_ENTRY, GAME_ENTRY, build_bot, build_game
from harness.project.files import Files, checksum
from harness.project.sourcemap import BOT_URL, GAME_URL, locate
from harness.project.spec import Policy
from harness.project.toolchain import script
from harness.project.validate import InvalidGame, validate
from harness.verdict import GATE_NAMES, Gate, Judgement, Recording, Replay, Verdict
from harness.verdict import Stage as StageName

MAX_TEXTS = 200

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
        seed=seed,
    )


def _verdict(play: Play, files: Files) -> Verdict:
    def places(stack: str) -> list[tuple[str, int]]:
        if play.policy_code and BOT_URL in stack:
            return locate(files, BOT_ENTRY, play.policy_code, BOT_URL, stack)
        return locate(files, GAME_ENTRY, play.bundle, GAME_URL, stack)

    gates, bot = judge_gates(play.spec, play.runs), play.runs["bot"]
    failed = any(gate.status == "fail" for gate in gates.values())
    if not failed and NOT_REACHED in gates.values():
        raise HarnessError(say("The harness left a gate unjudged."))
    return Verdict(
        passed=not failed,
        stage="play",
        gates=gates,
        feedback=explain_gates(gates, play.runs, play.spec, files, places),
        round_ms=bot.round.duration_ms if bot.round else 0,
        seed=play.seed,
        checksum=checksum(play.bundle),
        bot=bot.round,
        idle=play.runs["idle"].round,
        events=bot.events,
        texts=list(dict.fromkeys(text for seen in play.runs.values() for text in seen.texts))[:MAX_TEXTS],
        log=play_log(bot),
    )


def _replay_file(play: Play) -> bytes:
    runs = {name: Recording(frames=seen.frame, inputs=seen.inputs) for name, seen in play.runs.items() if seen.frame}
    return Replay(seed=play.seed, runs=runs).model_dump_json().encode()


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
        on_stage: Callable[[StageName], None] | None = None,
        on_gate: Callable[[str, Gate], None] | None = None,
        on_shot: Callable[[str, bytes], None] | None = None,
    ) -> Judgement:
        """Judge a project. The callbacks run in the calling thread. Raises HarnessError if it cannot be judged."""
        began = time.perf_counter()
        bundle, evidence = None, {}
        try:
            play = self._prepare(files, seed, on_stage or _ignore)
        except InvalidGame as error:
            verdict = rejection(error, seed)
        else:
            self._play(play, on_shot or _ignore)
            with _our_fault():
                verdict = _verdict(play, files)
            bundle, evidence = play.bundle, {**play.shots, "replay.json": _replay_file(play)}
        verdict.wall_ms = round((time.perf_counter() - began) * 1000)
        for letter, gate in verdict.gates.items():
            (on_gate or _ignore)(letter, gate)
        return Judgement(verdict, bundle, {"verdict.json": verdict.model_dump_json(indent=2).encode(), **evidence})

    def _prepare(self, files: Files, seed: int, on_stage: Callable[[StageName], None]) -> Play:
        on_stage("validate")
        with _our_fault():
            spec = validate(files)
        on_stage("build")
        with _our_fault():
            bundle = build_game(files, fetch_images(files, self._asset_origins))
            bot = policy_code(build_bot(files)) if isinstance(spec.driver, Policy) else None
        on_stage("play")
        return Play(bundle, bot, spec, seed)

    def _play(self, play: Play, on_shot: Callable[[str, bytes], None]) -> None:
        with self._one_at_a_time:
            playing = self._browser.submit(play.play)
            playing.add_done_callback(lambda _: play.new_shots.put(None))
            try:
                while shot := play.new_shots.get():
                    on_shot(*shot)
                with _our_fault():
                    playing.result()
            finally:
                playing.cancel()  # The caller may have been interrupted.

    def retrace(self, olds: Sequence[str], new: str, recorded: Replay) -> list[Divergence | None]:
        """Play recorded inputs on each old bundle beside the new one. None stands for a pair that never differs."""

        async def work(session: Session) -> list[Divergence | None]:
            return [await find_divergence(session, old, new, recorded) for old in olds]

        with _our_fault():
            return self._browser.submit(work).result()

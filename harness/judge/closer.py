"""A few samples can miss a brief or a blinking thing, so a round is replayed with more before a gate fails on them."""

from collections.abc import Sequence

from harness.judge.gates import drawing_in_doubt, input_matters
from harness.play.loaded import LoadedGame
from harness.play.observations import Run, Runs, Sample
from harness.play.trials import replay_of
from harness.project.spec import PlaySpec

# Painting a frame costs as much as playing hundreds, so few are sampled until a gate is in doubt; then these many.
CLOSER_SAMPLES = (8, 60)
ANSWER_FRAMES = (1, 6)


def _spread(first: int, last: int, count: int) -> range:
    return range(first, last, (last - first) // count | 1)


def _after_inputs(bot: Run, last: int, count: int) -> set[int]:
    """Frames at which a brief answer to one of the bot's first inputs would show."""
    given = [frame for frame, *_ in bot.inputs if bot.start_frame <= frame < last][:count]
    return {frame + delay for frame in given for delay in ANSWER_FRAMES}


async def look_closer(spec: PlaySpec, loaded: LoadedGame, runs: Runs) -> None:
    bot, idle = runs["bot"], runs["idle"]
    both_end = min(bot.end_frame, idle.end_frame or idle.frame)

    async def resample(run: Run, last: int, frames: Sequence[int]) -> list[Sample]:
        return (await loaded.play(replay_of(run, last, frames))).samples

    for count in CLOSER_SAMPLES:
        if drawing_in_doubt(spec, runs):
            bot.close_samples = await resample(bot, bot.end_frame, _spread(bot.start_frame, bot.end_frame, count))
        if input_matters(spec, runs).status != "pass":
            frames = sorted({*_spread(bot.start_frame, both_end, count), *_after_inputs(bot, both_end, count // 4)})
            for run in (bot, idle):
                run.paired_samples = await resample(run, both_end, frames)

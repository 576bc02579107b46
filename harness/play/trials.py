"""The table of what a verdict plays. How each kind is played is in js/player/trials.js."""

from collections.abc import Sequence

from harness.play.observations import FRAMES_A_SECOND, TAP_FRAME, Run, to_frames
from harness.project.spec import PlaySpec
from harness.verdict import Input, Record, RunName

SEEDS = 10
RULE_SEEDS = 3
RULE_LIST = "rule-list"  # The run that only asks rules.test.js for its sentences.
END_FRAMES = 60 * FRAMES_A_SECOND
ALL_LEVELS_FRAMES = 60 * 60 * FRAMES_A_SECOND
# The bot plays as many of its further seeds as fit in this, going by the length of its first round.
FURTHER_SEEDS_FRAMES = 16 * 60 * FRAMES_A_SECOND
# So much of the bot's round, and of the run by touch, is sent again as the browser's own events.
MOUSE_FRAMES = 21 * FRAMES_A_SECOND
TOUCH_FRAMES = 150
# The first ones are close together because an idle round can be over in a second or two.
EARLY_SAMPLES = (45, 100, 250)
SAMPLE_EVERY = 4 * FRAMES_A_SECOND


class Trial(Record):
    """What to play. A `Run` is what came of it."""

    name: RunName
    kind: str
    seed: int
    further: bool = False  # One more seed, which is left out if the game is too slow for so much play.
    sample_frames: Sequence[int] = ()
    checked_frames: int = 0  # The view is hashed twice a second, up to this frame.
    paints: bool = False
    touch: bool = False
    says: str | None = None
    frozen: bool = False
    # For a replay:
    storage: str | None = None
    inputs: list[Input] = []
    frames: int = 0
    shot: str | None = None
    shot_frame: int = 0

    def unplayed(self) -> Run:
        return Run(name=self.name, seed=self.seed, says=self.says)


def _sample_frames(last: int) -> list[int]:
    """The gaps are odd, to stay out of step with anything that blinks, and they grow in a very long round."""
    frames = list(EARLY_SAMPLES)
    while frames[-1] < last:
        frames.append(frames[-1] + (max(SAMPLE_EVERY, frames[-1] // 8) | 1))
    return frames


def gate_trials(spec: PlaySpec, seed: int) -> dict[RunName, Trial]:
    """In the order in which a gate names their faults."""
    longest = ALL_LEVELS_FRAMES if spec.form == "levels" else to_frames(spec.max_play_ms) + END_FRAMES
    bot_samples = _sample_frames(TAP_FRAME + longest)
    idle_samples = _sample_frames(TAP_FRAME + END_FRAMES)
    idle_samples = idle_samples[:2] + idle_samples[2::5]  # The later ones only weigh the drawing, for the frame rate.
    others = range(1, SEEDS)
    table = [
        Trial(name="bot", kind="bot", seed=seed, paints=True, sample_frames=bot_samples, checked_frames=MOUSE_FRAMES),
        Trial(name="idle", kind="idle", seed=seed, paints=True, sample_frames=idle_samples),
        Trial(name="random", kind="random", seed=seed),
        spec.control_check and Trial(name="control", kind="control", seed=seed),
        Trial(name="mouse", kind="live", seed=seed, paints=True, checked_frames=MOUSE_FRAMES),
        spec.uses_pointer and Trial(name="touch", kind="touch", seed=seed, touch=True, checked_frames=TOUCH_FRAMES),
        Trial(name="clock", kind="clock", seed=seed, paints=True),
        # Its first round is the bot's round on the second seed.
        Trial(name="rounds", kind="rounds", seed=seed + 1, further=True),
        *(Trial(name=f"bot-{at + 1}", kind="seed", seed=seed + at, further=True) for at in others[1:]),
        *(Trial(name=f"random-{at + 1}", kind="random", seed=seed + at, further=True) for at in others),
    ]
    return {trial.name: trial for trial in table if trial}


def rule_trials(number: int, says: str, seed: int, frozen: bool) -> list[Trial]:
    return [
        Trial(name=f"rule-{number}-{at + 1}", kind="rule", seed=seed + at, further=at > 0, says=says, frozen=frozen)
        for at in range(RULE_SEEDS)
    ]


def replay_of(run: Run, frames: int, sample_frames: Sequence[int] = (), shot: str | None = None) -> Trial:
    paints = bool(sample_frames or shot)
    return Trial(
        name=run.name,
        kind="replay",
        seed=run.seed,
        inputs=run.inputs,
        frames=frames,
        sample_frames=list(sample_frames),
        shot=shot,
        shot_frame=frames,
        paints=paints,
    )

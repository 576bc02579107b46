"""Three words on how a game plays, from its play-spec and what the judge saw."""

from harness.project.spec import PlaySpec
from harness.verdict import Verdict

INPUT_BY_DRIVER = {
    "tap-targets": "discrete-choice",
    "tap-pairs": "discrete-choice",
    "paddle-intercept": "continuous",
    "seek-x": "continuous",
    "flap-to-gap": "timed-action",
    "key-cycle": "keyboard",
    "drag-aiming": "aim",
    "aim-fire": "aim",
}


def profile_of(spec: PlaySpec, verdict: Verdict) -> dict[str, str]:
    ends_by_itself = verdict.idle is not None and verdict.idle.ended
    keeps_score = verdict.bot is not None and verdict.bot.score != 0
    return {
        "timing": "realtime" if ends_by_itself else "self-paced",
        "input": INPUT_BY_DRIVER.get(spec.driver.type, "free-form") if spec.driver else "discrete-choice",
        "progress": "metric" if keeps_score else "goal",
    }

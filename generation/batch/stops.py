"""When a batch stops itself, since going on would only waste money."""

from generation.batch.ledger import Entry
from generation.runner.outcome import Outcome
from harness.messages import say

MOST_INFRA_PERCENT = 30
# One early fault is 100% of what has run. It is held against this many ideas, so that it stops nothing.
FEWEST_COUNTED = 10
KILLS_IN_A_ROW = 5


def reason_to_stop(finished: list[Entry], *, size: int, kills_are_expected: bool = False) -> Outcome | None:
    """`finished` is what this run has done, in the order it ended, in a batch of `size` ideas."""
    infra = [entry for entry in finished if entry.decision == "infra"]
    if len(infra) * 100 > MOST_INFRA_PERCENT * max(len(finished), min(FEWEST_COUNTED, size)):
        message = say(
            "Stopped: {infra} of {finished} ideas failed through no fault of their own. The last: {cause}",
            infra=len(infra),
            finished=len(finished),
            cause=infra[-1].message or infra[-1].reason,
        )
        return Outcome(reason="too_much_infra", message=message, infra=True)
    last = [entry for entry in finished if entry.judged][-KILLS_IN_A_ROW:]
    same = [entry for entry in last if entry.decision == "kill" and entry.reason == last[0].reason]
    if len(same) == KILLS_IN_A_ROW and not kills_are_expected:
        message = say(
            "Stopped: {count} ideas in a row were killed as {reason}. Look at the ideas, the prompts and the model.",
            count=KILLS_IN_A_ROW,
            reason=last[0].reason,
        )
        return Outcome(reason="same_kill", message=message)
    return None

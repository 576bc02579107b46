"""A rule's status, from its runs on each seed."""

from collections import defaultdict
from typing import Literal

from harness.messages import Message, say
from harness.play.observations import Run, Runs
from harness.verdict import Rule

Status = Literal["proved", "broken", "faulty", "unreached"]

# The first of these that any seed reached is the rule's.
PRECEDENCE: tuple[Status, ...] = ("broken", "proved", "faulty", "unreached")


def _outcome(run: Run, proved_on: int = 0, seeds: int = 0) -> tuple[Status, Message]:
    if not (ending := run.ending):
        return "unreached", say("The game failed before the rule could end.")
    said = Message(template="{what}", values={"what": ending.text}) if ending.text else None
    outcomes: dict[str, tuple[Status, Message]] = {
        "proved": ("proved", say("It held on {count} of {seeds} seeds.", count=proved_on, seeds=seeds)),
        "broken": ("broken", said or say("An expect failed.")),
        "unreached": ("unreached", said or say("A need was not met.")),
        "no expect": ("unreached", say("The rule ended without an expect.")),
        "error": ("faulty", say("The rule threw {error}", error=ending.text)),
        "hang": ("faulty", say("The rule hung: look for a loop that never ends.")),
        "endless": ("faulty", say("The rule hung: it was still playing after 20 minutes of game time.")),
        "crash": ("faulty", say("The page ran out of memory while the rule played.")),
        "too many": ("faulty", say("A project may have at most {limit} rules.", limit=ending.text)),
    }
    return outcomes[ending.kind]


def runs_by_rule(runs: Runs) -> dict[str, list[Run]]:
    found = defaultdict(list)
    for run in runs.values():
        if run.says is not None:
            found[run.says].append(run)
    return found


def judge_rule(says: str, runs: list[Run]) -> Rule:
    statuses = [_outcome(run)[0] for run in runs]
    run = runs[statuses.index(min(statuses, key=PRECEDENCE.index))]
    status, message = _outcome(run, statuses.count("proved"), len(runs))
    frame = run.ending.frame if run.ending else run.frame
    return Rule(
        says=says, status=status, message=message, seed=run.seed, run=run.name if run.frame else None, frame=frame
    )

"""When a batch stops itself, since going on would only waste money."""

from collections.abc import Sequence

from django.db.models import F, Sum, Value
from django.db.models.functions import Coalesce

from generation.runner.outcome import Outcome
from harness.messages import say
from studio.batches.models import CHECKS, Batch
from studio.jobs.models import Job, ModelCall

# Every later job would meet the same fault.
HOPELESS = ("bad_key", "no_credit", "no_such_model", "wrong_address", "bad_proxy", "spending_cap")
MOST_INFRA_PERCENT = 30
# One early fault is 100% of what has run. It is held against this many ideas, so that it stops nothing.
FEWEST_COUNTED = 10
KILLS_IN_A_ROW = 5
# For a million tokens. It is above what cheap models cost, so that a limit binds for one with no price too.
UNPRICED_DOLLARS = 5


def reason_to_stop(batch: Batch, this_run: Sequence[Job], *, due: set[int]) -> Outcome | None:
    """`this_run` holds the run's jobs in the order they ended. `due` numbers the ideas that are still to start."""
    if due and (spent := out_of_money(batch)):
        return spent
    for job in this_run:
        if job.reason in HOPELESS:
            return job.outcome
        if job.kind in CHECKS and job.outcome and not job.outcome.succeeded:
            message = say(
                "The reviewer could not be checked, so nothing is approved by itself. {cause}",
                cause=job.outcome.message,
            )
            return Outcome(reason="check_failed", message=message)
    open_ideas = due | {job.idea_number for job in this_run if job.kind == batch.idea_kind and not job.ended}
    latest = {job.idea_number: job for job in this_run if job.kind == batch.idea_kind}
    settled = [job for job in this_run if latest.get(job.idea_number) is job and job.idea_number not in open_ideas]
    outcomes = [job.outcome for job in settled if job.outcome and job.status != Job.Status.CANCELLED]
    return waste(outcomes, size=batch.items.count(), kills_are_expected=bool(batch.prompt_id)) if open_ideas else None


def out_of_money(batch: Batch) -> Outcome | None:
    if batch.dollars is None:
        return None
    assumed = (F("prompt_tokens") + F("completion_tokens")) * Value(UNPRICED_DOLLARS / 1_000_000)
    spent = ModelCall.objects.filter(job__batch=batch).aggregate(dollars=Sum(Coalesce("cost", assumed), default=0.0))
    if spent["dollars"] < batch.dollars:
        return None
    message = say(
        "Stopped at the spending limit of ${limit}. A model with no price counts as ${rate} a million tokens.",
        limit=f"{batch.dollars:g}",
        rate=UNPRICED_DOLLARS,
    )
    return Outcome(reason="spending_limit", message=message)


def waste(outcomes: list[Outcome], *, size: int, kills_are_expected: bool = False) -> Outcome | None:
    """`outcomes` are those of the ideas that this run has settled, in a batch of `size` ideas."""
    infra = [outcome for outcome in outcomes if outcome.infra]
    if len(infra) * 100 > MOST_INFRA_PERCENT * max(len(outcomes), min(FEWEST_COUNTED, size)):
        message = say(
            "Stopped: {infra} of {finished} ideas failed through no fault of their own. The last: {cause}",
            infra=len(infra),
            finished=len(outcomes),
            cause=infra[-1].message,
        )
        return Outcome(reason="too_much_infra", message=message)
    last = [outcome.reason for outcome in outcomes if not outcome.infra][-KILLS_IN_A_ROW:]
    if last and last[0] and last.count(last[0]) == KILLS_IN_A_ROW and not kills_are_expected:
        message = say(
            "Stopped: {count} ideas in a row were killed as {reason}. Look at the ideas, the prompts and the model.",
            count=KILLS_IN_A_ROW,
            reason=last[0],
        )
        return Outcome(reason="same_kill", message=message)
    return None

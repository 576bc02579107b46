"""Evaluation sets: every verdict is filed under the prompts that took part, to be run again when one changes."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Max, Q

from generation.runner.outcome import Reason
from generation.state import Proposal
from harness.messages import say
from studio.batches.figures.checks import objects
from studio.batches.ideas import MAX_IDEAS, Expected, Idea
from studio.batches.jobs import last_state
from studio.batches.models import SECOND_PROMPT, Batch, Case, Filing
from studio.batches.services import Source
from studio.database.storable import storable
from studio.jobs.models import Job, ModelCall
from studio.refusals import Refused

REVIEW_PROMPT = "review"
USUAL_CASES = 40


def add_case(job: Job) -> None:
    """File a job's verdict. An evaluation's own verdicts stay out, or the set would follow them."""
    if not job.outcome or job.infra or job.status == Job.Status.CANCELLED or (job.batch and job.batch.prompt_id):
        return
    # A job that was run again keeps the steps of the one before, and with them its prompts.
    versions = dict(
        ModelCall.objects.filter(job__in=job.with_earlier_tries()).values_list("prompt_id", "prompt_version")
    )
    if not versions or not (state := last_state(job)):
        return
    after = None
    if state.design and state.findings is not None:
        after = Proposal(text=state.design.text, objections=[], design=state.design, findings=state.findings)
    case = Case.objects.create(
        job=job,
        idea=job.words,
        route=state.route,
        decision=job.outcome.decision,
        reason=job.reason,
        before=state.reworked and storable(state.reworked.model_dump(mode="json")),
        after=after and storable(after.model_dump(mode="json")),
    )
    Filing.objects.bulk_create(
        Filing(case=case, prompt_id=name, prompt_version=version) for name, version in versions.items()
    )


def evaluation_sets() -> list[Any]:
    counts = Filing.objects.values("prompt_id").annotate(
        accepts=Count("pk", filter=Q(case__decision="accept")),
        kills=Count("pk", filter=Q(case__decision="kill")),
        pairs=Count("pk", filter=Q(case__before__isnull=False)),
        version=Max("prompt_version"),
    )
    return list(counts.order_by("prompt_id"))


def evaluation_source(prompt_id: str, *, latest: int) -> Source:
    """The latest cases of a prompt, each expecting the decision that it got then.

    A review prompt is given the stored designs, both of a pair, so that nothing else differs. Any other is tried by
    making the games again.
    """
    if not 1 <= latest <= MAX_IDEAS:
        raise Refused("invalid", say("An evaluation takes from 1 to {limit} cases.", limit=MAX_IDEAS))
    reviewing = prompt_id in (REVIEW_PROMPT, SECOND_PROMPT)
    cases = Case.objects.filter(filings__prompt_id=REVIEW_PROMPT if reviewing else prompt_id).order_by("-pk")
    if reviewing:
        ideas = [idea for case in cases[:latest] for idea in reviewed_designs(case)][:MAX_IDEAS]
        fixed = {"purpose": Batch.Purpose.REVIEW.value}
    else:
        # Being a near-duplicate was a matter of the batch, not of the prompt.
        chosen = list(cases.exclude(reason=Reason.NEAR_DUPLICATE).defer("before", "after")[:latest])
        ideas = [Idea(case.idea, expectation(case.decision == "kill")) for case in chosen]
        fixed = {"purpose": Batch.Purpose.EVALUATION.value, "route": chosen[0].route} if chosen else {}
    if not ideas:
        known = ", ".join(row["prompt_id"] for row in evaluation_sets()) or "–"
        raise Refused(
            "invalid",
            say("No verdict is filed under {prompt}. These have some: {known}", prompt=prompt_id, known=known),
        )
    return Source(f"{prompt_id}.md", ideas, fixed | {"prompt_id": prompt_id})


def reviewed_designs(case: Case) -> Iterator[Idea]:
    for proposal in map(Proposal.model_validate, filter(None, [case.before, case.after])):
        if proposal.design:
            yield Idea(case.idea, expectation(objects(proposal.findings)), proposal.design)


def expectation(killed: bool) -> Expected:
    return "kill" if killed else "accept"

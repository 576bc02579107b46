"""The jobs of a batch: making a game of one idea, and reviewing one stored design again."""

from functools import partial
from typing import Any

from django.db import transaction
from django.utils import timezone

from generation.design import Design
from generation.review.findings import worst
from generation.review.reviewer import criticise
from generation.review.similarity import SAME_THEME, likeness, near_duplicates
from generation.runner.outcome import Halt, Outcome, Reason
from generation.runner.progress import Event, StepStarted
from generation.state import CreationState, Request
from harness.messages import HarnessError, say
from studio.batches.figures.ledger import LedgerLine
from studio.batches.models import SECOND_PROMPT, Batch, Details, Item, Recheck
from studio.batches.stops import out_of_money
from studio.database.storable import storable
from studio.endpoints.current import gateway
from studio.jobs.lease import Lease
from studio.jobs.lifecycle import CANCELLED
from studio.jobs.models import Job
from studio.jobs.services import Terms, retry_job, submit
from studio.judging import require_browser, shared_judge
from studio.making import run_create

STOPPED = Outcome(reason=CANCELLED.reason, message=say("Its batch stopped. It goes on when the batch is run again."))
# The latest ones. More would crowd the prompt; a repeat of an older one is still caught as a near-duplicate.
THEMES_SHOWN = 40


def start_idea(batch: Batch, number: int, *, second_try: bool) -> None:
    """An idea that has had a job goes on from that job's steps. Its second try in a run has the calls that are left."""
    item = batch.items.select_related("job").get(number=number)
    calls = batch.calls_allowed - (item.job.call_count if item.job and second_try else 0)
    terms = Terms(model=batch.model, max_calls=max(calls, 0), background=True, batch_id=batch.pk, idea_number=number)
    if item.job:
        item.job = retry_job(job=item.job, terms=terms)
    else:
        themes = list(designs_taken(batch).order_by("-number").values_list("theme", flat=True)[:THEMES_SHOWN])
        limits = {"banned": themes, "max_starter_plays": batch.plays_per_idea, "unattended": True}
        # A trial compares chat models, and its games are never published.
        draw = batch.purpose != Batch.Purpose.TRIAL
        request = Request.model_validate({"idea": item.idea, "route": batch.route, "draw": draw, **limits})
        task = request.model_dump(mode="json")
        item.job = submit(
            owner=batch.owner, kind=batch.idea_kind, input=task, words=item.idea, charged=False, terms=terms
        )
    item.save(update_fields=["job"])


def start_check(batch: Batch, line: LedgerLine, check: Recheck) -> None:
    configured = gateway()
    other_model = check == "second_review" and configured and configured.routes.second_reviewer(batch.model)
    terms = Terms(model=other_model or batch.model, background=True, batch_id=batch.pk, idea_number=line.number)
    submit(owner=batch.owner, kind=check, input={}, words=line.idea, charged=False, terms=terms)


def run_idea(lease: Lease) -> Outcome:
    job, batch = lease.job, lease.job.batch
    if batch is None:  # An admin's rerun stands apart from the batch.
        return run_create(lease)

    def stop_between_steps(event: Event) -> None:
        """A stop takes hold only where a step begins, so that no paid work is thrown away."""
        if isinstance(event, StepStarted):
            if spent := out_of_money(batch):
                batch.ask_to_stop(spent)
            batch.refresh_from_db()
            if batch.reason or timezone.now() > batch.deadline:
                raise Halt(STOPPED)
        lease.progress(event)

    # An evaluation's cases were judged apart, so they are again.
    claiming = {} if batch.prompt_id else {"claim_design": partial(claim_design, batch, job.idea_number or 0)}
    try:
        require_browser()
        outcome = run_create(lease, progress=stop_between_steps, **claiming)
        if outcome.reason == Reason.HARNESS_FAILED:
            shared_judge().check_ready()
    except HarnessError as error:
        message = say("Paused, since no game can be played. {cause}", cause=error.message)
        batch.ask_to_stop(Outcome(reason="no_browser", message=message))
        return STOPPED
    if outcome.reason == "calls" and (job.max_calls or 0) < batch.calls_allowed:
        # The fault before this try used up part of the idea's calls, so running out is no kill.
        outcome.infra = True
    return outcome


def designs_taken(batch: Batch) -> Any:
    return batch.items.decided().exclude(theme="").exclude(decision="kill")


@transaction.atomic
def claim_design(batch: Batch, number: int, design: Design) -> str | None:
    """The title of another idea's design that this one repeats. If there is none, this design is now taken."""
    Batch.objects.select_for_update(no_key=True).get(pk=batch.pk)
    others = designs_taken(batch).exclude(number=number)
    for pk, theme in others.values_list("pk", "theme"):
        if likeness(theme, design.theme) >= SAME_THEME:
            other = Design.model_validate(others.get(pk=pk).design_json)
            if near_duplicates(other, design):
                return other.title
    stored = storable(design.model_dump(mode="json"))
    batch.items.filter(number=number).update(theme=stored["theme"], design_json=stored)
    return None


def review_stored_design(lease: Lease) -> Outcome:
    """Review an idea's stored design. A review that fails raises, so it is never taken for agreement."""
    job = lease.job
    item = Item.objects.select_related("batch").get(batch=job.batch_id, number=job.idea_number or 0)
    design = Design.model_validate(item.design_json)
    same_model = job.kind == "second_review" and job.model == item.batch.model
    second_prompt = same_model or item.batch.prompt_id == SECOND_PROMPT
    findings = criticise(lease.context().need_models(), item.idea, design, second_opinion=second_prompt).findings
    lease.result = Details(title=design.title, structure_ok=True, findings=findings).model_dump(mode="json")
    message = say("{findings}", findings=" ".join(f"{each.severity}: {each.issue}" for each in findings))
    # In an evaluation the review is the verdict, and a P0 or a P1 counts as a kill.
    kills = {"P0": Reason.UNSAFE_PROMPT, "P1": Reason.DESIGN_REJECTED} if job.kind == "evaluation" else {}
    return Outcome(reason=kills.get(worst(findings) or ""), message=message)


def keep_details(job: Job) -> None:
    """Note what an idea's job found, where it outlasts the job's evidence and the erasure of its game."""
    item = Item.objects.decided().filter(job=job, decision__in=("accept", "kill"))
    if job.kind == "evaluation":
        item.update(details=job.result)
    elif item.exists() and (state := last_state(job)):
        design, scores = state.design, {persona: opinion.score for persona, opinion in state.panel.items()}
        # Most of it stands under the same names in the job's result and its report.
        found = job.result | job.result["report"] | {"findings": state.findings, "panelScores": scores}
        details = Details.model_validate({name: value for name, value in found.items() if value is not None})
        item.update(
            details=storable(details.model_dump(mode="json")),
            design_json=design and storable(design.model_dump(mode="json")),
        )


def last_state(job: Job) -> CreationState | None:
    step = job.steps.last() if "report" in job.result else None
    return CreationState.model_validate(step.state) if step and step.state else None

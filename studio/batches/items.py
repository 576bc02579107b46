"""One idea of a batch: its job, its claim on a design, and its line in the ledger."""

import threading
from contextvars import ContextVar
from functools import partial
from typing import NoReturn
from weakref import WeakValueDictionary

from django.db import transaction

from generation.batch.ledger import Decision, Entry, add_costs
from generation.batch.pace import Pace
from generation.design import Design
from generation.llm import GatewayError
from generation.report import Report
from generation.review.similarity import SAME_THEME, likeness, near_duplicates
from generation.runner.outcome import Outcome
from generation.state import CreationState, Request
from harness.messages import say
from studio.batches.models import Batch, Item
from studio.jobs.lease import Lease
from studio.jobs.models import Job
from studio.jobs.services import Terms, retry_job, submit
from studio.making import run_create
from studio.storable import storable

HALTED = "batch_stopped"
# The latest ones. More would crowd the prompt; a repeat of an older one is still caught as a near-duplicate.
THEMES_SHOWN = 40

_paces: WeakValueDictionary[tuple[int, int, float], Pace] = WeakValueDictionary()
_making_pace = threading.Lock()
# Set in the threads of a batch's run.
run_pace: ContextVar[Pace | None] = ContextVar("run_pace", default=None)


def halt_idea() -> NoReturn:
    """End the idea's job in a way that keeps its finished steps."""
    raise GatewayError(HALTED, say("Its batch stopped. It goes on when the batch is run again."), fatal=True)


def pace_of(batch: Batch) -> Pace:
    """The one pace that this process keeps for the batch."""
    with _making_pace:
        fresh = Pace(at_once=batch.calls_at_once, gap_seconds=batch.gap_seconds)
        return _paces.setdefault((batch.pk, batch.calls_at_once, batch.gap_seconds), fresh)


@transaction.atomic
def job_for(item: Item, *, calls_used: int = 0) -> Job:
    """The item's job if it is still going; else a new one, which keeps the finished steps of the last."""
    batch = item.batch
    item.refresh_from_db(from_queryset=Item.objects.select_for_update())
    if item.job and (not item.job.ended or item.entry.judged):
        return item.job
    terms = Terms(model=batch.model, max_calls=max(batch.calls_allowed - calls_used, 0), background=True, inline=True)
    if item.job:
        item.job = retry_job(job=item.job, terms=terms)
    else:
        request = Request.model_validate(
            {
                "idea": item.entry.idea,
                "route": batch.route,
                "banned": themes(batch),
                "max_starter_plays": batch.plays_per_idea,
            }
        )
        item.job = submit(
            owner=batch.owner,
            kind="batch_idea",
            input=request.model_dump(mode="json"),
            words=request.idea,
            charged=False,
            terms=terms,
        )
    item.store(item.entry.model_copy(update={"decision": "pending", "job_id": item.job.pk}), "job")
    return item.job


def themes(batch: Batch) -> list[str]:
    taken = batch.items.exclude(theme="").exclude(decision="kill").order_by("-number")
    return list(taken.values_list("theme", flat=True)[:THEMES_SHOWN])


def run_idea(lease: Lease) -> Outcome:
    item = Item.objects.select_related("batch").filter(job=lease.job).first()
    if item is None:  # An admin's rerun stands apart from the batch.
        return run_create(lease)
    # After a crash any worker may take the job. It cannot keep the run's pace, so it leaves the calls to the run.
    pace = run_pace.get()
    # An evaluation's cases were judged apart, so they are again.
    claiming = {} if item.batch.prompt_id else {"claim_design": partial(claim_design, item)}
    outcome = run_create(lease, turn=pace.turn if pace else halt_idea, **claiming)
    if outcome.reason == "calls" and (lease.job.max_calls or 0) < item.batch.calls_allowed:
        # The fault before this retry used up part of the idea's calls, so running out is no kill.
        raise GatewayError("calls", outcome.message)
    return outcome


@transaction.atomic
def claim_design(item: Item, design: Design) -> str | None:
    """The title of another idea's design that this one repeats. If there is none, this design is now taken."""
    batch = Batch.objects.select_for_update().get(pk=item.batch_id)
    others = batch.items.exclude(pk=item.pk).exclude(theme="").exclude(decision="kill")
    for pk, theme in others.values_list("pk", "theme"):
        if likeness(theme, design.theme) >= SAME_THEME:
            other = Design.model_validate(others.get(pk=pk).design_json)
            if near_duplicates(other, design):
                return other.title
    stored = storable(design.model_dump(mode="json"))
    Item.objects.filter(pk=item.pk).update(theme=stored["theme"], design_json=stored)
    return None


def note_ending(job: Job) -> None:
    """Write an idea's line in the transaction that ends its job."""
    item = Item.objects.filter(job=job).first() if job.kind == "batch_idea" else None
    if item is None:
        return
    entry = item.entry
    entry.decision = "pending" if job.reason == HALTED else decision_of(job)
    entry.reason, entry.message, entry.trace_id, entry.version_id = (
        job.reason,
        job.message,
        job.trace_id,
        job.version_id,
    )
    entry.calls += job.call_count
    entry.tokens += job.tokens
    entry.cost_dollars = add_costs(entry.cost_dollars, job.cost)
    entry.models = sorted({*entry.models, *job.calls.exclude(status="failed").values_list("model", flat=True)})
    entry.prompt_versions |= dict(job.calls.values_list("prompt_id", "prompt_version"))
    if job.started_at and job.finished_at:
        entry.duration_ms += round((job.finished_at - job.started_at).total_seconds() * 1000)
    if entry.judged and (state := last_state(job)):
        describe(entry, state, Report.model_validate(job.result["report"]))
        item.design_json = state.design and storable(state.design.model_dump(mode="json"))
    item.store(entry, "design_json")


def decision_of(job: Job) -> Decision:
    """A job that was cancelled says nothing about its idea, so it is not a kill."""
    if job.status == Job.Status.SUCCEEDED:
        return "accept"
    return "infra" if job.infra or job.status == Job.Status.CANCELLED else "kill"


def last_state(job: Job) -> CreationState | None:
    step = job.steps.last() if "report" in job.result else None
    return CreationState.model_validate(step.state) if step and step.state else None


def describe(entry: Entry, state: CreationState, report: Report) -> None:
    if state.design:
        entry.title, entry.starter = state.design.title, state.design.starter
    entry.structure_ok, entry.runnable_ok, entry.fits_idea = report.structure_ok, report.runnable_ok, state.fits_idea
    entry.findings, entry.round, entry.repairs = state.findings, state.round, state.repairs
    entry.panel_scores = {persona: opinion.score for persona, opinion in state.panel.items()}

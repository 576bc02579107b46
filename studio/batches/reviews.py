"""Designs that a batch has reviewed again: for drift, by a second reviewer, or under a changed prompt."""

import time

from django.db import transaction

from generation.batch.ledger import Check, Entry, add_costs
from generation.batch.rechecks import MOST_DISAGREEMENT_PERCENT, objects, second_review, still_to_check
from generation.design import Design
from generation.llm import Call, ModelError, Models
from generation.review.findings import worst
from generation.review.reviewer import review_design
from generation.runner.context import NO_MODEL
from generation.runner.outcome import Reason
from harness.messages import say
from studio.batches.items import pace_of
from studio.batches.models import Batch, Item
from studio.gallery.models import Submission
from studio.gallery.publishing import freeze_batch
from studio.jobs.calls import gateway, models_for, record_call
from studio.jobs.lease import Lease

SECOND_PROMPT = "review-second"


def reviewer(batch: Batch, lease: Lease, choice: str) -> Models:
    """Models for one review. Its calls are stored under the batch's run."""

    def record(call: Call) -> None:
        record_call(call, owner=batch.owner, job=lease.job)

    models = models_for(batch.owner, choice=choice, turn=pace_of(batch).turn, record=record)
    if models is None:
        raise ModelError(Reason.NO_MODEL, NO_MODEL)
    return models


def recheck(batch: Batch, entry: Entry, check: Check, lease: Lease) -> None:
    """Raises ModelError: a review that fails is never taken for agreement."""
    item, configured = batch.items.get(number=entry.number), gateway()
    second = check == "second_review"
    other_model = (second and configured and configured.routes.second_reviewer(batch.model)) or ""
    models = reviewer(batch, lease, other_model or batch.model)
    design = Design.model_validate(item.design_json)
    findings = review_design(models, entry.idea, design, second_opinion=second and not other_model)
    with transaction.atomic():
        # Both checks may have drawn the same design.
        item.refresh_from_db(from_queryset=Item.objects.select_for_update())
        entry = item.entry
        entry.rechecks[check] = findings
        item.store(entry)
        if second:
            Batch.objects.filter(pk=batch.pk).update(second_reviewer=other_model)


@transaction.atomic
def freeze_if_disputed(batch: Batch) -> None:
    """Each set of second reviews is weighed once, so that running the batch again does not undo an unfreeze."""
    entries = batch.entries()
    result = second_review(entries)
    # Reviews that are still owed count as agreeing: the freeze comes as soon as it is certain, and no sooner.
    owed = len(still_to_check(entries, "second_review", seed=batch.pk))
    if not result.model_copy(update={"sampled": result.sampled + owed}).freezes:
        return
    unweighed = Batch.objects.filter(pk=batch.pk, second_reviews_weighed__lt=result.sampled)
    if unweighed.update(second_reviews_weighed=result.sampled):
        reason = say(
            "The second review objected to {disagreed} of {sampled} accepted designs, which is over {limit}%.",
            disagreed=result.disagreed,
            sampled=result.sampled,
            limit=MOST_DISAGREEMENT_PERCENT,
        )
        freeze_batch(batch=batch.key, reason=reason)


def judge_stored_design(item: Item, lease: Lease) -> Entry:
    """Review a design of the evaluation set with today's prompt. A P0 or a P1 counts as a kill."""
    batch, entry, design = item.batch, item.entry, Design.model_validate(item.design_json)
    models, started = reviewer(batch, lease, batch.model), time.monotonic()
    try:
        findings = review_design(models, entry.idea, design, second_opinion=batch.prompt_id == SECOND_PROMPT)
    except ModelError as error:
        entry.decision, entry.reason, entry.message = "infra", error.code, error.message
    else:
        entry.decision, entry.findings = "kill" if objects(findings) else "accept", findings
        entry.reason = {"P0": Reason.UNSAFE_PROMPT, "P1": Reason.DESIGN_REJECTED}.get(worst(findings) or "", "")
        entry.message = say("{findings}", findings=" ".join(f"{each.severity}: {each.issue}" for each in findings))
    spent = models.spent
    entry.title, entry.structure_ok = design.title, True
    entry.calls += spent.calls
    entry.tokens += spent.prompt_tokens + spent.completion_tokens
    entry.cost_dollars = add_costs(entry.cost_dollars, spent.dollars)
    entry.duration_ms += round((time.monotonic() - started) * 1000)
    entry.models = sorted({*entry.models, *(call.model for call in models.calls if call.status != "failed")})
    entry.prompt_versions |= {call.prompt_id: call.prompt_version for call in models.calls}
    item.store(entry)
    return entry


def unsubmitted(batch: Batch) -> list[Entry]:
    """The accepts that are not in the desk's queue yet, or whose review there did not end."""
    unfinished = (Submission.Review.PENDING, Submission.Review.FAILED)
    done = set(
        Submission.objects.filter(batch=batch.key)
        .exclude(content_review__in=unfinished)
        .values_list("version", flat=True)
    )
    return [entry for entry in batch.entries() if entry.version_id and entry.version_id not in done]

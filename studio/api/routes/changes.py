from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from studio.api.errors import ErrorBody, invalid
from studio.api.idempotency import once
from studio.api.routes.common import IDEMPOTENCY_HEADER, WRITE_ERRORS, IdempotencyKey, KeyedRequest, own_version
from studio.api.schemas import Id, JobDetail, ModifyIn, PlanIn, PlanOut
from studio.changes import planning, services
from studio.changes.keeping import keep_anyway
from studio.changes.models import Turn
from studio.jobs.models import Job

router = Router(tags=["changes"], by_alias=True)


@router.post("/modify/plan", response={200: PlanOut, WRITE_ERRORS: ErrorBody})
def plan_change(request: KeyedRequest, body: PlanIn, idempotency_key: IdempotencyKey = None) -> Turn:
    """Propose a change. It makes no version and uses no quota, and is rate-limited."""
    base = own_version(request, body.base_version_id)
    branches = base.pk != base.game.head_id if body.branch is None else body.branch

    def propose() -> int:
        if sum(map(bool, [body.words, body.edits, body.rules])) != 1:
            raise invalid("words", "send one of words, edits and rules")
        where: dict[str, Any] = {"creator": request.auth, "base": base, "branches": branches}
        if body.rules:
            return planning.propose_rules(add=body.rules.add, retire=body.rules.retire, **where).pk
        if body.edits:
            return planning.propose_edits(edits=body.edits, **where).pk
        return planning.propose(words=body.words or "", **where).pk

    return Turn.objects.get(pk=once(request.auth, idempotency_key, body, propose, field=IDEMPOTENCY_HEADER))


@router.post("/modify", response={202: JobDetail, WRITE_ERRORS: ErrorBody})
def modify(request: KeyedRequest, body: ModifyIn, idempotency_key: IdempotencyKey = None) -> Status[Job]:
    """Carry a plan out, as one charged task. A plan runs once: sending it again gives the same job."""
    turn = get_object_or_404(Turn.objects.owned_by(request.auth), pk=body.plan_id)

    def confirm() -> int:
        return services.confirm(
            creator=request.auth, turn=turn, confirmed=body.confirmed, values=body.values, intent=body.intent
        ).pk

    with transaction.atomic():
        job_id = once(request.auth, idempotency_key, body, confirm, field=IDEMPOTENCY_HEADER)
    return Status(202, Job.objects.get(pk=job_id))


@router.post("/jobs/{job_id}/keep", response={200: JobDetail, WRITE_ERRORS: ErrorBody})
def keep_build(request: KeyedRequest, job_id: Id) -> Job:
    """Make a version of a failed change's last build that passed the gates. It is labelled `playable`."""
    return keep_anyway(job=get_object_or_404(request.auth.jobs, pk=job_id))

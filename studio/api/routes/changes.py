from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from studio.api.errors import invalid
from studio.api.idempotency import once
from studio.api.routes.common import IDEMPOTENCY_HEADER, IdempotencyKey, writes
from studio.api.schemas import Id, JobDetail, ModifyIn, PlanIn, PlanOut
from studio.changes import planning, services
from studio.changes.keeping import keep_anyway
from studio.changes.models import Turn
from studio.jobs.models import Job
from studio.web.finding import CreatorRequest, own_job, own_version

router = Router(tags=["changes"], by_alias=True)


@router.post("/modify/plan", response=writes(PlanOut))
def plan_change(request: CreatorRequest, body: PlanIn, idempotency_key: IdempotencyKey = None) -> Turn:
    """Propose a change. It makes no version and uses no quota, and is rate-limited."""
    base = own_version(request, body.base_version_id)
    branches = base.pk != base.game.head_id if body.branch is None else body.branch

    def propose() -> int:
        if sum(map(bool, [body.words, body.edits, body.rules])) != 1:
            raise invalid("words", "send one of words, edits and rules")
        where: dict[str, Any] = {"creator": request.user, "base": base, "branches": branches}
        if body.rules:
            return planning.propose_rules(add=body.rules.add, retire=body.rules.retire, **where).pk
        if body.edits:
            return planning.propose_edits(edits=body.edits, **where).pk
        return planning.propose(words=body.words or "", **where).pk

    return Turn.objects.get(pk=once(request.user, idempotency_key, body, propose, field=IDEMPOTENCY_HEADER))


@router.post("/modify", response=writes(JobDetail, 202))
def modify(request: CreatorRequest, body: ModifyIn, idempotency_key: IdempotencyKey = None) -> Status[Job]:
    """Carry a plan out, as one charged task. A plan runs once: sending it again gives the same job."""
    turn = get_object_or_404(Turn.objects.owned_by(request.user), pk=body.plan_id)

    def confirm() -> int:
        return services.confirm(
            creator=request.user, turn=turn, confirmed=body.confirmed, values=body.values, intent=body.intent
        ).pk

    with transaction.atomic():
        job_id = once(request.user, idempotency_key, body, confirm, field=IDEMPOTENCY_HEADER)
    return Status(202, Job.objects.get(pk=job_id))


@router.post("/jobs/{job_id}/keep", response=writes(JobDetail))
def keep_build(request: CreatorRequest, job_id: Id) -> Job:
    """Make a version of a failed change's last build that passed the gates. It is labelled `playable`."""
    return keep_anyway(job=own_job(request, job_id))

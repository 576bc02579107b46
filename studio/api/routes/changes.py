from django.db import transaction
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from studio.api.errors import ErrorBody, invalid
from studio.api.idempotency import once
from studio.api.routes.common import IDEMPOTENCY_HEADER, WRITE_ERRORS, IdempotencyKey, KeyedRequest, own_version
from studio.api.schemas import JobDetail, ModifyIn, PlanIn, PlanOut
from studio.changes import planning, services
from studio.changes.models import Turn
from studio.jobs.models import Job

router = Router(tags=["changes"], by_alias=True)


@router.post("/modify/plan", response={200: PlanOut, WRITE_ERRORS: ErrorBody})
def plan_change(request: KeyedRequest, body: PlanIn, idempotency_key: IdempotencyKey = None) -> Turn:
    """Propose a change. It makes no version and uses no quota, and is rate-limited."""
    base = own_version(request, body.base_version_id)
    branches = base.pk != base.game.head_id if body.branch is None else body.branch

    def propose() -> int:
        if body.words and not body.edits:
            return planning.propose(creator=request.auth, base=base, words=body.words, branches=branches).pk
        if body.edits and not body.words:
            return planning.propose_edits(creator=request.auth, base=base, edits=body.edits, branches=branches).pk
        raise invalid("words", "send either words or edits")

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

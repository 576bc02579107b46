"""Turns the backend's order into a job."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from generation.create import check_request
from generation.starters import STARTERS
from generation.state import Request
from modify.plans.patch import read_patch
from studio.accounts.models import User
from studio.api.errors import blame, invalid
from studio.api.idempotency import once
from studio.backend.models import Dispatch
from studio.backend.wire import Order
from studio.changes.jobs import ChangeRequest
from studio.jobs.calls import check_model, has_model
from studio.jobs.models import Job
from studio.jobs.services import Terms, start_create, submit


def dispatch(*, service: User, order: Order) -> int:
    """Store the job, or find the one that this idempotency key made, and return its id."""
    received_at = timezone.now()
    # Checked before the transaction: parsing a project must not hold the database's lock.
    start = prepare_modify(order) if order.is_modify else prepare_create(order)

    def store() -> int:
        job = start(owner=service, terms=terms_of(order, received_at))
        Dispatch.objects.create(
            service=service,
            job=job,
            trace_id=str(order.trace_id),
            their_ids=order.their_ids(),
            callback_url=order.callback.target,
        )
        return job.pk

    key = None if order.idempotency_key is None else str(order.idempotency_key)
    with transaction.atomic():
        return once(service, key, order, store, field="idempotency_key")


def prepare_create(order: Order) -> Callable[..., Job]:
    request = Request(
        idea=order.brief,
        starter=str(order.template_id) if order.template_id in STARTERS else None,
        banned=order.render_ctx.banned_list,
        findings=order.render_ctx.findings,
        trace_id=str(order.trace_id),
    )
    with blame("brief"):
        check_request(request, has_model=has_model())
    return partial(start_create, request=request)


def prepare_modify(order: Order) -> Callable[..., Job]:
    if order.modify_mode not in ("deterministic", "regenerate-module"):
        raise invalid("modifyMode", f"it must be deterministic or regenerate-module, not {order.modify_mode!r}")
    if order.source_project is None:
        raise invalid("sourceProject", "a modify job needs the source that it changes")
    files = order.source_project.files
    with blame("modifyPatch"):
        change = read_patch(order.modify_mode, order.modify_patch or {}, files, asset_origins=settings.ASSET_ORIGINS)
    words = change.intent or ", ".join(edit.id for edit in change.edits)
    request = ChangeRequest(files=files, change=change, base_hash=str(order.source_project.source_hash))
    return partial(submit, kind="change", input=request.model_dump(mode="json"), words=words)


def terms_of(order: Order, received_at: datetime) -> Terms:
    deadline = order.deadline(received_at)
    if deadline and deadline <= received_at:
        raise invalid("deadline_ms", "as an epoch time, it has passed")
    with blame("model"):
        check_model(order.model)
    yuan = order.budget.max_yuan
    return Terms(
        model=order.model,
        max_calls=order.budget.max_llm_calls,
        max_dollars=None if yuan is None else yuan / settings.YUAN_PER_DOLLAR,
        deadline=deadline,
        trace_id=str(order.trace_id),
    )

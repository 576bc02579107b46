"""The worker protocol's endpoints."""

import logging
import time
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.http import require_http_methods, require_POST

from generation.llm import LimitReached
from harness.messages import say
from modify.plans.patch import classification
from modify.plans.plan import Plan
from modify.plans.planner import plan_change
from studio.accounts.models import User
from studio.api.errors import ApiError, blame, json_endpoint
from studio.api.keys import bearer, require_key
from studio.backend.dispatching import dispatch
from studio.backend.models import Callback, Dispatch
from studio.backend.wire import ClassifyBody, Order, read_body
from studio.jobs.calls import models_for
from studio.jobs.limits import check_studio_open
from studio.jobs.services import cancel_job
from studio.refusals import Refused

logger = logging.getLogger(__name__)

# The answer is due within 25 s; the rest is for reading the project and the reply.
CLASSIFY_SECONDS = 22


def calling_service(request: HttpRequest, key_in_path: str) -> User:
    """A creator's key will not do: it could have a result signed for any of the backend's trace ids."""
    owner = require_key(key_in_path or bearer(request.headers.get("Authorization", "")))
    if not owner.is_service:
        raise ApiError(403, "forbidden", "The worker protocol needs a service's key. Creators use /api/v1/.")
    return owner


@json_endpoint
@require_POST
def generate(request: HttpRequest, key: str = "") -> JsonResponse:
    service = calling_service(request, key)
    try:
        job_id = dispatch(service=service, order=read_body(request.body, Order))
    except ApiError as error:
        # A backend may show nobody the answer, and then this line is the only clue.
        logger.warning("A job of %s was refused: %.500r", service, str(error))
        raise
    except Refused as refusal:
        if refusal.retry_after_seconds is None:
            raise
        # The backend knows one way of being told to come back later.
        raise ApiError(409, refusal.code, str(refusal), retry_after_seconds=refusal.retry_after_seconds) from None
    return JsonResponse(state_of(Dispatch.objects.get(job=job_id)), status=202)


@json_endpoint
@require_POST
def classify(request: HttpRequest, key: str = "") -> JsonResponse:
    deadline = time.monotonic() + CLASSIFY_SECONDS

    def stop_when_late() -> None:
        if time.monotonic() > deadline:
            raise LimitReached("seconds", say("The model did not answer in time."))

    service = calling_service(request, key)
    question = read_body(request.body, ClassifyBody)
    try:
        check_studio_open()
    except Refused as refusal:
        return JsonResponse(classification(Plan.question(refusal.message)))
    with blame("rawText"):
        plan = plan_change(
            question.raw_text,
            question.source_project.files,
            models=models_for(service, interrupt=stop_when_late),
            asset_origins=settings.ASSET_ORIGINS,
        )
    return JsonResponse(classification(plan))


@json_endpoint
@require_http_methods(["GET", "DELETE"])
def job(request: HttpRequest, trace_id: str, key: str = "") -> JsonResponse:
    service = calling_service(request, key)
    if "\0" in trace_id or not (latest := Dispatch.objects.filter(service=service, trace_id=trace_id).last()):
        raise Http404
    if request.method == "DELETE":
        cancel_job(job=latest.job)
    return JsonResponse(state_of(latest))


def state_of(dispatched: Dispatch) -> dict[str, Any]:
    job = dispatched.job
    state = {"jobId": job.pk, **dispatched.their_ids, "status": job.status, "steps": job.steps.count()}
    if not job.ended:
        return state
    callback = Callback.objects.get(dispatch=dispatched)
    return state | {
        "failureReason": callback.failure_reason or None,
        "detail": str(job.message),
        "callback": {"status": callback.status, "attempts": callback.attempts},
    }

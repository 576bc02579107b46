from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router, Status
from ninja.pagination import paginate

from generation.state import Request
from studio.api.idempotency import once
from studio.api.routes.common import EVIDENCE_ROUTE, IDEMPOTENCY_HEADER, IdempotencyKey, file_response, reads, writes
from studio.api.schemas import CreateIn, Id, JobDetail, JobOut, Paging, StepOut, UsageOut
from studio.jobs import limits, services
from studio.jobs.models import Job, Step
from studio.web.evidence import evidence_or_404
from studio.web.finding import CreatorRequest, own_job

router = Router(tags=["jobs"], by_alias=True)


@router.post("/jobs", response=writes(JobDetail, 202))
def create_game(request: CreatorRequest, body: CreateIn, idempotency_key: IdempotencyKey = None) -> Status[Job]:
    """Start making a game from an idea. It is one charged task."""
    wanted = Request(idea=body.idea, route=body.route, starter=body.starter)
    terms = services.Terms(
        model=body.model,
        max_calls=body.max_calls and min(body.max_calls, settings.JOB_MAX_CALLS),
        max_dollars=body.max_dollars and min(body.max_dollars, settings.JOB_MAX_DOLLARS),
    )

    def start() -> int:
        return services.start_create(owner=request.user, request=wanted, terms=terms).pk

    with transaction.atomic():
        job_id = once(request.user, idempotency_key, body, start, field=IDEMPOTENCY_HEADER)
    return Status(202, own_job(request, job_id))


@router.get("/jobs", response=reads(list[JobOut]))
@paginate(Paging)
def list_jobs(request: CreatorRequest, status: Job.Status | None = None) -> QuerySet[Job]:
    """Newest first."""
    jobs = Job.objects.light().filter(owner=request.user).order_by("-pk")
    return jobs.filter(status=status) if status else jobs


@router.get("/jobs/{job_id}", response=reads(JobDetail))
def get_job(request: CreatorRequest, job_id: Id) -> Job:
    """Instead of polling, open a websocket at `/api/v1/jobs/{job_id}/events`."""
    return own_job(request, job_id)


@router.post("/jobs/{job_id}/cancel", response=reads(JobDetail))
def cancel_job(request: CreatorRequest, job_id: Id) -> Job:
    """A job that has ended stays as it is."""
    job = own_job(request, job_id)
    services.cancel_job(job=job)
    return job


@router.post("/jobs/{job_id}/retry", response=writes(JobDetail, 202))
def retry_job(request: CreatorRequest, job_id: Id) -> Status[Job]:
    """Try a failed or cancelled job again, as a new job. A second request is a 409 that names that job."""
    return Status(202, services.retry_job(job=own_job(request, job_id)))


@router.get("/jobs/{job_id}/steps", response=reads(list[StepOut]))
@paginate(Paging)
def list_steps(request: CreatorRequest, job_id: Id) -> QuerySet[Step]:
    """The finished steps, in order."""
    return own_job(request, job_id).steps.defer("verdict_json")


@router.get("/jobs/{job_id}/steps/{number}/evidence/{name}", **EVIDENCE_ROUTE)
def get_step_evidence(request: CreatorRequest, job_id: Id, number: Id, name: str) -> HttpResponse:
    """One of the step's `evidenceNames`. A bundle from here may have failed its gates."""
    return file_response(name, evidence_or_404(get_object_or_404(own_job(request, job_id).steps, number=number), name))


@router.get("/usage", response=reads(UsageOut))
def get_usage(request: CreatorRequest) -> dict[str, object]:
    """What is left of the quota, and what has been spent."""
    return {
        "allowance": limits.allowance(request.user),
        "today": limits.spending(owner=request.user, since=limits.start_of_today()),
        "total": limits.spending(owner=request.user),
    }

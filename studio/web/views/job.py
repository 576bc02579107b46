"""A job, while it runs and afterwards."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from studio.jobs.models import Job
from studio.jobs.services import AlreadyRetried, cancel_job, retry_job
from studio.refusals import Refused
from studio.web.finding import CreatorRequest, own_job, readable_job
from studio.web.wording import translate


def job(request: CreatorRequest, job_id: int) -> HttpResponse:
    job = readable_job(request, job_id)
    judged = job.last_judged() if job.ended else None
    context: dict[str, Any] = {"job": job, "is_own": job.owner_id == request.user.pk, "judged": judged}
    if job.status in (Job.Status.FAILED, Job.Status.CANCELLED):
        context |= {"playable": job.last_play(), "by_hand": job.kind == "check"}
        return render(request, "web/job_failed.html", context)
    return render(request, "web/job.html", context)


@require_POST
def cancel(request: CreatorRequest, job_id: int) -> HttpResponse:
    cancel_job(job=own_job(request, job_id))
    return redirect("web:job", job_id)


@require_POST
def retry(request: CreatorRequest, job_id: int) -> HttpResponse:
    try:
        job_id = retry_job(job=own_job(request, job_id)).pk
    except Refused as error:
        messages.error(request, translate(error.message))
        if isinstance(error, AlreadyRetried):
            job_id = error.retry.pk
    return redirect("web:job", job_id)

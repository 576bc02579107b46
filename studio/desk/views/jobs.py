"""Every job and every model call, whoever they belong to."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from harness.messages import say
from studio.audit.log import record
from studio.desk.filters import CallFilter, JobFilter
from studio.desk.trail import trail_of
from studio.gallery.models import Submission
from studio.jobs.models import Job, ModelCall, Step
from studio.jobs.services import cancel_job, rerun_job
from studio.refusals import Refused
from studio.web.finding import CreatorRequest, number_in, page_of
from studio.web.stale import check_seen, deciding


def jobs(request: CreatorRequest) -> HttpResponse:
    form = JobFilter(request.GET)
    page = page_of(request, form.rows().prefetch_related("owner"))
    judged = Step.objects.filter(job__in=list(page), verdict_json__isnull=False).order_by("number")
    last_judged = {step.job_id: step for step in judged}
    rows = [(job, last_judged.get(job.pk)) for job in page]
    return render(request, "desk/jobs.html", {"form": form, "page": page, "rows": rows})


def job(request: CreatorRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.select_related("owner", "version__game").defer("input"), pk=job_id)
    context = {
        "job": job,
        "trail": trail_of(job),
        "report": job.result.get("report"),
        "reruns": job.reruns.light().order_by("pk"),
        "reviewed": Submission.objects.filter(review_job=job).first(),
    }
    return render(request, "desk/job.html", context)


@require_POST
def rerun(request: CreatorRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job.objects.filter(kind__in=Job.MAKING), pk=job_id)
    with deciding(request):
        check_seen(request, trail_of(job).facts)
        if (step := number_in(request.POST.get("step"))) is None:
            raise Refused("invalid", say("Choose the step to run again from."))
        again = rerun_job(job=job, from_step=step)
        action = say("Ran job {job} again from step {step}.", job=job.pk, step=step)
        record(by=request.user, action=action, link=reverse("desk:job", args=[again.pk]))
        return redirect("desk:job", again.pk)
    return redirect("desk:job", job.pk)


@require_POST
def cancel(request: CreatorRequest, job_id: int) -> HttpResponse:
    link = reverse("desk:job", args=[job_id])
    if cancel_job(job=get_object_or_404(Job, pk=job_id)):
        record(by=request.user, action=say("Cancelled job {job}.", job=job_id), link=link)
    else:
        messages.error(request, gettext("The job had ended already, so it was not cancelled."))
    return redirect(link)


def calls(request: CreatorRequest) -> HttpResponse:
    form = CallFilter(request.GET)
    page = page_of(request, form.rows().prefetch_related("owner"))
    return render(request, "desk/calls.html", {"form": form, "page": page})


def call(request: CreatorRequest, call_id: int) -> HttpResponse:
    return render(request, "desk/call.html", {"row": get_object_or_404(ModelCall, pk=call_id)})

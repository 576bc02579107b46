"""Files that a person brings: a ZIP, or an edit by hand. Both go through the gates as a job."""

from pathlib import PurePath

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from harness.messages import ExplainedError
from harness.project.files import Files
from studio.games.models import Version
from studio.jobs.models import Job
from studio.jobs.services import Terms, placement_for, start_check
from studio.refusals import Refused
from studio.web.archive import read_zip
from studio.web.display.failures import fault_of
from studio.web.drafts import taken
from studio.web.finding import CreatorRequest, own_job, own_version
from studio.web.forms import FilesForm, ImportForm, refuse


def import_zip(request: CreatorRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    status = 200
    if form.is_valid():
        archive = form.cleaned_data["archive"]
        title = form.cleaned_data["title"] or PurePath(archive.name).stem
        try:
            job = start_check(owner=request.user, files=read_zip(archive), words=title)
        except ExplainedError as error:
            status = refuse(form, error)
        else:
            return redirect("web:job", job.pk)
    return render(request, "web/import.html", {"form": form}, status=status)


def edit_version(request: CreatorRequest, version_id: int) -> HttpResponse:
    version = own_version(request, version_id)
    return edit(request, version.files, base=version)


def edit_again(request: CreatorRequest, job_id: int) -> HttpResponse:
    """The files of an edit or an import that did not pass, so that no work is lost."""
    job = own_job(request, job_id)
    if job.kind != "check" or "files" not in job.input or (job.game and job.game.deleted_at):
        raise Http404
    return edit(request, job.input["files"], base=job.base_version, job=job)


def edit(request: CreatorRequest, files: Files, *, base: Version | None, job: Job | None = None) -> HttpResponse:
    form = FilesForm(request.POST if request.method == "POST" else None, files)
    status = 200
    if form.is_valid():
        edited, before = form.edited_project(), base.files if base else {}
        changed = [name for name in edited | before if edited.get(name) != before.get(name)]
        if not changed:
            form.add_error(None, gettext("Nothing was changed, so there is nothing to save."))
        else:
            words = job.words if job and not base else ", ".join(changed)
            placement = job.placement if job else placement_for(base, on_purpose="branch" in request.GET)
            try:
                terms = Terms(placement=placement)
                started = start_check(owner=request.user, files=edited, words=words, base_version=base, terms=terms)
            except Refused as error:
                status = refuse(form, error)
            else:
                return taken(request, redirect("web:job", started.pk))
    fault = fault_of(job) if job and not form.is_bound else None
    return render(request, "web/edit.html", {"form": form, "base": base, "job": job, "fault": fault}, status=status)

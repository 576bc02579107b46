"""The studio's switches, and the levels."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.forms import ModelForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from harness.messages import Message, say
from studio.accounts.models import Level
from studio.desk.audit import record
from studio.desk.forms import ControlsForm, LevelFormSet, PolicyForm, changes_in
from studio.gallery.models import PublishingPolicy
from studio.jobs.limits import spending, start_of_today
from studio.jobs.models import Controls
from studio.web.finding import CreatorRequest


def settings(request: CreatorRequest) -> HttpResponse:
    if request.method != "POST":
        return show(request)
    forms = switch_forms(request.POST)
    if not all(form.is_valid() for form in forms):
        return show(request, switches=forms, status=400)
    return save(request, [(form, say("Studio")) for form in forms])


@require_POST
def levels(request: CreatorRequest) -> HttpResponse:
    formset = level_forms(request.POST)
    if not formset.is_valid():
        return show(request, levels=formset, status=400)
    return save(request, [(form, say("Level {name}", name=form.instance.name)) for form in formset])


def switch_forms(data: Any = None) -> list[ModelForm]:
    return [ControlsForm(data, instance=Controls.load()), PolicyForm(data, instance=PublishingPolicy.current())]


def level_forms(data: Any = None) -> Any:
    return LevelFormSet(data, queryset=Level.objects.annotate(people=Count("users")).order_by("pk"))


@transaction.atomic
def save(request: CreatorRequest, forms: list[tuple[ModelForm, Message]]) -> HttpResponse:
    for form, subject in forms:
        if form.has_changed():
            form.save()
            for change in changes_in(form, subject):
                record(by=request.user, action=change, link=reverse("desk:settings"))
    messages.success(request, gettext("Saved."))
    return redirect("desk:settings")


def show(request: CreatorRequest, *, status: int = 200, **refused: Any) -> HttpResponse:
    context = {"switches": switch_forms(), "levels": level_forms(), "spent": spending(since=start_of_today())}
    return render(request, "desk/settings.html", context | refused, status=status)

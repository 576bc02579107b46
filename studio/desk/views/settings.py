"""The studio's switches, and the levels."""

from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.forms import ModelForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from harness.messages import Message, say
from studio.accounts.models import Level
from studio.audit.log import record
from studio.desk.forms import ControlsForm, LevelFormSet, changes_in, facts_of, own_edits
from studio.jobs.limits import spending, start_of_today
from studio.jobs.models import Controls
from studio.web.finding import CreatorRequest
from studio.web.stale import check_seen, deciding


def settings(request: CreatorRequest) -> HttpResponse:
    if request.method != "POST":
        return show(request)
    with deciding(request):
        form = ControlsForm(request.POST, instance=Controls.load())
        check_seen(request, facts_of(form))
        return save(request, [(form, say("Studio"))]) if form.is_valid() else show(request, switches=form, status=400)
    return show(request, switches=ControlsForm(own_edits(request, form), instance=Controls.load()), status=409)


@require_POST
def levels(request: CreatorRequest) -> HttpResponse:
    with deciding(request):
        formset = level_forms(request.POST)
        check_seen(request, facts_of(*formset))
        if formset.is_valid():
            return save(request, [(form, say("Level {name}", name=form.instance.name)) for form in formset])
        return show(request, levels=formset, status=400)
    return show(request, levels=level_forms(own_edits(request, *formset)), status=409)


def level_forms(data: Any = None) -> Any:
    return LevelFormSet(data, queryset=Level.objects.annotate(people=Count("users")).order_by("pk"))


def save(request: CreatorRequest, forms: list[tuple[ModelForm, Message]]) -> HttpResponse:
    for form, subject in forms:
        if form.has_changed():
            form.save()
            for change in changes_in(form, subject):
                record(by=request.user, action=change, link=reverse("desk:settings"))
    messages.success(request, gettext("Saved."))
    return redirect("desk:settings")


def show(request: CreatorRequest, *, status: int = 200, **refused: Any) -> HttpResponse:
    switches, levels = ControlsForm(instance=Controls.load()), level_forms()
    context = {
        "switches": switches,
        "switch_facts": facts_of(switches),
        "levels": levels,
        "level_facts": facts_of(*levels),
        "spent": spending(since=start_of_today()),
    }
    return render(request, "desk/settings.html", context | refused, status=status)

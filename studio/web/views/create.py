"""The idea box."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy

from generation.state import Request
from studio.endpoints.current import gateway
from studio.jobs.limits import allowance
from studio.jobs.services import Terms, start_create
from studio.refusals import Refused
from studio.web.drafts import taken
from studio.web.finding import CreatorRequest, number_in
from studio.web.forms import IdeaForm, refuse
from studio.web.views.library import game_cards, open_jobs

# Each fits a starter, so that they also work with no model.
EXAMPLES = [
    ("🐱", gettext_lazy("A cat catches falling fish")),
    ("🚀", gettext_lazy("A rocket dodges comets in space")),
    ("🦖", gettext_lazy("A dinosaur runs and jumps over cactuses")),
    ("🍓", gettext_lazy("Match pairs of fruit cards")),
    ("🐝", gettext_lazy("A bee flaps through gaps in the forest")),
    ("🐍", gettext_lazy("A snake eats apples and grows")),
]


def create(request: CreatorRequest) -> HttpResponse:
    form = IdeaForm(request.POST if request.method == "POST" else None, initial={"idea": earlier_idea(request)})
    status = 200
    if form.is_valid():
        wanted = Request(idea=form.cleaned_data["idea"], route=form.cleaned_data["route"] or "auto")
        try:
            job = start_create(owner=request.user, request=wanted, terms=Terms(model=form.cleaned_data["model"]))
        except Refused as error:
            status = refuse(form, error)
        else:
            return taken(request, redirect("web:job", job.pk))
    models = gateway()
    context = {
        "form": form,
        "examples": EXAMPLES,
        "has_model": models is not None,
        "models": models.routes.choices if models else [],
        "allowance": allowance(request.user),
        "jobs": open_jobs(request.user),
        "games": game_cards(request.user)[:5],
    }
    return render(request, "web/create.html", context, status=status)


def earlier_idea(request: CreatorRequest) -> str:
    """`?from=JOB` starts from that job's idea, which may be too long for a URL."""
    job = request.user.jobs.light().filter(pk=number_in(request.GET.get("from")) or 0).first()
    return job.words if job else ""

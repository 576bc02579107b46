"""The Models page: endpoints, models, roles, tests and trials."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from generation.llm import ModelError
from generation.llm.probe import Trait, examine, examine_image_model
from harness.messages import ExplainedError, Message, say
from studio.audit.log import record
from studio.batches.trials import IDEAS, latest_trials, start_trial
from studio.desk.forms import changes_in, facts_of, own_edits
from studio.desk.model_forms import ConnectForm, OfferedModelForm, RolesForm, TrialForm
from studio.endpoints import services
from studio.endpoints.current import environment_gateway, gateway
from studio.endpoints.models import Endpoint, OfferedModel
from studio.jobs.calls import models_to_test
from studio.refusals import Refused
from studio.web.finding import CreatorRequest
from studio.web.forms import refuse
from studio.web.stale import check_seen, deciding

GONE = say("That page was out of date, so nothing was done. {changes}", changes=say("It has been removed."))


def page(request: CreatorRequest, *, status: int = 200, edited: Any = None, **shown: Any) -> HttpResponse:
    """`edited` is a model's form that was refused; `shown` replaces other parts of the page."""
    configured, in_environment = gateway(), environment_gateway()
    forms = {model.name: OfferedModelForm(instance=model) for model in OfferedModel.objects.all()}
    facts = {name: facts_of(form) for name, form in forms.items()}
    if edited:
        forms[edited.instance.name] = edited
    context = {
        "in_environment": in_environment,
        "models": [
            {"model": model, "form": None if in_environment else forms.get(name), "facts": facts.get(name)}
            for name, model in (configured.routes.models | configured.routes.image_models if configured else {}).items()
        ],
        "endpoints": Endpoint.objects.all(),
        "connect": ConnectForm(),
        "roles": RolesForm(),
        "setup_facts": services.setup_facts(),
        "trial": TrialForm(),
        "trials": latest_trials(),
        "trial_ideas": IDEAS,
    }
    return render(request, "desk/models.html", context | shown, status=status)


def check_editable() -> None:
    if environment_gateway():
        raise Refused("conflict", say("The models are set in the environment, which wins over this page."))


def done(request: CreatorRequest, *actions: Message) -> HttpResponse:
    for action in actions:
        record(by=request.user, action=action, link=reverse("desk:models"))
    messages.success(request, gettext("Saved."))
    return redirect("desk:models")


def find(kind: Any, pk: int) -> Any:
    check_editable()
    if (found := kind.objects.filter(pk=pk).first()) is None:
        raise Refused("conflict", GONE)
    return found


@sensitive_post_parameters("key")
@require_POST
def connect(request: CreatorRequest) -> HttpResponse:
    form, status = ConnectForm(request.POST), 400
    if form.is_valid():
        try:
            check_editable()
            # Outside the lock, since the endpoint may be slow.
            endpoint = services.find_endpoint(address=form.cleaned_data["address"], key=form.cleaned_data["key"])
        except ExplainedError as error:
            status = refuse(form, error)
        else:
            with deciding(request):
                services.save_endpoint(endpoint)
                return done(request, say("Connected {url}.", url=endpoint.base_url))
    return page(request, connect=form, status=status)


@require_POST
def add(request: CreatorRequest, endpoint_id: int) -> HttpResponse:
    with deciding(request):
        name = request.POST.get("name", "").strip()
        services.add_model(endpoint=find(Endpoint, endpoint_id), name=name)
        return done(request, say("Added the model {model}.", model=name))
    return redirect("desk:models")


@require_POST
def remove(request: CreatorRequest, endpoint_id: int = 0, model_id: int = 0) -> HttpResponse:
    with deciding(request):
        thing = find(OfferedModel, model_id) if model_id else find(Endpoint, endpoint_id)
        check_seen(request, services.setup_facts())
        services.remove(thing)
        return done(request, say("Removed {name} from the models.", name=str(thing)))
    return redirect("desk:models")


@require_POST
def edit(request: CreatorRequest, model_id: int) -> HttpResponse:
    form = None
    with deciding(request):
        form = OfferedModelForm(request.POST, instance=find(OfferedModel, model_id))
        check_seen(request, facts_of(form))
        if not form.is_valid():
            return page(request, edited=form, status=400)
        form.save()
        return done(request, *changes_in(form, form.instance.name))
    edited = form and OfferedModelForm(own_edits(request, form), instance=OfferedModel.objects.get(pk=model_id))
    return page(request, edited=edited, status=409)


@require_POST
def roles(request: CreatorRequest) -> HttpResponse:
    with deciding(request):
        check_editable()
        check_seen(request, services.setup_facts())
        form = RolesForm(request.POST)
        if not form.is_valid():
            return page(request, roles=form, status=400)
        services.assign_roles(form.cleaned_data)
        return done(request, *services.setup_facts())
    return redirect("desk:models")


@require_POST
def test(request: CreatorRequest) -> HttpResponse:
    name = request.POST.get("model", "")
    try:
        configured = gateway()
        if configured and name in configured.routes.image_models:
            traits = list(examine_image_model(models_to_test(request.user, ""), configured.routes.image_models[name]))
        else:
            traits = list(examine(models_to_test(request.user, name)))
    except (ModelError, Refused) as error:
        traits = [Trait(False, say("It did not answer. {cause}", cause=error.message))]
    return page(request, tested=name, traits=traits)


@require_POST
def trial(request: CreatorRequest) -> HttpResponse:
    form = TrialForm(request.POST)
    if not form.is_valid():
        return page(request, trial=form, status=400)
    with deciding(request):
        return redirect(start_trial(by=request.user, **form.cleaned_data))
    return redirect("desk:models")

"""Inviting people, and setting what they may do."""

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from harness.messages import Message, say
from studio.accounts.models import User
from studio.accounts.services import invite, password_path
from studio.audit.log import record
from studio.desk.filters import PeopleFilter
from studio.desk.forms import InviteForm, PersonForm, changes_in, facts_of, own_edits
from studio.jobs.limits import allowance, spending, start_of_today
from studio.refusals import Refused
from studio.web.finding import CreatorRequest, page_of
from studio.web.forms import refuse
from studio.web.stale import check_seen, deciding
from studio.web.wording import clock_time


def people(request: CreatorRequest) -> HttpResponse:
    invitation = InviteForm(request.POST if request.method == "POST" else None)
    if invitation.is_valid():
        try:
            user = invite(**invitation.cleaned_data)
        except Refused as refusal:
            refuse(invitation, refusal)
        else:
            role = say("an admin") if user.is_staff else say("a creator")
            action = say("Invited {name} as {role}.", name=user.username, role=role)
            record(by=request.user, action=action, link=reverse("desk:person", args=[user.pk]))
            return show_link(request, user)
    form = PeopleFilter(request.GET)
    context = {"form": form, "page": page_of(request, form.rows().select_related("level")), "invitation": invitation}
    return render(request, "desk/people.html", context, status=400 if invitation.errors else 200)


def person_form(request: CreatorRequest, user_id: int, data: QueryDict | None = None) -> PersonForm:
    user = get_object_or_404(User, pk=user_id, is_service=False)
    return PersonForm(data, instance=user, is_self=user == request.user)


def person(request: CreatorRequest, user_id: int) -> HttpResponse:
    if request.method != "POST":
        return show_person(request, person_form(request, user_id))
    with deciding(request):
        form = person_form(request, user_id, request.POST)
        check_seen(request, facts_of(form))
        if not form.is_valid():
            return show_person(request, form, status=400)
        form.instance.save(update_fields=form.changed_data)
        for change in changes_in(form, form.instance.username):
            record(by=request.user, action=change, link=request.path)
        messages.success(request, gettext("Saved."))
        return redirect("desk:people")
    return show_person(request, person_form(request, user_id, own_edits(request, form)), status=409)


def link_facts(user: User) -> list[Message]:
    """Reloading the page that shows a link must not replace the link, which may have been sent."""
    made_at = user.link_made_at
    return [say("A password link was made at {time}.", time=clock_time(made_at))] if made_at else []


def show_person(request: CreatorRequest, form: PersonForm, *, status: int = 200) -> HttpResponse:
    user = form.instance
    context = {
        "person": user,
        "form": form,
        "facts": facts_of(form),
        "link_facts": link_facts(user),
        "allowance": allowance(user),
        "spent": spending(owner=user, since=start_of_today()),
        "games": user.games.filter(deleted_at=None).count(),
    }
    return render(request, "desk/person.html", context, status=status)


@require_POST
def new_link(request: CreatorRequest, user_id: int) -> HttpResponse:
    with deciding(request):
        user = get_object_or_404(User, pk=user_id, is_service=False)
        if not user.is_active:
            raise Refused("conflict", say("This account is switched off, so it gets no link."))
        check_seen(request, link_facts(user))
        action = say("Made a password link for {name}.", name=user.username)
        record(by=request.user, action=action, link=reverse("desk:person", args=[user_id]))
        return show_link(request, user)
    return redirect("desk:person", user_id)


@never_cache
def show_link(request: CreatorRequest, user: User) -> HttpResponse:
    return render(request, "desk/link.html", {"person": user, "path": password_path(user, by=request.user)})

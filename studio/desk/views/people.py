"""Inviting people, and setting what they may do."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from harness.messages import say
from studio.accounts.models import User
from studio.accounts.services import invite, password_path
from studio.desk.audit import record
from studio.desk.filters import PeopleFilter, page_of
from studio.desk.forms import InviteForm, PersonForm, changes_in
from studio.jobs.limits import allowance, spending, start_of_today
from studio.refusals import Refused
from studio.web.finding import CreatorRequest
from studio.web.refusing import refuse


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


def person(request: CreatorRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id, is_service=False)
    form = PersonForm(request.POST if request.method == "POST" else None, instance=user, is_self=user == request.user)
    if form.is_valid():
        with transaction.atomic():
            user.save(update_fields=form.changed_data)
            for change in changes_in(form, user.username):
                record(by=request.user, action=change, link=request.path)
        messages.success(request, gettext("Saved."))
        return redirect("desk:people")
    context = {
        "person": user,
        "form": form,
        "allowance": allowance(user),
        "spent": spending(owner=user, since=start_of_today()),
        "games": user.games.filter(deleted_at=None).count(),
    }
    return render(request, "desk/person.html", context, status=400 if form.errors else 200)


@require_POST
def new_link(request: CreatorRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, pk=user_id, is_service=False, is_active=True)
    action = say("Made a password link for {name}.", name=user.username)
    record(by=request.user, action=action, link=reverse("desk:person", args=[user_id]))
    return show_link(request, user)


@never_cache
def show_link(request: CreatorRequest, user: User) -> HttpResponse:
    return render(request, "desk/link.html", {"person": user, "path": password_path(user)})

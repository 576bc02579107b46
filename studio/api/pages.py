"""The page on which people issue and revoke keys."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import F, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from harness.messages import Message, say
from studio.accounts.models import User
from studio.accounts.services import service_account
from studio.api.keys import issue_key, revoke_key
from studio.api.models import ApiKey
from studio.audit.log import record
from studio.web.finding import CreatorRequest, page_of
from studio.web.stale import check_seen, deciding

KEYS_A_PAGE = 50


class KeyForm(forms.Form):
    label = forms.CharField(label=gettext_lazy("What is it for?"), max_length=80)


class AdminKeyForm(KeyForm):
    service = forms.SlugField(
        label=gettext_lazy("Service"),
        max_length=40,
        required=False,
        help_text=gettext_lazy(
            "Leave it empty for a key of your own. A service has no quota, and keys with the same service name "
            "share its jobs and games."
        ),
    )


def keys_in_reach(user: User) -> QuerySet[ApiKey]:
    return ApiKey.objects.all() if user.is_staff else user.api_keys.all()


def key_facts(user: User) -> list[Message]:
    """Reloading the page that shows a new key sends its form again, with the facts from before that key."""
    newest = keys_in_reach(user).filter(Q(owner=user) | Q(owner__is_service=True)).order_by("pk").last()
    if newest is None:
        return []
    return [say("The key {name} has been issued. If you did not copy it, revoke it.", name=str(newest))]


@never_cache
def keys(request: CreatorRequest) -> HttpResponse:
    """List and issue keys. A new secret is shown in the answer itself: a redirect would have to store it."""
    form_class = AdminKeyForm if request.user.is_staff else KeyForm
    form, secret = form_class(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        with deciding(request):
            check_seen(request, key_facts(request.user))
            service = form.cleaned_data.get("service")
            owner = service_account(service) if service else request.user
            key, secret = issue_key(owner=owner, label=form.cleaned_data["label"])
            action = say("Issued the key {name} for {owner}.", name=str(key), owner=owner.username)
            record(by=request.user, action=action, link=reverse("api:keys"))
            form = form_class()
    rows = keys_in_reach(request.user).select_related("owner").order_by(F("revoked_at").desc(nulls_first=True), "-pk")
    context = {
        "form": form,
        "secret": secret,
        "facts": key_facts(request.user),
        "page": page_of(request, rows, KEYS_A_PAGE),
        "has_key_in_settings": request.user.is_staff and bool(settings.SERVICE_KEY),
    }
    return render(request, "api/keys.html", context)


@require_POST
def revoke(request: CreatorRequest, key_id: int) -> HttpResponse:
    key = get_object_or_404(keys_in_reach(request.user), pk=key_id)
    if revoke_key(key=key):
        action = say("Revoked the key {name} of {owner}.", name=str(key), owner=key.owner.username)
        record(by=request.user, action=action, link=reverse("api:keys"))
    messages.success(request, gettext("The key no longer works."))
    return redirect("api:keys")

"""The admins' page of callbacks."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from harness.messages import say
from studio.accounts.access import admin_required
from studio.audit.log import record
from studio.backend import delivery
from studio.backend.models import Callback
from studio.database.storable import storable
from studio.web.finding import CreatorRequest, page_of
from studio.web.stale import check_seen, deciding

CALLBACKS_A_PAGE = 50


@admin_required
def callbacks(request: HttpRequest) -> HttpResponse:
    status, trace_id = (storable(request.GET.get(name, "")).strip() for name in ("status", "trace"))
    rows = Callback.objects.select_related("dispatch__service").order_by("-pk")
    if status:
        rows = rows.filter(status=status)
    if trace_id:
        rows = rows.filter(dispatch__trace_id=trace_id)
    page = page_of(request, rows, CALLBACKS_A_PAGE)
    context = {"page": page, "statuses": Callback.Status.choices, "status": status, "trace_id": trace_id}
    return render(request, "backend/callbacks.html", context)


@admin_required
def body(request: HttpRequest, callback_id: int) -> HttpResponse:
    callback = get_object_or_404(Callback, pk=callback_id)
    return HttpResponse(callback.body, content_type="application/json; charset=utf-8")


@admin_required
@require_POST
def resend(request: CreatorRequest, callback_id: int) -> HttpResponse:
    with deciding(request):
        callback = get_object_or_404(Callback, pk=callback_id)
        check_seen(request, callback.facts)
        delivery.resend(callback_id)
        trace = callback.dispatch.trace_id
        action = say("Sent the callback of {trace} again.", trace=trace)
        record(by=request.user, action=action, link=reverse("backend:callbacks", query={"trace": trace}))
        messages.success(request, _("The callback is being sent again."))
    return redirect("backend:callbacks")

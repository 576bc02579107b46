"""The audit log, and dismissing an alert."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from harness.messages import Message, say
from studio.audit.log import record
from studio.audit.models import Alert
from studio.desk.filters import AuditFilter, page_of
from studio.web.finding import CreatorRequest


def audit(request: CreatorRequest) -> HttpResponse:
    form = AuditFilter(request.GET)
    page = page_of(request, form.rows().prefetch_related("by"))
    return render(request, "desk/audit.html", {"form": form, "page": page})


@require_POST
def dismiss(request: CreatorRequest, alert_id: int) -> HttpResponse:
    if alert := Alert.objects.filter(pk=alert_id).first():
        action = say("Dismissed an alert: {alert}", alert=Message.model_validate(alert.message))
        record(by=request.user, action=action, link=alert.link)
        alert.delete()
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "desk:queue")

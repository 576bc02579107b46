"""The audit log, and dismissing an alert."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from harness.messages import Message, say
from studio.audit.log import record
from studio.audit.models import Alert
from studio.desk.filters import AuditFilter
from studio.web.finding import CreatorRequest, our_path, page_of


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
    return redirect(our_path(request.POST.get("next", "")) or "desk:queue")

from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from studio.audit.models import Alert
from studio.gallery.models import Submission
from studio.jobs.limits import is_at_cap
from studio.jobs.models import Controls

register = template.Library()

MOST_ALERTS = 3
TABS = [
    ("desk:queue", "inbox", _("Review")),
    ("desk:jobs", "list-checks", _("Jobs")),
    ("desk:calls", "messages-square", _("Calls")),
    ("batches:index", "layers", _("Batches")),
    ("desk:dashboard", "chart-column", _("Dashboard")),
    ("desk:people", "users", _("People")),
    ("backend:callbacks", "webhook", _("Callbacks")),
    ("desk:models", "plug", _("Models")),
    ("desk:settings", "settings", _("Settings")),
    ("desk:audit", "scroll-text", _("Audit log")),
]
KINDS = {
    "create": _("Create"),
    "change": _("Change"),
    "check": _("Check"),
    "review": _("Review"),
    "batch": _("Batch"),
    "batch_idea": _("Batch idea"),
    "evaluation": _("Evaluation"),
    "second_review": _("Second review"),
    "drift": _("Drift check"),
}


@register.inclusion_tag("desk/_header.html", takes_context=True)
def desk_header(context: template.RequestContext) -> dict[str, Any]:
    controls = Controls.load()
    return {
        "request": context.request,
        "tabs": TABS,
        "waiting": Submission.objects.live().to_decide().exclude(content_review=Submission.Review.PENDING).count(),
        "alerts": Alert.objects.order_by("-pk")[:MOST_ALERTS],
        "paused": controls.paused,
        "cap": controls.daily_cap_dollars if is_at_cap(controls) else None,
    }


@register.filter
def kind_name(kind: str) -> str:
    return str(KINDS.get(kind, kind))

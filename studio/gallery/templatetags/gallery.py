from django import template
from django.conf import settings
from django.http import HttpRequest

from studio.gallery.standing import standing_of, standings

register = template.Library()
register.filter(standings)
register.filter(standing_of)

TONES = {
    "reviewing": "info",
    "waiting": "warn",
    "approved": "ok",
    "rejected": "bad",
    "taken_down": "bad",
    "clean": "ok",
    "findings": "warn",
    "not_reviewed": "warn",
    "unsafe": "bad",
    "failed": "bad",
    "P0": "bad",
    "P1": "warn",
    "accept": "ok",
    "kill": "bad",
    "infra": "warn",
}


@register.filter
def tone(state: str) -> str:
    """The badge colour of a submission's status, a review's result, a severity or a decision."""
    return TONES.get(state, "")


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.simple_tag
def absolute(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)

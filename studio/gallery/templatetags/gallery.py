from urllib.parse import urlsplit

from django import template
from django.conf import settings
from django.http import HttpRequest

from studio.gallery.models import Link
from studio.gallery.pictures import qr_code
from studio.gallery.standing import standing_of, standings

register = template.Library()
register.filter(standings)
register.filter(standing_of)
register.filter("link_of", lambda game: Link.of(game))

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


@register.filter
def score(number: float | None) -> str:
    return "–" if number is None else f"{round(number, 2):.15g}"


@register.inclusion_tag("gallery/_address.html")
def address(request: HttpRequest, path: str) -> dict[str, object]:
    """A public page's address, to copy or to scan."""
    url = absolute(request, path)
    return {
        "url": url,
        "qr_code": qr_code(url),
        "is_local": urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1"),
    }


@register.simple_tag
def absolute(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)

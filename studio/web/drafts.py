"""The server's part in keeping what people type. The drafts themselves stay in the browser: see static/js/drafts.js."""

import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from studio.accounts.models import User

COOKIE = "taken_drafts"
STAMP = re.compile(r"[0-9]{1,10}-[0-9]{1,10}")
STAMPS_KEPT = 5
KEEP_SECONDS = 14 * 24 * 3600


def draft_owner(user: User) -> str:
    """Names a user's drafts. An id alone would be shared with whoever has it in a later studio at this address."""
    return salted_hmac("drafts", str(user.pk), algorithm="sha256").hexdigest()[:16]


def taken(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Have the browser drop the draft that this request sent. After any other answer, or none, it keeps it."""
    stamps = STAMP.findall(f"{request.POST.get('draft', '')} {request.COOKIES.get(COOKIE, '')}")[:STAMPS_KEPT]
    response.set_cookie(
        COOKIE, ".".join(stamps), max_age=KEEP_SECONDS, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE
    )
    return response

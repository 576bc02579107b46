"""The one way in which game code is sent to a person's browser."""

from django.http import HttpResponse

from harness.project.page import CONTENT_SECURITY_POLICY, game_page
from harness.verdict import Replay
from studio.web.wording import translate


def game_response(bundle: str, *, title: str = "", replay: Replay | None = None) -> HttpResponse:
    """The sandbox is in a header, so the game has no origin and no network also when its URL is opened directly."""
    return HttpResponse(
        game_page(bundle, title=title, replay=replay, translate=translate),
        headers={
            "Content-Security-Policy": CONTENT_SECURITY_POLICY,
            "X-Frame-Options": "SAMEORIGIN",
            "Referrer-Policy": "no-referrer",
        },
    )

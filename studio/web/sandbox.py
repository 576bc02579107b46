"""The one way in which game code is sent to a person's browser."""

from django.http import HttpResponse
from django.utils.translation import get_language

from harness.project.page import CONTENT_SECURITY_POLICY, game_page
from harness.verdict import Replay
from studio.games.models import Version
from studio.web.wording import translate


def game_response(bundle: str, *, title: str = "", replay: Replay | None = None) -> HttpResponse:
    """The sandbox is in a header, so the game has no origin and no network also when its URL is opened directly."""
    return HttpResponse(
        game_page(bundle, title=title, replay=replay, translate=translate, language=get_language() or ""),
        headers={
            "Content-Security-Policy": CONTENT_SECURITY_POLICY,
            "X-Frame-Options": "SAMEORIGIN",
            "Referrer-Policy": "no-referrer",
        },
    )


def offline_page(version: Version) -> str:
    """A file to take away. Files from other studios may share its storage, so the game's id alone would not do."""
    game = version.game
    return game_page(version.bundle, title=game.title, save_as=f"{game.pk}-{game.created_at:%Y%m%d%H%M%S%f}")

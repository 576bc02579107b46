"""Joining a scoreboard under a nickname."""

import unicodedata
from datetime import timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from harness.messages import say
from studio.players.models import MAX_NICKNAME_CHARS, Player, Scoreboard
from studio.refusals import Refused

MAX_PLAYERS = 5000
# A whole school may share one address.
JOINS_PER_ADDRESS_AND_HOUR = 600
JOINER = "\u200d"
# Letters and signs that draw nothing.
BLANKS = "\u115f\u1160\u2800\u3164\uffa0"


def clean_nickname(text: str) -> str:
    """Without what cannot be seen, or turns the text around it. The joiner stays, as some emoji need it."""
    spaced = " ".join(unicodedata.normalize("NFC", text[:1000]).split())
    seen = (c for c in spaced if c == JOINER or not (unicodedata.category(c) in ("Cc", "Cf", "Cs") or c in BLANKS))
    nickname = " ".join("".join(seen).split()).strip(f" {JOINER}")
    if len(nickname) > MAX_NICKNAME_CHARS or all(unicodedata.category(c)[0] in "MZC" for c in nickname):
        raise Refused("invalid", say("A nickname has 1 to {limit} characters.", limit=MAX_NICKNAME_CHARS))
    return nickname


def join(*, scoreboard: Scoreboard, nickname: str, slug: str, browser: str, visitor: str) -> Player:
    """The player with this nickname in this browser, who is added if they are new."""
    nickname = clean_nickname(nickname)
    folded = unicodedata.normalize("NFKC", nickname).casefold()
    with transaction.atomic():
        Scoreboard.objects.select_for_update().get(pk=scoreboard.pk)
        namesakes = scoreboard.players.filter(folded=folded)
        if known := namesakes.filter(slug=slug, browser=browser).first():
            return known
        if scoreboard.players.count() >= MAX_PLAYERS:
            raise Refused("conflict", say("This game's list of players is full. You can play without a nickname."))
        lately = scoreboard.players.filter(visitor=visitor, joined_at__gt=timezone.now() - timedelta(hours=1))
        if lately.count() >= JOINS_PER_ADDRESS_AND_HOUR:
            raise Refused("throttled", say("Too many players have joined from your network. Try again in an hour."))
        return Player.objects.create(
            scoreboard=scoreboard,
            nickname=nickname,
            namesake=namesakes.aggregate(last=Max("namesake", default=0))["last"] + 1,
            folded=folded,
            slug=slug,
            browser=browser,
            visitor=visitor,
        )

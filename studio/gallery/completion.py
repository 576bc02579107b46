"""The completion rate: the share of real players' rounds that reach their end."""

import ipaddress
import secrets
from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from harness.messages import say
from studio.accounts.access import client_address
from studio.audit.log import alert_admins
from studio.gallery.models import CountedRound, Listing

ROUNDS_PER_VISITOR = 3
SHORTEST_ROUND = timedelta(seconds=1)
# A game is ranked as if it had this many more rounds at the unplayed rank, so a few rounds move it only a little.
PRIOR_ROUNDS = 10
FLAG_BELOW = 0.2
FLAG_FROM_ROUNDS = 10


def visitor_of(request: HttpRequest) -> str:
    """A hash of the account, or else of the network address. A cookie would not do: anyone can have many."""
    who = f"user {request.user.pk}" if request.user.is_authenticated else network_of(client_address(request))
    return salted_hmac("gallery visitor", who, algorithm="sha256").hexdigest()


def network_of(address: str) -> str:
    """The address, or for IPv6 its /64, all of which one subscriber can use."""
    with suppress(ValueError):
        parsed = ipaddress.IPv6Address(address)
        return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
    return address


@transaction.atomic
def start_round(*, listing: Listing, visitor: str) -> str | None:
    """Count a round and return the token that finishes it, or None if this visitor's rounds have all been counted."""
    listing = Listing.objects.select_for_update().get(pk=listing.pk)
    if listing.rounds.filter(visitor=visitor).count() >= ROUNDS_PER_VISITOR:
        return None
    started = listing.rounds.create(visitor=visitor, token=secrets.token_hex(16))
    listing.rounds_started += 1
    rank_again(listing)
    return started.token


@transaction.atomic
def finish_round(*, listing: Listing, token: str) -> None:
    """Count a round as finished: once, and not sooner than a person could have played one."""
    listing = Listing.objects.select_for_update().get(pk=listing.pk)
    playing = CountedRound.objects.filter(listing=listing, token=token, finished=False)
    if playing.filter(started_at__lte=timezone.now() - SHORTEST_ROUND).update(finished=True):
        listing.rounds_finished += 1
        rank_again(listing)


def rank_again(listing: Listing) -> None:
    started, finished = listing.rounds_started, listing.rounds_finished
    listing.rank = (finished + PRIOR_ROUNDS * Listing.UNPLAYED_RANK) / (started + PRIOR_ROUNDS)
    was_flagged = listing.flagged
    listing.flagged = started >= FLAG_FROM_ROUNDS and finished / started < FLAG_BELOW
    listing.save()
    if listing.flagged and not was_flagged:
        message = say(
            "Players finished only {finished} of {started} rounds of “{title}”.",
            finished=finished,
            started=started,
            title=listing.title,
        )
        alert_admins(message=message, link=reverse("desk:version", args=[listing.version_id]))

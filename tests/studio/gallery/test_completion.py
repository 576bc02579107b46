from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.urls import reverse

from studio.audit.models import Alert
from studio.gallery import publishing
from studio.gallery.models import CountedRound, Listing


@pytest.fixture
def publish(make_version, creator, admin):
    def make():
        version = make_version(creator)
        publishing.approve(submission=publishing.request_publishing(version=version, by=creator), by=admin)
        return Listing.objects.get(version=version)

    return make


def start(listing, client):
    url = reverse("gallery:start_round", args=[listing.slug])
    return client.post(url, {"version": listing.version_id}).json()["token"]


def finish(listing, client, token, seconds_later=20):
    CountedRound.objects.update(started_at=F("started_at") - timedelta(seconds=seconds_later))
    client.post(reverse("gallery:finish_round", args=[listing.slug]), {"token": token or ""})


def counts(listing):
    listing.refresh_from_db()
    return listing.rounds_finished, listing.rounds_started


def visitor(number):
    return Client(REMOTE_ADDR=f"192.0.2.{number}")


def test_the_gallery_is_in_order_of_completion_and_a_few_rounds_do_not_beat_many(publish, client):
    left, lucky, liked, unplayed = publish(), publish(), publish(), publish()
    start(left, visitor(1))
    finish(lucky, client, start(lucky, visitor(1)))
    for number in range(10):
        token = start(liked, visitor(number))
        if number < 8:
            finish(liked, client, token)

    assert list(client.get(reverse("gallery:index")).context["page"]) == [liked, lucky, unplayed, left]


@pytest.mark.parametrize(
    "disguise",
    [
        lambda number: {},
        lambda number: {"HTTP_X_FORWARDED_FOR": f"192.0.2.{number}", "HTTP_USER_AGENT": f"browser {number}"},
        lambda number: {"REMOTE_ADDR": f"2001:db8::{number}"},
    ],
    ids=["new cookies", "claimed addresses", "one IPv6 network"],
)
def test_one_visitor_counts_for_three_rounds_at_most(disguise, publish):
    listing = publish()

    for number in range(12):
        client = Client(**disguise(number))
        finish(listing, client, start(listing, client))

    assert counts(listing) == (3, 3)


def test_one_account_counts_for_three_rounds_from_any_address(publish, other_creator):
    listing = publish()

    for number in range(12):
        client = visitor(number)
        client.force_login(other_creator)
        start(listing, client)

    assert counts(listing) == (0, 3)
    assert not listing.flagged


def test_a_round_finishes_once_in_its_own_game_and_not_at_once(publish, client):
    listing, other = publish(), publish()
    token = start(listing, client)

    finish(listing, client, token, seconds_later=-60)
    finish(other, client, token, seconds_later=120)
    finish(listing, client, "made up\0")
    assert (counts(listing), counts(other)) == ((0, 1), (0, 0))

    finish(listing, client, token)
    finish(listing, client, token)
    assert counts(listing) == (1, 1)


def test_its_creator_and_a_page_of_another_version_do_not_count(publish, creator, client):
    listing = publish()

    client.post(reverse("gallery:start_round", args=[listing.slug]), {"version": listing.version_id + 1})
    client.force_login(creator)
    start(listing, client)

    assert counts(listing) == (0, 0)


@pytest.mark.parametrize(("finished", "started", "flagged"), [(1, 12, True), (2, 10, False), (0, 9, False)])
def test_a_game_is_flagged_under_a_fifth_of_ten_rounds_or_more(finished, started, flagged, publish, client, admin):
    listing = publish()

    for number in range(started):
        token = start(listing, visitor(number))
        if number < finished:
            finish(listing, client, token)

    client.force_login(admin)
    assert len(client.get(reverse("desk:queue"), {"status": "flagged"}).context["page"]) == flagged
    assert Alert.objects.count() == flagged

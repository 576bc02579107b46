"""The unlisted link: when it opens, and all that closes it."""

import io

import pytest
from django.test import Client
from django.urls import reverse
from PIL import Image

from studio.gallery import links, publishing
from studio.gallery.models import Link, Submission
from studio.games.services import delete_game, rename_game
from studio.jobs.models import Controls
from studio.refusals import Refused
from tests.support.forms import OpenPage
from tests.support.model import refusal
from tests.support.replies import CLEAN, finding

STALE = "out of date, so nothing was done."


@pytest.fixture
def version(client, creator, make_version):
    client.force_login(creator)
    return make_version(creator)


@pytest.fixture
def desk(admin):
    client = Client()
    client.force_login(admin)
    return client


def share(version):
    return links.share(version=version, by=version.game.owner).get_absolute_url()


def plays(path):
    """The number of the version that a stranger gets, or None if every route of the link is closed."""
    page, *others = (Client().get(path + rest) for rest in ("", "play/", "preview.jpg", "top-ten/"))
    assert {each.status_code for each in others} == {page.status_code}
    return page.context["page"].version.number if page.status_code == 200 else None


def decide(desk, version, action):
    page = OpenPage(desk, reverse("desk:version", args=[version.pk]))
    return page.send(reverse("desk:decide", args=[version.pk]), action=action, reason="Not for children.")


@pytest.mark.parametrize(
    ("reply", "opens", "waits"),
    [(CLEAN, 1, 0), (finding("P1"), None, 1), (refusal(401, "bad key"), None, 1), (finding("P0"), None, 0)],
    ids=["passed", "findings", "failed", "unsafe"],
)
def test_a_link_opens_when_its_review_passes_and_else_waits(reply, opens, waits, version, desk, use_model, run_jobs):
    use_model({"review-version": reply})
    path = share(version)
    assert plays(path) is None

    run_jobs()

    assert (plays(path), len(desk.get(reverse("desk:queue")).context["page"])) == (opens, waits)
    if waits:
        decide(desk, version, "open_link")
        assert plays(path) == 1
    elif not opens:
        with pytest.raises(Refused, match="unsafe"):
            share(version)
    assert not Client().get(reverse("gallery:index")).context["page"]


def test_an_admins_own_link_opens_at_once_and_closes_if_found_unsafe(admin, make_version, use_model, run_jobs):
    use_model({"review-version": finding("P0")})

    path = share(make_version(admin))
    assert plays(path) == 1

    run_jobs()
    assert plays(path) is None


def test_a_link_shows_only_what_was_reviewed_and_keeps_its_address(version, make_version, use_model, run_jobs):
    model = use_model({"review-version": CLEAN})
    path = share(version)
    run_jobs()
    second = make_version(version.game.owner, base=version)
    rename_game(game=second.game, title="Unseen words")

    assert (share(second), plays(path)) == (path, 1)
    assert "Unseen words" not in Client().get(path).text
    run_jobs()
    assert plays(path) == 2 and "Unseen words" in Client().get(path).text

    assert publishing.request_publishing(version=second, by=second.game.owner).status == "waiting"
    assert len(model.asked("review-version")) == 2


def test_a_link_is_no_request_to_publish(version, admin):
    share(version)

    with pytest.raises(Refused, match="has not asked to publish"):
        publishing.approve(submission=version.submission, by=admin)


def test_a_revoked_address_never_returns_and_an_old_tab_cannot_revoke_the_next(client, version, desk):
    players, revoke = (reverse(name, args=[version.game_id]) for name in ("gallery:players", "gallery:revoke"))
    unshared = OpenPage(client, players)
    unshared.send(reverse("gallery:share", args=[version.pk]))
    decide(desk, version, "open_link")
    first, old_tab = Link.objects.get().get_absolute_url(), OpenPage(client, players)

    old_tab.send(revoke)
    assert STALE in unshared.send(reverse("gallery:share", args=[version.pk])).text
    second = share(version)
    decide(desk, version, "open_link")

    assert STALE in old_tab.send(revoke).text
    assert (plays(first), plays(second)) == (None, 1)


@pytest.mark.parametrize("action", ["close_link", "reject", "take_down"])
def test_after_an_admin_stops_it_only_an_admin_opens_it(
    action, client, version, make_version, desk, use_model, run_jobs
):
    use_model({"review-version": CLEAN})
    path = share(version)
    run_jobs()
    if action != "close_link":
        publishing.request_publishing(version=version, by=version.game.owner)
    if action == "take_down":
        decide(desk, version, "approve")

    decide(desk, version, action)
    assert plays(path) is None
    assert client.get(reverse("web:game", args=[version.game_id])).text.count("data-setback") == 1

    Controls.objects.update_or_create(pk=1, defaults={"auto_approve": True})
    second = make_version(version.game.owner, base=version)
    share(second)
    links.revoke(game=version.game, by=version.game.owner)
    path = share(second)
    publishing.request_publishing(version=second, by=version.game.owner)
    run_jobs()
    assert (plays(path), Submission.objects.get(version=second).status) == (None, "waiting")
    decide(desk, second, "open_link")
    assert plays(path) == 2


def test_an_old_review_page_does_not_open_a_link_that_was_rejected(version, desk):
    path = share(version)
    old = OpenPage(desk, reverse("desk:version", args=[version.pk]))
    decide(desk, version, "close_link")
    share(version)

    assert STALE in old.send(reverse("desk:decide", args=[version.pk]), action="open_link").text
    assert plays(path) is None


def test_the_switch_an_account_that_is_off_and_deleting_each_close_it(version, creator, desk):
    path, settings = share(version), reverse("desk:settings")
    decide(desk, version, "open_link")

    OpenPage(desk, settings).send(settings, allows_links=None)
    assert plays(path) is None
    with pytest.raises(Refused, match="switched unlisted links off"):
        share(version)
    OpenPage(desk, settings).send(settings, allows_links="on")
    for creator.is_active, number in ((False, None), (True, 1)):
        creator.save()
        assert plays(path) == number
    delete_game(game=version.game)
    assert plays(path) is None


def test_a_link_has_a_preview_and_is_kept_from_search_engines(admin, make_version):
    path = share(make_version(admin, title='Cats "&" fish'))

    page = Client().get(path).text

    assert '<meta property="og:title" content="Cats &quot;&amp;&quot; fish">' in page
    assert f'content="http://testserver{path}preview.jpg?v=' in page and 'name="robots" content="noindex"' in page
    assert Image.open(io.BytesIO(Client().get(f"{path}preview.jpg").content)).size == (1200, 630)

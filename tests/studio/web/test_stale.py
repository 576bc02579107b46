"""A page that is out of date decides nothing, and says what has changed."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from studio import paths
from studio.accounts.models import Level
from studio.accounts.services import service_account
from studio.api.models import ApiKey
from studio.backend.models import Callback, Dispatch
from studio.gallery import publishing
from studio.games.models import Game
from studio.jobs.models import Controls, Job
from studio.jobs.services import cancel_job, start_check
from tests.support.forms import OpenPage
from tests.support.replies import CLEAN

STALE = "out of date, so nothing was done."
# Forms that rest on no state which another tab could change, or whose service refuses a repeat by itself.
STATELESS = """
    desk:connect_endpoint desk:add_model desk:test_model desk:try_model
    web:language web:sign_out web:cancel desk:cancel desk:dismiss api:revoke web:retry
    changes:redraw changes:keep changes:sound problems:report problems:fix
    changes:plan changes:picture changes:tune changes:confirm changes:cancel changes:insist web:create
"""


@pytest.fixture
def desk(admin):
    client = Client()
    client.force_login(admin)
    return client


@pytest.fixture
def home(client, creator):
    client.force_login(creator)
    return client


def ask(version):
    return publishing.request_publishing(version=version, by=version.game.owner)


def decide(page, submission, action):
    return page.send(reverse("desk:decide", args=[submission.version_id]), action=action, reason="Too dark.")


def published(version):
    return Game.objects.get(pk=version.game_id).published


def test_every_form_names_what_it_saw_or_is_listed_as_needing_none():
    forms = (
        form
        for template in paths.TEMPLATES.rglob("*.html")
        for form in re.findall(
            r'<form[^>]*method="post"[^>]*action="{% url .([\w:]+)(.*?)</form>', template.read_text(), re.S
        )
    )

    assert {name for name, body in forms if "{% seen " not in body} - set(STATELESS.split()) == set()


def test_old_settings_neither_unpause_the_studio_nor_lose_what_was_typed(desk):
    url = reverse("desk:settings")
    old = OpenPage(desk, url)
    OpenPage(desk, url).send(url, paused="on")

    refused = old.send(url, daily_cap_dollars="7")

    assert f"{STALE} “Pause the studio” is now on.<" in refused.text
    assert (Controls.load().paused, Controls.load().daily_cap_dollars) == (True, None)
    refused.send(url)
    assert (Controls.load().paused, Controls.load().daily_cap_dollars) == (True, 7)


def test_old_levels_do_not_put_a_quota_back(desk):
    old, new, url = *(OpenPage(desk, reverse("desk:settings")) for _ in range(2)), reverse("desk:levels")
    new.send(url, **{"form-0-daily_quota": 3, "form-4-name": "class"})

    refused = old.send(url, **{"form-1-daily_quota": 9})

    assert "Level standard: “Tasks a day” is now 3." in refused.text
    refused.send(url).send(url)
    assert list(Level.objects.values_list("daily_quota", flat=True)) == [3, 9, 200, None, None]


def test_an_old_person_page_does_not_switch_the_account_on_and_says_so_in_the_readers_language(desk, creator, settings):
    url = reverse("desk:person", args=[creator.pk])
    old = OpenPage(desk, url)
    OpenPage(desk, url).send(url, is_active=None)
    desk.cookies[settings.LANGUAGE_COOKIE_NAME] = "zh-hans"

    refused = old.send(url, level=Level.objects.get(name="pro").pk)

    assert refused.text.count("现在是") == 1
    refused.send(url)
    creator.refresh_from_db()
    assert (creator.is_active, creator.level.name) == (False, "pro")
    assert "已停用" in old.send(reverse("desk:new_link", args=[creator.pk])).text


def test_an_old_review_page_does_not_approve_what_was_rejected_but_a_new_one_can(desk, make_version, creator):
    submission = ask(make_version(creator))
    old = OpenPage(desk, submission.get_absolute_url())
    decide(old, submission, "reject")

    refused = decide(old, submission, "approve")

    assert f"{STALE} Version 1 was rejected: “Too dark.”" in refused.text
    assert published(submission.version) is None
    decide(refused, submission, "approve")
    assert published(submission.version) == submission.version


def test_taking_down_one_version_leaves_the_next_alone(desk, make_version, creator, admin):
    first = ask(make_version(creator))
    publishing.approve(submission=first, by=admin)
    old = OpenPage(desk, first.get_absolute_url())
    second = ask(make_version(creator, base=first.version))
    publishing.approve(submission=second, by=admin)

    assert "Version 1 was replaced" in decide(old, first, "take_down").text
    assert published(first.version) == second.version


def test_a_second_review_keeps_a_take_down_in_sight_and_is_paid_for_once(
    desk, home, make_version, creator, admin, use_model, run_jobs
):
    submission = ask(make_version(creator))
    publishing.approve(submission=submission, by=admin)
    model = use_model({"review-version": CLEAN})
    decide(OpenPage(desk, submission.get_absolute_url()), submission, "take_down")
    page = OpenPage(desk, submission.get_absolute_url())

    decide(page, submission, "review_again")
    run_jobs()

    assert "Review passed." in decide(page, submission, "review_again").text
    run_jobs()
    assert len(model.asked("review-version")) == 1
    for client, path in ((desk, submission.get_absolute_url()), (home, f"/games/{submission.version.game_id}/")):
        assert "Version 1 was taken down: “Too dark.”" in client.get(path).text


def test_a_creators_old_page_changes_nothing(home, make_version, creator, admin):
    first = make_version(creator)
    game = first.game_id
    old = OpenPage(home, reverse("web:game", args=[game]))
    old.send(reverse("web:rename", args=[game]), title="Fish")
    second = ask(make_version(creator, base=first))
    waiting = OpenPage(home, reverse("web:game", args=[game]))

    assert "The game is called “Fish”." in old.send(reverse("web:rename", args=[game]), title="Cat").text
    assert f"{STALE} Version 2 is in review" in old.send(reverse("gallery:publish", args=[first.pk])).text
    assert "The current version is version 2." in old.send(reverse("web:delete", args=[game])).text
    publishing.approve(submission=second, by=admin)
    assert STALE in waiting.send(reverse("gallery:withdraw", args=[second.version_id])).text
    assert Game.objects.live().values_list("title", "published").get() == ("Fish", second.version_id)


def test_sending_a_form_again_makes_no_second_thing(desk, make_version, creator, admin, played):
    submission = ask(make_version(creator))
    publishing.approve(submission=submission, by=admin)
    job = start_check(owner=creator, files=played[0])
    cancel_job(job=job)
    dispatch = Dispatch.objects.create(service=service_account("backend"), job=job, trace_id="t", their_ids={})
    callback = Callback.objects.create(dispatch=dispatch, status="abandoned")

    def link_time():
        return type(creator).objects.get(pk=creator.pk).link_made_at

    for path, url, state in [
        ("/keys/", "/keys/", ApiKey.objects.count),
        (f"/desk/people/{creator.pk}/", reverse("desk:new_link", args=[creator.pk]), link_time),
        (f"/desk/jobs/{job.pk}/", reverse("desk:rerun", args=[job.pk]), Job.objects.count),
        ("/desk/callbacks/", reverse("backend:resend", args=[callback.pk]), lambda: Callback.objects.get().started_at),
        (
            submission.version.listing.get_absolute_url(),
            f"/games/{submission.version.game_id}/remix/",
            Game.objects.count,
        ),
    ]:
        page, before = OpenPage(desk, path), state()
        assert STALE not in page.send(url, label="script").text
        once = state()
        assert STALE in page.send(url, label="script").text, url
        assert before != once == state(), url


def test_of_forms_sent_at_the_same_moment_one_is_taken(transactional_db, home):
    (_, fields), *_ = (form for form in OpenPage(home, "/keys/").forms if "seen" in form[1])

    def send(_):
        tab = Client()
        tab.cookies.update(home.cookies)
        tab.post("/keys/", fields | {"label": "script"})
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, range(4)))

    assert ApiKey.objects.count() == 1

"""What was asked for reaches every reader of a version, and none is told more than was shown."""

import re
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from playwright.sync_api import expect

from generation.state import Request
from studio.backend.results import trace_of
from studio.commands.create import describe, summarise
from studio.games.models import Version
from studio.jobs.running import run_job
from studio.jobs.services import Terms, start_check, start_create
from tests.support.browser import PHONE, assert_accessible, sign_in
from tests.support.callers import Caller
from tests.support.replies import POPS, SHIP, code_route, design_reply, rules_reply

ASKS = "Asks:\n1. [play] pop <b>balloons\n2. [look] at night\n3. [left out: Nothing is saved.] remember my level\n"
SAYS = "A tap pops a balloon for a point"


def statuses(standing):
    return standing["label"], [ask["status"] for ask in standing["asks"]]


def ran(job):
    run_job(job.pk)
    job.refresh_from_db()
    return job


@pytest.mark.django_db(transaction=True)
def test_the_asks_are_shown_everywhere_and_follow_the_rules_through_edits(
    signed_in, creator, admin, use_model, tmp_path
):
    sees = SHIP | {"looks": [{"ask": 1, "seen": True}]}
    use_model(code_route(design=ASKS + design_reply(), rules=rules_reply(POPS), player_vision=sees))
    job = ran(start_create(owner=creator, request=Request(idea="balloons"), terms=Terms(inline=True)))
    version = job.version

    page = signed_in.get(f"/games/{version.game_id}/").text
    assert page.index("pop &lt;b&gt;balloons") < page.index('id="chat-log"')
    assert f"#run={version.verdict.rules[0].run}" in page and "Make it so: remember my level" in page
    assert 'data-standing="playable"' in page and "Verified" not in page
    summary = summarise(job, tmp_path)
    for told in (summary, trace_of(job), Caller.of(creator).get(f"/versions/{version.pk}").json()):
        assert statuses(told) == ("playable", ["proved", "seen", "left_out"])
        assert (told["asks"][0]["provedBy"], told["asks"][2]["reason"]) == ([SAYS], "Nothing is saved.")
        assert told["missing"] == ["“remember my level” was left out. Nothing is saved."]
    assert "not verified" in describe(summary)

    def edited(name, old, new):
        files = version.files | {name: version.files[name].replace(old, new)}
        return ran(
            start_check(
                owner=creator,
                files=files,
                base_version=version,
                words=name,
                terms=Terms(inline=True, placement="branch"),
            )
        ).version

    assert statuses(edited("core.js", "Balloon Pop", "Pop").standing)[1] == ["proved", "not_checked", "left_out"]
    assert statuses(edited("rules.test.js", "=== 1", ">= 0").standing)[1][0] == "not_checked"
    broken = edited("game-logic.js", "round.award(hit)", "round.award(hit, 2)")
    assert statuses(broken.standing)[1][0] == "not_met"
    signed_in.force_login(admin)
    for url in (f"/desk/review/{broken.pk}/", f"/desk/jobs/{job.pk}/"):
        page = signed_in.get(url).text
        assert "remember my level" in page and 'data-standing="playable"' in page


def test_a_stored_game_that_is_only_the_nearest_starter_is_no_longer_called_verified(creator, make_version):
    misfit = make_version(creator, words="chess", details={"fitsIdea": False})
    versions = [misfit, make_version(creator, base=misfit), make_version(creator)]

    import_module("studio.games.migrations.0005_asks").note_misfits(apps, SimpleNamespace(connection=connection))

    assert [Version.objects.get(pk=each.pk).label for each in versions] == ["playable", "playable", "verified"]


def test_a_creator_watches_a_proof_and_asks_for_what_is_missing(studio_model, page, creator):
    studio_model.script |= code_route(design=ASKS + design_reply(), rules=rules_reply(POPS), plan="Not now.")
    sign_in(page, creator)
    page.goto("/")
    page.locator("[name=idea]").fill("balloons")
    page.keyboard.press("Enter")
    expect(page.locator("#asks [data-standing=playable]")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("button", name="Ask for it").click()
    expect(page.locator("#chat-log")).to_contain_text("Make it so: remember my level")
    page.set_viewport_size(PHONE)
    assert_accessible(page)

    page.locator("#asks [data-status=proved] a").click()
    expect(page).to_have_url(re.compile("#run=rule-"))

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from generation.state import Request
from harness.messages import say
from studio.games.models import Game
from studio.jobs.models import Job
from studio.jobs.services import start_create


def test_search_finds_my_games_by_title_or_idea(signed_in, creator, other_creator, make_version):
    make_version(creator, title="Moon hop", words="小兔跳月亮")
    make_version(creator, title="Fish rain")
    make_version(other_creator, title="Moon race")
    for words in ("MOON", "月亮"):
        assert [game.title for game in signed_in.get("/games/", {"q": words}).context["page"]] == ["Moon hop"]
    assert "No game matches" in signed_in.get("/games/", {"q": "%\0"}).text


def test_a_game_is_renamed_and_its_title_stays_text(signed_in, creator, make_version):
    version = make_version(creator)
    rename = f"/games/{version.game_id}/rename/"
    assert "A title has 1 to 120 characters." in signed_in.post(rename, {"title": " "}, follow=True).text
    title = '"></title><script>alert(1)</script>'
    signed_in.post(rename, {"title": title})
    assert Game.objects.get().title == title
    for url in ("/", "/games/", f"/games/{version.game_id}/", f"/versions/{version.pk}/play/"):
        assert "<script>alert" not in signed_in.get(url).text


def test_a_deleted_game_is_gone_from_every_page(signed_in, creator, make_version):
    version = make_version(creator)
    assert "No games yet" in signed_in.post(f"/games/{version.game_id}/delete/", follow=True).text
    assert signed_in.get(f"/games/{version.game_id}/").status_code == 404
    assert signed_in.get(f"/versions/{version.pk}/play/").status_code == 404


def test_a_remix_starts_from_the_published_version_not_the_draft(signed_in, creator, other_creator, make_version):
    published = make_version(other_creator)
    make_version(other_creator, base=published, words="a secret draft")
    Game.objects.update(published=published)
    page = signed_in.post(f"/games/{published.game_id}/remix/", follow=True)
    assert Game.objects.get(owner=creator).head.base_version == published
    assert page.status_code == 200
    assert "secret" not in page.text


def test_an_unknown_cost_never_shows_as_zero(signed_in, creator):
    job = start_create(owner=creator, request=Request(idea="a cat"))
    job.calls.create(owner=creator, prompt_version=1, prompt_tokens=1200, duration_ms=1, cost=None, call_json={})
    Job.objects.update(cost=None)
    text = signed_in.get("/usage/").text
    assert "Tokens: 1,200" in text
    assert "unknown" in text
    assert "$0" not in text


@pytest.mark.parametrize("url", ["/", "/games/", "/usage/", "/games/{game}/"])
def test_the_query_count_does_not_grow_with_the_data(signed_in, creator, make_version, url):
    first = make_version(creator)

    def count_after_adding(more):
        for _ in range(more):
            make_version(creator)
            make_version(creator, base=first)
            start_create(owner=creator, request=Request(idea="a cat"))
        with CaptureQueriesContext(connection) as queries:
            assert signed_in.get(url.format(game=first.game_id)).status_code == 200
        return len(queries)

    assert count_after_adding(1) == count_after_adding(6)


def test_the_cautions_of_a_job_are_shown_as_text_beside_its_game(signed_in, creator, make_version):
    caution = say("{text}", text="It has no <b>cat</b>.").model_dump()
    version = make_version(creator, details={"report": {"cautions": [caution]}})
    assert "It has no &lt;b&gt;cat&lt;/b&gt;." in signed_in.get(f"/games/{version.game_id}/").text

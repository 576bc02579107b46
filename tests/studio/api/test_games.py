from django.db import connection
from django.test.utils import CaptureQueriesContext

from harness.project.files import checksum
from studio.gallery.models import Submission
from studio.gallery.publishing import approve, request_publishing
from studio.games.services import delete_game, remix_game
from tests.support.callers import Caller, error_of
from tests.support.storage import assert_same_evidence


def test_a_version_gives_its_source_bundle_verdict_and_evidence(api, creator, make_version, played):
    files, judgement = played
    path = f"/versions/{make_version(creator).pk}"

    version, bundle = api.get(path).json(), api.get(f"{path}/bundle")

    assert api.get(f"{path}/source").json() == {"files": files, "sourceHash": version["sourceHash"]}
    assert checksum(bundle.text) == version["checksum"] == judgement.verdict.checksum
    assert [(rule["says"], rule["status"]) for rule in version["rules"]] == [
        (rule.says, "proved") for rule in judgement.verdict.rules
    ]
    assert version["rules"] and version["playedMs"] == judgement.verdict.played_ms
    assert bundle["Content-Security-Policy"] == "sandbox"
    assert api.get(f"{path}/verdict").json() == judgement.verdict.model_dump(mode="json")
    evidence = {name: api.get(f"{path}/evidence/{name}").content for name in version["evidenceNames"]}
    assert_same_evidence(evidence, judgement.evidence)
    assert error_of(api.get(f"{path}/evidence/.."), 404)


def test_games_can_be_searched_and_deleted_ones_are_gone(api, creator, make_version):
    kept, deleted = make_version(creator, title="小猫接鱼"), make_version(creator, title="小猫跑酷")
    make_version(creator, title="Dog")
    delete_game(game=deleted.game)

    assert [game["id"] for game in api.get("/games", search="小猫").json()["items"]] == [kept.game_id]
    assert error_of(api.get(f"/games/{deleted.game_id}"), 404)
    assert error_of(api.get(f"/versions/{deleted.pk}/source"), 404)


def test_lists_take_no_more_queries_as_they_grow(api, creator, make_version):
    def queries(version):
        with CaptureQueriesContext(connection) as captured:
            for path in ("/games", f"/games/{version.game_id}/versions", f"/versions/{version.pk}/lineage"):
                assert api.get(path).json()["items"]
        return len(captured)

    version = make_version(creator)
    api.get("/usage")
    few = queries(version)
    for _ in range(3):
        make_version(creator)
        version = make_version(creator, base=version)

    assert queries(version) == few


def test_lineage_shows_nothing_of_another_creators_drafts(api, creator, other_creator, admin, make_version):
    published = make_version(other_creator, base=make_version(other_creator), words="their private words")
    approve(submission=request_publishing(version=published, by=other_creator), by=admin)
    published.game.refresh_from_db()
    remix = remix_game(creator=creator, game=published.game)

    response = api.get(f"/versions/{remix.head_id}/lineage")

    assert [version["id"] for version in response.json()["items"]] == [remix.head_id, published.pk]
    assert "private" not in response.text


def test_publishing_waits_for_approval_and_then_has_a_link(api, creator, admin, make_version, client):
    version = make_version(creator)
    path = f"/versions/{version.pk}/publish"
    assert error_of(api.get(path), 404)

    asked = api.post(path).json()
    assert (asked["status"], asked["contentReview"], asked["shareUrl"]) == ("waiting", "not_reviewed", None)
    approve(submission=Submission.objects.get(), by=admin)

    assert client.get(api.get(path).json()["shareUrl"]).status_code == 200
    assert api.get(f"/games/{version.game_id}").json()["publishedVersionId"] == version.pk


def test_an_admins_key_reaches_only_the_admins_own_games(creator, admin, make_version):
    assert error_of(Caller.of(admin).get(f"/versions/{make_version(creator).pk}"), 404)

import pytest
from django.urls import reverse

from studio.jobs.services import start_check
from studio.web.urls import urlpatterns

POSTS = {"rename", "delete", "remix", "cancel", "retry"}
OWNER_ONLY = POSTS | {"game", "edit", "edit_again"}


@pytest.fixture
def urls(creator, played, run_jobs):
    """Every page that names a game, a version or a job, by its name."""
    job = start_check(owner=creator, files=played[0], words="Mine")
    run_jobs()
    job.refresh_from_db()
    ids = {"game_id": job.game_id, "version_id": job.version_id, "job_id": job.pk}
    ids |= {"number": job.last_play().number, "name": "verdict.json"}
    return {
        route.name: reverse(f"web:{route.name}", kwargs={key: ids[key] for key in route.pattern.converters})
        for route in urlpatterns
        if ids.keys() & route.pattern.converters.keys()
    }


def test_only_the_owner_reaches_a_game_and_admins_only_read(client, urls, creator, other_creator, admin):
    def statuses(names):
        return {name: (client.post if name in POSTS else client.get)(urls[name]).status_code for name in names}

    assert all(client.post(url).url.startswith("/sign-in/") for url in urls.values())
    client.force_login(other_creator)
    assert statuses(urls) == dict.fromkeys(urls, 404)
    client.force_login(admin)
    assert statuses(urls) == {name: 404 if name in OWNER_ONLY else 200 for name in urls}
    client.force_login(creator)
    assert statuses(urls.keys() - POSTS) == dict.fromkeys(urls.keys() - POSTS, 200)

    for name in ("play", "step_play", "replay_viewer", "step_replay_viewer"):
        assert client.get(urls[name])["Content-Security-Policy"].startswith("sandbox allow-scripts;")
    bundle = client.get(urls["step_evidence"].replace("verdict.json", "bundle.js"))
    assert bundle["Content-Type"].startswith("text/plain")
    assert client.get(urls["evidence"].replace("verdict.json", "..")).status_code == 404


def test_a_version_of_another_game_cannot_be_shown_in_mine(signed_in, creator, other_creator, make_version):
    mine, theirs = make_version(creator), make_version(other_creator)
    for wanted in (theirs.pk, "x", "9" * 30):
        assert signed_in.get(f"/games/{mine.game_id}/", {"version": wanted}).status_code == 404

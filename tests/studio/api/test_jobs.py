import asyncio

import pytest
from channels.testing import WebsocketCommunicator
from django.db import OperationalError

from studio.asgi import application
from studio.jobs import limits
from studio.jobs.models import Controls, Job
from tests.support.callers import Caller, error_of
from tests.support.replies import starter_route

IDEA = {"idea": "a child pops balloons", "route": "starter"}


async def watch(path, key, work):
    socket = WebsocketCommunicator(application, path, [(b"authorization", f"Bearer {key}".encode())])
    assert (await socket.connect(60))[0]
    events = [await socket.receive_json_from(60)]
    await asyncio.to_thread(work)
    while not events[-1].get("ended"):
        events.append(await socket.receive_json_from(60))
    assert (await socket.receive_output(60))["type"] == "websocket.close"
    await socket.disconnect()
    return events


def test_an_idea_becomes_a_version_with_its_progress_on_a_socket(transactional_db, redis, api, use_model, run_jobs):
    use_model(starter_route())
    accepted = api.post("/jobs", IDEA)
    assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")
    path = f"/jobs/{accepted.json()['id']}"

    events = asyncio.run(watch(f"/api/v1{path}/events", api.key, run_jobs))

    job, steps = api.get(path).json(), api.get(f"{path}/steps").json()["items"]
    assert (job["status"], job["callCount"], job["dollars"]) == ("succeeded", 2, None)
    assert job["result"]["report"]["decision"] == "accept"
    assert (events[-1]["versionId"], events[-1]["message"]) == (job["versionId"], job["message"])
    assert [event["title"] for event in events if event["type"] == "step"] == [step["title"] for step in steps]
    [play] = [step for step in steps if "mid-play.png" in step["evidenceNames"]]
    assert api.get(f"{path}/steps/{play['number']}/evidence/mid-play.png").content.startswith(b"\x89PNG")
    assert api.get("/games").json()["items"][0]["headVersionId"] == job["versionId"]
    usage = api.get("/usage").json()
    assert (usage["allowance"]["usedToday"], usage["today"]["unpricedCalls"]) == (1, 2)
    assert usage["total"]["tokens"] == job["tokens"] > 0

    later = asyncio.run(watch(f"/api/v1{path}/events?after={len(steps) - 1}", api.key, lambda: None))
    assert [event["type"] for event in later] == ["step", "status"]


def test_an_idempotency_key_makes_one_job_for_each_owner(api, other_creator):
    key = {"Idempotency-Key": "once"}
    first = api.post("/jobs", IDEA, **key).json()["id"]

    assert api.post("/jobs", IDEA, **key).json()["id"] == first
    assert error_of(api.post("/jobs", {"idea": "a dog"}, **key), 422)["code"] == "idempotency_mismatch"
    assert Caller.of(other_creator).post("/jobs", IDEA, **key).json()["id"] != first
    assert Job.objects.count() == 2


def test_a_caller_can_lower_the_limits_but_not_raise_them(api, settings):
    api.post("/jobs", IDEA | {"maxCalls": 10**12, "maxDollars": 0.25})

    assert Job.objects.values_list("max_calls", "max_dollars").get() == (settings.JOB_MAX_CALLS, 0.25)


def test_jobs_are_listed_newest_first_by_page_and_status(api):
    ids = [api.post("/jobs", IDEA).json()["id"] for _ in range(3)]
    assert api.post(f"/jobs/{ids[0]}/cancel").json()["status"] == "cancelled"

    page = api.get("/jobs", limit=2, offset=1).json()

    assert (page["count"], [job["id"] for job in page["items"]]) == (3, [ids[1], ids[0]])
    assert [job["id"] for job in api.get("/jobs", status="cancelled").json()["items"]] == [ids[0]]
    assert error_of(api.get("/jobs", limit=201), 422)["fields"] == ["limit"]


def test_a_limit_is_429_and_a_pause_503_both_with_retry_after(make_user):
    api = Caller.of(make_user("new", level="trial"))
    api.post("/jobs", IDEA)
    limited = api.post("/jobs", IDEA)
    Controls.objects.update(paused=True)
    paused = api.post("/jobs", IDEA)

    assert (error_of(limited, 429)["code"], error_of(paused, 503)["code"]) == ("jobs_at_once", "paused")
    assert limited["Retry-After"] and paused["Retry-After"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "idea"),
        ({"idea": "x" * 20_001}, "idea"),
        (IDEA | {"maxDolars": 1}, "maxDolars"),
        (b"{", "body"),
        (b"", "body"),
    ],
)
def test_bad_input_names_the_field(api, body, field):
    assert error_of(api.post("/jobs", body), 422)["fields"] == [field]


def test_every_other_error_has_the_same_shape(api, monkeypatch):
    def lose_the_database(owner):
        raise OperationalError("password for ninegate")

    monkeypatch.setattr(limits, "allowance", lose_the_database)

    assert error_of(Caller("wrong", "/api/v1").get("/jobs"), 401)
    assert error_of(api.get("/jobs/999"), 404)
    assert error_of(api.get("/nothing"), 404)
    assert error_of(api.delete("/jobs"), 405)
    assert error_of(api.post("/jobs", b" " * (8 * 1024 * 1024 + 1)), 413)
    assert "no starter chess" in error_of(api.post("/jobs", IDEA | {"starter": "chess"}), 422)["message"]
    assert "password" not in error_of(api.get("/usage"), 503)["message"]

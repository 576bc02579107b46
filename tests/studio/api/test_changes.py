import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from studio.api.models import Receipt
from studio.jobs.models import Job
from tests.support.callers import Caller, error_of
from tests.support.servers import wait_until

PLAN = {"category": "config", "target": {"id": "ROUND_MS"}, "payload": {"value": 20000}, "riskLevel": "medium"}


@pytest.fixture
def base(transactional_db, creator, make_version):
    return make_version(creator)


def test_a_plan_is_confirmed_runs_once_and_gives_a_proven_version(api, base, use_model, run_jobs):
    use_model({"classify": PLAN})

    plan = api.post("/modify/plan", {"baseVersionId": base.pk, "words": "a shorter round"}).json()

    assert (plan["mode"], plan["needsConfirm"], plan["files"]) == ("deterministic", True, ["core.js"])
    assert (plan["old"][0]["value"], plan["edits"][0]["value"]) == (30000, 20000)
    assert "confirmed" in error_of(api.post("/modify", {"planId": plan["id"]}), 409)["message"]
    assert not Job.objects.exists()

    confirmation = {"planId": plan["id"], "confirmed": True, "values": {"ROUND_MS": 19000}}
    [job_id] = {api.post("/modify", confirmation).json()["id"] for _ in range(2)}
    run_jobs()

    job = api.get(f"/jobs/{job_id}").json()
    assert all(check["holds"] for check in job["result"]["proof"]["assertions"].values())
    assert api.get(f"/versions/{job['versionId']}").json()["baseVersionId"] == base.pk
    assert "ROUND_MS = 19000" in api.get(f"/versions/{job['versionId']}/source").json()["files"]["core.js"]


def test_values_are_planned_with_no_model_and_a_refusal_leaves_the_key_unused(api, base):
    def plan(value):
        body = {"baseVersionId": base.pk, "edits": [{"id": "FALL_SPEED", "value": value}]}
        return api.post("/modify/plan", body, **{"Idempotency-Key": "k"})

    assert "FALL_SPEED" in error_of(plan("fast"), 422)["message"]
    assert plan(320).json()["needsConfirm"] is False
    assert error_of(api.post("/modify/plan", {"baseVersionId": base.pk}), 422)["fields"] == ["words"]


def test_a_plan_sent_again_is_not_paid_for_again(api, base, use_model):
    answered = threading.Event()
    model = use_model({"classify": lambda request: answered.wait(60) and PLAN})

    def plan():
        try:
            body = {"baseVersionId": base.pk, "words": "a shorter round"}
            return Caller(api.key, api.prefix).post("/modify/plan", body, **{"Idempotency-Key": "k"})
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        first = pool.submit(plan)
        wait_until(lambda: model.requests)
        Receipt.objects.update(created_at=timezone.now() - timedelta(minutes=15))  # A model may take that long.
        meanwhile = plan()
        answered.set()

    assert error_of(meanwhile, 409)["code"] == "in_progress"
    assert plan().json() == first.result().json()
    assert len(model.requests) == 1

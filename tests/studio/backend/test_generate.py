import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from generation.starters import STARTERS
from studio.accounts.services import service_account
from studio.jobs import limits
from studio.jobs.models import Controls, Job
from tests.support.callers import SERVICE_KEY, Caller, error_of, order

FILES = STARTERS["catcher"].example()
PATCH = {"target": {"kind": "config", "id": "ROUND_MS"}, "payload": {"value": 19000}}
MODIFY = {"modifyMode": "deterministic", "baseVersionId": 5, "modifyPatch": PATCH, "sourceProject": {"files": FILES}}


def test_it_stores_the_job_with_its_terms_and_answers_202(generate, settings):
    response = generate(renderCtx={"banned_list": ["猫咪接鱼"], "findings": ["too slow", {"severity": "P1"}]})

    job = Job.objects.get()
    assert (response.status_code, response.json()["jobId"]) == (202, job.pk)
    assert (job.status, job.queue, job.trace_id) == ("queued", "background", "t-812")
    assert (job.model, job.max_calls) == ("deepseek-v4-flash", 8)
    assert job.max_dollars == pytest.approx(2 / settings.YUAN_PER_DOLLAR)
    assert abs(job.deadline - job.created_at - timedelta(minutes=10)) < timedelta(seconds=30)
    assert job.input["banned"] == ["猫咪接鱼"]
    assert job.input["findings"] == ["too slow", '{"severity": "P1"}']


def test_the_key_works_in_the_path(client, db, receiver):
    response = client.post(f"/worker/{SERVICE_KEY}/generate", order(receiver.url), content_type="application/json")

    assert response.status_code == 202
    assert client.get(f"/worker/{SERVICE_KEY}/jobs/t-812").json()["status"] == "queued"


@pytest.mark.parametrize("path", ["/generate", "/classify", "/worker/wrong/generate", "/worker/wrong/classify"])
def test_without_a_valid_key_it_is_401(client, db, receiver, path):
    assert error_of(client.post(path, order(receiver.url), content_type="application/json"), 401)
    assert error_of(Caller("wrong").post(path, order(receiver.url)), 401)
    assert not Job.objects.exists()


def test_with_no_key_configured_an_empty_key_opens_nothing(db, receiver, settings):
    settings.SERVICE_KEY = ""

    assert error_of(Caller("").post("/generate", order(receiver.url)), 401)


def test_a_creators_key_cannot_have_a_result_signed(creator, receiver):
    assert error_of(Caller.of(creator, "").post("/generate", order(receiver.url)), 403)


def test_null_means_absent_and_unknown_fields_are_ignored(generate):
    nulls = dict.fromkeys(["job_id", "model", "templateId", "deadline_ms", "renderCtx", "kind", *MODIFY])

    assert generate(**nulls, budget={"maxYuan": None}, novelty={"a": 1}).status_code == 202
    job = Job.objects.get()
    assert (job.kind, job.model, job.deadline, job.max_dollars) == ("create", "", None, None)


def test_null_means_absent_also_as_a_json_string_and_among_the_files(generate):
    generate(modifyPatch="null", sourceProject="null")
    generate(**MODIFY | {"sourceProject": {"files": FILES | {"extra.js": None}}}, idempotency_key="second")

    new, change = Job.objects.order_by("pk")
    assert (new.kind, change.input["files"]) == ("create", FILES)


@pytest.mark.parametrize(("template", "starter"), [("dodge", "dodge"), ("generic", None), (7, None)])
def test_a_template_that_names_a_starter_picks_it(generate, template, starter):
    generate(templateId=template)

    assert Job.objects.get().input["starter"] == starter


def test_a_large_deadline_is_an_epoch_time(generate):
    epoch_ms = int(time.time() + 3600) * 1000

    generate(deadline_ms=epoch_ms)

    assert Job.objects.get().deadline.timestamp() == epoch_ms / 1000


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"traceId": None}, "traceId"),
        ({"traceId": ""}, "traceId"),
        ({"traceId": True}, "traceId"),
        ({"traceId": "t\0"}, "traceId"),
        ({"job_id": [1]}, "job_id"),
        ({"brief": " "}, "brief"),
        ({"brief": "鱼" * 20_001}, "brief"),
        ({"budget": {"maxYuan": -1}}, "budget.maxYuan"),
        ({"budget": {"maxLlmCalls": 2**40}}, "budget.maxLlmCalls"),
        ({"deadline_ms": 0}, "deadline_ms"),
        ({"deadline_ms": 10**12 + 1}, "deadline_ms"),
        ({"deadline_ms": 10**30}, "deadline_ms"),
        ({"renderCtx": {"banned_list": "one"}}, "renderCtx.banned_list"),
        ({"callback": None}, "callback"),
        ({"kind": "modify"}, "modifyMode"),
        ({"baseVersionId": 5}, "modifyMode"),
        (MODIFY | {"modifyMode": None}, "modifyMode"),
        (MODIFY | {"modifyMode": "rewrite"}, "modifyMode"),
        (MODIFY | {"sourceProject": None}, "sourceProject"),
        (MODIFY | {"sourceProject": "{not json"}, "sourceProject"),
        (MODIFY | {"sourceProject": {"sourceHash": "abc"}}, "sourceProject.files"),
        (MODIFY | {"sourceProject": {"files": {"index.html": "<p>"}}}, "sourceProject.files"),
        (MODIFY | {"sourceProject": {"files": FILES | {"play-spec.json": "{"}}}, "sourceProject.files"),
        (MODIFY | {"modifyPatch": None}, "modifyPatch"),
        (MODIFY | {"modifyMode": "regenerate-module"}, "modifyPatch"),
        (MODIFY | {"modifyPatch": {"target": {"kind": "behavior"}, "payload": {"intent": "combo"}}}, "modifyPatch"),
        (MODIFY | {"modifyPatch": PATCH | {"target": {"kind": "config", "id": "NO_SUCH"}}}, "modifyPatch"),
        (MODIFY | {"modifyPatch": PATCH | {"payload": {"value": "fast"}}}, "modifyPatch"),
    ],
)
def test_bad_input_is_422_and_names_the_field(generate, changes, field):
    error = error_of(generate(**changes), 422)

    assert error["fields"] == [field]
    assert field in error["message"]
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    "target",
    ["http://127.0.0.1/hook", "https://{address}/", "http://{address}@backend.invalid/", "http://[", "{address}", ""],
)
def test_a_callback_outside_the_allowed_origins_is_refused(generate, receiver, target):
    callback = {"type": "http", "target": target.format(address=receiver.origin.removeprefix("http://"))}

    assert error_of(generate(callback=callback), 422)["fields"] == ["callback.target"]


@pytest.mark.parametrize(
    "body", [b"", b"[]", b"{", b"[" * 9999, b'{"brief": "\\ud800"}', b'{"job_id": NaN}', '{"a": "鱼"}'.encode("gbk")]
)
def test_a_body_that_is_no_json_object_is_422(backend, body):
    assert error_of(backend.post("/generate", body), 422)["fields"] == ["body"]


def test_a_body_with_a_byte_order_mark_is_read(backend, receiver):
    assert backend.post("/generate", json.dumps(order(receiver.url)).encode("utf-8-sig")).status_code == 202


def test_a_body_past_the_limit_is_refused_by_that_limit(generate):
    assert "8 MB" in error_of(generate(padding="x" * 8 * 1024 * 1024), 413)["message"]


def test_the_same_idempotency_key_gives_the_same_job_even_while_busy(generate):
    first = generate(**MODIFY).json()
    Controls.objects.update(paused=True)

    again = generate(**MODIFY | {"modifyPatch": json.dumps(PATCH), "sourceProject": json.dumps({"files": FILES})})

    assert (again.status_code, again.json()) == (202, first)
    assert Job.objects.count() == 1


def test_the_same_idempotency_key_with_another_body_is_422(generate):
    generate()

    assert error_of(generate(brief="a dog"), 422)["fields"] == ["idempotency_key"]


def test_racing_requests_with_one_idempotency_key_make_one_job(transactional_db, receiver):
    def send(_):
        try:
            return Caller(SERVICE_KEY).post("/generate", order(receiver.url)).json()["jobId"]
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(send, range(6))) == {Job.objects.get().pk}


def test_each_service_has_its_own_ids(generate, backend, receiver):
    ours = generate().json()["jobId"]
    other = Caller.of(service_account("other"), "")
    assert error_of(other.get("/jobs/t-812"), 404)

    theirs = other.post("/generate", order(receiver.url, brief="a dog")).json()["jobId"]

    assert (backend.get("/jobs/t-812").json()["jobId"], other.get("/jobs/t-812").json()["jobId"]) == (ours, theirs)
    assert ours != theirs


def test_a_full_queue_is_409_and_leaves_the_key_unused(generate, monkeypatch):
    generate(idempotency_key="first")
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_QUEUED", 1)
        busy = generate()

    assert error_of(busy, 409)["code"] == "busy"
    assert int(busy["Retry-After"]) > 0
    assert generate().status_code == 202


def test_a_wait_longer_than_the_deadline_is_409(generate):
    generate(idempotency_key="slow")
    Job.objects.update(status="failed", started_at=timezone.now() - timedelta(hours=1), finished_at=timezone.now())
    generate(idempotency_key="ahead")

    response = generate(deadline_ms=5000)

    assert "deadline" in error_of(response, 409)["message"]
    assert response["Retry-After"]


def test_delete_cancels_the_job_and_sends_its_one_callback(generate, backend, deliver, receiver):
    generate(traceId=812)

    assert backend.delete("/jobs/812").json()["status"] == "cancelled"
    assert backend.delete("/jobs/812").json()["status"] == "cancelled"
    deliver()

    [result] = receiver.results(812)
    assert (result["status"], result["failureReason"]) == ("failed", "cancelled")
    assert backend.get("/jobs/812").json()["callback"] == {"status": "delivered", "attempts": 1}


def test_a_wrong_method_has_the_same_error_shape(backend):
    assert error_of(backend.get("/generate"), 405)["message"] == "Use POST."

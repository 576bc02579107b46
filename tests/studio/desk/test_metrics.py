from prometheus_client.parser import text_string_to_metric_families

from studio.accounts.services import service_account
from studio.jobs.models import ModelCall, Step
from tests.support.callers import Caller, error_of


def test_metrics_need_the_key_of_a_service_or_an_admin(client, creator, admin):
    assert error_of(client.get("/metrics"), 401)
    assert error_of(Caller.of(creator, "").get("/metrics"), 403)
    assert Caller.of(admin, "").get("/metrics").status_code == 200


def test_they_count_the_queue_node_times_gate_failures_and_tokens(creator):
    api = Caller.of(creator)
    job_id, cancelled = (api.post("/jobs", {"idea": "a cat"}).json()["id"] for _ in range(2))
    api.post(f"/jobs/{cancelled}/cancel")
    for number, (duration_ms, failed) in enumerate([(400, "BH"), (2000, "H")]):
        Step.objects.create(
            job_id=job_id,
            number=number,
            node="play",
            duration_ms=duration_ms,
            failed_gates=failed,
            title_json={},
            state={},
        )
        ModelCall.objects.create(
            owner=creator, model='a"b', role="code", prompt_tokens=70, prompt_version=1, duration_ms=1, call_json={}
        )

    text = Caller.of(service_account("prometheus"), "").get("/metrics").text

    found = {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    expected = {
        ("ninegate_queue_depth", "people"): 1,
        ("ninegate_queue_depth", "background"): 0,
        ("ninegate_jobs_ended_total", "create", "cancelled", "cancelled"): 1,
        ("ninegate_node_seconds_bucket", "0.5", "play"): 1,
        ("ninegate_node_seconds_bucket", "+Inf", "play"): 2,
        ("ninegate_node_seconds_sum", "play"): 2.4,
        ("ninegate_gate_failures_total", "B"): 1,
        ("ninegate_gate_failures_total", "H"): 2,
        ("ninegate_tokens_total", "prompt", 'a"b', "code"): 140,
    }
    assert {name: found[name] for name in expected} == expected

"""A short, seeded run of schemathesis. `python -m bench.fuzz_api` is the long one."""

import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from studio.jobs.models import Step

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


def test_no_request_gets_a_500_or_an_answer_that_the_schema_does_not_describe(
    transactional_db, api, creator, make_version
):
    version = make_version(creator)
    edits = [{"id": "FALL_SPEED", "value": 320}]
    plan_id = api.post("/modify/plan", {"baseVersionId": version.pk, "edits": edits}).json()["id"]
    job_id = api.post("/jobs", {"idea": "a cat"}).json()["id"]
    Step.objects.create(job_id=job_id, number=1, duration_ms=1, title_json={"template": "Designing"}, state={})
    # Made-up ids would stop at 404.
    real = {"job_id": job_id, "number": 1, "game_id": version.game_id, "version_id": version.pk}
    real |= {"baseVersionId": version.pk, "planId": plan_id}
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    statuses = set()

    def fuzz(operation, mode):
        @settings(max_examples=8, suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode))
        def run(case):
            for values in (case.path_parameters, case.body):
                if mode.is_positive and isinstance(values, dict):
                    values.update({name: real[name] for name in real.keys() & values.keys()})
            response = case.call_and_validate(headers={"Authorization": f"Bearer {api.key}"}, checks=CHECKS)
            statuses.add(response.status_code)

        run()

    for found in schema.get_all_operations():
        operation = found.ok()
        fuzz(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            fuzz(operation, schemathesis.GenerationMode.NEGATIVE)

    assert {200, 202, 404, 422} <= statuses


def test_the_references_own_examples_make_and_change_a_game(api, run_jobs):
    schemas = api.get("/openapi.json").json()["components"]["schemas"]

    def send(path, schema, **ids):
        answer = api.post(path, schemas[schema]["examples"][0] | ids).json()
        run_jobs()
        return answer["id"]

    made = api.get(f"/jobs/{send('/jobs', 'CreateIn')}").json()
    plan_id = send("/modify/plan", "PlanIn", baseVersionId=made["versionId"])

    assert api.get(f"/jobs/{send('/modify', 'ModifyIn', planId=plan_id)}").json()["status"] == "succeeded"

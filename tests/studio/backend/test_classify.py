import json
import threading

import pytest

from generation.starters import STARTERS
from studio.backend import views
from studio.games.models import Version
from studio.jobs.models import Controls, Job
from tests.support.callers import SERVICE_KEY, Caller, error_of

SOURCE = json.dumps({"files": STARTERS["catcher"].example()})
FASTER = {
    "category": "config",
    "target": {"kind": "config", "id": "FALL_SPEED"},
    "payload": {"value": 320},
    "riskLevel": "low",
    "rationale": "鱼落得更快。",
}


@pytest.fixture
def classify(transactional_db, receiver):
    worker = Caller("", f"/worker/{SERVICE_KEY}")
    return lambda **changes: worker.post("/classify", {"rawText": "下落快一点", "sourceProject": SOURCE} | changes)


def test_it_answers_with_no_job_or_version_and_the_answer_works_as_a_patch(classify, use_model, generate):
    use_model({"classify": FASTER | {"mode": "regenerate-module", "needsConfirm": True}})

    answer = classify().json()

    assert answer == FASTER | {"mode": "deterministic", "needsConfirm": False, "clarify": None}
    assert not Job.objects.exists() and not Version.objects.exists()
    assert generate(modifyMode=answer["mode"], modifyPatch=answer, sourceProject=SOURCE).status_code == 202


@pytest.mark.parametrize(
    ("reply", "category", "mode"),
    [
        (FASTER | {"riskLevel": "medium", "needsConfirm": False}, "config", "deterministic"),
        ({"category": "behavior", "payload": {"intent": "combo"}, "riskLevel": "low"}, "behavior", "regenerate-module"),
        ({"category": "big-change", "mode": "deterministic", "needsConfirm": False}, "big-change", None),
        (FASTER | {"target": {"kind": "config", "id": "NO_SUCH"}}, "unclear", None),
        ("Sure, I can help with that!", "unclear", None),
    ],
)
def test_code_decides_the_mode_and_what_needs_confirming(classify, use_model, reply, category, mode):
    use_model({"*": reply})

    answer = classify().json()

    assert (answer["category"], answer["mode"], answer["needsConfirm"]) == (category, mode, True)
    assert bool(answer["clarify"]) == (mode is None)


def test_a_model_that_never_answers_gives_unclear(classify, use_model, monkeypatch):
    monkeypatch.setattr(views, "CLASSIFY_SECONDS", 0.3)
    answered = threading.Event()

    def late(request):
        answered.wait(60)
        return FASTER

    use_model({"*": late})

    answer = classify().json()
    answered.set()

    assert answer["category"] == "unclear"
    assert "in time" in answer["clarify"]


def test_a_paused_studio_pays_no_model(classify, use_model):
    model = use_model({"classify": FASTER})
    Controls.load()
    Controls.objects.update(paused=True)

    answer = classify().json()

    assert (answer["category"], model.requests) == ("unclear", [])
    assert "paused" in answer["clarify"]


def test_with_no_model_it_is_unclear_and_says_why(classify):
    answer = classify().json()

    assert answer["category"] == "unclear"
    assert "No model" in answer["clarify"]


@pytest.mark.parametrize(("field", "value"), [("rawText", ""), ("rawText", "快" * 2001), ("sourceProject", None)])
def test_bad_input_names_the_field(classify, field, value):
    assert error_of(classify(**{field: value}), 422)["fields"] == [field]

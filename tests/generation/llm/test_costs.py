import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from generation.llm import Call, LimitReached, Limits, Models
from generation.prompts import Prompt
from tests.support.model import DONE, Raw, ScriptedModel, Stream, delta, refusal, usage

PROMPT = Prompt("trial", 1, "Rules.", "Go.")
REPLY = Stream([delta("fine", "stop"), usage(1000, 500, prompt_tokens_details={"cached_tokens": 400}), DONE])
RATIOS = {"quota_type": 0, "model_ratio": 1, "completion_ratio": 4}


def expression(text):
    return {**RATIOS, "billing_mode": "tiered_expr", "billing_expr": text}


def new_api(row, group_ratio=1, **status):
    return {
        "/api/pricing": {"data": [{"model_name": "scripted", **row}], "group_ratio": {"default": group_ratio}},
        "/api/status": {"success": True, "data": status},
    }


@pytest.mark.parametrize(
    ("pages", "dollars"),
    [
        (new_api(RATIOS), 3000 / 500_000),
        (new_api({**RATIOS, "cache_ratio": 0.25}, group_ratio=0.5), (600 + 100 + 2000) * 0.5 / 500_000),
        (new_api(RATIOS, quota_per_unit=1_000_000), 0.003),
        (new_api({**RATIOS, "model_ratio": 0.00001}), 1 / 500_000),
        (new_api({**RATIOS, "model_ratio": 0}), 0),
        (new_api({"quota_type": 1, "model_price": 0.02}, group_ratio=2), 0.04),
        (new_api(expression('tier("base", p * 3 + c * 10 + cr * 0.5)')), (1800 + 5000 + 200) / 1e6),
        (new_api(expression('len <= 1000 ? tier("a", p * 1 + c * 2) : tier("b", p * 2 + c * 4)')), 0.002),
        (new_api(expression('v1:len < 1000 ? tier("a", p * 1 + c * 2) : tier("b", p * 2 + c * 4)')), 0.004),
    ],
)
def test_cost_follows_new_apis_price_list(pages, dollars):
    with ScriptedModel({"*": REPLY}, pages=pages) as model:
        assert model.models().ask("design", PROMPT).cost_dollars == pytest.approx(dollars)


@pytest.mark.parametrize(
    "pages",
    [
        {},
        {"/api/pricing": Raw("{}", 403)},
        {"/api/pricing": Raw("<html>")},
        {"/api/pricing": {"success": False, "data": None}},
        new_api({**RATIOS, "model_name": "another"}),
        new_api({**RATIOS, "model_ratio": 37.5}),
        new_api({"quota_type": 0}),
        new_api(expression('tier("base", p * 3 + c * 10) * (hour("UTC") < 8 ? 0.5 : 1)')),
    ],
)
def test_a_price_that_is_not_known_is_never_zero(pages):
    with ScriptedModel({"*": REPLY}, pages=pages) as model:
        models = model.models()
        assert models.ask("design", PROMPT).cost_dollars is None
    assert models.calls[-1].cost_dollars is None


def test_the_price_list_is_fetched_once_and_without_the_key():
    with ScriptedModel({"*": [refusal(500, "busy"), REPLY]}, pages=new_api(RATIOS)) as model:
        models = model.models()
        models.ask("design", PROMPT)
        models.ask("design", PROMPT)
    assert [call.cost_dollars for call in models.calls] == [0, 0.006, 0.006]
    assert [path for path, _ in model.fetched] == ["/api/pricing", "/api/status"]
    assert not any("Authorization" in headers for _, headers in model.fetched)


def test_the_models_file_sets_prices_and_leaves_an_unlisted_model_unpriced(tmp_path):
    path = tmp_path / "models.yaml"
    path.write_text(
        "stages: {main: {default: scripted, review: unpriced}}\n"
        "models: {scripted: {price: {input: 1, output: 2, cached_input: 0.5}}}"
    )
    with ScriptedModel({"*": REPLY}, pages=new_api(RATIOS)) as model:
        models = Models(model.gateway(models_file=path))
        models.ask("design", PROMPT)
        assert models.calls[-1].cost_dollars == pytest.approx((600 + 200 + 1000) / 1e6)
        models.ask("review", PROMPT)
    assert models.calls[-1].cost_dollars is None


@pytest.mark.parametrize(
    ("limits", "code"),
    [(Limits(calls=2), "calls"), (Limits(dollars=0.01), "dollars"), (Limits(seconds=100), "seconds")],
)
def test_limits_count_earlier_attempts_and_are_checked_before_the_call(limits, code):
    with ScriptedModel({"*": REPLY}, pages=new_api(RATIOS)) as model:
        slow = model.models(limits=limits).ask("design", PROMPT).model_copy(update={"duration_ms": 60_000})
        with pytest.raises(LimitReached) as error:
            model.models(limits=limits, earlier=[slow, slow]).ask("design", PROMPT)
    assert (error.value.code, len(model.requests)) == (code, 1)


def test_calls_made_in_parallel_cannot_pass_the_limit_together():
    arrived, release = threading.Event(), threading.Event()
    with ScriptedModel({"*": lambda _: arrived.set() or (release.wait(60) and "fine")}) as model:
        models = model.models(limits=Limits(calls=1))
        with ThreadPoolExecutor() as pool:
            first = pool.submit(models.ask, "player_text", PROMPT)
            assert arrived.wait(60)
            with pytest.raises(LimitReached):
                models.ask("player_vision", PROMPT)
            release.set()
    assert first.result().reply == "fine"


def test_a_resumed_job_pays_for_no_finished_call_twice():
    cut = Stream([delta("half", "length"), DONE])
    with ScriptedModel({"*": [refusal(500, "busy"), cut, "first", "second"]}) as model:
        before = model.models()
        before.ask("design", PROMPT)
        stored = [Call.model_validate_json(call.model_dump_json()) for call in before.calls]
        recorded = []
        resumed = model.models(earlier=stored, reusable=stored, record=recorded.append)
        assert resumed.ask("design", PROMPT).reply == "first"
        assert (len(model.requests), recorded) == (3, [])
        assert resumed.ask("design", PROMPT).reply == "second"

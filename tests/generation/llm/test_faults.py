"""What gateways answer instead of a reply, each against a real endpoint."""

import io
import ipaddress
import json
import socket
import traceback
from dataclasses import replace

import pytest
from PIL import Image

from generation.llm import GatewayError, ImagesRefused, Models, wire
from generation.llm.calls import count_answered
from generation.prompts import Prompt
from tests.support.model import API_KEY, Raw, ScriptedModel, Stream, refusal

PROMPT = Prompt("trial", 1, "Answer in JSON.", "A cat catches fish.")


def failure(answer, **settings):
    with ScriptedModel({"*": answer}) as model, pytest.raises(GatewayError) as error:
        Models(model.gateway(**settings)).ask("design", PROMPT)
    return error.value, len(model.requests)


def png():
    Image.new("RGB", (2, 2)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize("status", [408, 429, 500, 502, 503])
def test_a_passing_fault_is_retried_three_times(status):
    with ScriptedModel({"*": [*[refusal(status, "busy")] * 3, "fine"]}) as model:
        models = model.models()
        assert models.ask("design", PROMPT).reply == "fine"
    assert (len(models.calls), count_answered(models.calls)) == (4, 1)
    error, requests = failure(refusal(status, "busy"))
    assert (error.fatal, requests) == (False, 4)


def test_only_a_rate_limit_backs_off_for_long():
    with ScriptedModel({"design": [refusal(502, "bad gateway"), "fine"], "code": refusal(429, "slow down")}) as model:
        gateway = model.gateway(deadline_seconds=100)
        gateway.patience = replace(gateway.patience, rate_limit_pauses_seconds=(101,) * 3)
        assert Models(gateway).ask("design", PROMPT).reply == "fine"
        with pytest.raises(GatewayError, match="limiting requests"):
            Models(gateway).ask("code", PROMPT)
    assert len(model.asked("code")) == 1


def test_a_retry_after_too_long_to_wait_for_ends_the_call():
    error, requests = failure(Raw("slow down", 429, headers={"Retry-After": "600"}))
    assert (error.code, requests) == ("rate_limited", 1)


@pytest.mark.parametrize(
    "answer",
    [
        refusal(402, "Insufficient Balance"),
        refusal(403, "用户额度不足", type="new_api_error", code="insufficient_user_quota"),
        refusal(403, "token quota is not enough", code="pre_consume_token_quota_failed"),
        refusal(429, "You exceeded your current quota", code="insufficient_quota"),
        refusal(429, "当前分组上游负载已饱和，请稍后再试", type="insufficient_quota"),
        refusal(500, "insufficient balance (1008)"),
        refusal(401, "该令牌额度已用尽"),
        Raw(json.dumps({"base_resp": {"status_code": 1008, "status_msg": "no"}, "choices": None})),
        Stream([{"error": {"message": "no", "code": 402}}]),
    ],
)
def test_no_credit_stops_at_once_whatever_the_status(answer):
    error, requests = failure(answer)
    assert (error.code, error.fatal, requests) == ("no_credit", True, 1)
    assert "Top it up" in str(error)


@pytest.mark.parametrize(
    ("answer", "code", "advice"),
    [
        (refusal(401, "no"), "bad_key", "OPENAI_API_KEY"),
        (Raw('{"base_resp": {"status_code": 1004}}'), "bad_key", "OPENAI_API_KEY"),
        (refusal(503, "no channel", code="model_not_found"), "no_such_model", "NINEGATE_MODEL"),
        (refusal(400, "the request exceeds the available context size"), "prompt_too_long", "longer context"),
        (Raw("", 301, headers={"Location": "/elsewhere"}), "wrong_address", "OPENAI_BASE_URL"),
        (refusal(400, "temperature is odd"), "refused", "temperature is odd"),
    ],
)
def test_what_a_person_must_mend_stops_at_once_and_says_how(answer, code, advice):
    error, requests = failure(answer)
    assert (error.code, error.fatal, requests) == (code, True, 1)
    assert advice in str(error)


def test_a_web_page_in_place_of_the_api_suggests_v1():
    with ScriptedModel({"*": Raw("<!doctype html>\n<title>New API</title>", content_type="text/html")}) as model:
        with pytest.raises(GatewayError) as error:
            Models(model.gateway(base_url=model.url.removesuffix("/v1"))).ask("design", PROMPT)
        assert f"Set OPENAI_BASE_URL to {model.url}." in str(error.value)
        assert len(model.requests) == 1


def test_a_gateway_that_is_not_running_is_named():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        error, _ = failure("unused", base_url=url)
    assert error.code == "connection"
    assert url in str(error)


@pytest.mark.parametrize(
    ("status", "said", "accepts"),
    [
        (400, "response_format is unavailable", lambda body: "response_format" not in body),
        (
            400,
            "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
            lambda body: "max_completion_tokens" in body and "max_tokens" not in body,
        ),
        (422, "the valid range of max_tokens is [1, 4096]", lambda body: body.get("max_tokens") == 4096),
        (
            400,
            "Maximum context length is 8000. You requested 9192 (1000 in the messages, 8192 in the completion)",
            lambda body: "max_tokens" not in body,
        ),
        (
            400,
            "This model's maximum context length is 9000 tokens. However, you requested 8192 output tokens and your "
            "prompt contains at least 809 input tokens, for a total of at least 9001 tokens.",
            lambda body: body.get("max_tokens", 0) <= 4000,
        ),
        (400, "参数 8192 超过上限 4095", lambda body: body.get("max_tokens") == 4095),
    ],
)
def test_a_rejected_parameter_is_adjusted_and_remembered(status, said, accepts):
    with ScriptedModel({"*": lambda request: "{}" if accepts(request.body) else refusal(status, said)}) as model:
        gateway = model.gateway()
        for _ in range(2):
            assert Models(gateway).ask("review", PROMPT.with_images([png()]), as_json=True).reply == "{}"
    assert len(model.requests) == 3


def test_a_parameter_is_adjusted_only_once():
    with ScriptedModel({"*": refusal(400, "bad response_format")}) as model, pytest.raises(GatewayError):
        model.models().ask("review", PROMPT, as_json=True)
    assert len(model.requests) == 2


def test_pictures_are_sent_but_not_stored():
    with ScriptedModel({"*": "a cat"}) as model:
        call = model.models().ask("player_vision", PROMPT.with_images([png()]))
    assert model.requests[0].images[0].startswith("data:image/png;base64,")
    assert "[picture," in call.request[1]["content"]
    assert "base64" not in call.model_dump_json()


def test_an_answer_given_without_the_pictures_says_so_or_is_refused():
    with ScriptedModel({"*": lambda request: refusal(400, "no image input") if request.images else "a guess"}) as model:
        call = model.models().ask("player_vision", PROMPT.with_images([png()]))
        assert "without them" in str(call.warnings[0])
        with pytest.raises(ImagesRefused):
            model.models().ask("player_vision", PROMPT.with_images([png()], required=True))


@pytest.mark.parametrize("status", [401, 400, 500])
@pytest.mark.parametrize("quoted", [API_KEY, f"{API_KEY[:8]}****{API_KEY[-6:]}"])
def test_a_key_that_the_gateway_quotes_reaches_no_error_log_or_record(status, quoted, caplog):
    caplog.set_level("DEBUG")
    with ScriptedModel({"design": refusal(status, f"Bad key {quoted}."), "code": f"Your key is {quoted}"}) as model:
        models = model.models()
        models.ask("code", PROMPT)
        with pytest.raises(GatewayError) as error:
            models.ask("design", PROMPT)
    assert model.requests[0].headers["authorization"] == f"Bearer {API_KEY}"
    places = [*traceback.format_exception(error.value), caplog.text, repr(models.gateway.routes.models)]
    assert API_KEY[-6:] not in "".join(places + [call.model_dump_json() for call in models.calls])


def test_a_local_model_needs_no_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", API_KEY)
    with ScriptedModel({"*": "fine"}) as model:
        Models(model.gateway(api_key="")).ping()
    assert "authorization" not in model.requests[0].headers


@pytest.fixture
def proxy(monkeypatch):
    with ScriptedModel({"*": "through the proxy"}) as proxy:
        for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
            monkeypatch.delenv(name.upper(), raising=False)
            monkeypatch.setenv(name, "" if name == "no_proxy" else proxy.url.removesuffix("/v1"))
        yield proxy


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_loopback_gateway_is_not_sent_through_the_proxy(proxy, host):
    with ScriptedModel({"*": "direct"}) as model:
        assert Models(model.gateway(base_url=model.url.replace("127.0.0.1", host))).ping().reply == "direct"
    assert (proxy.requests, proxy.fetched) == ([], [])


def test_a_public_gateway_is_sent_through_the_proxy(proxy, monkeypatch):
    monkeypatch.setattr(wire, "is_private_address", lambda address: False)
    with ScriptedModel({"*": "direct"}) as model:
        assert model.models().ping().reply == "through the proxy"


def test_private_addresses_are_told_from_public_ones():
    private = ["10.0.0.5", "172.16.0.1", "192.168.1.2", "100.64.0.1", "::1", "fd00::1"]
    public = ["1.2.3.4", "198.18.0.7", "2400::1"]
    assert [text for text in private + public if wire.is_private_address(ipaddress.ip_address(text))] == private

"""What particular providers answer, each against a real endpoint."""

import base64
import io
import json

import pytest
from PIL import Image

from generation.llm import GatewayError, ImagesRefused, Models, ModelSetupError, UnreadableReply
from generation.prompts import Prompt
from tests.support.model import DONE, Raw, ScriptedModel, Stream, delta, refusal, usage

PROMPT = Prompt("trial", 1, "Answer in JSON.", "A cat catches fish.")
STOP = delta(finish_reason="stop")
TEXT_ONLY = [
    refusal(404, "No endpoints found that support image input", code=404),
    refusal(400, "messages.content.type 参数非法，取值范围 ['text']", code="1210"),
    refusal(400, "unknown variant `image_url`"),
    refusal(404, "nothing here can do that"),
    refusal(422, "no"),
    refusal(500, "upstream fell over"),
]


def seeing(*sizes, required=False):
    def png(size):
        Image.new("RGB", size, "red").save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    return PROMPT.with_images([png(size) for size in sizes or [(64, 64)]], required=required)


def with_file(model, tmp_path, text):
    (tmp_path / "models.yaml").write_text(text)
    return Models(model.gateway(models_file=tmp_path / "models.yaml"))


@pytest.mark.parametrize("answer", TEXT_ONLY)
def test_a_model_that_refuses_optional_pictures_in_any_words_is_asked_without(answer):
    with ScriptedModel({"*": lambda request: answer if request.images else "{}"}) as model:
        call = model.models().ask("review", seeing(), as_json=True)
    assert (call.reply, call.pictures_dropped) == ("{}", True)
    assert "response_format" in model.requests[-1].body


@pytest.mark.parametrize("answer", TEXT_ONLY[:3])
def test_pictures_that_are_needed_are_never_left_out(answer):
    with ScriptedModel({"*": answer}) as model, pytest.raises(ImagesRefused, match="vision model"):
        model.models().ask("review", seeing(required=True), as_json=True)
    assert all(request.images for request in model.requests)


def test_one_refused_picture_does_not_blind_later_reviews():
    with ScriptedModel({"*": [refusal(400, "The image format is illegal"), "fine"]}) as model:
        gateway = model.gateway()
        calls = [Models(gateway).ask("review", seeing()) for _ in range(2)]
    assert [call.pictures_dropped for call in calls] == [True, False]
    assert model.requests[-1].images


def test_a_picture_that_the_content_filter_stops_is_not_reviewed_blind():
    answer = refusal(400, "Input data may contain inappropriate content.", code="data_inspection_failed")
    with ScriptedModel({"*": [answer, "clean"]}) as model, pytest.raises(GatewayError) as error:
        model.models().ask("review", seeing())
    assert (error.value.code, len(model.requests)) == ("filtered", 1)


def test_small_and_thin_pictures_are_padded():
    with ScriptedModel({"*": "fine"}) as model:
        model.models().ask("review", seeing((1, 1), (10, 300), (4000, 12), (64, 64)))
    sent = [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in model.requests[0].images]
    assert [picture.size for picture in sent] == [(32, 32), (32, 300), (4000, 40), (64, 64)]
    assert {picture.convert("RGB").getpixel((0, 0)) for picture in sent} == {(255, 0, 0)}


def test_json_mode_that_is_refused_in_unknown_words_is_dropped_and_remembered():
    with ScriptedModel({"*": lambda ask: refusal(400, "参数有误") if "response_format" in ask.body else "{}"}) as model:
        gateway = model.gateway()
        assert [Models(gateway).ask("review", PROMPT, as_json=True).reply for _ in range(2)] == ["{}", "{}"]
    assert len(model.requests) == 3


def test_a_change_that_did_not_help_is_not_remembered():
    with ScriptedModel({"*": [refusal(400, "no"), refusal(400, "no"), "{}"]}) as model:
        gateway = model.gateway()
        with pytest.raises(GatewayError):
            Models(gateway).ask("review", PROMPT, as_json=True)
        Models(gateway).ask("review", PROMPT, as_json=True)
    assert ["response_format" in request.body for request in model.requests] == [True, False, True]


@pytest.mark.parametrize(
    "answer",
    [
        refusal(
            429,
            "You exceeded your current quota, please check your plan and billing details. For details, see: "
            "https://help.example/model-studio/error-code#token-limit",
            type="insufficient_quota",
            code="insufficient_quota",
        ),
        Raw('{"error": {"message": "later", "code": "insufficient_quota"}}', 429, headers={"Retry-After": "0"}),
    ],
)
def test_a_throttle_that_calls_itself_a_lack_of_quota_is_waited_out(answer):
    with ScriptedModel({"*": [answer, "fine"]}) as model:
        assert model.models().ask("design", PROMPT).reply == "fine"


@pytest.mark.parametrize(
    "said",
    [
        "The supported API model names are deepseek-flash or deepseek-v4-pro, but you passed deepseek-chat.",
        "scripted is not a valid model ID",
        "模型不存在，请检查模型代码。",
    ],
)
def test_an_unknown_model_stops_at_once(said):
    with ScriptedModel({"*": refusal(400, said)}) as model, pytest.raises(GatewayError) as error:
        model.models().ask("review", seeing(), as_json=True)
    assert (error.value.code, error.value.fatal, len(model.requests)) == ("no_such_model", True, 1)


@pytest.mark.parametrize("thinking", [delta(reasoning_content="Hm."), delta("")])
def test_a_raised_limit_is_remembered_for_every_role(thinking):
    def answer(request):
        enough = request.body["max_tokens"] > 20_000
        return Stream([thinking, delta("whole", "stop") if enough else delta("", "length"), DONE])

    with ScriptedModel({"*": answer}) as model:
        gateway = model.gateway()
        assert [Models(gateway).ask(role, PROMPT).reply for role in ("design", "design", "code")] == ["whole"] * 3
    assert len(model.requests) == 4


def test_a_model_has_its_own_limit_and_extra_fields(tmp_path):
    text = "models: {scripted: {max_tokens: 100000, extra_body: {thinking: {type: disabled}}}}"
    with ScriptedModel({"*": "fine"}) as model:
        with_file(model, tmp_path, text).ask("design", PROMPT)
        with pytest.raises(ModelSetupError, match="messages cannot be set"):
            with_file(model, tmp_path, "models: {scripted: {extra_body: {messages: []}}}")
    body = model.requests[0].body
    assert (body["max_tokens"], body["thinking"]) == (100_000, {"type": "disabled"})


@pytest.mark.parametrize(
    ("fields", "dollars"),
    [
        ({"cost": 0.25}, 0.25),
        ({"cost": 0}, 0),
        ({"cost": 0.25, "is_byok": True, "cost_details": {"upstream_inference_cost": 5}}, 5.25),
        ({"cost": 0.25, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.25}}, 0.25),
        ({"cost": -1}, None),
        ({"cost": "free"}, None),
    ],
)
def test_a_reported_cost_is_used_also_after_a_refusal(fields, dollars):
    with ScriptedModel({"*": [refusal(429, "wait"), Stream([delta("a"), STOP, usage(9, 9, **fields), DONE])]}) as model:
        models = model.models()
        models.ask("design", PROMPT)
    assert [call.cost_dollars for call in models.calls] == [0, dollars]


def test_thinking_that_only_the_total_counts_is_paid_for(tmp_path):
    with ScriptedModel({"*": Stream([delta("a"), STOP, usage(100, 10, total_tokens=1100), DONE])}) as model:
        call = with_file(model, tmp_path, "models: {scripted: {price: {input: 0, output: 2}}}").ask("design", PROMPT)
    assert (call.completion_tokens, call.cost_dollars, call.thought) == (1000, 0.002, True)


@pytest.mark.parametrize(
    ("reason", "code"),
    [
        ("sensitive", "filtered"),
        ("content_filter: RECITATION", "filtered"),
        ("model_context_window_exceeded", "prompt_too_long"),
        ("tool_calls", "broken_stream"),
        ("something new", "broken_stream"),
    ],
)
def test_only_a_known_good_finish_is_a_whole_reply(reason, code):
    with ScriptedModel({"*": Stream([delta("half", reason), DONE])}) as model, pytest.raises(GatewayError) as error:
        model.models().ask("code", PROMPT)
    assert error.value.code == code


@pytest.mark.parametrize("streamed", [True, False])
def test_a_reply_over_the_limit_is_neither_kept_nor_asked_for_again(streamed):
    text = " ".join(map(str, range(150_000)))
    whole = Raw(json.dumps({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}))
    with ScriptedModel({"*": text if streamed else whole}) as model:
        models = model.models()
        with pytest.raises(UnreadableReply, match="500000 characters"):
            models.ask("code", PROMPT)
    assert [len(call.reply) <= 2000 for call in models.calls] == [True]

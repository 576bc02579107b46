"""What gateways do to a stream, each against a real endpoint."""

import itertools
import json
import threading

import pytest
from pydantic import BaseModel

from generation.llm import GatewayError, Models, UnreadableReply
from generation.prompts import Prompt
from tests.support.model import DONE, Raw, ScriptedModel, Stream, delta, usage

PROMPT = Prompt("trial", 4, "Answer in JSON.", "A cat catches fish.")
STOP = delta(finish_reason="stop")
CODE = '```js\nconst tag = "</think>";\nconst other = `\n</think>\n`;\n```'


class Title(BaseModel):
    title: str


def ask(answer, prompt=PROMPT):
    with ScriptedModel({"*": answer}) as model:
        return model.models().ask("design", prompt), model


def test_a_call_is_recorded_with_its_prompt_request_reply_and_tokens():
    recorded = []
    with ScriptedModel({"*": Stream([delta("Hel"), delta("lo"), STOP, usage(11, 2), DONE])}) as model:
        call = model.models(record=recorded.append).ask("design", PROMPT)
    assert recorded == [call]
    assert (call.role, call.model, call.prompt_id, call.prompt_version) == ("design", "scripted", "trial", 4)
    assert call.request == model.requests[0].body["messages"]
    assert [message["content"] for message in call.request] == [PROMPT.fixed, PROMPT.request]
    assert (call.reply, call.prompt_tokens, call.completion_tokens, call.warnings) == ("Hello", 11, 2, [])


def test_text_is_shown_while_the_model_is_still_writing():
    seen, shown = [], threading.Event()

    def chunks():
        yield delta("<think>hm</think>first")
        assert shown.wait(60)
        yield from [delta(" second"), STOP, DONE]

    with ScriptedModel({"*": Stream(chunks())}) as model:
        model.models().ask("design", PROMPT, on_text=lambda text: (seen.append(text), shown.set()))
    assert (seen[0], seen[-1]) == ("first", "first second")


@pytest.mark.parametrize(
    "reasoning", ["", "<think>Use ```js and {braces}.</think>", "So {a: 1} it is.\n</think>\n\n", " <think>\n</think>"]
)
def test_leading_reasoning_is_stripped_and_tags_in_code_are_kept(reasoning):
    assert ask(reasoning + CODE)[0].reply == CODE


@pytest.mark.parametrize("cut", [delta("half a fi"), delta(reasoning_content="Let me think"), delta("<think>Let me")])
def test_a_reply_cut_at_the_limit_is_asked_for_again_with_a_higher_one(cut):
    call, model = ask([Stream([cut, delta(finish_reason="length"), DONE]), "whole"])
    first, second = (request.body["max_tokens"] for request in model.requests)
    assert call.reply == "whole"
    assert second > first


def test_a_reply_that_stays_cut_is_never_returned_but_is_accounted_for():
    with ScriptedModel({"*": Stream([delta("half"), delta(finish_reason="length"), usage(10, 99), DONE])}) as model:
        models = model.models()
        with pytest.raises(UnreadableReply, match="cut off") as error:
            models.ask("code", PROMPT)
    assert error.value.reply == ""
    assert [call.status for call in models.calls] == ["cut", "cut"]
    assert sum(call.completion_tokens for call in models.calls) == 198


@pytest.mark.parametrize("chunk", [delta(reasoning_content='{"title": "x"}'), delta('<think>{"title": "x"}')])
def test_reasoning_is_never_used_as_the_answer(chunk):
    with pytest.raises(UnreadableReply, match="empty"):
        ask(Stream([chunk, STOP, DONE]))


@pytest.mark.parametrize(
    "broken",
    [
        Stream([delta("half"), usage(5, 5), DONE]),
        Stream([delta("half")]),
        Stream([delta("half")], hang_up=True),
        Stream([delta("half"), b'data: {"choi\n\n', STOP, DONE]),
        Stream([delta("half"), delta(finish_reason="error"), DONE]),
        Stream([delta("half"), {"error": {"message": "upstream fell over"}, **STOP}, DONE]),
        Stream([delta("half"), b'error: {"message": "upstream fell over"}\n\n', STOP, DONE]),
        Stream([{"base_resp": {"status_code": 1013, "status_msg": "internal"}, **delta("half", "stop")}]),
        Raw('{\n  "error": {"message": "busy"}\n}'),
        Raw(""),
    ],
)
def test_a_stream_that_the_model_did_not_finish_is_retried(broken):
    call, model = ask([broken, "whole"])
    assert (call.reply, len(model.requests)) == ("whole", 2)


def test_a_connection_lost_after_the_finishing_chunk_costs_no_second_call():
    call, model = ask(Stream([delta("whole"), STOP], hang_up=True))
    assert (call.reply, len(model.requests)) == ("whole", 1)


def test_usage_is_always_requested_because_new_api_drops_the_finishing_chunk_without_it():
    def new_api(request):
        asked = request.body.get("stream_options") == {"include_usage": True}
        return Stream([delta("whole"), *([STOP] if asked else []), DONE])

    assert ask(new_api)[0].reply == "whole"


def test_the_last_usage_above_zero_is_kept():
    odd = [{"choices": []}, {"choices": None, "usage": None}, usage(7, 1), usage(7, 3), usage(0, 0)]
    call, _ = ask(Stream([delta("hi"), STOP, *odd, DONE]))
    assert (call.prompt_tokens, call.completion_tokens, call.tokens_estimated) == (7, 3, False)


def test_missing_usage_is_estimated_and_marked():
    call, _ = ask(Stream([delta("x" * 400), STOP, usage(0, 0), DONE]))
    assert (call.completion_tokens, call.tokens_estimated) == (100, True)
    assert "estimates" in str(call.warnings[0])


def test_heartbeats_are_skipped_and_split_characters_are_joined():
    text = "小猫\u2028🐟"
    event = f"data: {json.dumps(delta(text), ensure_ascii=False)}\r\n\r\n".encode()
    bytes_one_by_one = [event[at : at + 1] for at in range(len(event))]
    call, _ = ask(Stream([b": keep-alive\n\n", b"event: message\n", *bytes_one_by_one, b":\n\n", STOP, DONE]))
    assert call.reply == text


def test_a_reply_holds_nothing_that_a_database_refuses():
    halves = [f"data: {json.dumps(delta(part))}\n\n".encode() for part in ("a\0\ud83d", "\udc1f\ud83d")]
    assert ask(Stream([*halves, STOP, DONE]))[0].reply == "a🐟\ufffd"


def test_a_gateway_that_ignores_streaming_is_understood():
    body = {"choices": [{"message": {"content": "whole"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 9}}
    call, _ = ask(Raw(json.dumps(body, indent=2)))
    assert (call.reply, call.prompt_tokens) == ("whole", 9)


def endless(model, chunk):
    return Stream(chunk for _ in itertools.takewhile(lambda _: not model.closed.wait(0.01), itertools.count()))


@pytest.mark.parametrize("heartbeats", [True, False])
def test_a_stall_ends_with_or_without_heartbeats(heartbeats):
    with ScriptedModel() as model:
        model.script["*"] = lambda _: endless(model, b": ping\n\n") if heartbeats else model.closed.wait() and "late"
        models = Models(model.gateway(wait_seconds=0.1))
        with pytest.raises(GatewayError, match="NINEGATE_MODEL_WAIT_SECONDS"):
            models.ask("design", PROMPT)
    assert [call.status for call in models.calls] == ["failed"] * 4


def test_a_reply_that_never_ends_meets_the_deadline_and_is_not_retried():
    with ScriptedModel() as model:
        model.script["*"] = lambda _: endless(model, delta("."))
        models = Models(model.gateway(deadline_seconds=0.3))
        with pytest.raises(GatewayError, match="NINEGATE_MODEL_DEADLINE_SECONDS"):
            models.ask("design", PROMPT)
    assert len(models.calls) == 1


@pytest.mark.parametrize("chunk", [delta("🐵" * 20), delta(reasoning_content="Wait, let me think again. " * 3)])
def test_a_model_that_falls_into_a_loop_is_stopped_and_not_asked_again(chunk):
    with ScriptedModel() as model:
        model.script["*"] = lambda _: endless(model, chunk)
        models = model.models()
        with pytest.raises(UnreadableReply, match="kept repeating itself"):
            models.ask("design", PROMPT)
    assert [call.status for call in models.calls] == ["cut"]
    assert sum(call.completion_tokens for call in models.calls) > 0


def test_a_job_can_be_interrupted_while_the_model_is_silent():
    class Cancelled(BaseException):
        pass

    def interrupt():
        if model.requests:
            raise Cancelled

    with ScriptedModel({"*": "late"}, delay_seconds=600) as model:
        models = model.models(interrupt=interrupt)
        with pytest.raises(Cancelled):
            models.ask("design", PROMPT)
    assert [str(call.error) for call in models.calls] == ["The call was interrupted."]


@pytest.mark.parametrize(("read", "warned"), [(2048, True), (4500, False)])
def test_a_prompt_that_the_server_shortened_gets_a_warning(read, warned):
    call, _ = ask(Stream([delta("hi"), STOP, usage(read, 1), DONE]), Prompt("trial", 1, "word " * 4000, "Go."))
    assert any("OLLAMA_CONTEXT_LENGTH" in str(warning) for warning in call.warnings) == warned


@pytest.mark.parametrize(
    ("reply", "title"),
    [
        ("{“title”: “小猫”}", "小猫"),
        ('{"title": "the "big" fish"}', 'the "big" fish'),
        ('Here it is:\n```json\n{"title": "他说“你好”",}\n```', "他说“你好”"),
    ],
)
def test_json_with_broken_quotes_is_mended_without_another_call(reply, title):
    with ScriptedModel({"*": reply}) as model:
        assert model.models().ask_json("review", PROMPT, Title).title == title
    assert len(model.requests) == 1


def test_json_that_does_not_fit_is_asked_for_once_more_with_the_errors():
    with ScriptedModel({"*": [{"name": "Cat"}, {"title": "Cat"}, "Sorry."]}) as model:
        assert model.models().ask_json("review", PROMPT, Title).title == "Cat"
        assert "title: Field required" in model.requests[1].text
        with pytest.raises(UnreadableReply, match="no complete JSON object"):
            model.models().ask_json("review", PROMPT, Title)
    assert len(model.requests) == 4

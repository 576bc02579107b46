"""The image role, against a local endpoint."""

import json

import pytest

from generation.llm import GatewayError, LimitReached, Limits, Models, UnreadableReply, load_gateway
from generation.llm.calls import count_answered
from generation.llm.drawing import Commission
from generation.prompts import Prompt
from tests.support.drawings import figure, opened, picture_reply, png
from tests.support.model import API_KEY, Raw, ScriptedModel, refusal

PICTURE = picture_reply(figure())


def draw(models, what="a fox"):
    return models.draw(Commission(models.image_model, Prompt("draw", 1, "No text.", what), "sprite"))


def painter(model, tmp_path=None, price=None, **options):
    settings = {}
    if price:
        settings["models_file"] = tmp_path / "models.yaml"
        settings["models_file"].write_text(f"models: {{painter: {{price: {price}}}}}")
    return Models(model.gateway(image_model="painter", **settings), **options)


def at(url):
    return Raw(json.dumps({"data": [{"url": url}]}))


def test_only_a_model_named_for_the_role_draws_and_it_cannot_be_chosen_to_chat(tmp_path):
    path = tmp_path / "models.yaml"
    path.write_text(
        "stages: {cheap: {default: a, image: pen}, best: {image: brush}, same: {code: b}, plain: {image: ''}}\n"
        "models: {pen: {price: {per_call: 0.02}}}"
    )
    routes = load_gateway(base_url="http://127.0.0.1:9/v1", models_file=path).routes

    drawn_by = [getattr(routes.image_model(choice), "name", None) for choice in ("", "best", "same", "plain", "b")]
    assert drawn_by == ["pen", "brush", "pen", None, "pen"]
    assert routes.choices == ["cheap", "best", "same", "plain", "a", "b"]
    assert load_gateway(base_url="http://127.0.0.1:9/v1", model="a").routes.image_model() is None


@pytest.mark.parametrize(
    ("price", "usage", "dollars"),
    [
        ("{per_call: 0.04}", None, 0.04),
        ("{input: 5, output: 40}", {"input_tokens": 200, "output_tokens": 1000}, 0.041),
        ("{input: 0, output: 40}", None, 0.16),
        (None, {"cost": 0.03}, 0.03),
        (None, None, None),
    ],
)
def test_a_picture_is_a_priced_call(tmp_path, price, usage, dollars):
    with ScriptedModel({"image": picture_reply(figure(size=900), usage=usage)}) as model:
        call = draw(painter(model, tmp_path, price))

    assert (model.requests[0].path, model.requests[0].model) == ("/v1/images/generations", "painter")
    assert (call.role, call.cost_dollars, opened(call.reply).size) == ("image", pytest.approx(dollars), (448, 448))


def test_pictures_count_against_the_limits_and_an_earlier_one_is_not_paid_for_again(tmp_path):
    with ScriptedModel({"image": PICTURE}) as model:
        first = draw(painter(model, tmp_path, "{per_call: 0.5}"))
        resumed = painter(model, earlier=[first], reusable=[first], limits=Limits(dollars=0.5))
        assert draw(resumed) == first
        with pytest.raises(LimitReached):
            draw(resumed, "a hen")
    assert len(model.requests) == 1


def test_refused_parameters_are_left_out_from_then_on():
    def picky(request):
        if "response_format" in request.body:
            return refusal(400, "Unknown parameter: 'response_format'.")
        return PICTURE

    with ScriptedModel({"image": picky}) as model:
        models = painter(model)
        draw(models), draw(models)

    assert [set(each.body) - {"model", "prompt"} for each in model.requests[1:]] == [{"size", "background"}] * 2
    assert count_answered(models.calls) == 2


@pytest.mark.parametrize(
    ("answer", "error", "words", "requests"),
    [
        (Raw("{}", 404), GatewayError, "no images API", 1),
        (Raw("<html>", content_type="text/html"), GatewayError, "no images API", 1),
        (refusal(400, "rejected by our safety system"), GatewayError, "content filter", 1),
        (refusal(400, "No."), GatewayError, "refused", 2),
        (refusal(401, f"Bad key {API_KEY}"), GatewayError, r"\[key\]", 1),
        (refusal(503, "Busy"), GatewayError, "Try again", 4),
        (Raw('{"data": []}'), UnreadableReply, "no picture", 1),
        (Raw('{"data": [{"b64_json": "PHN2Zy8+"}]}'), UnreadableReply, "no picture", 1),
        (Raw('{"data": [{"url": 7}]}'), UnreadableReply, "no picture", 1),
    ],
)
def test_a_failure_names_its_cause(answer, error, words, requests):
    with ScriptedModel({"image": answer}) as model, pytest.raises(error, match=words):
        draw(painter(model))
    assert len(model.requests) == requests


def test_a_picture_that_is_late_is_not_asked_for_again():
    with ScriptedModel({"image": PICTURE}, delay_seconds=30) as model, pytest.raises(GatewayError, match="in time"):
        draw(Models(model.gateway(image_model="painter", wait_seconds=1)))
    assert len(model.requests) <= 1


def test_a_url_is_fetched_from_the_gateway_without_its_key_and_from_nowhere_else_on_this_network():
    with ScriptedModel() as other, ScriptedModel() as model:
        elsewhere = other.url.removesuffix("/v1")
        model.pages |= {"/own.png": Raw(png(figure())), "/moved": Raw("", 302, headers={"Location": f"{elsewhere}/x"})}
        model.script["image"] = at("/own.png")
        assert opened(draw(painter(model)).reply).size == (256, 256)
        assert "Authorization" not in dict(model.fetched)["/own.png"]

        for url, words in {
            f"{elsewhere}/x": "neither the gateway nor",
            f"{elsewhere}/x".replace("http:", "https:"): "neither the gateway nor",
            f"{elsewhere}/x".replace("http://127.0.0.1", "https://localhost"): "neither the gateway nor",
            f"file://{__file__}": "neither the gateway nor",
            "/moved": "could not be fetched",
        }.items():
            model.script["image"] = at(url)
            with pytest.raises(UnreadableReply, match=words):
                draw(painter(model))
        assert other.fetched == []

"""The Models page, against a real endpoint."""

import base64
import io
import json
import re

import pytest
from django.urls import reverse
from PIL import Image, ImageColor
from playwright.sync_api import expect

from generation.llm.probe import COLOURS
from studio.audit.models import AuditEntry
from studio.batches.models import Batch
from studio.endpoints.current import gateway
from studio.endpoints.models import Endpoint, OfferedModel
from studio.jobs.models import ModelCall
from tests.support.browser import PHONE, assert_accessible, sign_in
from tests.support.drawings import artist
from tests.support.model import API_KEY, DONE, ScriptedModel, Stream, delta, refusal

LIST = {"/v1/models": {"data": [{"id": "small"}, {"id": "<b>large</b>"}]}}


def name_the_stripes(request):
    picture = Image.open(io.BytesIO(base64.b64decode(request.images[0].partition(",")[2])))
    names = {ImageColor.getrgb(name): name for name in COLOURS}
    return ", ".join(names[picture.getpixel((picture.width * at // 6, 9))] for at in (1, 3, 5))


@pytest.fixture
def endpoint():
    with ScriptedModel({"ping": "ready", "see": name_the_stripes}, pages=LIST) as model:
        yield model


@pytest.fixture
def post(client, admin):
    client.force_login(admin)
    return lambda route, *ids, **data: client.post(reverse(f"desk:{route}", args=ids), data, follow=True)


@pytest.fixture
def small(post, endpoint):
    post("connect_endpoint", address=endpoint.url, key=API_KEY)
    post("add_model", Endpoint.objects.get().pk, name="small")
    return OfferedModel.objects.get()


def seen_for(response, route, *ids):
    form = response.text.partition(f'action="{reverse(f"desk:{route}", args=ids)}"')[2]
    return re.search(r'name="seen" value="([^"]*)"', form)[1]


def test_the_key_is_sent_to_its_address_and_is_nowhere_to_be_read(post, endpoint, small):
    page = post("test_model", model="small")

    assert endpoint.requests[0].headers["authorization"] == f"Bearer {API_KEY}"
    stored = [list(rows.objects.values()) for rows in (Endpoint, OfferedModel, AuditEntry)]
    calls = [call.call_json for call in ModelCall.objects.all()]
    assert len(calls) == 2
    assert API_KEY not in page.text + json.dumps([stored, calls], default=str)
    assert 'value="&lt;b&gt;large&lt;/b&gt;"' in page.text


def test_a_stored_key_never_goes_to_another_address(post, small):
    with ScriptedModel({"*": "ready"}, pages=LIST) as other:
        post("connect_endpoint", address=other.url)
        Endpoint.objects.filter(pk=small.endpoint_id).update(base_url=f"{other.url}/edited")
        page = post("test_model", model="small")

    sent = [headers for _, headers in other.fetched] + [request.headers for request in other.requests]
    assert other.requests and API_KEY not in json.dumps(sent)
    assert "The stored key cannot be read" in page.text


def test_connecting_again_with_no_key_keeps_it_and_v1_is_found(post, endpoint, small):
    post("connect_endpoint", address=endpoint.url.removesuffix("/v1") + "/")

    assert (Endpoint.objects.get().base_url, Endpoint.objects.get().open_key()) == (endpoint.url, API_KEY)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"key": "sk-wrong-0123456789"}, "did not accept the API key"),
        ({"key": "two words"}, "has a space"),
        ({"address": "ftp://x"}, "An address looks like"),
        ({"address": ""}, "Pick a provider"),
    ],
)
def test_a_refused_connection_names_the_cause_and_keeps_the_old_key(post, endpoint, small, fields, words):
    endpoint.pages = {"/v1/models": refusal(401, "bad key sk-wrong-0123456789")}

    page = post("connect_endpoint", **{"address": endpoint.url} | fields)

    assert (page.status_code, words in page.text, "sk-wrong" in page.text) == (400, True, False)
    assert Endpoint.objects.get().open_key() == API_KEY


def test_roles_and_prices_hold_at_once_and_a_stale_page_changes_neither(post, small):
    old = post("add_model", small.endpoint_id, name="eyes")
    post("model_roles", default="small", player_vision="eyes", seen=seen_for(old, "model_roles"))
    prices = {"input_price": 1, "output_price": 2, "extra_body": '{"top_k": 3}'}
    post("edit_model", small.pk, **prices, seen=seen_for(old, "edit_model", small.pk))

    refused = [
        post("model_roles", default="eyes", seen=seen_for(old, "model_roles")),
        post("edit_model", small.pk, max_tokens=9, seen=seen_for(old, "edit_model", small.pk)),
        post("remove_endpoint", small.endpoint_id, seen=seen_for(old, "remove_endpoint", small.endpoint_id)),
    ]

    assert all("out of date" in page.text for page in refused)
    assert 'value="9"' in refused[1].text and "&quot;top_k&quot;" in refused[1].text
    code, vision = (gateway().routes.model_for(role) for role in ("code", "player_vision"))
    assert (code.name, code.price.output, code.extra_body, code.max_tokens) == ("small", 2, {"top_k": 3}, None)
    assert vision.name == "eyes"


@pytest.mark.parametrize(
    "fields", [{"input_price": 1}, {"input_price": -1, "output_price": 1}, {"extra_body": "[1]"}, {"extra_body": "{"}]
)
def test_half_a_price_or_bad_fields_are_refused(post, small, fields):
    assert post("edit_model", small.pk, **fields).status_code == 400
    assert OfferedModel.objects.get().fingerprint == small.fingerprint


def test_the_default_model_is_removed_last(post, small):
    post("add_model", small.endpoint_id, name="eyes")

    assert "Make another model the default first" in post("remove_model", small.pk).text
    post("remove_endpoint", small.endpoint_id)
    assert gateway() is None


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ({}, ["It sees pictures", "without thinking", "Its price is unknown"]),
        ({"see": "I see no picture."}, ["did not name its colours"]),
        ({"see": refusal(400, "text only")}, ["not shown to see pictures", "text only"]),
        ({"ping": Stream([delta(reasoning_content="Hm."), delta("ready", "stop"), DONE])}, ["It thinks"]),
        ({"ping": refusal(402, "Insufficient Balance")}, ["It did not answer", "no credit"]),
    ],
)
def test_a_test_says_what_the_model_did(post, endpoint, small, script, words):
    endpoint.script |= script

    page = post("test_model", model="small")

    assert [word for word in words if word not in page.text] == []


def test_the_environment_wins_and_the_page_says_so(post, small, use_model):
    use_model({})

    page = post("add_model", small.endpoint_id, name="eyes")

    assert "wins over this page" in page.text and "Connect an endpoint" not in page.text
    assert (list(gateway().routes.models), OfferedModel.objects.count()) == (["scripted"], 1)


def test_trying_a_model_twice_starts_one_trial(post, small):
    for _ in range(2):
        post("try_model", model="small", dollars=0.5)

    batch = Batch.objects.get()
    assert (batch.route, batch.dollars, batch.items.count()) == ("code", 0.5, 5)


def test_a_model_set_up_in_the_browser_is_used_at_once_by_another_process(page, admin, endpoint):
    endpoint.script["*"] = "word " * 100 + " ".join(map(str, range(4000)))
    sign_in(page, admin)
    page.goto("/")
    page.get_by_role("link", name="Connect a model").click()
    page.get_by_label("Address").fill(endpoint.url)
    page.get_by_label("API key").fill(API_KEY)
    page.get_by_role("button", name="Connect").click()
    page.get_by_label("Model", exact=True).fill("small")
    page.get_by_role("button", name="Use this model").click()
    page.get_by_role("button", name="Test").click()
    expect(page.get_by_text("It sees pictures")).to_be_visible()

    # The model has no price, and its first designs alone pass the limit.
    page.get_by_label("Spending limit").fill("0.01")
    page.get_by_role("button", name="Try this model").click()
    expect(page.get_by_text("Stopped at the spending limit of $0.01")).to_be_visible()

    assert 0 < len(endpoint.asked("design")) <= 5
    page.set_viewport_size(PHONE)
    page.goto(reverse("desk:models"))
    expect(page.get_by_role("cell", name="small")).to_be_visible()
    assert_accessible(page)


def test_an_image_model_has_that_role_alone_and_is_tested_by_drawing(post, endpoint, small):
    endpoint.script["image"] = artist
    page = post("add_model", small.endpoint_id, name="painter")
    seen = seen_for(page, "model_roles")
    assert gateway().routes.image_model() is None
    assert "cannot chat" in post("model_roles", seen=seen, default="small", image="small").text

    post("model_roles", seen=seen, default="small", image="painter")
    OfferedModel.objects.filter(name="painter").update(call_price=0.04)
    page = post("test_model", model="painter")

    assert "It drew a picture" in page.text and "$0.040000" in page.text
    assert (endpoint.requests[0].headers["authorization"], gateway().routes.choices) == (
        f"Bearer {API_KEY}",
        ["default", "small"],
    )
    assert '<img src="data:image/webp' in page.client.get(reverse("desk:call", args=[ModelCall.objects.get().pk])).text

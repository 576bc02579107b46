"""Pictures from a creator and from the image model, through the studio."""

import base64

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from generation.art.subjects import literal_addresses
from generation.state import Request
from modify.pictures import attachments
from studio.changes.models import Turn
from studio.changes.planning import propose
from studio.games.services import NewVersion, add_version, upload_build
from studio.jobs.models import Job, ModelCall
from studio.jobs.running import run_job
from studio.jobs.services import retry_job, start_create
from tests.support.browser import PHONE, assert_accessible, sign_in
from tests.support.changes import GEMS, value_plan
from tests.support.drawings import HEIC, artist, figure, opened, png, scenery
from tests.support.model import refusal
from tests.support.publishing import reviewed
from tests.support.replies import CLEAN, GAME, finding, starter_route


@pytest.fixture
def painter(settings, tmp_path, use_model):
    settings.IMAGE_MODEL_NAME, settings.MODELS_FILE = "painter", tmp_path / "models.yaml"
    settings.MODELS_FILE.write_text("models: {painter: {price: {per_call: 0.25}}, scripted: {price: {per_call: 0}}}")
    return use_model({"image": artist})


def test_a_drawn_game_is_paid_for_once_and_its_pictures_are_reviewed(transactional_db, creator, painter, monkeypatch):
    painter.script |= starter_route()
    job = start_create(owner=creator, request=Request(idea="pop balloons", route="starter"))
    with monkeypatch.context() as patch:
        patch.setattr("generation.steps.draw.with_pictures", lambda *given: 1 / 0)
        run_job(job.pk)
    job.refresh_from_db()
    count = len(painter.asked("image"))
    assert (job.status, job.cost) == ("failed", 0.25 * count) and count > 1

    again = retry_job(job=job)
    run_job(again.pk)
    again = Job.objects.get(pk=again.pk)
    assert len(painter.asked("image")) == count == again.version.files["assets.js"].count("data:image/webp")

    painter.script["review"] = lambda request: finding("P0") if opened(request.images[0]).size == (256, 256) else CLEAN
    assert reviewed(version=again.version, by=creator).status == "rejected"


def test_a_picture_is_redrawn_from_words_within_the_days_limit(transactional_db, creator, base, painter):
    painter.script["plan"] = value_plan("gem", "draw: a ruby with a face", kind="asset")
    creator.level.daily_quota = 1

    plans = [propose(creator=creator, base=base, words="redraw the gem as a ruby").plan]
    plans += [propose(creator=creator, base=base, words="an opal", redraw="gem").plan for _ in range(3)]

    assert [opened(plan.change.edits[0].value).size for plan in plans[:3]] == [(256, 256)] * 3
    assert "3 pictures redrawn a day" in str(plans[3].clarify)
    assert "a ruby with a face" in painter.asked("image")[0].body["prompt"] and len(painter.asked("plan")) == 1
    assert ModelCall.objects.filter(role="image", game=base.game, cost=0.25).count() == 3


def test_a_redraw_that_cannot_be_had_says_why(transactional_db, creator, base, painter, settings, use_model, client):
    def clarify(key):
        return str(propose(creator=creator, base=base, words="an opal", redraw=key).plan.clarify)

    assert "has no ghost" in clarify("ghost") and painter.requests == []
    painter.script["image"] = refusal(402, "Pay up")
    assert "no credit" in clarify("gem")

    client.force_login(creator)
    assert "Redraw" in client.get(reverse("web:game", args=[base.game_id])).text
    settings.IMAGE_MODEL_NAME, settings.MODELS_FILE = "", None
    model = use_model({"plan": value_plan("gem", "draw: a ruby", kind="asset")})
    assert "No image model" in str(propose(creator=creator, base=base, words="a ruby").plan.clarify)
    assert "draw: " not in model.asked("plan")[0].text
    assert "Redraw" not in client.get(reverse("web:game", args=[base.game_id])).text


def test_an_attached_picture_outlasts_a_question_and_replaces_one_of_the_games(creator, base, use_model):
    question = {"category": "unclear", "clarify": "For what?"}
    model = use_model({"plan": [question, value_plan("gem", "attached:1", kind="asset")]})
    evidence = attachments([f"data:image/png;base64,{base64.b64encode(png(figure('blue'))).decode()}"])

    propose(creator=creator, base=base, words="use this", evidence=evidence)
    answered, later = (propose(creator=creator, base=base, words="the gem").plan for _ in range(2))

    assert opened(answered.change.edits[0].value).getpixel((70, 128)) == (0, 0, 255, 255)
    assert [len(request.images) for request in model.requests] == [1, 1, 0]
    assert "No picture was attached" in str(later.clarify)


def test_uploads_that_cannot_be_used_are_refused_and_plan_nothing(client, creator, base):
    def post(route, *contents, **data):
        files = [SimpleUploadedFile("IMG.HEIC", content) for content in contents]
        response = client.post(reverse(f"changes:{route}", args=[base.pk]), {"picture": files, **data})
        assert response.status_code == 400
        return response.text

    client.force_login(creator)
    assert "IMG.HEIC is not a whole" in post("open_picture", HEIC[:3000])
    assert "no plain background" in post("open_picture", png(scenery()), cut="")
    assert "two values" in post("picture", png(figure()), png(scenery()), key=["gem", "gem"])
    assert "Choose which" in post("picture", png(figure()))
    assert "is not a whole" in post("plan", words="this", attached="data:image/png;base64,AAAA")
    assert "No image model" in post("redraw", words="an opal", key="gem")
    assert not Turn.objects.exists()


def test_photos_are_masked_and_replace_several_pictures_or_go_with_words(
    studio_model, page, creator, remembering_judge
):
    files = GEMS | {"assets.js": GAME["assets.js"], "extra.js": "export const any = (ctx, key) => ctx.getImage(key);"}
    build = upload_build(files=files, judgement=remembering_judge.judge(GEMS))
    base = add_version(
        owner=creator, game=None, base=None, words="gems", new=NewVersion(build=build, origin="create", title="Gems")
    )
    first, second, third, *_ = literal_addresses(files)
    sign_in(page, creator)
    page.set_viewport_size(PHONE)
    page.goto(reverse("web:game", args=[base.game_id]))

    def choose(**contents):
        given = [{"name": f"{name}.img", "mimeType": "", "buffer": content} for name, content in contents.items()]
        page.get_by_label("Attach pictures").set_input_files(given)
        return [page.get_by_role("region", name=f"{name}.img") for name in contents]

    photo, ball, outlined, notes = choose(IMG_1=HEIC, **{first: png(figure())}, third=png(scenery()), notes=b"text")
    expect(notes).to_contain_text("notes.img is not a whole PNG")
    expect(photo.get_by_label("Use it for")).to_have_value(second)
    expect(photo.get_by_label("Shape")).to_have_value("circle")
    assert_accessible(page)
    photo.get_by_label("Zoom").fill("2")
    for _ in range(20):
        photo.locator("canvas").press("ArrowDown")
    ball.get_by_label("Remove a plain background").check()
    outlined.get_by_label("Shape").select_option("outline")
    outlined.locator("canvas").hover(position={"x": 20, "y": 20})
    page.mouse.down()
    for x, y in ((200, 20), (20, 110)):
        outlined.locator("canvas").hover(position={"x": x, "y": y})
    page.mouse.up()
    outlined.get_by_label("Use it for").select_option(first)
    page.get_by_role("button", name="Use the pictures").click()
    expect(page.get_by_text(f"Two of these replace {first}")).to_be_visible()
    outlined.get_by_label("Use it for").select_option(third)
    page.get_by_role("button", name="Use the pictures").click()
    expect(page.locator("form.plan .control")).to_have_count(3)

    new = {edit.id: opened(edit.value) for edit in Turn.objects.get().plan.change.edits}
    assert new[second].getpixel((0, 0))[3] == 0
    assert new[second].getpixel((new[second].width // 2, new[second].height - 9)) == pytest.approx(
        (255, 0, 0, 255), abs=9
    )
    assert new[first].getpixel((0, 0))[3] == 0 and new[first].width < 170
    assert new[third].size == pytest.approx((206, 103), abs=3) and new[third].getpixel((190, 90))[3] == 0

    studio_model.script["plan"] = value_plan(first, "attached:1", kind="asset")
    page.get_by_label("Describe a change").fill("make this the hero")
    choose(me=png(figure("blue")))
    page.get_by_role("button", name="Use the pictures").click()
    expect(page.locator(".attached")).to_have_count(1)
    page.get_by_role("button", name="Plan the change").click()
    expect(page.get_by_alt_text("Your picture")).to_be_visible()
    expect(page.locator("form.plan .control")).to_have_count(1)
    expect(page.locator(".attached")).to_have_count(0)

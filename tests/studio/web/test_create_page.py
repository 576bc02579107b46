import pytest
from django.utils import translation

from generation.starters import fill
from studio.accounts.models import Level
from studio.jobs.models import Job
from studio.web.views.create import EXAMPLES


@pytest.mark.parametrize(
    ("sent", "told"),
    [
        ({"idea": " \r\n"}, "The idea is empty."),
        ({"idea": "猫" * 2001}, "The idea has 2001 characters; the limit is 2000."),
        ({"idea": "a cat", "route": "code"}, "model"),
        ({"idea": "a cat", "route": "other"}, "Select a valid choice."),
    ],
)
def test_a_refused_idea_gets_one_message_and_is_kept(signed_in, sent, told):
    response = signed_in.post("/", sent)
    [alert] = response.text.split('role="alert"')[1:]
    assert told in alert.partition("</div>")[0]
    assert sent["idea"].strip() in response.text
    assert not Job.objects.exists()


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_each_example_idea_fits_a_starter_of_its_own(language):
    with translation.override(language):
        filled = [fill(str(idea)) for _, idea in EXAMPLES]
    assert len({each.starter.id for each in filled if each.fits}) == len(EXAMPLES)


def test_a_line_end_counts_as_one_character(signed_in):
    signed_in.post("/", {"idea": "a\r\n" * 999 + "ab"})
    assert len(Job.objects.get().words) == 2000


def test_the_page_counts_the_quota_down_and_then_refuses(signed_in, creator):
    creator.level = Level.objects.create(name="one", daily_quota=1)
    creator.save()
    assert "1 of 1 tasks left today" in signed_in.get("/").text
    signed_in.post("/", {"idea": "a cat"})
    refused = signed_in.post("/", {"idea": "a dog"})
    assert refused.status_code == 429
    assert "0 of 1 tasks left today" in refused.text


def test_it_says_how_to_connect_a_model_only_while_there_is_none(signed_in, use_model):
    assert "OPENAI_BASE_URL" in signed_in.get("/").text
    use_model({})
    assert "OPENAI_BASE_URL" not in signed_in.get("/").text


def test_an_idea_that_fits_no_starter_is_told_so_beside_the_game(signed_in, run_jobs):
    signed_in.post("/", {"idea": "chess"})
    run_jobs()
    text = signed_in.get(f"/games/{Job.objects.get().game_id}/").text
    assert "This is not the game that you asked for." in text
    assert "Built from a starter, with no model." in text


def test_a_cancelled_job_can_be_tried_again_or_reworded(signed_in):
    job_url = signed_in.post("/", {"idea": "a <b>bold</b> cat"}).url
    assert "The job was cancelled." in signed_in.post(f"{job_url}cancel/", follow=True).text
    cancelled = Job.objects.get()
    assert "a &lt;b&gt;bold&lt;/b&gt; cat</textarea>" in signed_in.get(f"/?from={cancelled.pk}").text

    again_url = signed_in.post(f"{job_url}retry/").url
    assert again_url == f"/job/{cancelled.reruns.get(status='queued').pk}/"

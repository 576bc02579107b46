import pytest
from django.utils import translation

from generation.starters import fill
from studio.accounts.models import Level
from studio.games.models import Version
from studio.jobs.models import Job
from studio.web.views.create import EXAMPLES


@pytest.mark.parametrize(
    ("sent", "told"),
    [
        ({"idea": " \r\n"}, "The idea is empty."),
        ({"idea": "猫" * 20_001}, "The idea has 20001 characters; the limit is 20000."),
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
    signed_in.post("/", {"idea": "a\r\n" * 9999 + "ab"})
    assert len(Job.objects.get().words) == 20_000


def test_the_page_counts_the_quota_down_and_then_refuses(signed_in, creator):
    creator.level = Level.objects.create(name="one", daily_quota=1)
    creator.save()
    assert "1 of 1 tasks left today" in signed_in.get("/").text
    signed_in.post("/", {"idea": "a cat"})
    refused = signed_in.post("/", {"idea": "a dog"})
    assert refused.status_code == 429
    assert "0 of 1 tasks left today" in refused.text


def test_it_says_how_to_connect_a_model_only_while_there_is_none(signed_in, use_model):
    assert "can connect a model" in signed_in.get("/").text
    use_model({})
    assert "can connect a model" not in signed_in.get("/").text


def test_an_idea_that_fits_no_starter_is_told_so_until_the_game_is_made_again(
    signed_in, creator, run_jobs, make_version, use_model
):
    signed_in.post("/", {"idea": "chess"})
    run_jobs()
    first = Job.objects.get().version
    changed = make_version(creator, base=make_version(creator, base=first), words="faster")
    remade = make_version(creator, base=changed)
    Version.objects.filter(pk=remade.pk).update(origin="remake")

    def notices(version):
        text = signed_in.get(f"/games/{first.game_id}/", {"version": version.pk}).text
        return [said in text for said in ("No starter plays like “chess”", "with no model.", "can connect a model")]

    assert notices(first) == notices(changed) == [True, True, True]
    assert notices(make_version(creator, base=remade)) == [False, False, False]
    use_model({})
    assert (notices(first), notices(changed)) == ([True, True, False], [True, False, False])


def test_a_cancelled_job_can_be_tried_again_or_reworded(signed_in):
    job_url = signed_in.post("/", {"idea": "a <b>bold</b> cat"}).url
    assert "The job was cancelled." in signed_in.post(f"{job_url}cancel/", follow=True).text
    cancelled = Job.objects.get()
    assert "a &lt;b&gt;bold&lt;/b&gt; cat</textarea>" in signed_in.get(f"/?from={cancelled.pk}").text

    again_url = signed_in.post(f"{job_url}retry/").url
    assert again_url == f"/job/{cancelled.reruns.get(status='queued').pk}/"

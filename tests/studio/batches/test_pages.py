import re

import pytest
from django.urls import reverse

from studio.batches.models import Batch

FORM = {"route": "starter", "plays_per_idea": 3, "calls_at_once": 3, "gap_seconds": 0.3, "minutes": 30, "cases": 40}


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"ideas": " "}, "no ideas"),
        ({"ideas": "a cat", "calls_at_once": 0}, "greater than or equal to 1"),
        ({"ideas": "a cat", "route": "code"}, "model"),
    ],
)
def test_a_bad_form_says_why_and_starts_nothing(client, admin, fields, named):
    client.force_login(admin)
    response = client.post(reverse("batches:index"), FORM | fields)
    assert (response.status_code, Batch.objects.count()) == (400, 0)
    assert named in str(response.context["form"].errors)


def test_sending_twice_runs_once_and_a_batch_can_be_stopped_and_compared(client, admin, transactional_db):
    client.force_login(admin)
    for fields in ({}, {}, {"afresh": "on"}):
        client.post(reverse("batches:index"), FORM | {"golden": ""} | fields)
    first, second = Batch.objects.order_by("pk")
    assert (first.items.count(), first.run_count) == (40, 1)
    old_page = {"seen": re.search(r'name="seen" value="(.*?)"', client.get(first.get_absolute_url()).text)[1]}
    assert "Stopped" in client.post(reverse("batches:stop", args=[first.pk]), old_page, follow=True).text
    assert "Running" in client.post(reverse("batches:resume", args=[first.pk]), follow=True).text
    late = client.post(reverse("batches:stop", args=[first.pk]), old_page, follow=True).text
    assert "Run 2 of the batch is under way" in late and Batch.objects.get(pk=first.pk).status == "running"
    assert "Comparison" in client.get(reverse("batches:report", args=[first.pk]), {"compare": second.pk}).text
    assert client.get(first.get_absolute_url(), {"compare": "x"}).status_code == 404


@pytest.mark.parametrize("name", ["batch", "ledger", "report", "resume", "stop"])
def test_a_creator_cannot_reach_batches(client, creator, name):
    client.force_login(creator)
    assert client.post(reverse(f"batches:{name}", args=[1])).status_code == 403
    assert client.post(reverse("batches:index"), FORM | {"golden": ""}).status_code == 403

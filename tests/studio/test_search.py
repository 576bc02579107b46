import pytest
from django.urls import reverse

from generation.llm import Call
from studio.accounts.services import invite, person_named
from studio.gallery import publishing
from studio.games.models import Game
from studio.jobs.calls import record_call
from studio.jobs.models import Job

TITLES = ["ÉCLAIR (été)", "Кот ловит рыбу", "ΟΔΟΣ", "δρόμος", "Straße", "小猫 100%", "a.c é"]


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("éclair (ÉTÉ)", 0), ("e\u0301clair", 0), ("РЫБУ кот", 1), ("οδος", 2), ("ΔΡΌΜΟΣ", 3), ("STRAßE", 4),
        ("猫 %", 5), ("A.C É", 6), ("é.", None), ("é[", None), ("я\\", None),
    ],
)  # fmt: skip
def test_search_ignores_case_in_any_script_and_takes_signs_as_they_are(words, title, creator):
    Game.objects.bulk_create(Game(owner=creator, title=title) for title in TITLES)

    assert [game.title for game in Game.objects.search(words)] == ([] if title is None else [TITLES[title]])


def test_a_name_is_one_person_in_any_case(db):
    assert invite(name="Émile") == invite(name="éMILE") == person_named("ÉMILE")
    assert person_named("émil") is None


def test_the_desk_finds_what_its_lists_show(client, admin, creator, make_version):
    client.force_login(admin)
    job, other = (Job.objects.create(owner=creator, kind="create", words=words) for words in ("Кот", "a dog"))
    for owner, version in ((job, 1), (other, 2)):
        call = Call(
            role="code",
            model="Qwen",
            prompt_id="fill",
            prompt_version=version,
            key="",
            request=[],
            reply="",
            status="ok",
        )
        record_call(call, owner=creator, job=owner)
    submission = publishing.request_publishing(version=make_version(creator, title="Été"), by=None, batch="7")
    publishing.approve(submission=submission, by=admin)

    def found(page, **filters):
        return list(client.get(reverse(page), filters).context["page"])

    assert (
        found("desk:jobs", q=f"#{job.pk}")
        == found("desk:jobs", q=f"＃{job.pk}")
        == found("desk:jobs", q="кОТ")
        == [job]
    )
    assert found("desk:calls", prompt_id="fill v1") == found("desk:calls", q=f"#{job.pk}") == [job.calls.get()]
    assert len(found("desk:calls", prompt_id="Fill", model="qwen", q="creator")) == 2
    assert found("desk:queue", status="all", batch="Batch 7", q="éTÉ") == [submission]
    assert [entry.by for entry in found("desk:audit", by="The studio")] == [None]
    assert found("gallery:index", q="éTÉ") == [submission.version.listing]

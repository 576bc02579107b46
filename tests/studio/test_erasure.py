from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone

from generation.state import Request
from studio.changes.planning import propose
from studio.erasure import erase_forever
from studio.gallery.publishing import approve
from studio.games.blobs import Blob, decode
from studio.games.models import Build, Game
from studio.games.services import delete_game, remix_game
from studio.jobs.limits import allowance, spending
from studio.jobs.models import Job
from studio.jobs.services import rerun_job, retry_job, start_check, start_create
from studio.jobs.upkeep import recover_jobs
from studio.players.models import Visit
from studio.refusals import Refused
from tests.support.changes import value_plan
from tests.support.model import refusal
from tests.support.players import Child, class_link
from tests.support.publishing import reviewed
from tests.support.replies import CLEAN, fill_reply, starter_route
from tests.support.storage import age_the_stamps, assert_same_evidence, stored_files


def later():
    """Two rounds of a worker's loop, each long after the last."""
    long_ago = timezone.now() - timedelta(hours=1)
    Game.objects.exclude(deleted_at=None).update(deleted_at=long_ago)
    Job.objects.exclude(finished_at=None).update(finished_at=long_ago)
    stop = iter([False, False, True])
    erase_forever(SimpleNamespace(wait=lambda seconds: age_the_stamps() or next(stop)))


def tables_holding(word):
    found = {model.__name__ for model in apps.get_models() if word in str(list(model._default_manager.values()))}
    return found | {"Blob" for blob in Blob.objects.filter(file="") if word in decode(blob.data)}


def test_only_the_accounts_and_the_audit_log_outlast_a_deleted_game(creator, admin, use_model, run_jobs, client):
    script = starter_route(fill=fill_reply(title="Zebra Pop"), review=[refusal(401, "bad key"), CLEAN])
    use_model(script | {"plan": value_plan("TITLE", "Zebra Party"), "review-version": CLEAN})
    failed = start_create(owner=creator, request=Request(idea="pop Zebra balloons", route="starter"))
    run_jobs()
    retry_job(job=Job.objects.get())
    run_jobs()
    game = Game.objects.get()
    propose(creator=creator, base=game.head, words="call it Zebra Party")
    approve(submission=reviewed(version=game.head, by=creator), by=admin)
    Child(class_link(game.head, admin), "Zebra fan").report(10)
    files, accounts = stored_files(), (spending(), allowance(creator))
    assert tables_holding("Zebra") >= {"Blob", "Game", "Job", "Link", "Listing", "Player", "Step", "Turn", "Version"}

    delete_game(game=game)
    later()

    assert tables_holding("Zebra") == {"AuditEntry"} and not Visit.objects.exists()
    assert files and not any(map(default_storage.exists, files)) and not Blob.objects.exists()
    assert (spending(), allowance(creator)) == accounts
    with pytest.raises(Refused, match="deleted"):
        rerun_job(job=Job.objects.get(pk=failed.pk), from_step=1)
    client.force_login(admin)
    for job in Job.objects.all():
        for page in ("web:job", "desk:job"):
            assert client.get(reverse(page, args=[job.pk])).status_code == 200


def test_a_remix_keeps_its_build_until_it_is_deleted_too(creator, other_creator, make_version, played):
    original = make_version(creator).game
    original.published = make_version(creator, base=original.head)
    remix = remix_game(creator=other_creator, game=original)

    delete_game(game=original)
    later()

    kept = Build.objects.exclude(bundle="").get()
    assert (kept, kept.files, kept.bundle) == (remix.head.build, played[0], played[1].bundle)
    assert_same_evidence(kept.all_evidence(), played[1].evidence)

    delete_game(game=remix)
    later()

    assert not Build.objects.exclude(bundle="").exists() and not Blob.objects.exists()


def test_a_deleted_games_jobs_are_stopped_before_it_is_erased(creator, make_version):
    version = make_version(creator)
    start_check(owner=creator, files=version.files, base_version=version)

    delete_game(game=version.game)
    later()
    assert Game.objects.get().erased_at is None

    recover_jobs()
    later()
    assert (Job.objects.get().status, Job.objects.get().input) == ("cancelled", {})

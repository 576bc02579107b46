"""Makes 0.1.0.tar.xz. It imports that release's modules, so run it with the Python of a checkout of commit dcbb724:

    cd RELEASED_CHECKOUT && PYTHONPATH=. .venv/bin/python -P THIS_FILE

The archive holds `data/`, a data directory without its secret key, `exported.zip`, a project as the release
exported it, and `seen.json`, the ids of the rows and what the release answered about them.
"""

import hashlib
import io
import json
import os
import random
import tarfile
import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from PIL import Image

from tests.support.batches import batch_script
from tests.support.changes import COMBO_REPLY, GEMS, intent_plan, value_plan
from tests.support.model import ScriptedModel, refusal
from tests.support.replies import GAME, code_route, files_reply

PASSWORD = "a long test password"
BACKEND = "http://127.0.0.1:9"


def photo():
    content = io.BytesIO()
    Image.frombytes("RGB", (96, 96), random.Random(1).randbytes(96 * 96 * 3)).save(content, "JPEG")
    return content.getvalue()


def fill_studio(model):
    from django.utils import timezone
    from generation.batch.ideas import Idea
    from generation.progress import StepStarted

    from generation.state import Request
    from modify.change import Edit
    from modify.pictures import sprite_url
    from studio.accounts.models import Level
    from studio.accounts.services import invite
    from studio.batches.models import Batch
    from studio.batches.services import Source, start_batch, stop_batch
    from studio.changes.services import apply_edits_now, confirm, propose
    from studio.erasure import erase_deleted_games
    from studio.gallery.publishing import approve, request_publishing, share_path
    from studio.games.models import Game
    from studio.games.services import delete_game, remix_game
    from studio.jobs.models import Controls, Job
    from studio.jobs.running import run_job
    from studio.jobs.services import retry_job, start_check, start_create
    from tests.support.callers import SERVICE_KEY, Caller, order

    def person(name, admin):
        user = invite(name=name, admin=admin, level=Level.objects.get(name="unlimited"))
        user.set_password(PASSWORD)
        user.save()
        return user

    def run(job, status="succeeded"):
        run_job(job.pk)
        job.refresh_from_db()
        assert job.status == status, job.message
        return job

    def die_after_its_play(job):
        def watch(event):
            if isinstance(event, StepStarted) and job.last_play():
                raise KeyboardInterrupt

        with suppress(KeyboardInterrupt):
            run_job(job.pk, watch=watch)
        assert Job.objects.get(pk=job.pk).status == "running"
        return job

    def create(idea, route):
        return start_create(owner=creator, request=Request(idea=idea, route=route))

    def edit(base, **fields):
        return apply_edits_now(creator=creator, base=base, edits=[Edit(**fields)])

    def plan(base, words, reply):
        model.script["plan"] = reply
        return propose(creator=creator, base=base, words=words)

    creator, admin = person("creator", False), person("admin", True)
    # Or the failed jobs' evidence would go as soon as the archive is a month old.
    Controls.objects.update_or_create(pk=1, defaults={"retention_days": None})
    broken = GAME | {"render.js": GAME["render.js"] + "\nmissing();\n"}
    script = code_route(code=files_reply(broken), fix=files_reply({"render.js": GAME["render.js"]})) | batch_script()
    model.script |= script | {"review": {"findings": []}, "rewrite": COMBO_REPLY}
    run(create("a child pops balloons", "code"))
    starter = run(create("小猫戳气球", "starter")).version
    approve(submission=request_publishing(version=starter, by=creator, inline=True), by=admin)
    starter.game.refresh_from_db()
    remix_game(creator=creator, game=starter.game)

    gems = run(start_check(owner=creator, files=GEMS, words="Gem Cave")).version
    with_photo = run(edit(gems, kind="asset", id="gem", value=sprite_url("gem.jpg", photo()))).version
    combo = plan(gems, "add a combo", intent_plan("behavior", "add a combo"))
    run(confirm(creator=creator, turn=combo, confirmed=True))
    bigger = run(edit(with_photo, id="GEM_SIZE", value=90)).version
    open_plan = plan(bigger, "more points", value_plan("GEM_POINTS", 15))
    request_publishing(version=bigger, by=creator, inline=True)
    run(start_check(owner=creator, files=GEMS | {"render.js": "export function draw() {}"}, words="Blank"), "failed")

    model.script["review"] = [refusal(401, "bad key"), {"findings": []}]
    model._uses.clear()
    run(retry_job(job=run(create("a seal pops bubbles", "starter"), "failed")))

    erased = run(start_check(owner=creator, files=GEMS, words="Erased")).version.game
    delete_game(game=erased)
    long_ago = timezone.now() - timedelta(hours=1)
    Game.objects.filter(pk=erased.pk).update(deleted_at=long_ago)
    Job.objects.filter(game=erased).update(finished_at=long_ago)
    erase_deleted_games()

    sent = Caller(SERVICE_KEY).post("/generate", order(f"{BACKEND}/dify/callback-internal", templateId="clicker"))
    run(Job.objects.get(pk=sent.json()["jobId"]))

    def stop_at_the_last_idea(request):
        if "walrus" in request.text.partition("The idea:")[2].partition("\n")[0]:
            model.closed.wait(8)
            stop_batch(batch=Batch.objects.get(), by=admin)
            model.closed.wait(3)
        return script["fill"](request)

    model.script |= {"review": script["review"], "fill": stop_at_the_last_idea}
    ideas = [Idea(text) for text in ("a fox pops lanterns", "unsafe fireworks", "a walrus taps icebergs")]
    batch = start_batch(by=admin, source=Source("ideas.txt", ideas), settings={"gap_seconds": 0}, inline=True)
    run(batch.job, "cancelled")
    assert [entry.decision for entry in batch.entries()] == ["accept", "kill", "pending"], batch.entries()

    model.script |= code_route() | {"fill": script["fill"]}
    unfinished = [
        die_after_its_play(create("a child pops more balloons", "code")),
        die_after_its_play(edit(bigger, id="ROUND_MS", value=3000)),
        create("an owl pops stars", "starter"),
    ]
    ids = {"unfinished": [job.pk for job in unfinished], "plan": open_plan.pk, "photo": bigger.pk, "batch": batch.pk}
    return creator, ids | {"share": share_path(starter.game)}


def answers(api):
    """The API's JSON, and the SHA-256 of its files, by path."""
    seen = {}

    def note(path):
        response = api.get(path)
        assert response.status_code == 200, path
        is_file = "/evidence/" in path or path.endswith("/bundle")
        seen[path] = hashlib.sha256(response.content).hexdigest() if is_file else response.json()
        return seen[path]

    for game in note("/games")["items"]:
        for version in note(f"/games/{game['id']}/versions")["items"]:
            path = f"/versions/{version['id']}"
            evidence = [f"evidence/{name}" for name in note(path)["evidenceNames"]]
            for part in ("source", "bundle", "verdict", "lineage", *evidence):
                note(f"{path}/{part}")
    for job in note("/jobs")["items"]:
        note(f"/jobs/{job['id']}")
        for step in note(f"/jobs/{job['id']}/steps")["items"]:
            for name in step["evidenceNames"]:
                note(f"/jobs/{job['id']}/steps/{step['number']}/evidence/{name}")
    note("/usage")
    return seen


def main(folder, model):
    os.environ |= model.environment | {
        "DJANGO_SETTINGS_MODULE": "studio.settings",
        "NINEGATE_DATA_DIR": str(folder / "data"),
        "NINEGATE_ALLOWED_HOSTS": "testserver",
        "NINEGATE_API_KEY": "a-service-key/in+base64==",
        "NINEGATE_CALLBACK_SECRET": "a secret of the tests",
        "NINEGATE_CALLBACK_ORIGINS": BACKEND,
    }
    from django.db import connection

    from studio.startup import set_up_django

    set_up_django(quiet=True)
    from tests.support.callers import Caller

    creator, ids = fill_studio(model)
    api = Caller.of(creator)
    seen = ids | {"key": api.key, "password": PASSWORD, "api": answers(api)}
    (folder / "seen.json").write_text(json.dumps(seen))
    api.client.force_login(creator)
    (folder / "exported.zip").write_bytes(api.client.get(f"/versions/{ids['photo']}/game.zip").content)
    with connection.cursor() as cursor:
        for statement in ("DELETE FROM django_session", "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
            cursor.execute(statement)
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz"), "w:xz", preset=9) as archive:
        for name in ("seen.json", "exported.zip", "data/ninegate.sqlite3", "data/storage"):
            archive.add(
                folder / name, name, filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False)
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary, ScriptedModel() as scripted:
        main(Path(temporary), scripted)

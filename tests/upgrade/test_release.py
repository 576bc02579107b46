"""What release 0.1.0 stored opens and goes on, after a migration that was interrupted.

It is tried on SQLite with a folder, and on PostgreSQL with S3. The checks use only HTTP, so they outlive the code.
"""

import hashlib
import json
import re
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from harness.browser.chromium import find_browser
from tests.support.batches import batch_script
from tests.support.callers import backend_environment
from tests.support.model import ScriptedModel
from tests.support.receiver import Receiver
from tests.support.replies import code_route
from tests.support.servers import ROOT, clean_environment, serving, wait_until
from tests.support.shared_services import postgresql, s3_bucket

PICTURE = re.compile(r";base64,[\w+/=]+")
ARCHIVE = Path(__file__).with_name("0.1.0.tar.xz")
# What the API says of a version, a verdict or a job that had ended. A migration may reshape the rest.
KEPT = re.findall(
    r"\w+",
    """id gameId number baseVersionId versionId origin words title idea design files sourceHash checksum passed
    roundMs kind status reason infra message callCount tokens dollars evidenceNames node edge count items""",
)


def unpack(folder, callback_url):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    with closing(sqlite3.connect(folder / "data/ninegate.sqlite3")) as database, database:
        database.execute("UPDATE backend_dispatch SET callback_url = ?", [callback_url])
        # Due and lapsed, whatever this machine's clock says.
        database.execute("UPDATE backend_callback SET next_attempt_at = '2001-01-01'")
        database.execute("UPDATE jobs_job SET lease_until = '2001-01-01' WHERE lease_until IS NOT NULL")
        [(callback,)] = database.execute("SELECT body FROM backend_callback")
        calls = [call for (call,) in database.execute("SELECT id FROM jobs_modelcall")]
        jobs = [job for (job,) in database.execute("SELECT id FROM jobs_job")]
    return json.loads((folder / "seen.json").read_text()) | {"callback": callback, "calls": calls, "jobs": jobs}


def files_in(folder):
    return {str(path.relative_to(folder)): path.stat().st_size for path in folder.rglob("*") if path.is_file()}


def post(client, path, data=None, **options):
    return client.post(path, data=(data or {}) | {"csrfmiddlewaretoken": client.cookies["csrftoken"]}, **options)


@pytest.fixture(params=["sqlite", "postgresql"])
def studio(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgrade")
    with ExitStack() as stack:
        receiver = stack.enter_context(Receiver())
        model = stack.enter_context(ScriptedModel(code_route() | batch_script()))
        seen = unpack(folder, receiver.url)
        env = clean_environment(folder / "data", NINEGATE_WORKERS="2", **model.environment)
        env |= backend_environment(receiver.origin)
        storage, bucket = folder / "data/storage", None
        if request.param == "postgresql":
            s3, bucket = stack.enter_context(s3_bucket("games"))
            env |= s3 | {"NINEGATE_STORAGE": "s3://games"}
            for name in files_in(storage):
                bucket.put_object(Key=name, Body=(storage / name).read_bytes())
            env["DATABASE_URL"] = stack.enter_context(postgresql())
            file = (folder / "data/ninegate.sqlite3").rename(folder / "released.sqlite3")
            subprocess.run([sys.executable, "-m", "tests.upgrade.to_postgresql", file], env=env, cwd=ROOT, check=True)
        bytes_before = sum(files_in(folder / "data").values())
        subprocess.run([sys.executable, "-m", "tests.upgrade.interrupt"], env=env, cwd=ROOT, check=True)
        url = stack.enter_context(serving(env)).url
        files = {file.key: file.size for file in bucket.objects.all()} if bucket else files_in(storage)
        assert {name.partition("/")[0] for name in files} == {"blobs"}, "old copies were left"
        if bucket is None:
            assert sum(files.values()) + (folder / "data/ninegate.sqlite3").stat().st_size < bytes_before / 2

        def client(path="", **options):
            return stack.enter_context(httpx2.Client(base_url=url + path, trust_env=False, timeout=60, **options))

        def signed_in(name):
            person = client(follow_redirects=True)
            person.get("/sign-in/")
            assert post(person, "/sign-in/", {"username": name, "password": seen["password"]}).url.path != "/sign-in/"
            return person

        api = client("/api/v1", headers={"Authorization": f"Bearer {seen['key']}"})
        people = {name: signed_in(name) for name in ("creator", "admin")}
        yield SimpleNamespace(
            folder=folder, bucket=bucket, seen=seen, model=model, receiver=receiver, api=api, **people
        )


def kept(answer, then):
    if isinstance(then, list) and isinstance(answer, list):
        return [kept(*pair) for pair in zip(answer, then, strict=True)]
    if isinstance(then, dict) and then.keys() & set(KEPT):
        return {key: kept(answer[key], then[key]) for key in KEPT if key in then}
    return answer


def succeeded(studio, job_id):
    def ended():
        job = studio.api.get(f"/jobs/{job_id}").json()
        return job["finishedAt"] and job

    job = wait_until(ended, seconds=150, what=f"job {job_id}")
    assert job["status"] == "succeeded", job["message"]
    return job


def check_the_api_answers_as_before(studio):
    changing = ("/games", "/jobs", "/usage", *(f"/jobs/{job}" for job in studio.seen["unfinished"]))
    for path, then in studio.seen["api"].items():
        response = studio.api.get(path).raise_for_status()
        if path.endswith(".json"):
            assert response.json(), path
        elif isinstance(then, str):
            assert hashlib.sha256(response.content).hexdigest() == then, path
        elif path.removesuffix("/steps") not in changing and not path.endswith("/versions"):
            assert kept(response.json(), then) == kept(then, then), path
            assert set(PICTURE.findall(response.text)) == set(PICTURE.findall(json.dumps(then))), path


def check_the_pages_open(studio):
    seen = studio.seen
    pages = ["/games/", "/usage/", "/gallery/", *(seen["share"] + part for part in ("", "play/", "thumbnail.png"))]
    desk = ["review/", "jobs/", "calls/", "dashboard/", "audit/", "callbacks/", "batches/"]
    desk += [f"batches/{seen['batch']}/{part}" for part in ("", "ledger", "report")]
    desk += [f"jobs/{job}/" for job in seen["jobs"]] + [f"calls/{call}/" for call in seen["calls"][:8]]
    for path, then in seen["api"].items():
        if re.fullmatch(r"/versions/\d+", path):
            pages += [f"/games/{then['gameId']}/?version={then['id']}", f"/games/{then['gameId']}/history/"]
            pages += [f"{path}/{part}" for part in ("play/", "replay/viewer/", "conversation/", "game.zip")]
            desk.append(f"review/{then['id']}/")
        elif re.fullmatch(r"/jobs/\d+", path):
            pages.append(f"/job/{then['id']}/")
        elif step := re.fullmatch(r"/jobs(/\d+/steps/\d+)/evidence/replay.json", path):
            pages.append(f"/job{step[1]}/replay/viewer/")
    for person, paths in ((studio.creator, pages), (studio.admin, [f"/desk/{path}" for path in desk])):
        assert {path: status for path in set(paths) if (status := person.get(path).status_code) != 200} == {}
    assert "Approved version" in studio.admin.get("/desk/audit/").text


def check_a_replay_plays(studio):
    """The bundle has the release's host in it, and the viewer around it is today's."""
    version = studio.seen["photo"]
    frames = studio.api.get(f"/versions/{version}/evidence/replay.json").json()["runs"]["bot"]["frames"]
    with sync_playwright() as playwright:
        page, errors = playwright.chromium.launch(executable_path=find_browser()).new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.set_content(studio.creator.get(f"/versions/{version}/replay/viewer/").text)
        pictures = set()
        for frame in (0, frames // 2, frames):
            page.get_by_label("Frame").fill(str(frame))
            expect(page.locator("#readout")).to_contain_text(f"/ {frames}")
            pictures.add(page.locator("canvas").screenshot())
    assert (len(pictures), errors) == (3, [])


def check_the_work_goes_on(studio):
    seen, api = studio.seen, studio.api
    for job_id in seen["unfinished"]:
        succeeded(studio, job_id)
        steps_then = [step["node"] for step in seen["api"][f"/jobs/{job_id}/steps"]["items"]]
        steps = [step["node"] for step in api.get(f"/jobs/{job_id}/steps").json()["items"]]
        assert steps[: len(steps_then)] == steps_then
    assert not {"design", "code"} & {request.prompt_id for request in studio.model.requests}, "paid for again"
    assert [request.body for request in wait_until(lambda: studio.receiver.received)] == [seen["callback"]]

    changed = succeeded(studio, api.post("/modify", json={"planId": seen["plan"], "confirmed": True}).json()["id"])
    files = api.get(f"/versions/{changed['versionId']}/source").json()["files"]
    before = seen["api"][f"/versions/{seen['photo']}/source"]["files"]
    # The plan lands on top of the change that was half-way.
    core = before["core.js"].replace("GEM_POINTS = 10", "GEM_POINTS = 15").replace("ROUND_MS = 4000", "ROUND_MS = 3000")
    assert files == before | {"core.js": core}

    imported = post(studio.creator, "/import/", files={"archive": (studio.folder / "exported.zip").read_bytes()})
    version = succeeded(studio, re.search(r"/job/(\d+)/", str(imported.history[0].headers["location"]))[1])["versionId"]
    assert api.get(f"/versions/{version}/source").json()["files"] == before

    def ledger():
        return list(map(json.loads, studio.admin.get(f"/desk/batches/{seen['batch']}/ledger").text.splitlines()))

    assert [line["decision"] for line in ledger()] == ["accept", "kill", "pending"]
    assert [line["spentOn"]["making"]["calls"] for line in ledger()] == [2, 2, 1]
    assert ledger()[0]["spentOn"]["publishing"]["calls"] and ledger()[0]["title"] == "a fox pops lanterns"
    post(studio.admin, f"/desk/batches/{seen['batch']}/resume").raise_for_status()
    wait_until(lambda: ">Finished<" in studio.admin.get(f"/desk/batches/{seen['batch']}/").text, what="the batch")
    assert [(line["decision"], line["spentOn"]["making"]["calls"]) for line in ledger()] == [
        ("accept", 2),
        ("kill", 2),
        ("accept", 2),
    ]


@pytest.mark.timeout(400)
def test_a_released_data_directory_opens_and_goes_on(studio):
    check_the_api_answers_as_before(studio)
    check_the_pages_open(studio)
    check_the_work_goes_on(studio)
    if studio.bucket is None:
        check_a_replay_plays(studio)

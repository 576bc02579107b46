"""The set-up of docs/deployment.md: PostgreSQL, a shared Redis and S3, with machines that share no folder."""

import re
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx2
import psycopg
import pytest

from tests.support.callers import SERVICE_KEY, backend_environment, order
from tests.support.model import ScriptedModel
from tests.support.receiver import Receiver
from tests.support.replies import fill_reply, starter_route
from tests.support.servers import NINEGATE, clean_environment, ninegate, redis_server, serving, started, wait_until
from tests.support.shared_services import postgresql, s3_bucket

HTTPS = {"NINEGATE_PUBLIC_URL": "https://games.example.com", "NINEGATE_SECRET_KEY": secrets.token_urlsafe(50)}
FROM_THE_PROXY = {"Host": "games.example.com", "X-Forwarded-Proto": "https"}


@contextmanager
def worker_group(environment, log):
    with log.open("w") as output:
        command = [*NINEGATE, "worker", "--workers", "1"]
        with started(command, env=environment, stdout=output, stderr=output) as group:
            yield group


@pytest.mark.long
def test_two_worker_groups_share_the_work_and_only_the_storage(tmp_path_factory):
    folder = tmp_path_factory.mktemp("machines")
    both_at_work = threading.Barrier(2)

    def fill(request):
        # Each group has one worker, so two jobs meet here only if both groups took one.
        both_at_work.wait(150)
        return fill_reply()

    with ExitStack() as stack:
        receiver = stack.enter_context(Receiver())
        model = stack.enter_context(ScriptedModel(starter_route(fill=fill)))
        s3, bucket = stack.enter_context(s3_bucket("games"))
        shared = HTTPS | s3 | model.environment | backend_environment(receiver.origin)
        shared |= {
            "DATABASE_URL": stack.enter_context(postgresql()),
            "REDIS_URL": stack.enter_context(redis_server(folder)),
            "NINEGATE_STORAGE": "s3://games/studio",
        }
        # They all start at once, on an empty database.
        for name in ("first", "second"):
            stack.enter_context(worker_group(clean_environment(folder / name, **shared), folder / f"{name}.log"))
        web = clean_environment(folder / "web", NINEGATE_WORKERS="0", **shared)
        url = stack.enter_context(serving(web)).url
        headers = FROM_THE_PROXY | {"Authorization": f"Bearer {SERVICE_KEY}"}
        client = stack.enter_context(httpx2.Client(base_url=url, headers=headers, trust_env=False, timeout=60))

        def send(trace_id):
            body = order(receiver.url, traceId=trace_id, idempotency_key=trace_id, templateId="clicker", brief="气球\0")
            return client.post("/generate", json=body).raise_for_status().json()["jobId"]

        with ThreadPoolExecutor(8) as pool:
            job_ids = set(pool.map(send, ["t-1", "t-2"] * 4))
        wait_until(lambda: len(receiver.received) >= 2, seconds=150, what="the callbacks")

        assert len(job_ids) == 2
        assert [result["status"] for trace in ("t-1", "t-2") for result in receiver.results(trace)] == ["succeeded"] * 2
        for job_id in job_ids:
            version_id = client.get(f"/api/v1/jobs/{job_id}").json()["versionId"]
            assert client.get(f"/api/v1/versions/{version_id}/evidence/mid-play.png").content.startswith(b"\x89PNG")
        assert (
            'ninegate_jobs_ended_total{kind="create",reason="",status="succeeded"} 2.0' in client.get("/metrics").text
        )
        with psycopg.connect(shared["DATABASE_URL"]) as database:
            assert database.execute("select count(*) from games_version").fetchone() == (2,)
        assert all(stored.key.startswith("studio/blobs/") for stored in bucket.objects.all())
        assert list(folder.rglob("*.png")) == list(folder.rglob("*.sqlite3")) == []
        ended = [
            re.findall(r"trace=(\S+) create job \d+ succeeded", (folder / f"{name}.log").read_text())
            for name in ("first", "second")
        ]
        assert sorted(ended) == [["t-1"], ["t-2"]]

        checked = ninegate("manage", "check", "--deploy", "--fail-level", "WARNING", env=web)
        assert checked.returncode == 0, checked.stderr
        assert "no issues" in checked.stdout

        # A backup goes into another database and another prefix, and is the same studio there.
        backed_up = ninegate("backup", folder / "backup", env=web)
        assert backed_up.returncode == 0, backed_up.stderr
        with psycopg.connect(shared["DATABASE_URL"], autocommit=True) as database:
            database.execute("create database second")
        second = {"DATABASE_URL": shared["DATABASE_URL"].removesuffix("postgres") + "second"}
        restored = ninegate("restore", folder / "backup", env=web | second | {"NINEGATE_STORAGE": "s3://games/second"})
        assert restored.returncode == 0, restored.stderr
        with psycopg.connect(second["DATABASE_URL"]) as database:
            assert database.execute("select count(*) from games_version").fetchone() == (2,)
            files = database.execute("select 'second/' || file from games_blob where file != '' and digest is not null")
            assert (
                {name for (name,) in files}
                == {stored.key for stored in bucket.objects.filter(Prefix="second/")}
                != set()
            )

import errno
import sqlite3
from contextlib import closing, contextmanager

import pytest
from django.core.files.storage import FileSystemStorage
from django.db import connection
from django.test import Client
from django.urls import reverse

from generation.state import Request
from studio import health
from studio.games.storage_probe import storage_fault
from studio.jobs.queues import WORKERS_SEEN_KEY
from studio.jobs.services import start_create
from tests.support.callers import Caller
from tests.support.replies import fill_reply, starter_route

WELL = {"database": True, "storage": True, "redis": True, "workers": True}


@pytest.fixture
def healthz(transactional_db, redis, client, monkeypatch):
    monkeypatch.setattr(health, "LOCK_WAIT_MS", 50)
    redis.set(WORKERS_SEEN_KEY, 1)
    return lambda: ((response := client.get("/healthz")).status_code, response.json())


@contextmanager
def locked_database():
    connection.cursor().execute("PRAGMA busy_timeout = 50")
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield
    connection.close()


@contextmanager
def read_only_database():
    connection.cursor().execute("PRAGMA query_only = ON")
    yield
    connection.close()


@pytest.fixture
def storage(monkeypatch):
    """`storage(False)` makes it read-only. Root writes whatever the permissions say, so the error is put in."""
    save = FileSystemStorage._save

    def refuse(*arguments):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("studio.games.storage_probe.KEEP_FACTOR", 0)
    storage_fault(afresh=True)
    return lambda writable: monkeypatch.setattr(FileSystemStorage, "_save", save if writable else refuse)


@pytest.mark.parametrize("fault", [locked_database, read_only_database])
def test_a_database_that_takes_no_writes_is_unhealthy_and_pages_say_so(healthz, creator, fault):
    visitor = Client(raise_request_exception=False, headers={"Accept-Language": "zh-CN"})
    with fault():
        assert healthz() == (503, WELL | {"database": False})
        page = visitor.post(reverse("web:sign_in"), {"username": "creator", "password": "a long test password"})

    assert (page.status_code, page["Retry-After"]) == (503, "10")
    assert "暂时无法访问数据" in page.text
    assert healthz() == (200, WELL)


def test_a_full_disk_is_unhealthy(healthz, monkeypatch):
    monkeypatch.setattr(health, "MIN_FREE_BYTES", 2**62)

    assert healthz() == (503, WELL | {"database": False})


def test_no_model_is_paid_while_the_storage_is_read_only(healthz, storage, creator, use_model, run_jobs):
    def fill(request):
        storage(False)
        return fill_reply()

    model = use_model(starter_route(fill=fill))
    job = start_create(owner=creator, request=Request(idea="balloons", route="starter"))
    storage(False)

    run_jobs()
    refusal = Caller.of(creator).post("/jobs", {"idea": "a cat catches fish"})
    assert healthz() == (503, WELL | {"storage": False})
    assert (refusal.status_code, model.requests) == (503, [])

    storage(True)
    run_jobs()  # The storage fails again in mid-job.
    job.refresh_from_db()
    assert (job.status, job.lost_leases) == ("queued", 0)

    storage(True)
    run_jobs()
    job.refresh_from_db()
    assert (job.status, len(model.asked("fill"))) == ("succeeded", 1)

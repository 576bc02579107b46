import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from harness.messages import ExplainedError
from studio.backups import writing
from studio.backups.manifest import read_manifest
from studio.backups.writing import write_backup
from studio.games.blobs import Blob, store_file
from tests.support.servers import clean_environment, ninegate

READ_ALL = """
from django.conf import settings
from studio.games.models import Version
for version in Version.objects.all():
    print(version.game.title, len(version.build.files), len(version.build.all_evidence()), settings.SECRET_KEY)
"""


def erase(blob_id):
    """In the order of the clean-up."""
    blob = Blob.objects.filter(pk=blob_id)
    blob.update(digest=None, unused_since=timezone.now())
    default_storage.delete(blob.get().file)
    blob.delete()


def assert_rows_and_files_agree(folder):
    read_manifest(folder)
    with closing(sqlite3.connect(folder / "ninegate.sqlite3")) as copy:
        wanted = {name for (name,) in copy.execute("select file from games_blob where file != '' and digest not null")}
    files = folder / "storage"
    assert {str(path.relative_to(files)) for path in files.rglob("*") if path.is_file()} == wanted
    return wanted


def test_a_backup_is_restored_whole_and_never_over_data(studio_env, make_version, creator, tmp_path, settings):
    build = make_version(creator).build
    backup, fresh = tmp_path / "备份 1", clean_environment(tmp_path / "fresh")
    assert ninegate("backup", backup, env=studio_env).returncode == 0
    assert backup.stat().st_mode & 0o777 == 0o700

    assert "already holds data" in ninegate("restore", backup, env=studio_env).stderr
    assert "is not the backup's" in ninegate("restore", backup, env=fresh | {"NINEGATE_SECRET_KEY": "k" * 50}).stderr
    assert ninegate("restore", backup, env=fresh).returncode == 0

    found = ninegate("manage", "shell", "-v0", "-c", READ_ALL, env=fresh).stdout
    assert found == f"Cat catches fish {len(build.files)} {len(build.evidence_names)} {settings.SECRET_KEY}\n"


def test_a_backup_agrees_with_itself_while_files_come_and_go(transactional_db, tmp_path):
    stop = threading.Event()
    kept = [store_file("a.png", b"first %d" % number) for number in range(100)]

    first = kept[0]

    def churn():
        while not stop.is_set():
            kept.append(store_file("a.png", b"after %d" % kept[-1]))
            erase(kept.pop(0))
            stop.wait(0.01)
        connection.close()

    (load := threading.Thread(target=churn)).start()
    try:
        assert write_backup(tmp_path).lost == []
    finally:
        stop.set()
        load.join()

    assert len(assert_rows_and_files_agree(tmp_path)) >= 100 and kept[0] > first


def test_a_file_stored_and_erased_around_the_snapshot_leads_to_another(transactional_db, tmp_path, monkeypatch):
    snapshot = writing.snapshot
    old, _ = store_file("a.png", b"erased meanwhile"), store_file("a.png", b"stays")

    @contextmanager
    def unlucky(path):
        monkeypatch.undo()
        brief = store_file("a.png", b"brief")
        with snapshot(path) as alias:
            yield alias
        erase(brief)
        erase(old)

    monkeypatch.setattr(writing, "snapshot", unlucky)

    assert write_backup(tmp_path).lost == []
    assert [(tmp_path / "storage" / name).read_bytes() for name in assert_rows_and_files_agree(tmp_path)] == [b"stays"]


def test_what_is_lost_damaged_or_in_the_way_is_named(transactional_db, tmp_path):
    lost, kept = (Blob.objects.get(pk=store_file("a.png", content)).file for content in (b"lost", b"kept"))
    default_storage.delete(lost)

    assert write_backup(tmp_path).lost == [lost]
    with pytest.raises(ExplainedError, match="not an empty folder"):
        write_backup(tmp_path)
    (tmp_path / "storage" / kept).write_bytes(b"kepT")
    with pytest.raises(ExplainedError, match=f"{kept} is missing or has changed"):
        read_manifest(tmp_path)
    with pytest.raises(ExplainedError, match="not a finished backup"):
        read_manifest(tmp_path / "storage")

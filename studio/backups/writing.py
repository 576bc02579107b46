"""Makes a backup while the studio runs. It changes nothing there, and makes nothing wait."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from harness.messages import ExplainedError, say
from studio.backups.databases import FILE_NAMES, snapshot
from studio.backups.manifest import MANIFEST_FILE, Manifest, checksum
from studio.data_dir import KEY_FILE, STORAGE_FOLDER
from studio.games.blobs import referenced_files

COPIERS = 8
MAX_SNAPSHOTS = 5


class Written(NamedTuple):
    manifest: Manifest
    # Files that the studio's rows refer to, and that its own storage lacks.
    lost: list[str]


def write_backup(folder: Path) -> Written:
    """`folder` must be new or empty, and is left empty if the backup fails."""
    if not MigrationRecorder(connection).has_table():
        message = say("There is no studio here to back up. Check NINEGATE_DATA_DIR and DATABASE_URL.")
        raise ExplainedError(message)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ExplainedError(say("{folder} is not an empty folder. Name a new one.", folder=str(folder)))
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    try:
        return fill(folder)
    except BaseException:
        for entry in folder.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        raise


def fill(folder: Path) -> Written:
    """Files never change, and are copied before the snapshot as well as after it.

    So one can be missed only if it is both stored and erased while the backup runs. Then a new snapshot is taken.
    """
    files, database = folder / STORAGE_FOLDER, FILE_NAMES[connection.vendor]
    copied = copy_files(needed_files("default"), files)
    for _ in range(MAX_SNAPSHOTS):
        made_at = timezone.now()
        with snapshot(folder / database) as alias:
            needed, migrations = needed_files(alias), list(MigrationRecorder(connections[alias]).applied_migrations())
        copied |= copy_files(needed - copied, files)
        if not (missing := needed - copied) or missing <= needed_files("default"):
            break
    else:
        raise ExplainedError(say("Files were erased faster than they could be copied. Try again."))
    for erased in copied - needed:
        (files / erased).unlink()
    (folder / KEY_FILE).touch(mode=0o600)
    (folder / KEY_FILE).write_text(settings.SECRET_KEY)
    names = [database, KEY_FILE, *(f"{STORAGE_FOLDER}/{name}" for name in sorted(needed - missing))]
    checksums = {name: checksum(folder / name) for name in names}
    manifest = Manifest(made_at=made_at, database=connection.vendor, migrations=migrations, files=checksums)
    os.sync()
    with (folder / MANIFEST_FILE).open("w") as file:
        print(manifest.model_dump_json(indent=1), file=file, flush=True)
        os.fsync(file)
    return Written(manifest, sorted(missing))


def needed_files(alias: str) -> set[str]:
    """Before an upgrade the rows are not in the shape that we can read, so then all files count."""
    executor = MigrationExecutor(connections[alias])
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return set(stored_files(""))
    return referenced_files(alias)


def stored_files(prefix: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(prefix)
        yield from (prefix + name for name in files)
        for name in folders:
            yield from stored_files(f"{prefix}{name}/")


def copy_files(names: set[str], folder: Path) -> set[str]:
    """Returns those that were there."""

    def copy(name: str) -> str | None:
        try:
            with default_storage.open(name) as stored:
                content = stored.read()
        except Exception:  # A bucket has errors of its own for a file that goes as it is read.
            if default_storage.exists(name):
                raise
            return None
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        return name

    with ThreadPoolExecutor(COPIERS) as copiers:
        return set(filter(None, copiers.map(copy, names)))

"""Puts a backup into a studio that holds nothing yet."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from harness.messages import ExplainedError, say
from studio.accounts.models import User
from studio.backups.databases import FILE_NAMES, put_back
from studio.backups.manifest import Manifest, read_manifest
from studio.backups.writing import COPIERS
from studio.config import read_config
from studio.data_dir import KEY_FILE, STORAGE_FOLDER


def restore_backup(folder: Path) -> Manifest:
    """The database comes last, so a restore that broke off can be run again."""
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise ExplainedError(
            say(
                "This studio already holds data, which a restore never overwrites. Stop it, then move the data "
                "directory aside, or set NINEGATE_DATA_DIR or DATABASE_URL to an empty one."
            )
        )
    manifest = read_manifest(folder)
    key = (folder / KEY_FILE).read_text()
    check_fit(manifest, key)
    stored = [name.removeprefix(f"{STORAGE_FOLDER}/") for name in manifest.files if "/" in name]
    with ThreadPoolExecutor(COPIERS) as copiers:
        list(copiers.map(lambda name: store(name, folder / STORAGE_FOLDER / name), stored))
    (settings.DATA_DIR / KEY_FILE).write_text(key)
    put_back(folder / FILE_NAMES[manifest.database])
    return manifest


def check_fit(manifest: Manifest, key: str) -> None:
    if manifest.database != connection.vendor:
        message = say(
            "The backup is of a {kind} database, and can go only into one. Check DATABASE_URL.", kind=manifest.database
        )
        raise ExplainedError(message)
    if set(manifest.migrations) - set(MigrationLoader(None).disk_migrations):
        raise ExplainedError(say("The backup was made by a later release. Upgrade first."))
    if read_config().ninegate_secret_key not in ("", key):
        message = say("NINEGATE_SECRET_KEY is not the backup's. Set it to the text of the backup's secret-key file.")
        raise ExplainedError(message)


def store(name: str, path: Path) -> None:
    """A name always has the same content, so only a file that was cut short needs writing again."""
    if default_storage.exists(name):
        if default_storage.size(name) == path.stat().st_size:
            return
        default_storage.delete(name)
    with path.open("rb") as file:
        default_storage.save(name, File(file))

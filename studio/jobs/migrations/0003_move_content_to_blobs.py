"""Moves projects, states, calls and evidence into blobs, a row at a time, so that it goes on after an interruption."""

import json
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from django.core.files.storage import default_storage
from django.db import migrations, transaction

from studio.games.blobs import Blob, digest_of, store_value
from studio.games.evidence import store_evidence
from studio.games.fields import StoredIfLargeField, StoredIfPicturesField

logger = logging.getLogger(__name__)


def each(rows: Any, *columns: str) -> Iterator[Any]:
    """Each row as a query and its columns. Rows may be large, so only one is read at a time."""
    for pk in list(rows.values_list("pk", flat=True)):
        row = rows.model.objects.filter(pk=pk)
        yield row, *row.values_list(*columns).get()


def move(model: Any, column: str, moved: Callable[[Any], Any]) -> None:
    for row, old in each(model.objects.all(), column):
        with transaction.atomic():
            if (new := moved(old)) != old:
                row.update(**{column: new})


def json_text(text: str) -> str:
    return text if text.isdigit() else str(store_value(value)) if (value := json.loads(text or "{}")) else "{}"


def bundle_text(text: str) -> str:
    return text if text.isdigit() else str(store_value(text)) if text not in ("", '""') else '""'


def evidence_id(folder: str, name: str) -> int:
    path = f"{folder}/{name}"
    try:
        with default_storage.open(path) as file:
            content = file.read()
    except FileNotFoundError:
        logger.warning("%s is missing from the storage. It will open again if it is put back.", path)
        return Blob.objects.get_or_create(digest=digest_of(b"missing" + path.encode()), file=path)[0].pk
    return store_evidence(name, content)


def move_content(apps: Any, editor: Any) -> None:
    build, step = apps.get_model("games.Build"), apps.get_model("jobs.Step")
    large, pictures = StoredIfLargeField().to_column, StoredIfPicturesField().to_column
    move(apps.get_model("games.Version"), "details", pictures)
    move(apps.get_model("jobs.Job"), "result", pictures)
    move(build, "files_json", json_text)
    move(build, "bundle", bundle_text)
    move(step, "state", json_text)
    move(apps.get_model("jobs.Job"), "input", large)
    move(apps.get_model("jobs.ModelCall"), "call_json", large)
    move(apps.get_model("changes.Turn"), "plan_json", large)
    with_files = [model.objects.exclude(evidence_folder="") for model in (build, step)]
    for rows in with_files:
        for row, folder, names in each(rows, "evidence_folder", "evidence_names"):
            if names and isinstance(names[0], str):
                row.update(evidence_names=[[name, evidence_id(folder, name)] for name in names])

    # The new copies must be on the disk before the old ones go.
    os.sync()
    missing = set(Blob.objects.filter(file__startswith="evidence/").values_list("file", flat=True))
    for rows in with_files:
        for folder, pairs in rows.values_list("evidence_folder", "evidence_names").iterator():
            for path in {f"{folder}/{name}" for name, _ in pairs} - missing:
                default_storage.delete(path)
            with suppress(OSError):  # A folder goes only once it is empty.
                for path in (folder, os.path.dirname(folder), "evidence"):
                    default_storage.delete(path)


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("jobs", "0002_placement"), ("games", "0002_blobs"), ("changes", "0001_initial")]
    operations = [migrations.RunPython(move_content)]

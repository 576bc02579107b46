"""Removes the blobs that no row uses. Any number of machines may do it at once, while jobs store the same content.

One pass stamps a blob as unused. A writer that wants it clears the stamp. A later pass removes it only if the stamp is
still there and a new search finds no user; `stamp_lock` makes sure that this search sees every earlier writer.
"""

from collections.abc import Iterator
from datetime import timedelta

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.utils import timezone

from studio.games.blobs import Blob, stamp_lock
from studio.games.fields import BlobField

# Time for a request that has read a row to read its content too.
GRACE = timedelta(seconds=20)
IDS_A_QUERY = 500


def unused_ids() -> set[int]:
    used: set[int] = set()
    for model in apps.get_models():
        for field in model._meta.fields:
            if isinstance(field, BlobField):
                for column in model._base_manager.order_by().values_list(field.name, flat=True).iterator():
                    used.update(field.blob_ids(column))
    parts = dict(Blob.objects.values_list("pk", "parts").iterator())
    return parts.keys() - used - {part for blob_id in used for part in parts.get(blob_id, ())}


def in_batches(ids: set[int]) -> Iterator[QuerySet[Blob]]:
    ordered = sorted(ids)
    for start in range(0, len(ordered), IDS_A_QUERY):
        yield Blob.objects.filter(pk__in=ordered[start : start + IDS_A_QUERY])


def stamp_unused() -> None:
    for blobs in in_batches(unused_ids()):
        with stamp_lock(alone=True):
            blobs.filter(unused_since=None).update(unused_since=timezone.now())


def remove_stamped() -> None:
    """The only place where stored content is deleted."""
    due = Blob.objects.filter(unused_since__lt=timezone.now() - GRACE)
    if not (stamped := set(due.values_list("pk", flat=True))):
        return
    unused = unused_ids()
    for blobs in in_batches(stamped - unused):
        with stamp_lock(alone=True):
            blobs.update(unused_since=None)
    for blobs in in_batches(stamped & unused):
        # Without its digest no writer can find it, and its row outlasts its file in case of a crash.
        with stamp_lock(alone=True):
            (blobs & due).update(digest=None)
        going = (blobs & due).filter(digest=None)
        for file in list(going.exclude(file="").values_list("file", flat=True)):
            default_storage.delete(file)
        going.delete()

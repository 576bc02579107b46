"""Columns that refer to blobs. The clean-up finds them by their class, so a new one needs no other wiring."""

import json
from typing import Any

from django.db import models
from django.db.models.query_utils import DeferredAttribute

from studio.games.blobs import PICTURE, Blob, hold, store_value

MAX_INLINE_CHARS = 2000
WHOLE = "$blob"


class BlobField(models.JSONField):
    """Holds pairs of a name and a blob's id."""

    def blob_ids(self, column: Any) -> list[int]:
        return [blob_id for _, blob_id in column]

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if not hasattr(value, "as_sql") and (ids := self.blob_ids(value)) and not hold(ids):
            raise FileNotFoundError(f"the content of {self} has been erased")
        return super().get_db_prep_save(value, connection)


class ReadOnAccess(DeferredAttribute):
    field: "StoredField"

    def __get__(self, row: Any, cls: Any = None) -> Any:
        value = super().__get__(row, cls)
        if row is not None and (ids := self.field.blob_ids(value)):
            value = row.__dict__[self.field.attname] = Blob.objects.get(pk=ids[0]).read_value()
        return value

    def __set__(self, row: Any, value: Any) -> None:
        row.__dict__[self.field.attname] = value


class StoredField(BlobField):
    """A dict or a text that is kept in blobs, exactly as it was, and read when it is first used.

    The column holds the blob's id, which is all that `values()` and JSON lookups see.
    """

    descriptor_class = ReadOnAccess

    def blob_ids(self, column: Any) -> list[int]:
        return [column] if isinstance(column, int) else []

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        """What has not been read is saved as its id, so copying a row copies no content."""
        return model_instance.__dict__[self.attname]

    def to_column(self, value: Any) -> Any:
        return value and store_value(value)

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if hasattr(value, "as_sql") or self.blob_ids(value):
            return super().get_db_prep_save(value, connection)
        return self.get_db_prep_value(self.to_column(value), connection)


class StoredIfLargeField(StoredField):
    """A small value stays in the column as plain JSON."""

    def to_column(self, value: Any) -> Any:
        return store_value(value) if len(json.dumps(value)) > MAX_INLINE_CHARS else value


class StoredIfPicturesField(StoredField):
    """A dict for JSON lookups. If it has pictures, the column keeps its other members and the id of the whole."""

    def blob_ids(self, column: Any) -> list[int]:
        return [column[WHOLE]] if WHOLE in column else []

    def to_column(self, value: Any) -> Any:
        plain = {key: member for key, member in value.items() if not PICTURE.search(json.dumps(member))}
        return value if len(plain) == len(value) else plain | {WHOLE: store_value(value)}

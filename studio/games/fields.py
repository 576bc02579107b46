"""Columns that refer to blobs. The clean-up finds them by their class, so a new one needs no other wiring."""

import json
from typing import Any

from django.db import models
from django.db.models.query_utils import DeferredAttribute

from studio.games.blobs import Blob, hold, store_value

MAX_INLINE_CHARS = 2000


class BlobField(models.JSONField):
    """Holds pairs of a name and a blob's id."""

    def blob_ids(self, column: Any) -> list[int]:
        return [blob_id for _, blob_id in column]

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if not hasattr(value, "as_sql") and (ids := self.blob_ids(value)) and not hold(ids):
            raise FileNotFoundError(f"the content of {self} has been erased")
        return super().get_db_prep_save(value, connection)


class ReadOnAccess(DeferredAttribute):
    def __get__(self, row: Any, cls: Any = None) -> Any:
        value = super().__get__(row, cls)
        if isinstance(value, int):
            value = row.__dict__[self.field.attname] = Blob.objects.get(pk=value).read_value()
        return value

    def __set__(self, row: Any, value: Any) -> None:
        row.__dict__[self.field.attname] = value


class StoredField(BlobField):
    """A dict or a text that is kept in blobs, exactly as it was, and read when it is first used.

    The column holds the blob's id, which is all that `values()` and JSON lookups see.
    """

    descriptor_class = ReadOnAccess
    max_inline_chars = len("{}")

    def blob_ids(self, column: Any) -> list[int]:
        return [column] if isinstance(column, int) else []

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        """What has not been read is saved as its id, so copying a row copies no content."""
        return model_instance.__dict__[self.attname]

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if isinstance(value, dict | str) and len(json.dumps(value)) > self.max_inline_chars:
            return self.get_db_prep_value(store_value(value), connection)
        return super().get_db_prep_save(value, connection)


class StoredIfLargeField(StoredField):
    """A small value stays in the column as plain JSON."""

    max_inline_chars = MAX_INLINE_CHARS

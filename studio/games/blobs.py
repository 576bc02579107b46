"""Content that is stored once, however many rows use it. A blob never changes; `cleanup` removes the unused ones.

A JSON value is cut into parts (each long string, and each picture inside one), so that a file or a picture is the same
blob in a state, a build and a bundle. Values stay in the database. Files go to Django's storage, which machines share.
"""

import base64
import gzip
import hashlib
import json
import re
import threading
import uuid
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import lru_cache
from itertools import cycle
from typing import Any, NamedTuple

from cachetools import LRUCache, cached
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, connection, models, transaction
from django.utils import timezone

# Whole groups of base64 only, since those come back from bytes exactly as they were.
PICTURE = re.compile(r"(?<=;base64,)((?:[A-Za-z0-9+/]{64}){8,}+)")
MIN_PART_CHARS = 400
KEPT_CHARS = 10_000_000
# JSON text cannot hold a NUL, so one can stand for each part.
GAP = "\0"
# Stands for a string until its value is JSON. It never leaves the process, so no text holds it.
MARK = uuid.uuid4().hex
AS_TEXT, AS_PICTURE = b"t", b"p"
LONGEST_UPLOAD = timedelta(hours=1)
STAMP_LOCK = 10


class Blob(models.Model):
    digest = models.CharField(
        max_length=64, unique=True, null=True, blank=True, help_text="Null while it comes or goes."
    )
    unused_since = models.DateTimeField(null=True, db_index=True)
    file = models.CharField(max_length=100, blank=True, help_text="Its name in the storage, if it is a file.")
    parts = models.JSONField(default=list, help_text="The ids of the blobs that fill the gaps in `data`.")
    data = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return f"blob {self.pk}"

    def read_file(self) -> bytes:
        with default_storage.open(self.file) as file:
            return gzip.decompress(file.read()) if self.file.endswith(".gz") else bytes(file.read())

    def read_value(self) -> Any:
        frame = decode(self.data)
        return (join_parts if frame.strip(GAP) else join_text)(frame, tuple(self.parts), self.digest)


def join_parts(frame: str, parts: tuple[int, ...], digest: str | None) -> Any:
    stored = dict(Blob.objects.filter(pk__in=parts).values_list("pk", "data"))
    texts = (decode(stored[part]) for part in parts)
    return json.loads(re.sub(GAP, lambda gap: next(texts), frame))


# A value that is one text, as a bundle is, cannot be changed by its reader, so the latest ones are kept by digest.
join_text = lru_cache(maxsize=16)(join_parts)


def encode(kind: bytes, text: str) -> bytes:
    return kind + (base64.b64decode(text) if kind == AS_PICTURE else zlib.compress(text.encode()))


def decode(data: bytes | memoryview) -> str:
    return (base64.b64encode if data[:1] == AS_PICTURE else zlib.decompress)(memoryview(data)[1:]).decode()


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@contextmanager
def stamp_lock(*, alone: bool = False) -> Iterator[None]:
    """Writers share it until they commit, and the clean-up takes it alone. SQLite's one write lock does the same."""
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"SELECT pg_advisory_xact_lock{'' if alone else '_shared'}({STAMP_LOCK})")
        yield


def claim(**lookup: Any) -> dict[str, int]:
    """Call off the removal of the matching blobs, and return their ids by digest. It needs `stamp_lock`."""
    blobs = Blob.objects.filter(**lookup).exclude(digest=None)
    blobs.exclude(unused_since=None).update(unused_since=None)
    return {str(digest): pk for digest, pk in blobs.values_list("digest", "pk")}


def hold(ids: Collection[int]) -> bool:
    """Keep these blobs and their parts for a row that is about to refer to them. False if one has gone."""
    with stamp_lock():
        wanted = set(ids).union(*Blob.objects.filter(pk__in=ids).values_list("parts", flat=True))
        return len(claim(pk__in=wanted)) == len(wanted)


class Part(NamedTuple):
    kind: bytes
    text: str
    digest: str


def store_texts(texts: list[Part], parts: list[int]) -> list[int]:
    ids = claim(digest__in={each.digest for each in texts})
    if new := {each.digest: each for each in texts if each.digest not in ids}:
        # In one order, or two writers could each wait for the other's row.
        rows = [
            Blob(digest=digest, parts=parts, data=encode(kind, text)) for _, (kind, text, digest) in sorted(new.items())
        ]
        Blob.objects.bulk_create(rows, ignore_conflicts=True)
        ids |= claim(digest__in=new)
    return [ids[each.digest] for each in texts]


def chars_in(parts: list[Part]) -> int:
    return sum(len(each.text) for each in parts)


# Each step of a job stores the same files again.
@cached(LRUCache(KEPT_CHARS, chars_in), lock=threading.Lock())
def parts_of(text: str) -> list[Part]:
    pieces = zip(cycle((AS_TEXT, AS_PICTURE)), PICTURE.split(json.dumps(text)))
    return [Part(kind, piece, digest_of(kind + f"[]{piece}".encode())) for kind, piece in pieces]


def store_value(value: Any) -> int:
    parts: list[Part] = []

    def cut_out(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: cut_out(member) for key, member in value.items()}
        if isinstance(value, list | tuple):
            return list(map(cut_out, value))
        # JSON takes six characters for one that is not ASCII.
        if not isinstance(value, str) or len(value) * (1 if value.isascii() else 6) < MIN_PART_CHARS:
            return value
        parts.extend(found := parts_of(value))
        return f"{MARK}{len(found)}"

    frame = re.sub(rf'"{MARK}(\d+)"', lambda count: GAP * int(count[1]), json.dumps(cut_out(value)))
    with stamp_lock():
        ids = store_texts(parts, [])
        # By its parts' ids too, since a part may be stored anew.
        digest = digest_of(f"frame{ids}{[each.digest for each in parts]}{frame}".encode())
        return store_texts([Part(AS_TEXT, frame, digest)], ids)[0]


def store_file(name: str, content: bytes) -> int:
    """Call it outside a transaction, so that none waits for the storage."""
    digest = digest_of(b"file" + content)
    while True:
        with stamp_lock():
            if found := claim(digest=digest):
                return found[digest]
        # The row comes first, so a crash leaves no file that the clean-up cannot find. The name is new each time, so a
        # file that is being removed is never the one that is being written.
        key, packed = uuid.uuid4().hex, not name.endswith(".png")
        file = f"blobs/{key[:2]}/{key}{'.gz' if packed else ''}"
        blob = Blob.objects.create(file=file, unused_since=timezone.now() + LONGEST_UPLOAD)
        row = Blob.objects.filter(pk=blob.pk)
        default_storage.save(file, ContentFile(gzip.compress(content, 6) if packed else content))
        try:
            with transaction.atomic():
                row.update(digest=digest, unused_since=None)
        except IntegrityError:  # Another writer was faster, so its copy is used.
            row.update(unused_since=timezone.now())


def referenced_files(using: str) -> set[str]:
    """The names in the storage that a copy of this database needs."""
    return set(Blob.objects.using(using).exclude(file="").exclude(digest=None).values_list("file", flat=True))

"""What is stored, and how much."""

import io
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone
from PIL import Image, ImageChops, ImageStat

from studio.games.blobs import Blob, referenced_files
from studio.games.cleanup import remove_stamped, stamp_unused


def stored_files():
    return referenced_files("default")


def stored_bytes():
    """The pages of the SQLite file, and the files that it refers to."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return cursor.fetchone()[0] + sum(map(default_storage.size, stored_files()))


def age_the_stamps():
    Blob.objects.exclude(unused_since=None).update(unused_since=timezone.now() - timedelta(days=1))


def clean_up():
    stamp_unused()
    age_the_stamps()
    remove_stamped()


def assert_same_evidence(stored, judged):
    """A large screenshot comes back as a PNG that looks the same; everything else comes back exactly."""
    assert list(stored) == list(judged)
    for name in (name for name in judged if stored[name] != judged[name]):
        ours, theirs = (Image.open(io.BytesIO(files[name]), formats=["PNG"]) for files in (stored, judged))
        assert ours.size == theirs.size
        assert max(ImageStat.Stat(ImageChops.difference(ours.convert("RGB"), theirs.convert("RGB"))).mean) < 4

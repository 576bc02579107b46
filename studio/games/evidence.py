"""The files that the judge left with a step or a build: screenshots, verdict, replay and bundle."""

import io
from collections.abc import Mapping

from django.db import models
from PIL import Image

from generation.runner.store import BUNDLE
from studio.games.blobs import Blob, hold, store_file, store_value
from studio.games.fields import BlobField

MAX_SHOT_BYTES = 60_000
JPEG_QUALITIES = (85, 70, 50, 30, 15)
JPEG_START = b"\xff\xd8"


def opened(picture: bytes) -> Image.Image:
    return Image.open(io.BytesIO(picture)).convert("RGB")


def saved(picture: Image.Image, format: str, **options: int) -> bytes:
    content = io.BytesIO()
    picture.save(content, format, **options)
    return content.getvalue()


def compact_shot(png: bytes) -> bytes:
    """A large screenshot as the best JPEG that fits. The gates have looked at the exact pixels by now."""
    if len(png) <= MAX_SHOT_BYTES or png.startswith(JPEG_START):
        return png
    picture = opened(png)
    for quality in JPEG_QUALITIES:
        if len(jpeg := saved(picture, "JPEG", quality=quality, optimize=True)) <= MAX_SHOT_BYTES:
            break
    return min(png, jpeg, key=len)


def store_evidence(name: str, content: bytes) -> int:
    """A bundle is stored as a value, so that it shares its pictures with its project."""
    return store_value(content.decode()) if name == BUNDLE else store_file(name, content)


class HasEvidence(models.Model):
    evidence = BlobField(default=list)

    class Meta:
        abstract = True

    @property
    def evidence_names(self) -> list[str]:
        return [name for name, _ in self.evidence]

    def upload_evidence(self, files: Mapping[str, bytes]) -> None:
        """Store the files, and note them in this row without saving it."""
        compact = {name: compact_shot(content) if name.endswith(".png") else content for name, content in files.items()}
        ids: list[int] = []
        # While a slow upload goes on, the clean-up may take an earlier file that no row refers to yet.
        while compact and not (ids and hold(ids)):
            ids = [store_evidence(name, content) for name, content in compact.items()]
        self.evidence = [list(pair) for pair in zip(compact, ids, strict=True)]

    def read_evidence(self, name: str, *, jpeg_will_do: bool = False) -> bytes:
        """Raises FileNotFoundError for any name but those in `evidence_names`."""
        if (blob := Blob.objects.filter(pk=dict(self.evidence).get(name, 0)).first()) is None:
            raise FileNotFoundError(name)
        content: bytes = blob.read_file() if blob.file else blob.read_value().encode()
        must_be_png = content.startswith(JPEG_START) and not jpeg_will_do
        return saved(opened(content), "PNG", compress_level=1) if must_be_png else content

    def all_evidence(self) -> dict[str, bytes]:
        return {name: self.read_evidence(name) for name in self.evidence_names}

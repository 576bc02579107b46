"""Files that belong to a row. They go through Django's storage, so that machines can share them."""

import uuid
from collections.abc import Mapping

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import models


class HasEvidence(models.Model):
    evidence_folder = models.CharField(max_length=60, blank=True)
    evidence_names = models.JSONField(default=list)

    class Meta:
        abstract = True

    def upload_evidence(self, files: Mapping[str, bytes]) -> None:
        """Each upload has a folder of its own, so a stalled attempt cannot overwrite another's files."""
        key = uuid.uuid4().hex
        self.evidence_folder = f"evidence/{key[:2]}/{key}" if files else ""
        self.evidence_names = list(files)
        for name, content in files.items():
            default_storage.save(f"{self.evidence_folder}/{name}", ContentFile(content))

    def read_evidence(self, name: str) -> bytes:
        """Raises FileNotFoundError for any name but those in `evidence_names`."""
        if name not in self.evidence_names:
            raise FileNotFoundError(name)
        with default_storage.open(f"{self.evidence_folder}/{name}") as file:
            return bytes(file.read())

    def all_evidence(self) -> dict[str, bytes]:
        return {name: self.read_evidence(name) for name in self.evidence_names}

    def delete_evidence(self) -> None:
        if not self.evidence_folder:
            return
        for name in self.evidence_names:
            default_storage.delete(f"{self.evidence_folder}/{name}")
        default_storage.delete(self.evidence_folder)
        self.evidence_folder, self.evidence_names = "", []

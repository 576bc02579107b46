"""backup.json. It is written last, so a folder that has it holds a whole backup."""

import hashlib
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ValidationError

from harness.messages import ExplainedError, say

MANIFEST_FILE = "backup.json"


def inside(name: str) -> str:
    if name.startswith("/") or ".." in PurePosixPath(name).parts:
        raise ValueError("it leads out of the backup")
    return name


class Manifest(BaseModel):
    format: Literal[1] = 1
    made_at: datetime
    database: Literal["sqlite", "postgresql"]
    migrations: list[tuple[str, str]]
    # The SHA-256 of each file, by its path in the backup.
    files: dict[Annotated[str, AfterValidator(inside)], str]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_manifest(folder: Path) -> Manifest:
    """Raises ExplainedError unless every file is as it was written."""
    try:
        manifest = Manifest.model_validate_json((folder / MANIFEST_FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValidationError):
        message = say("{folder} is not a finished backup: backup.json is missing or damaged.", folder=str(folder))
        raise ExplainedError(message) from None
    for name, expected in manifest.files.items():
        if not (folder / name).is_file() or checksum(folder / name) != expected:
            raise ExplainedError(say("The backup is damaged: {name} is missing or has changed.", name=name))
    return manifest

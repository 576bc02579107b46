"""What commands share when they print and write for a person."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from harness.messages import ExplainedError, say


def printable(text: str) -> str:
    """Words from a game or a model must not steer the terminal."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = say("{name} cannot be written: {cause}.", name=str(folder), cause=str(error.strerror))
        raise ExplainedError(message) from None


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)

import signal
import sqlite3
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.db import Error as DatabaseError

from harness.messages import ExplainedError, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")


@contextmanager
def explaining_faults() -> Iterator[None]:
    """A full disk, a closed folder, or a database or a bucket that is away."""
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError | DatabaseError | sqlite3.Error) or type(error).__module__.startswith("boto"):
            raise ExplainedError(say("The copy broke off: {cause}", cause=str(error))) from None
        raise


def run(arguments: Namespace) -> int:
    # With no migration, so that it can save the data of the release before.
    django.setup()
    from studio.backups.writing import write_backup

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with explaining_faults():
        manifest, lost = write_backup(arguments.folder)
    print(f"{arguments.folder} holds the database, the secret key and {len(manifest.files) - 2} stored files.")
    if lost:
        print(
            f"ninegate: The storage has lost {len(lost)} files, such as {lost[0]}, so the backup lacks them too.",
            file=sys.stderr,
        )
    return 1 if lost else 0

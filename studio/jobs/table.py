"""The shape of the table that says what each kind of job does. The table itself is `settings.JOB_TABLE`."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.module_loading import import_string

from generation.runner.outcome import Outcome
from studio.jobs.models import Job, ModelCall

if TYPE_CHECKING:
    from studio.jobs.lease import Lease


@dataclass(frozen=True)
class Kind:
    # Does the job. After a crash it is called again.
    run: Callable[["Lease"], Outcome]
    # Each is called once, in the transaction that ends the job, however it ends.
    on_end: Sequence[Callable[[Job], None]]


@dataclass(frozen=True)
class Table:
    kinds: Mapping[str, Kind]
    # Called before any kind's `run`. An outcome ends the job there.
    before_run: Callable[[Job], Outcome | None]
    # Entered around each request that a job makes to a model.
    around_call: Callable[["Lease"], AbstractContextManager[object]]
    # Called once a model call is committed.
    on_call: Callable[[ModelCall], None]
    # Each runs in a thread of every worker process, and is restarted if it ends.
    loops: Sequence[Callable[[threading.Event], None]]


def table() -> Table:
    """Like the URLconf, it names the apps above this one, and so is found through the settings."""
    found: Table = import_string(settings.JOB_TABLE)
    return found

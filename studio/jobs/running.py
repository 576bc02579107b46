"""Running a job in this thread, under a lease that is renewed for as long as the process lives."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from generation.llm import ModelError
from generation.runner.graph import outcome_of
from generation.runner.progress import Progress
from harness.messages import HarnessError
from studio.changes.rebasing import rebase_job
from studio.jobs import hooks, lifecycle
from studio.jobs.attempt import Attempt, Superseded
from studio.jobs.lifecycle import Ending
from studio.jobs.models import Controls
from studio.logs import tracing

logger = logging.getLogger(__name__)
RENEW_SECONDS = 1


class Leases:
    """One thread renews the leases of all this process's attempts, and tells those that have lost their job."""

    def __init__(self) -> None:
        self._attempts: set[Attempt] = set()
        self._lock = threading.Lock()
        self._renewing = False

    @contextmanager
    def hold(self, attempt: Attempt) -> Iterator[None]:
        with self._lock:
            self._attempts.add(attempt)
            if not self._renewing:
                self._renewing = True
                threading.Thread(target=self._renew_while_held, name="leases", daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                self._attempts.remove(attempt)

    def hand_back(self) -> None:
        """For a process that is told to stop: others may go on with its jobs at once."""
        with self._lock:
            attempts = list(self._attempts)
        for attempt in attempts:
            lifecycle.release(lifecycle.held_by(attempt.job), lost=False)
            attempt.lost.set()

    def _renew_while_held(self) -> None:
        while True:
            time.sleep(RENEW_SECONDS)
            with self._lock:
                attempts = list(self._attempts)
                self._renewing = bool(attempts)
            if not attempts:
                connection.close()
                return
            self._renew(attempts)

    def _renew(self, attempts: list[Attempt]) -> None:
        try:
            # One at a time: a transaction over all of them could deadlock with a job that is ending.
            for attempt in attempts:
                if not lifecycle.held_by(attempt.job).update(lease_until=lifecycle.new_lease()):
                    attempt.lost.set()
        except DatabaseError as error:
            logger.warning("leases were not renewed: %s", error)
            connection.close()


leases = Leases()


def run_job(job_id: int, *, watch: Progress = lambda event: None) -> bool:
    """Run a job to its end, or on from its last step. False if it has ended, is running elsewhere, or must wait."""
    job = None if Controls.load().paused else lifecycle.claim(job_id)
    if job is None:
        return False
    attempt = Attempt(job, watch)
    with tracing(job.trace_id), leases.hold(attempt):
        logger.info("%s began attempt %s", job, job.attempt)
        if ending := work(attempt):
            lifecycle.end(lifecycle.held_by(job), ending)
            if ending.draft and ending.draft.build.pk is None:
                # The job was lost at the last moment, so no row leads to these files.
                ending.draft.build.delete_evidence()
    return True


def work(attempt: Attempt) -> Ending | None:
    job = attempt.job
    try:
        attempt.check()
        if outcome := rebase_job(job):
            return Ending(outcome)
        ending: Ending = import_string(hooks.KINDS[job.kind])(attempt)
    except Superseded:
        return Ending(lifecycle.PAST_DEADLINE) if job.deadline and timezone.now() > job.deadline else None
    except (HarnessError, ModelError) as error:
        return Ending(outcome_of(error))
    except (OperationalError, InterfaceError):
        # Nothing can be stored now. The lease will lapse, and the job go on from its last step.
        logger.exception("%s lost the database", job)
        return None
    except Exception:
        logger.exception("%s crashed", job)
        return Ending(lifecycle.CRASHED)
    return ending

"""Running a job in this thread, under a lease that is renewed for as long as the process lives."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

from generation.llm import ModelError
from generation.runner.graph import outcome_of
from generation.runner.outcome import Halt, Outcome
from generation.runner.progress import Progress
from harness.messages import HarnessError
from studio.games.storage_probe import storage_fault
from studio.jobs import lifecycle
from studio.jobs.lease import Lease, Superseded
from studio.jobs.models import Controls
from studio.jobs.table import table
from studio.server.logs import tracing

logger = logging.getLogger(__name__)
RENEW_SECONDS = 1


class Leases:
    """One thread renews all this process's leases, and tells those that have lost their job."""

    def __init__(self) -> None:
        self._held: set[Lease] = set()
        self._lock = threading.Lock()
        self._renewing = False

    @contextmanager
    def hold(self, lease: Lease) -> Iterator[None]:
        with self._lock:
            self._held.add(lease)
            if not self._renewing:
                self._renewing = True
                threading.Thread(target=self._renew_while_held, name="leases", daemon=True).start()
        try:
            yield
        finally:
            with self._lock:
                self._held.remove(lease)

    def hand_back(self) -> None:
        """For a process that is told to stop: others may go on with its jobs at once."""
        with self._lock:
            held = list(self._held)
        for lease in held:
            lifecycle.release(lifecycle.held_by(lease.job), lost=False)
            lease.lost.set()

    def _renew_while_held(self) -> None:
        while True:
            time.sleep(RENEW_SECONDS)
            with self._lock:
                held = list(self._held)
                self._renewing = bool(held)
            if not held:
                connection.close()
                return
            self._renew(held)

    def _renew(self, held: list[Lease]) -> None:
        try:
            # One at a time: a transaction over all of them could deadlock with a job that is ending.
            for lease in held:
                if not lifecycle.held_by(lease.job).update(lease_until=lifecycle.new_lease()):
                    lease.lost.set()
        except DatabaseError as error:
            logger.warning("leases were not renewed: %s", error)
            connection.close()


leases = Leases()


def run_job(job_id: int, *, watch: Progress = lambda event: None) -> bool:
    """Run a job to its end, or on from its last step. False if it has ended, is running elsewhere, or must wait."""
    job = None if Controls.load().paused or storage_fault() else lifecycle.claim(job_id)
    if job is None:
        return False
    lease = Lease(job, watch)
    with tracing(job.trace_id), leases.hold(lease):
        logger.info("%s began, under lease %s", job, job.lease_number)
        if outcome := work(lease):
            lifecycle.end(lifecycle.held_by(job), outcome, result=lease.result, new=lease.new_version)
    return True


def work(lease: Lease) -> Outcome | None:
    job = lease.job
    try:
        lease.check()
        return table().before_run(job) or table().kinds[job.kind].run(lease)
    except Superseded:
        return lifecycle.PAST_DEADLINE if job.deadline and timezone.now() > job.deadline else None
    except Halt as halt:
        return halt.outcome
    except (HarnessError, ModelError) as error:
        return outcome_of(error)
    except (OperationalError, InterfaceError):
        # Nothing can be stored now. The lease will lapse, and the job go on from its last step.
        logger.exception("%s lost the database", job)
        return None
    except Exception:
        if storage_fault(afresh=True):
            logger.exception("%s waits for the storage, and will go on from its last step", job)
            lifecycle.release(lifecycle.held_by(job), lost=False)
            return None
        logger.exception("%s crashed", job)
        return lifecycle.CRASHED

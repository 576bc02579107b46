import threading
import time

import pytest

from studio.batches.figures.report import BatchReport
from studio.batches.ideas import Idea
from studio.batches.schedule import advance
from studio.batches.services import Source, start_batch
from studio.jobs.worker import redeem


@pytest.fixture
def finish_batch(transactional_db):
    """`finish_batch(batch)` runs its jobs in threads, as workers would, until its run ends. It returns the report."""

    def finish(batch):
        threads = {}
        batch.refresh_from_db()
        while batch.ended_at is None:
            for job_id in set(batch.jobs.active().values_list("pk", flat=True)) - set(threads):
                threads[job_id] = threading.Thread(target=redeem, args=[job_id])
                threads[job_id].start()
            time.sleep(0.02)
            if not any(thread.is_alive() for thread in threads.values()):
                advance(batch.pk)
            batch.refresh_from_db()
        for thread in threads.values():
            thread.join()
        return BatchReport(batch)

    return finish


@pytest.fixture
def run_batch(finish_batch, admin):
    """`run_batch(ideas or a Source, **settings)` starts it and runs it here."""

    def run(ideas, *, afresh=False, **settings):
        source = ideas if isinstance(ideas, Source) else Source("ideas.txt", [Idea(text) for text in ideas])
        return finish_batch(start_batch(by=admin, source=source, settings={"gap_seconds": 0} | settings, afresh=afresh))

    return run

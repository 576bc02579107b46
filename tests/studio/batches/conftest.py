import pytest

from generation.batch.ideas import Idea
from studio.batches.report import Report
from studio.batches.services import Source, start_batch
from studio.jobs.running import run_job


@pytest.fixture
def run_batch(transactional_db, admin):
    """`run_batch(ideas or a Source, **settings)` runs it here and returns its report."""

    def run(ideas, *, afresh=False, **settings):
        source = ideas if isinstance(ideas, Source) else Source("ideas.txt", [Idea(text) for text in ideas])
        batch = start_batch(by=admin, source=source, settings={"gap_seconds": 0} | settings, afresh=afresh, inline=True)
        run_job(batch.job_id)
        batch.refresh_from_db()
        return Report(batch)

    return run

import pytest

from tests.support.callers import Caller


@pytest.fixture(autouse=True)
def jobs_remember_verdicts(remembering_judge, monkeypatch):
    """Only jobs that run in this process. A studio that a test starts plays every game itself."""
    monkeypatch.setattr("studio.jobs.lease.shared_judge", lambda: remembering_judge)


@pytest.fixture
def api(creator):
    return Caller.of(creator)

import pytest

from studio.backend import delivery
from tests.support.callers import CALLBACK_SECRET, SERVICE_KEY, Caller, order
from tests.support.receiver import Receiver


@pytest.fixture
def receiver(settings):
    with Receiver() as receiver:
        settings.SERVICE_KEY, settings.CALLBACK_SECRET = SERVICE_KEY, CALLBACK_SECRET
        settings.CALLBACK_ORIGINS = [receiver.origin]
        yield receiver


@pytest.fixture
def backend(db, receiver):
    return Caller(SERVICE_KEY)


@pytest.fixture
def generate(backend, receiver):
    return lambda **changes: backend.post("/generate", order(receiver.url, **changes))


@pytest.fixture
def deliver():
    """`deliver()` makes one attempt at each callback that is due."""
    with delivery.open_client() as client:
        yield lambda: [delivery.attempt(client, claimed) for claimed in delivery.claim_due()]


@pytest.fixture
def result(generate, run_jobs, deliver, receiver):
    """`result(**changes)` sends an order, runs it, and returns the one callback that came of it."""

    def run(**changes):
        response, before = generate(**changes), len(receiver.received)
        assert response.status_code == 202, response.content
        run_jobs()
        deliver()
        [request] = receiver.received[before:]
        return request.json

    return run

import pytest

from tests.support.callers import Caller


@pytest.fixture
def api(creator):
    return Caller.of(creator)

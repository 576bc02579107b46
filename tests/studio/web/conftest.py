import pytest


@pytest.fixture
def signed_in(client, creator):
    client.force_login(creator)
    return client

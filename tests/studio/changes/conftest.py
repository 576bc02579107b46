import pytest
from django.urls import reverse

from studio.changes import planning, services
from studio.games.services import NewVersion, add_version, upload_build
from tests.support.changes import GEMS


@pytest.fixture(scope="session")
def gems_judgement(remembering_judge):
    return remembering_judge.judge(GEMS)


@pytest.fixture
def base(creator, gems_judgement):
    """The creator's first version of the gem game."""
    build = upload_build(files=GEMS, judgement=gems_judgement)
    new = NewVersion(build=build, origin="create", title="Gem Cave", design="Tap gems in a cave.")
    return add_version(owner=creator, game=None, base=None, words="collect gems in a cave", new=new)


@pytest.fixture
def ask_for(creator, use_model, run_jobs):
    """`ask_for(version, words, script)` plans, confirms and runs a change, and gives its job and the model."""

    def ask(version, words, script):
        model = use_model(script)
        turn = planning.propose(creator=creator, base=version, words=words)
        job = services.confirm(creator=creator, turn=turn, confirmed=True)
        run_jobs()
        job.refresh_from_db()
        return job, model

    return ask


@pytest.fixture
def chat(client, creator):
    """`chat(version)` is the conversation's HTML."""
    client.force_login(creator)
    return lambda version: client.get(reverse("changes:conversation", args=[version.pk])).text


@pytest.fixture
def grow(creator):
    """`grow(version)` adds a child with the same build, with no job."""

    def add(parent, words="again"):
        new = NewVersion(build=parent.build, origin="edit")
        return add_version(owner=creator, game=parent.game, base=parent, words=words, new=new)

    return add

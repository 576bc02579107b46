"""Fixtures for every test: real Redis, a database in a file, the real judge."""

import gc
import signal

import pytest
from django.conf import settings as django_settings
from hypothesis import settings as hypothesis_settings

from tests.support.servers import clean_environment, redis_server

pytest_plugins = ["tests.support.browser", "tests.support.live"]

# A shell starts a background job with Ctrl-C ignored, which the commands that tests interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

# Long tests that need no test database, which pytest-django would leave to the end, when one process alone is at work.
FIRST = ("tests/upgrade/", "tests/studio/test_machines.py", "tests/studio/commands/test_wheel.py")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    from tests.support.live import studio_needed

    # Tests that can share a studio stand together.
    items.sort(key=lambda item: (not item.nodeid.startswith(FIRST), -studio_needed(item)))


def pytest_collection_finish():
    """All that is imported by now stays, so the garbage collector need not go through it again."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Each xdist worker has a data directory of its own, so the database's name needs no suffix."""


@pytest.fixture(scope="session")
def redis_url():
    with redis_server(django_settings.DATA_DIR) as url:
        yield url


@pytest.fixture
def redis(redis_url, settings):
    """An empty Redis that the studio's code uses. Without this fixture, it runs as if Redis were down."""
    from studio.jobs.queues import redis

    settings.REDIS_URL = redis_url
    redis().flushall()
    return redis()


@pytest.fixture
def studio_env(transactional_db, redis, redis_url):
    """The environment for a `ninegate` process that shares this test's database, storage and Redis."""
    return clean_environment(django_settings.DATA_DIR, REDIS_URL=redis_url, NINEGATE_WORKERS="2")


@pytest.fixture(scope="session")
def judge():
    from studio.judging import shared_judge

    return shared_judge()


@pytest.fixture
def impatient(monkeypatch):
    """For a game that spins for ever, the judge decides after a third of its usual time."""
    monkeypatch.setattr("harness.browser.tab.HANG_SECONDS", 0.8)
    monkeypatch.setattr("harness.browser.tab.STUCK_SECONDS", 3.2)


@pytest.fixture(scope="session")
def remembering_judge(judge, tmp_path_factory, worker_id):
    from tests.support.judges import RememberingJudge

    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "judgements"
    folder.mkdir(exist_ok=True)
    return RememberingJudge(judge, folder)


@pytest.fixture
def use_model(settings):
    """`use_model(script)` starts a ScriptedModel and makes it the studio's model in this process."""
    from contextlib import ExitStack

    from studio.endpoints.current import environment_gateway as gateway
    from tests.support.model import ScriptedModel

    def use(script, **options):
        model = stack.enter_context(ScriptedModel(script, **options))
        settings.MODEL_BASE_URL = model.environment["OPENAI_BASE_URL"]
        settings.MODEL_API_KEY = model.environment["OPENAI_API_KEY"]
        settings.MODEL_NAME = model.environment["NINEGATE_MODEL"]
        gateway.cache_clear()
        gateway().patience = model.gateway().patience
        return model

    with ExitStack() as stack:
        yield use
    gateway.cache_clear()


@pytest.fixture
def make_user(db):
    from studio.accounts.models import Level
    from studio.accounts.services import invite

    def make(name, *, admin=False, level="unlimited", password="a long test password"):
        user = invite(name=name, admin=admin, level=Level.objects.get(name=level))
        user.set_password(password)
        user.save()
        return user

    return make


@pytest.fixture
def creator(make_user):
    return make_user("creator")


@pytest.fixture
def other_creator(make_user):
    return make_user("other")


@pytest.fixture
def admin(make_user):
    return make_user("admin", admin=True)


@pytest.fixture
def run_jobs(transactional_db):
    """`run_jobs()` runs every queued job in this thread, as a worker would, and those that they queue."""
    from studio.jobs.models import Job
    from studio.jobs.running import run_job

    def run():
        while (job := Job.objects.filter(status="queued").order_by("id").first()) and run_job(job.pk):
            pass

    return run


@pytest.fixture(scope="session")
def played(remembering_judge):
    """The catcher starter's files and their real judgement, made once."""
    from generation.starters import STARTERS

    files = STARTERS["catcher"].example()
    judgement = remembering_judge.judge(files)
    assert judgement.verdict.passed, judgement.verdict.feedback
    return files, judgement


@pytest.fixture
def make_version(db, played):
    """`make_version(owner)` starts a game, and `make_version(owner, base=version)` adds to one, with no job."""
    from studio.games.services import NewVersion, add_version, upload_build

    def make(owner, *, base=None, title="Cat catches fish", words="a cat catches falling fish", **new):
        build = upload_build(files=played[0], judgement=played[1])
        new = NewVersion(build=build, origin="change" if base else "create", title=title, **new)
        return add_version(owner=owner, game=base and base.game, base=base, words=words, new=new)

    return make

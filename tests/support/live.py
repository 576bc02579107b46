"""`ninegate serve` on the test's own database, and a person's browser. Each takes seconds to start, so tests in a row
share them. They end before any other test, whose jobs the studio's workers would take.
"""

from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from django.conf import settings
from playwright.sync_api import sync_playwright

from harness.browser.chromium import find_browser
from tests.support.model import ScriptedModel
from tests.support.servers import is_healthy, serving, wait_until

running = ExitStack()
shared = SimpleNamespace(parts=None, kind=0)


def studio_needed(test):
    """0 for none, 1 for a studio with no model, and 2 for one with a model."""
    return ("live" in test.fixturenames) + ("studio_model" in test.fixturenames)


@contextmanager
def started_parts(environment, has_model):
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedModel()) if has_model else None
        studio = stack.enter_context(serving(environment | (model.environment if model else {})))
        # Playwright's sync API runs an event loop in this thread, which Django takes for async code.
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=find_browser(settings.BROWSER), args=["--disable-gpu"])
        stack.callback(browser.close)
        stack.callback(setattr, shared, "parts", None)
        yield SimpleNamespace(studio=studio, model=model, browser=browser)


def is_at_work():
    from studio.changes.models import Turn
    from studio.jobs.models import Job

    return Job.objects.filter(finished_at=None).exists() or Turn.objects.filter(status=Turn.Status.PLANNING).exists()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if shared.kind != studio_needed(item):
        running.close()
    shared.kind = studio_needed(item)


@pytest.fixture(scope="session")
def last_studio(redis_url, django_db_setup):
    """It ends before its Redis and its database."""
    with running:
        yield


@pytest.fixture
def live(request, last_studio, studio_env):
    has_model = "studio_model" in request.fixturenames
    shared.parts = parts = shared.parts or running.enter_context(started_parts(studio_env, has_model))
    # Redis was emptied, so the workers must show themselves again.
    wait_until(lambda: is_healthy(parts.studio.url), what="the studio")
    yield parts
    if is_at_work():
        running.close()


@pytest.fixture
def live_studio(live):
    return live.studio


@pytest.fixture
def studio_model(live):
    """A test that asks for this gets a studio with a model, and fills in `studio_model.script`."""
    live.model.forget()
    return live.model

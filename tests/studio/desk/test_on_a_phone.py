"""The admins' and the gallery's pages, at 375 px in Chinese."""

from django.conf import settings

from generation.state import Request
from harness.messages import say
from studio.accounts.services import service_account
from studio.api.keys import issue_key
from studio.backend.models import Callback, Dispatch
from studio.gallery import publishing
from studio.jobs.models import Controls
from studio.jobs.services import start_create
from tests.support.browser import PHONE, sign_in
from tests.support.replies import CLEAN, code_route
from tests.support.servers import wait_until

# Tabs and code scroll sideways on purpose.
OFF_SCREEN = """() => [...document.querySelectorAll("main :is(a, button, input, select, td, .badge, .notice)")]
    .filter((part) => part.checkVisibility() && !part.closest(".tabs, pre"))
    .filter((part) => part.getBoundingClientRect().right > innerWidth || part.getBoundingClientRect().left < 0)
    .map((part) => part.outerHTML.slice(0, 120))"""


def test_nothing_is_off_the_screen(page, studio_model, admin, make_user, make_version):
    studio_model.script |= code_route() | {"review-version": CLEAN}
    creator = make_user("a.creator.with.a.long.name@games.example.com")
    job = start_create(owner=creator, request=Request(idea="一个孩子在夜空下戳气球，戳破五个就赢"))
    listed = publishing.request_publishing(version=make_version(admin, title="小猫接鱼" * 8), by=admin)
    publishing.approve(submission=listed, by=admin)
    rejected = publishing.request_publishing(version=make_version(admin, base=listed.version), by=admin)
    publishing.reject(submission=rejected, by=admin, reason="画面太暗，看不清鱼。" * 4)
    waiting = publishing.request_publishing(version=make_version(creator), by=creator, batch="7")
    publishing.freeze_batch(batch="8", reason=say("The game has been deleted."))
    issue_key(owner=creator, label="夜间批量生成脚本")
    wait_until(lambda: creator.jobs.get().ended)
    dispatch = Dispatch.objects.create(
        service=service_account("backend"), job=job, trace_id="f" * 64, their_ids={}, callback_url="x" * 90
    )
    Callback.objects.create(dispatch=dispatch, status="abandoned", attempts=31, last_error="ConnectError" * 5)
    Controls.objects.update(daily_cap_dollars=0)
    sign_in(page, admin)
    page.context.add_cookies([{"name": settings.LANGUAGE_COOKIE_NAME, "value": "zh-hans", "url": page.studio_url}])
    page.set_viewport_size(PHONE)

    lists = ["review", "jobs", "calls", "dashboard", "people", "callbacks", "settings", "audit"]
    details = [f"jobs/{job.pk}", f"calls/{job.calls.first().pk}", f"people/{creator.pk}"]
    paths = [f"/desk/{name}/" for name in lists + details] + ["/keys/", "/gallery/"]
    paths += [one.get_absolute_url() for one in (waiting, rejected, listed.version.listing)]
    found = {}
    for path in paths:
        assert page.goto(path).ok, path
        found[path] = page.evaluate(OFF_SCREEN)

    assert {path: parts for path, parts in found.items() if parts} == {}

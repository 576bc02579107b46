"""Jobs, from the request to their last event or their callback, less their verdicts.

The scripted model's time is left in, and so is other play: of a base, a frozen game, a value's effect or a recording.
"""

import json
import secrets
import statistics
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import httpx2
from django.urls import reverse

from bench.doors import inputs
from bench.doors.door import JOB_MS, PAGE_MS, Action, Door, Row, elapsed_ms, median_ms
from bench.doors.stock import Stock
from bench.load import KEY
from studio.changes.models import Turn
from studio.jobs.models import Job
from tests.support.receiver import Receiver
from tests.support.servers import wait_until


def verdicts_ms(job: Job) -> int:
    assert job.status == "succeeded", job.message
    return sum(step.verdict.wall_ms for step in job.steps.all() if step.verdict)


def unreviewed() -> int:
    return Job.objects.light().filter(kind="create", version__submission=None).last().version_id


class Creator:
    """A change of the album branches from its first version, so that the same change can be made again."""

    def __init__(self, stock: Stock, url: str) -> None:
        self.stock, self.door, self.admin = stock, Door(url, stock.creator), Door(url, stock.admin)

    def job_of(self, start: Action) -> Job:
        start()
        job = Job.objects.light().last()
        self.admin.follow(f"/ws/jobs/{job.pk}/")
        return job

    def overhead_ms(self, start: Action) -> float:
        return elapsed_ms(partial(self.job_of, start)) - verdicts_ms(Job.objects.light().last())

    def to_album(self, name: str, form: dict[str, Any], **files: tuple[str, bytes]) -> None:
        self.door.send(reverse(name, args=[self.stock.album.pk], query={"branch": ""}), form=form, files=files or None)

    def wait_for_the_plan(self) -> None:
        while Turn.objects.filter(game=self.stock.album.game, status=Turn.Status.PLANNING).exists():
            time.sleep(0.005)

    def plan(self, words: str) -> None:
        self.to_album("changes:plan", {"words": words})
        self.wait_for_the_plan()

    def confirm(self) -> None:
        self.wait_for_the_plan()
        turn = Turn.objects.values_list("pk", flat=True).last()
        self.door.send(reverse("changes:confirm", args=[turn]), form={"confirmed": "yes"})

    def after(self, plan: Action) -> float:
        """The overhead from confirming that plan."""
        plan()
        self.wait_for_the_plan()
        return self.overhead_ms(self.confirm)

    def change_by_api(self, **asked: Any) -> None:
        plan = self.door.send(
            "/api/v1/modify/plan", body={"baseVersionId": self.stock.album.pk, "branch": True} | asked
        )
        self.door.send("/api/v1/modify", body={"planId": plan.json()["id"], "confirmed": True})


def time_jobs(stock: Stock, url: str, samples: int) -> Iterator[Row]:
    creator, size = Creator(stock, url), stock.size
    door, to_album = creator.door, creator.to_album
    archive = {"archive": ("game.zip", door.send(reverse("web:download_zip", args=[stock.album.pk])).content)}
    rows = json.dumps(inputs.table(size)[::-1])
    starts = {
        "page: create, starter": partial(door.send, "/", form={"idea": "pop balloons", "route": "starter"}),
        "page: create, code and rules": partial(door.send, "/", form={"idea": "pop balloons", "route": "code"}),
        "API: create, starter": partial(door.send, "/api/v1/jobs", body={"idea": "pop balloons", "route": "starter"}),
        "API: review for publishing": lambda: door.send(f"/api/v1/versions/{unreviewed()}/publish", body={}),
        "page: review for a link": lambda: door.send(reverse("gallery:share", args=[unreviewed()]), form={}),
        "page: import a ZIP": partial(door.send, reverse("web:import"), files=archive),
        "page: save a table": partial(to_album, "changes:tune", {"level:CATALOGUE": rows}),
        "API: plan and change a value": partial(creator.change_by_api, edits=[{"id": "GEM_SIZE", "value": 70}]),
        "API: plan and prove a rewrite": partial(creator.change_by_api, words=inputs.COMBO),
        "API: plan and add a rule": partial(creator.change_by_api, rules={"add": inputs.NEW_RULE}),
        "page: fix a recorded problem": lambda: stock.report_problem(door, fix="1"),
    }
    for name, start in starts.items():
        yield Row(f"job, {name}", statistics.median(creator.overhead_ms(start) for _ in range(samples)), JOB_MS)

    photo, tune = ("a.jpg", inputs.photo(size)), ("a.m4a", inputs.tune(size))
    plans = {
        "prove a rewrite": partial(creator.plan, inputs.COMBO),
        "retire a rule": partial(to_album, "changes:rules", {"retire": "A gem scores after 20 ms"}),
        "replace a picture": partial(to_album, "changes:picture", {"key": "gem"}, picture=photo),
        "add music": partial(to_album, "changes:sound", {"key": "SOUND_FILES.music"}, sound=tune),
    }
    for name, plan in plans.items():
        yield Row(f"job, page: {name}", statistics.median(creator.after(plan) for _ in range(samples)), JOB_MS)
    yield Row("page: plan a change in words", median_ms(partial(creator.plan, inputs.COMBO), samples), JOB_MS)

    failed = creator.job_of(partial(creator.change_by_api, words=inputs.NO_COMBO))
    yield Row(
        "API: keep a failed change", elapsed_ms(partial(door.send, f"/api/v1/jobs/{failed.pk}/keep", body={})), PAGE_MS
    )

    def redraw() -> None:
        to_album("changes:redraw", {"key": "gem", "words": "a ruby"})
        creator.wait_for_the_plan()

    with stock.drawing():
        yield Row("page: plan a redrawn picture", median_ms(redraw, samples), JOB_MS)
        drawn = starts["page: create, starter"]
        yield Row(
            "job, page: create, with pictures",
            statistics.median(creator.overhead_ms(drawn) for _ in range(samples)),
            JOB_MS,
        )


def time_backend(stock: Stock, url: str, receiver: Receiver, samples: int) -> Iterator[Row]:
    http = httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {KEY}"}, timeout=120, trust_env=False)
    source = {"sourceProject": {"files": stock.album.files}}

    def overhead_ms(order: dict[str, Any]) -> float:
        before, trace_id = len(receiver.received), secrets.token_hex()
        order = order | {"traceId": trace_id, "callback": {"target": f"{receiver.origin}/done"}}
        start = time.perf_counter()
        http.post("/generate", json=order).raise_for_status()
        wait_until(lambda: len(receiver.received) > before, what="the callback")
        total = (time.perf_counter() - start) * 1000
        return total - verdicts_ms(Job.objects.get(trace_id=trace_id))

    def change(mode: str, target: dict[str, str], **payload: object) -> dict[str, Any]:
        return source | {"modifyMode": mode, "baseVersionId": 1, "modifyPatch": {"target": target, "payload": payload}}

    orders = {
        "create, code and rules": {"brief": "pop balloons"},
        "change a value": change("deterministic", {"kind": "config", "id": "GEM_SIZE"}, value=70),
        "prove a rewrite": change("regenerate-module", {"kind": "behavior"}, intent=inputs.COMBO),
    }
    for name, order in orders.items():
        yield Row(f"job, backend: {name}", statistics.median(overhead_ms(order) for _ in range(samples)), JOB_MS)

    def classify() -> None:
        http.post("/classify", json=source | {"rawText": inputs.COMBO}).raise_for_status()

    yield Row("backend: classify", median_ms(classify, samples), JOB_MS)

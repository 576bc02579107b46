"""Times each feature through each door: `python -m bench.doors [reads] [jobs] [commands] [bundles] [--games N]`.

A real studio serves a temporary data directory, first with 30 games and then with 10,000 and a 500-version history,
which takes about 2 GB of disk. Its model is scripted and answers at once. The exit status is 1 if a target is missed.
"""

import argparse
import gzip
import itertools
import json
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import httpx2
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from websockets.sync.client import connect

from bench.load import KEY, backend_settings
from generation.starters import STARTERS
from harness.judge.pipeline import Judge
from studio.startup import set_up_django
from tests.support.changes import value_plan
from tests.support.model import ScriptedModel
from tests.support.receiver import Receiver
from tests.support.replies import CLEAN, code_route, starter_route
from tests.support.servers import ROOT, clean_environment, free_port, is_healthy, started, wait_until

PARTS = ("reads", "jobs", "commands", "bundles")
RUN = str(ROOT / "run")
PAGE_MS, PREVIEW_MS, JOB_MS, HELP_MS, START_MS, BUNDLE_KB = 100, 300, 500, 300, 5000, 60
PLANCK_KB = 50


class Door:
    """One person's connection to the studio, with their session and their API key."""

    def __init__(self, url, user):
        from studio.api.keys import issue_key

        self.url, self.client, csrf = url, Client(SERVER_NAME="127.0.0.1"), secrets.token_hex(16)
        self.client.force_login(user)
        self.headers = {
            "Authorization": f"Bearer {issue_key(owner=user, label='benchmark')[1]}",
            "Cookie": f"sessionid={self.client.cookies['sessionid'].value}; csrftoken={csrf}",
            "X-CSRFToken": csrf,
        }
        self.http = httpx2.Client(base_url=url, headers=self.headers, timeout=120, trust_env=False)

    def send(self, path, *, form=None, body=None, files=None):
        method = "GET" if form is None and body is None and files is None else "POST"
        response = self.http.request(method, path, data=form, json=body, files=files)
        assert response.status_code < (300 if method == "GET" else 400), (
            path,
            response.status_code,
            response.text[:300],
        )
        return response.content

    def queries(self, path):
        with CaptureQueriesContext(connection) as captured:
            assert self.client.get(path, headers={"Authorization": self.headers["Authorization"]}).status_code == 200
        return len(captured)

    def follow(self, path):
        """Read a job's socket until the studio closes it, which it does when the job has ended."""
        address = self.url.replace("http", "ws") + path
        with connect(address, origin=self.url, additional_headers=self.headers, proxy=None, max_size=None) as socket:
            assert list(socket), path


def elapsed_ms(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def p95_ms(action, samples):
    action()
    return statistics.quantiles([elapsed_ms(action) for _ in range(samples)], n=20, method="inclusive")[-1]


def reading_paths(stock):
    """By door and feature: the path, and its target in milliseconds if it has one."""
    game, head, job, slug = stock.game.pk, stock.head.pk, stock.created.pk, stock.listing.slug

    def page(name, *args, target=PAGE_MS, **query):
        return reverse(name, args=args, query=query), target

    pages = {
        "create": page("web:create"),
        "my games": page("web:games"),
        "my games, last page": page("web:games", page=10**6),
        "my games, search": page("web:games", q="小猫 fish"),
        "usage": page("web:usage"),
        "job": page("web:job", job),
        "game": page("web:game", game),
        "play": page("web:play", head),
        "history": page("changes:history", game),
        "compare": page("changes:compare", game, a=1),
        "slider preview": page("changes:preview", head, target=PREVIEW_MS),
        "replay": page("web:replay_viewer", head),
        "edit by hand": page("web:edit", head),
        "download HTML": page("web:download_html", head),
        "download ZIP": page("web:download_zip", head),
        "gallery": page("gallery:index"),
        "gallery, last page": page("gallery:index", page=10**6),
        "gallery, search": page("gallery:index", q="cat"),
        "share link": page("gallery:game", slug),
    }
    admin = {
        "review queue": page("desk:queue"),
        "review queue, last page": page("desk:queue", page=10**6),
        "review queue, search": page("desk:queue", q="cat", status="all"),
        "version": page("desk:version", stock.created.version_id),
        "version, end of history": page("desk:version", head),
        "jobs": page("desk:jobs"),
        "jobs, last page": page("desk:jobs", page=10**6),
        "jobs, search": page("desk:jobs", q="cat"),
        "job": page("desk:job", job),
        "calls": page("desk:calls"),
        "calls, of one prompt": page("desk:calls", prompt_id="review"),
        "dashboard": page("desk:dashboard", days="all"),
        "people": page("desk:people"),
        "person": page("desk:person", stock.creator.pk),
        "settings": page("desk:settings"),
        "audit log": page("desk:audit"),
        "batches": page("batches:index"),
        "callbacks": page("backend:callbacks"),
    }
    ids = {"game": game, "version": head, "job": job}
    endpoints = ["jobs", "jobs/{job}", "jobs/{job}/steps", "games", "games/{game}", "games/{game}/versions", "usage"]
    endpoints += [f"versions/{{version}}{part}" for part in ("", "/source", "/bundle", "/verdict", "/lineage")]
    api = {endpoint: ("/api/v1/" + endpoint.format(**ids), PAGE_MS) for endpoint in endpoints}
    return {"page": pages, "admin": admin, "API": api}


def time_reads(stock, creator, admin, samples):
    for kind, features in reading_paths(stock).items():
        door = admin if kind == "admin" else creator
        for name, (path, target) in features.items():
            yield f"{kind}: {name}", p95_ms(partial(door.send, path), samples), target, door.queries(path)
    for name, path in (("page", "/ws/jobs/{}/"), ("API", "/api/v1/jobs/{}/events")):
        replay = partial(creator.follow, path.format(stock.created.pk))
        yield f"socket: a finished job, {name}", p95_ms(replay, samples), PAGE_MS, None


def verdicts_ms(job):
    assert job.status == "succeeded", job.message
    return sum(step.verdict.wall_ms for step in job.steps.all() if step.verdict)


def time_jobs(stock, door, admin, samples):
    """From the request to the socket's last event, less the verdicts. The scripted model's time is left in."""
    from studio.jobs.models import Job

    def change():
        edit = {"kind": "config", "id": "DRIFT_SPEED", "value": 30}
        plan = door.send("/api/v1/modify/plan", body={"baseVersionId": stock.head.pk, "edits": [edit]})
        door.send("/api/v1/modify", body={"planId": json.loads(plan)["id"], "confirmed": True})

    def overhead_ms(start):
        def run():
            start()
            admin.follow(f"/ws/jobs/{jobs.first().pk}/")

        total = elapsed_ms(run)
        return total - verdicts_ms(jobs.first())

    def publish():
        version_id = jobs.filter(kind="create", owner=stock.creator)[next(unpublished)].version_id
        door.send(f"/api/v1/versions/{version_id}/publish", body={})

    jobs, unpublished = Job.objects.light().order_by("-pk"), itertools.count()
    archive = {"archive": ("game.zip", door.send(reverse("web:download_zip", args=[stock.head.pk])))}
    starts = {
        "page: create, starter": partial(door.send, "/", form={"idea": "pop balloons", "route": "starter"}),
        "page: create, code": partial(door.send, "/", form={"idea": "pop balloons", "route": "code"}),
        "API: create, starter": partial(door.send, "/api/v1/jobs", body={"idea": "pop balloons", "route": "starter"}),
        "API: plan and change a value": change,
        "page: import a ZIP": partial(door.send, reverse("web:import"), files=archive),
        "API: review for publishing": publish,
    }
    for name, start in starts.items():
        yield f"job, {name}", statistics.median(overhead_ms(start) for _ in range(samples)), JOB_MS, None

    def plan():
        door.send(reverse("changes:plan", args=[stock.head.pk]), form={"words": "slower"})
        while stock.head.game.turns.filter(status="planning").exists():
            time.sleep(0.005)

    yield "page: plan a change in words", statistics.median(elapsed_ms(plan) for _ in range(3)), JOB_MS, None


def time_backend(stock, url, receiver, samples):
    """From the order to its callback, less the verdicts."""
    from studio.jobs.models import Job

    http = httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {KEY}"}, timeout=120, trust_env=False)
    source = {"sourceProject": {"files": stock.head.files}}

    def overhead_ms(order):
        before, trace_id = len(receiver.received), secrets.token_hex()
        order = order | {"traceId": trace_id, "callback": {"target": f"{receiver.origin}/done"}}
        start = time.perf_counter()
        http.post("/generate", json=order).raise_for_status()
        wait_until(lambda: len(receiver.received) > before, what="the callback")
        total = (time.perf_counter() - start) * 1000
        return total - verdicts_ms(Job.objects.get(trace_id=trace_id))

    patch = {"target": {"kind": "config", "id": "DRIFT_SPEED"}, "payload": {"value": 30}}
    orders = {
        "create, code": {"brief": "pop balloons"},
        "change a value": source | {"modifyMode": "deterministic", "baseVersionId": 1, "modifyPatch": patch},
    }
    for name, order in orders.items():
        yield f"job, backend: {name}", statistics.median(overhead_ms(order) for _ in range(samples)), JOB_MS, None

    def classify():
        http.post("/classify", json=source | {"rawText": "slower"}).raise_for_status()

    yield "backend: classify", statistics.median(elapsed_ms(classify) for _ in range(samples)), JOB_MS, None


def time_commands(folder, samples):
    """Whole commands, with Python's and the browser's start, and their verdicts."""
    ideas = folder / "ideas.txt"
    ideas.write_text("pop balloons\n")
    outputs = []

    def run(*arguments):
        subprocess.run([RUN, *map(str, arguments)], check=True, capture_output=True)

    def create():
        outputs.append(tempfile.mkdtemp(dir=folder))
        run("create", "pop balloons", "--route", "starter", "--out", outputs[-1])

    commands = {
        "--help": (partial(run, "--help"), HELP_MS),
        "invite": (partial(run, "invite", "guest"), None),
        "create": (create, None),
        "check": (lambda: run("check", outputs[-1]), None),
        "batch of one": (partial(run, "batch", ideas, "--new"), None),
    }
    for name, (command, target) in commands.items():
        yield f"command: {name}", statistics.median(elapsed_ms(command) for _ in range(samples)), target, None


def serve(stack, log):
    """Start `./run`, and return its address and the time until it could take work."""
    port, start = free_port(), time.perf_counter()
    process = stack.enter_context(started([RUN, "serve", "--port", str(port)], stdout=log, stderr=log))
    url = f"http://127.0.0.1:{port}"
    wait_until(lambda: process.poll() is not None or is_healthy(url), what="the studio")
    assert process.poll() is None, Path(log.name).read_text()
    return url, (time.perf_counter() - start) * 1000


def measure(options, folder, log, receiver):
    """For the small and then the large data: (milliseconds, target, queries) by feature."""
    from bench.stock import Stock

    with ExitStack() as stack:
        serve(stack, log)
        stock = Stock()
    for games, versions in ((30, 30), (options.games, options.versions)):
        print(f"Measuring with {games} games and a history of {versions} versions...", file=sys.stderr)
        stock.grow(games=games, versions=versions)
        # The reads come last, so that no list is empty: an empty one takes fewer queries.
        rows = list(time_commands(folder, max(1, options.samples // 8))) if "commands" in options.parts else []
        with ExitStack() as stack:
            url, start_ms = serve(stack, log)
            creator, admin = Door(url, stock.creator), Door(url, stock.admin)
            rows += [("command: warm start, until healthy", start_ms, START_MS, None)]
            if "jobs" in options.parts:
                rows += time_jobs(stock, creator, admin, max(1, options.samples // 8))
                rows += time_backend(stock, url, receiver, max(1, options.samples // 8))
            if "reads" in options.parts:
                rows += time_reads(stock, creator, admin, options.samples)
        yield {name: figures for name, *figures in rows}


def report(small, large):
    """Print the table, and return how many features missed their target or ask more queries of more data."""
    print("Reads are p95; jobs and commands are medians.")
    print(f"{'feature':<46}{'small, ms':>10}{'large, ms':>10}{'target':>8}{'queries':>10}")
    misses = 0
    for name, (ms, target, queries) in large.items():
        small_ms, _, small_queries = small[name]
        faults = ["TOO SLOW"] if target and max(ms, small_ms) >= target else []
        faults += ["QUERIES GROW"] if queries and queries > small_queries else []
        counts = "" if queries is None else f"{small_queries} → {queries}"
        print(f"{name:<46}{small_ms:>10.0f}{ms:>10.0f}{target or '':>8}{counts:>10}  {', '.join(faults)}".rstrip())
        misses += bool(faults)
    return misses


def report_bundles():
    with Judge() as judge:
        sizes = {
            name: len(gzip.compress(judge.build(game.example()).encode())) / 1000 for name, game in STARTERS.items()
        }
    print(
        f"Bundles in KB gzipped, target {BUNDLE_KB}:", ", ".join(f"{name} {size:.1f}" for name, size in sizes.items())
    )
    return sum(
        size >= BUNDLE_KB + PLANCK_KB * ("planck" in str(STARTERS[name].example())) for name, size in sizes.items()
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--versions", type=int, default=500)
    parser.add_argument("--samples", type=int, default=40, help="for each read; an eighth of it for the rest")
    options = parser.parse_args()
    if not set(options.parts) <= set(PARTS) or options.samples < 2:
        parser.error(f"the parts are {', '.join(PARTS)}, and there are at least two samples")
    misses = 0
    if set(options.parts) != {"bundles"}:
        script = code_route() | starter_route() | {"review-version": CLEAN, "plan": value_plan("DRIFT_SPEED", 20)}
        with (
            tempfile.TemporaryDirectory(prefix="ninegate-doors-") as folder,
            ScriptedModel(script) as model,
            Receiver() as receiver,
        ):
            settings = model.environment | backend_settings(receiver.origin) | {"NINEGATE_PLANS_PER_MINUTE": "1000"}
            environment = clean_environment(folder, DJANGO_SETTINGS_MODULE="studio.settings", **settings)
            os.environ.clear()
            os.environ.update(environment)
            set_up_django(quiet=True)
            with Path(folder, "serve.log").open("w") as log:
                misses += report(*measure(options, Path(folder), log, receiver))
    if "bundles" in options.parts:
        misses += report_bundles()
    print(f"Targets missed: {misses}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())

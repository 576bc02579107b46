"""What a change of value costs, on a real studio: `python -m bench.change [--rounds N] [STARTER...]`.

It times confirm to verified version against a bare verdict of the same changed game, and a slider's move to the
preview's `game_loaded`. The exit status is 1 if either misses its target.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any

from playwright.sync_api import sync_playwright

from generation.starters import STARTERS
from harness.browser.chromium import find_browser
from modify.change import Edit
from studio.startup import set_up_django
from tests.support.servers import clean_environment, redis_server, serving

MAX_RATIO = 1.5
MAX_PREVIEW_SECONDS = 0.3
# These move the play, only the picture, the end of the round, and what only a lost round shows.
VALUES = {"PACE": 1.1, "SKY_COLOR": "#203080", "ROUND_MS": 19000, "TEXT.lost": "Oh no"}
MOVE_A_SLIDER = """(value) => new Promise((done) => {
    const began = performance.now();
    addEventListener("message", ({ data }) => data.type === "game_loaded" && done((performance.now() - began) / 1000));
    const slider = document.querySelector('#tune .control:has([name="config:PACE"]) [type="range"]');
    slider.value = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def first_version(creator: Any, starter: str) -> Any:
    from studio.games.services import NewVersion, add_version, upload_build
    from studio.judging import shared_judge

    files = STARTERS[starter].example()
    new = NewVersion(build=upload_build(files=files, judgement=shared_judge().judge(files)), origin="create")
    return add_version(owner=creator, game=None, base=None, words=starter, new=new)


def time_change(base: Any, edit: Edit) -> tuple[float, float]:
    """Seconds from confirming to the version, and for a warm verdict of that version's files."""
    from studio.changes import planning, services
    from studio.judging import shared_judge

    creator = base.game.owner
    turn = planning.propose_edits(creator=creator, base=base, edits=[edit], branches=True)
    began = time.time()
    job = services.confirm(creator=creator, turn=turn, confirmed=True)
    while not job.ended:
        time.sleep(0.1)
        job.refresh_from_db(fields=["status"])
    job.refresh_from_db()
    if job.version is None:
        sys.exit(f"{base.game} with {edit.id} = {edit.value}: {job.message}")
    files = job.version.files
    return job.finished_at.timestamp() - began, min(
        shared_judge().judge(files).verdict.wall_ms for _ in range(2)
    ) / 1000


def time_previews(url: str, bases: list[Any], rounds: int) -> list[float]:
    from django.conf import settings
    from django.urls import reverse

    from tests.support.browser import sign_in

    seconds = []
    with sync_playwright() as playwright:
        page: Any = playwright.chromium.launch(executable_path=find_browser(settings.BROWSER)).new_page()
        page.studio_url = url
        sign_in(page, bases[0].game.owner)
        for base in bases:
            page.goto(url + reverse("web:game", args=[base.game_id]) + "#tune")
            for index in range(rounds):
                page.wait_for_timeout(500)
                seconds.append(page.evaluate(MOVE_A_SLIDER, 0.6 + index % 39 / 100))
    return seconds


def measure(url: str, starters: list[str], rounds: int) -> bool:
    from studio.accounts.models import Level
    from studio.accounts.services import invite

    creator = invite(name="bench", level=Level.objects.get(name="unlimited"))
    bases = [first_version(creator, starter) for starter in starters]
    time_change(bases[0], Edit(id="PACE", value=0.9))  # Starts the worker's browser.
    ratios = []
    for base in bases:
        for id, value in VALUES.items():
            timings = [time_change(base, Edit(id=id, value=value)) for _ in range(rounds)]
            change, bare = map(statistics.median, zip(*timings, strict=True))
            ratios.append(change / bare)
            print(
                f"{base.game.title:9} {id:9} change {change:.2f} s, verdict {bare:.2f} s: {ratios[-1]:.2f} times",
                flush=True,
            )
    print(f"Confirm to version: median {statistics.median(ratios):.2f} times a verdict, worst {max(ratios):.2f}")
    previews = time_previews(url, bases, 3 * rounds)
    print(
        f"Slider to preview: median {statistics.median(previews):.3f} s, worst {max(previews):.3f} s of {len(previews)}"
    )
    return statistics.median(ratios) < MAX_RATIO and statistics.median(previews) < MAX_PREVIEW_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("starters", nargs="*", default=["catcher", "runner", "breakout"])
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="ninegate-change-") as folder, redis_server(folder) as redis_url:
        environment = clean_environment(
            folder,
            DJANGO_SETTINGS_MODULE="studio.settings",
            DJANGO_ALLOW_ASYNC_UNSAFE="1",  # Playwright runs an event loop in this thread.
            NINEGATE_PLANS_PER_MINUTE="1000",
            REDIS_URL=redis_url,
        )
        os.environ.clear()
        os.environ.update(environment)
        set_up_django(quiet=True)
        with serving(environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as studio:
            return 0 if measure(studio.url, options.starters, options.rounds) else 1


if __name__ == "__main__":
    sys.exit(main())

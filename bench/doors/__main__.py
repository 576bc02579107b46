"""Times each feature through each door: `python -m bench.doors [PART ...] [--games N] [--samples N]`.

A real studio serves a temporary data directory, with the small and then the large sizes of inputs.py, which take about
2 GB of disk. Its model is scripted and answers at once. The exit status is 1 if a target is missed.
"""

import argparse
import gzip
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bench.doors.inputs import LARGE, SCRIPT, SMALL
from bench.load import backend_settings
from generation.starters import STARTERS
from harness.judge.pipeline import Judge
from studio.startup import set_up_django
from tests.support.model import ScriptedModel
from tests.support.receiver import Receiver
from tests.support.servers import clean_environment

if TYPE_CHECKING:
    from bench.doors.door import Row

PARTS = ("reads", "forms", "jobs", "commands", "bundles")
BUNDLE_KB, PLANCK_KB = 60, 50


def report(small: list["Row"], large: list["Row"]) -> int:
    """Print the table, and return how many features missed their target or ask more queries of more data."""
    print("Reads are p95; the rest are medians.")
    print(f"{'feature':<46}{'small, ms':>10}{'large, ms':>10}{'target':>8}{'queries':>10}")
    misses = 0
    for (_, small_ms, _, small_queries), (name, ms, target, queries) in zip(small, large, strict=True):
        faults = ["TOO SLOW"] if target and max(ms, small_ms) >= target else []
        faults += ["QUERIES GROW"] if queries and queries > small_queries else []
        counts = "" if queries is None else f"{small_queries} → {queries}"
        print(f"{name:<46}{small_ms:>10.0f}{ms:>10.0f}{target or '':>8}{counts:>10}  {', '.join(faults)}".rstrip())
        misses += bool(faults)
    return misses


def report_bundles() -> int:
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--games", type=int, default=LARGE.games)
    parser.add_argument("--versions", type=int, default=LARGE.versions)
    parser.add_argument("--samples", type=int, default=40, help="for each read; an eighth of it for the rest")
    options = parser.parse_args()
    if not set(options.parts) <= set(PARTS) or options.samples < 2:
        parser.error(f"the parts are {', '.join(PARTS)}, and there are at least two samples")
    misses = 0
    if set(options.parts) != {"bundles"}:
        with (
            tempfile.TemporaryDirectory(prefix="ninegate-doors-") as folder,
            ScriptedModel(SCRIPT) as model,
            Receiver() as receiver,
        ):
            settings = backend_settings(receiver.origin) | {"NINEGATE_PLANS_PER_MINUTE": "1000"}
            environment = clean_environment(folder, DJANGO_SETTINGS_MODULE="studio.settings", **settings)
            os.environ.clear()
            os.environ.update(environment)
            set_up_django(quiet=True)
            from bench.doors.measuring import measure

            sizes = [SMALL, replace(LARGE, games=options.games, versions=options.versions)]
            misses += report(*measure(sizes, options, Path(folder), model, receiver))
    if "bundles" in options.parts:
        misses += report_bundles()
    print(f"Targets missed: {misses}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())

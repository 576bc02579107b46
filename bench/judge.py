"""Times the judge, and checks its verdicts against each folder's expected.json where there is one.

python -m bench.judge [DIR ...] [--seeds N] [--busy]

Without folders it judges the starters. With --busy every core also runs a spinning process, and only the verdicts
and the slowest of them are reported.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from generation.starters import STARTERS
from harness.browser.slots import slot_count
from harness.judge.pipeline import Judge
from harness.project.files import Files, read_project, write_project
from harness.verdict import Verdict
from tests.support.toy import toy

Case = tuple[Files, dict[str, Any]]


def read_cases(folders: list[Path]) -> dict[str, Case]:
    if not folders:
        return {name: (starter.example(), {"pass": True}) for name, starter in STARTERS.items()}
    labels = {folder: folder / "expected.json" for folder in folders if folder.is_dir()}
    return {
        folder.name: (read_project(folder), json.loads(label.read_bytes()) if label.exists() else {"pass": True})
        for folder, label in labels.items()
    }


def is_right(verdict: Verdict, expected: dict[str, Any]) -> bool:
    named = verdict.failed_gates or [verdict.stage]
    return verdict.passed == expected["pass"] and (verdict.passed or bool(set(named) & set(expected["fails"])))


def sweep(judge: Judge, cases: dict[str, Case], seeds: int) -> bool:
    verdicts = {
        name: [judge.judge(files, seed=seed + 1).verdict for seed in range(seeds)] for name, (files, _) in cases.items()
    }
    wrong = 0
    for name, found in verdicts.items():
        round_ms, wall_ms = (
            statistics.median(getattr(one, field) for one in found) for field in ("round_ms", "wall_ms")
        )
        print(f"{name:32} round {round_ms:7.0f} ms   verdict {wall_ms:6.0f} ms   {round_ms / wall_ms:5.1f}x")
        for verdict in found:
            if not is_right(verdict, cases[name][1]):
                wrong += 1
                print(f"  WRONG on seed {verdict.seed}: {verdict.feedback or 'it passed'}")
    every = [verdict for found in verdicts.values() for verdict in found]
    print(f"\n{len(every) - wrong} of {len(every)} verdicts right; the slowest took {max(v.wall_ms for v in every)} ms")
    if good := [verdict for verdict in every if verdict.passed]:
        ratio = statistics.median(verdict.round_ms / verdict.wall_ms for verdict in good)
        wall_ms = [verdict.wall_ms for verdict in good]
        print(f"passing games: median roundMs / wallMs {ratio:.1f}, median verdict {statistics.median(wall_ms):.0f} ms")
        print(f"one judge gives {60_000 / statistics.mean(wall_ms):.0f} such verdicts a minute")
    return not wrong


def cold_check(files: Files) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_project(files, Path(folder))
        seconds = []
        for _ in range(3):
            began = time.perf_counter()
            subprocess.run([Path(__file__).parent.parent / "run", "check", folder], check=True, capture_output=True)
            seconds.append(time.perf_counter() - began)
    print(f"a cold ./run check: {statistics.median(seconds):.2f} s")


def scaling(judge: Judge) -> None:
    def wall_ms(frames: int, things: int) -> float:
        fresh = (
            f"s.things = Array.from({{ length: {things} }}, (_, id) => ({{ id, x: ctx.random(), y: ctx.random() }}));"
        )
        files = toy(frames=frames, fresh=fresh, spec={"maxPlayMs": 600_000})
        return statistics.median(judge.judge(files).verdict.wall_ms for _ in range(3))

    base = wall_ms(1500, 30)
    print(f"a 25 s round, steered ten times a second, with 30 things in its view: {base:.0f} ms")
    print(f"  10x the round: {wall_ms(15_000, 30) / base:.1f}x; 10x the view: {wall_ms(1500, 300) / base:.1f}x")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="DIR")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--busy", action="store_true")
    options = parser.parse_args()
    cases = read_cases(options.folders)
    with Judge() as judge, ExitStack() as spinners:
        for _ in range(slot_count() * options.busy):
            spinner = spinners.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            spinners.callback(spinner.kill)
        judge.judge(toy())  # The browser's start belongs to the cold figure.
        right = sweep(judge, cases, options.seeds)
        if not options.busy:
            scaling(judge)
            cold_check(next((files for files, expected in cases.values() if expected["pass"]), toy()))
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())

"""Times the judge, and checks its verdicts against each folder's expected.json where there is one.

python -m bench.judge [DIR ...] [--seeds N] [--busy] [--against CHECKOUT]

Without folders it judges the starters. Each edit in a folder's faults.json is judged too, and must fail. With --busy
every core also runs a spinning process, and only the verdicts and the slowest of them are reported. With --against,
the games that pass are only timed, by turns here and in another checkout, which is given no rules.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from generation.starters import STARTERS
from harness.browser.slots import slot_count
from harness.judge.pipeline import Judge
from harness.project.build import build_game
from harness.project.files import RULES_FILE, Files, read_project, write_project
from harness.project.syntax import parse
from harness.verdict import GATE_NAMES, Verdict
from tests.support.toy import toy

CHECKOUT = Path(__file__).parent.parent
TURNS = 3

Case = tuple[Files, dict[str, Any]]


def read_cases(folders: list[Path]) -> dict[str, Case]:
    if not folders:
        return {name: (starter.example(), {"pass": True}) for name, starter in STARTERS.items()}
    labels = {folder: folder / "expected.json" for folder in folders if folder.is_dir()}
    return {
        folder.name: (read_project(folder), json.loads(label.read_bytes()) if label.exists() else {"pass": True})
        for folder, label in labels.items()
    }


def faulty_cases(folders: list[Path]) -> dict[str, Case]:
    cases = {}
    for folder in (folder for folder in folders if (folder / "faults.json").exists()):
        files = read_project(folder)
        for number, edit in enumerate(json.loads((folder / "faults.json").read_bytes()), 1):
            edited = files | {"game-logic.js": files["game-logic.js"].replace(edit["find"], edit["replace"], 1)}
            cases[f"{folder.name}, fault {number}"] = edited, {"pass": False, "fails": [*GATE_NAMES, *edit["breaks"]]}
    return cases


def is_right(verdict: Verdict, expected: dict[str, Any]) -> bool:
    broken = [rule.says for rule in verdict.rules if rule.status == "broken"]
    named = [*verdict.failed_gates, *broken] or [verdict.stage]
    return verdict.passed == expected["pass"] and (verdict.passed or bool(set(named) & set(expected["fails"])))


def from_source(judge: Judge, files: Files, seed: int = 1) -> Verdict:
    """The build counts each time."""
    build_game.cache_clear()
    parse.cache_clear()
    return judge.judge(files, seed=seed).verdict


def sweep(judge: Judge, cases: dict[str, Case], seeds: int) -> bool:
    verdicts = {
        name: [from_source(judge, files, seed + 1) for seed in range(seeds)] for name, (files, _) in cases.items()
    }
    wrong = 0
    for name, found in verdicts.items():
        played_ms, wall_ms = (
            statistics.median(getattr(one, field) for one in found) for field in ("played_ms", "wall_ms")
        )
        print(f"{name:32} played {played_ms / 1000:5.0f} s   verdict {wall_ms:6.0f} ms   {played_ms / wall_ms:5.0f}x")
        for verdict in found:
            if not is_right(verdict, cases[name][1]):
                wrong += 1
                print(f"  WRONG on seed {verdict.seed}: {verdict.feedback or 'it passed'}")
    every = [verdict for found in verdicts.values() for verdict in found]
    print(f"\n{len(every) - wrong} of {len(every)} verdicts right; the slowest took {max(v.wall_ms for v in every)} ms")
    if good := [verdict for verdict in every if verdict.passed]:
        ratio = statistics.median(verdict.played_ms / verdict.wall_ms for verdict in good)
        wall_ms = [verdict.wall_ms for verdict in good]
        print(
            f"passing games: median playedMs / wallMs {ratio:.0f}, median verdict {statistics.median(wall_ms):.0f} ms"
        )
        print(f"one judge gives {60_000 / statistics.mean(wall_ms):.0f} such verdicts a minute")
    return not wrong


def side_by_side(cases: dict[str, Case], other: Path) -> None:
    games = {name: files for name, (files, expected) in cases.items() if expected["pass"]}
    found: dict[Path, dict[str, list[dict[str, Any]]]] = {place: defaultdict(list) for place in (CHECKOUT, other)}
    with tempfile.TemporaryDirectory() as folder:
        for side, checkout in enumerate(found):
            for name, files in {"warm-up": toy(), **games}.items():
                kept = {file: text for file, text in files.items() if checkout == CHECKOUT or file != RULES_FILE}
                write_project(kept, Path(folder, str(side), name))
        for side, checkout in [*enumerate(found)] * TURNS:
            command = [checkout / "run", "check", "--json", "warm-up", *games]
            for line in subprocess.run(command, cwd=Path(folder, str(side)), capture_output=True).stdout.splitlines():
                found[checkout][json.loads(line)["game"]].append(json.loads(line))
    ratios, paces = [], []
    for name in games:
        here, there = (statistics.median(one["wallMs"] for one in side[name]) for side in found.values())
        ratios.append(here / there)
        paces.append(found[CHECKOUT][name][0]["playedMs"] / here)
        passes = "" if all(one["pass"] for side in found.values() for one in side[name]) else "   FAILED"
        print(f"{name:24} here {here:5.0f} ms   there {there:5.0f} ms   {ratios[-1]:.2f}   {paces[-1]:4.0f}x{passes}")
    print(f"median: {statistics.median(ratios):.2f} of the time, playedMs / wallMs {statistics.median(paces):.0f}")


def cold_check(files: Files) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_project(files, Path(folder))
        seconds = []
        for _ in range(3):
            began = time.perf_counter()
            subprocess.run([CHECKOUT / "run", "check", folder], check=True, capture_output=True)
            seconds.append(time.perf_counter() - began)
    print(f"a cold ./run check: {statistics.median(seconds):.2f} s")


def scaling(judge: Judge) -> None:
    def wall_ms(frames: int = 1500, things: int = 30, rules: int = 10) -> float:
        fresh = (
            f"s.things = Array.from({{ length: {things} }}, (_, id) => ({{ id, x: ctx.random(), y: ctx.random() }}));"
        )
        files = toy(frames=frames, fresh=fresh, spec={"maxPlayMs": 600_000})
        rule = "(game) { game.expect(game.bot(() => game.ms > 10_000)); }"
        files[RULES_FILE] = f"export default {{ {', '.join(f'rule{at}{rule}' for at in range(rules))} }};"
        return statistics.median(from_source(judge, files).wall_ms for _ in range(3))

    base = wall_ms()
    print(f"a 25 s round, steered ten times a second, with 30 things in its view and ten rules: {base:.0f} ms")
    for what, tenfold in {"round": {"frames": 15_000}, "view": {"things": 300}, "rules": {"rules": 100}}.items():
        print(f"  10x the {what}: {wall_ms(**tenfold) / base:.1f}x")
    print(f"  a round of ten minutes: {wall_ms(frames=35_900):.0f} ms")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="DIR")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--busy", action="store_true")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    options = parser.parse_args()
    cases = read_cases(options.folders) | faulty_cases(options.folders)
    if options.against:
        side_by_side(cases, options.against.resolve())
        return 0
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

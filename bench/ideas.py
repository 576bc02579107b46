"""Makes a game of each idea on the code route, with the configured model: `python -m bench.ideas FILE OUT`.

FILE is a list as for a batch. Each game is left in a numbered folder of OUT, to be looked at, and its result beside
it. A game that is already there is not made again. Then the review role audits the results, apart from their jobs,
and `bench.faults` plants faults in the games.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from generation.llm import Models
from generation.prompts import Prompt, quoted
from generation.replies.listing import show_files
from harness.project.files import read_project
from harness.verdict import Record, Rule, Verdict
from studio.startup import set_up_django

AT_ONCE = 24
DROPPED = """You get a game's idea, and the list of what was taken to be asked for. Name each thing that the idea asks
for and no entry covers. Reply with JSON only: {"found": ["that part, in the idea's words"]}, or an empty list."""
FALSE_ALARMS = """You get a game's idea, its files, and rules of its own that failed. Name each rule whose test
is at fault, because the game does what the sentence says or the sentence is no fair reading of the idea. Reply with
JSON only: {"found": ["the rule's sentence"]}, or an empty list."""

Result = dict[str, Any]


class Audit(Record):
    found: list[str]


def create(idea: str, folder: Path) -> Result:
    saved = folder.with_suffix(".json")
    if not saved.exists():
        command = ["-m", "studio", "create", "--route", "code", "--json", "--out", str(folder), "--", idea]
        with folder.with_suffix(".log").open("w") as log:
            printed = subprocess.run([sys.executable, *command], stdout=subprocess.PIPE, stderr=log).stdout
        if not printed:
            return {"idea": idea, "folder": folder, "pass": False, "reason": f"crashed; see {log.name}"}
        saved.write_bytes(printed)
    return {"idea": idea, "folder": folder, **json.loads(saved.read_bytes())}


def audit(fixed: str, request: str) -> list[str]:
    from studio.endpoints.current import gateway

    configured = gateway()
    assert configured, "the games were made with a model"
    return Models(configured).ask_json("review", Prompt("audit", 1, fixed, request), Audit).found


def audited(result: Result) -> Result:
    """A false alarm is a rule that its author corrected when it was disputed, or a broken one that the audit blames."""
    idea, folder = f"The idea: {quoted(result['idea'])}\n", result["folder"]
    verdict = Verdict.model_validate_json((folder / "verdict.json").read_bytes())
    alarms = [dispute["says"] for dispute in result["disputes"] if dispute["corrected"]]
    if failed := [rule.feedback for rule in verdict.failed_rules]:
        alarms += audit(FALSE_ALARMS, f"{idea}{show_files(read_project(folder))}\nFailed: {quoted(failed)}")
    dropped = audit(DROPPED, f"{idea}The list: {quoted([ask['says'] for ask in result['asks']])}")
    return result | {"verdict": verdict, "alarms": alarms, "dropped": dropped}


def describe(result: Result) -> str:
    ending = result.get("label") or result["reason"]
    lines = [f"{ending}; {result.get('repairs')} repairs, {result.get('tokens')} tokens"]
    lines += [f"{ask['status']}: {ask['says']}" for ask in result.get("asks", [])]
    lines += [f"SILENTLY DROPPED: {says}" for says in result.get("dropped", [])]
    lines += [f"FALSE ALARM: {says}" for says in result.get("alarms", [])]
    return "\n   ".join([f"{result['folder'].name} {result['idea'][:200]}", *lines])


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.1%})"


def report(results: list[Result], games: list[Result]) -> None:
    verified = [game for game in games if game["label"] == "verified"]
    asks = Counter(ask["status"] for game in games for ask in game["asks"])
    rules: list[Rule] = [rule for game in games for rule in game["verdict"].rules]
    print(f"\nverified: {share(len(verified), len(results))}; only playable: {len(games) - len(verified)}")
    print(f"verified with no repair: {sum(not game['repairs'] for game in verified)}")
    print(f"asks proved or seen: {share(asks['proved'] + asks['seen'], asks.total())}; {dict(asks)}")
    print(f"asks silently dropped: {sum(len(game['dropped']) for game in games)}")
    print(f"rules: {dict(Counter(rule.status for rule in rules))}")
    print(f"false alarms: {share(sum(len(game['alarms']) for game in games), len(rules))}")
    for name in ("repairs", "calls", "tokens"):
        values = [result.get(name) or 0 for result in results]
        print(f"{name}: least {min(values)}, median {statistics.median(values):g}, most {max(values)}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--faults", type=int, default=10, metavar="N", help="faults to plant in each game; 0 for none")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studio.settings")
    set_up_django(quiet=True)
    from studio.batches.ideas import read_ideas

    ideas = [idea.text for idea in read_ideas(options.file.name, options.file.read_bytes())]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        made = pool.map(create, ideas, (options.out / f"{number + 1:02}" for number in range(len(ideas))))
        results = list(pool.map(lambda result: audited(result) if result["pass"] else result, made))
    print("\n".join(map(describe, results)))
    games = [result for result in results if result["pass"]]
    report(results, games)
    sound = [str(game["folder"]) for game in games if game["verdict"].passed]
    if not (options.faults and sound):
        return 0
    return subprocess.run([sys.executable, "-m", "bench.faults", "--sample", str(options.faults), *sound]).returncode


if __name__ == "__main__":
    sys.exit(main())

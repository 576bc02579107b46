"""Plants single faults in projects, and says what catches them: `python -m bench.faults [STARTER | FOLDER]...`.

A fault is one statement removed, or one condition that is never true, in the game's logic. It counts if it changes
the view: if the bot, no input or random input then sees other views than in the sound game, or if a rule breaks.
"""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Node

from generation.starters import STARTERS
from harness.judge.pipeline import Judge
from harness.project.files import RULES_FILE, Files, read_project
from harness.project.syntax import line_of, parse, text_of, walk
from harness.project.validate import InvalidGame

NOT_LOGIC = ("core.js", "assets.js", "render.js", "kit.js")
GATES, RULES, MISSED, UNSEEN = "gates", "rules", "missed", "view unchanged"
# Rules that always break, with a hash of every view that they saw as what was seen.
TRACING_RULES = """
function trace(game, play) {
  let hash = 0;
  const note = (view) => {
    for (const letter of JSON.stringify(view)) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0;
    return view.phase === "gameover";
  };
  play(note);
  for (let round = 0; round < 8; round++) {
    game.tap({ x: 270, y: 480 });
    game.until((view) => note(view) && false, 250);
  }
  game.expect(false, `${hash}`);
}
const KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Space"];
export default {
  bot: (game) => trace(game, (note) => game.bot(note)),
  idle: (game) => trace(game, (note) => game.until(note, 45000)),
  random(game) {
    let state = 1;
    const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
    const spot = () => ({ x: below(540), y: below(960) });
    const acts = [
      () => game.press(spot()),
      () => game.move(spot()),
      () => game.release(),
      () => game.keyDown(KEYS[below(5)]),
      () => game.keyUp(KEYS[below(5)]),
    ];
    trace(game, (note) => game.until(note, 45000, () => acts[below(15)]?.()));
  },
};
"""


@dataclass(frozen=True)
class Fault:
    file: str
    line: int
    what: str
    files: Files

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.what}"


def logic_files(files: Files) -> list[str]:
    """game-logic.js and what it imports, other than through render.js."""
    names = ["game-logic.js"]
    for name in names:
        imported = dict.fromkeys(re.findall(r"""from\s*["']\./([^"']+)["']""", files[name]))
        names.extend(found for found in imported if found in files and found not in (*names, *NOT_LOGIC))
    return names


def spoilable(node: Node) -> tuple[Node, str, str] | None:
    """The part of a node to replace, its replacement, and the name of that fault."""
    if node.type == "expression_statement":
        return node, ";", "removed"
    if node.type in ("if_statement", "ternary_expression") and (condition := node.child_by_field_name("condition")):
        return condition, "(false)", "never true"
    return None


def faults_of(files: Files) -> Iterator[Fault]:
    for name in logic_files(files):
        source = files[name].encode()
        for part, replacement, kind in filter(None, map(spoilable, walk(parse(files[name]).root_node))):
            spoilt = source[: part.start_byte].decode() + replacement + source[part.end_byte :].decode()
            code = " ".join(text_of(part).split())[:90]
            yield Fault(name, line_of(part), f"{kind}: {code}", files | {name: spoilt})


def views_seen(judge: Judge, files: Files) -> list[str]:
    try:
        return [rule.detail for rule in judge.try_rules(files | {RULES_FILE: TRACING_RULES}, seed=1)]
    except InvalidGame:
        return []


def fate_of(judge: Judge, fault: Fault, sound_views: list[str]) -> str:
    """The gates are asked without the rules, in whose runs a thrown error would fail gate B."""
    changed = views_seen(judge, fault.files) != sound_views
    without_rules = {name: text for name, text in fault.files.items() if name != RULES_FILE}
    if changed and not judge.judge(without_rules).verdict.passed:
        return GATES
    if RULES_FILE in fault.files and any(rule.failed for rule in judge.try_rules(fault.files, seed=1)):
        return RULES
    return MISSED if changed else UNSEEN


def summary(name: str, fates: Counter[str]) -> str:
    counted = fates[GATES] + fates[RULES] + fates[MISSED]
    by_gates, by_both = (caught / max(counted, 1) for caught in (fates[GATES], fates[GATES] + fates[RULES]))
    return (
        f"{name:12} {fates.total()} planted, {counted} change the view: "
        f"the gates catch {fates[GATES]} ({by_gates:.0%}), "
        f"the rules {fates[RULES]} more ({by_both:.0%} in all), {fates[MISSED]} missed"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", default=list(STARTERS), help="all the starters, if none is named")
    parser.add_argument("--sample", type=int, metavar="N", help="plant only N faults in each, drawn at random")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    with Judge() as judge:
        for name in options.projects:
            files = STARTERS[name].example() if name in STARTERS else read_project(Path(name))
            if not (verdict := judge.judge(files).verdict).passed:
                print(f"{name} fails with no fault planted:\n{verdict.feedback}", file=sys.stderr)
                return 1
            faults, sound_views = list(faults_of(files)), views_seen(judge, files)
            fates: Counter[str] = Counter()
            for fault in random.Random(name).sample(faults, min(len(faults), options.sample or len(faults))):
                fates[fate := fate_of(judge, fault, sound_views)] += 1
                if fate == MISSED:
                    print(f"  missed in {name}: {fault}", flush=True)
            print(summary(Path(name).name, fates), flush=True)
            total += fates
    print(summary("all", total))
    return 0


if __name__ == "__main__":
    sys.exit(main())

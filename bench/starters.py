"""Plays every starter on many random settings and seeds: `python -m bench.starters [--rounds N] [--sliders]`."""

import argparse
import gzip
import random
import re
import statistics
import sys

from generation.starters import STARTERS
from generation.starters.config import StarterConfig
from harness.judge.pipeline import Judge
from harness.project.files import Files
from harness.verdict import Verdict
from tests.support.starters import can_be_won, random_config, undrawn_texts

SLIDER = re.compile(r"^(export const (\w+) = )\S+(; //.*\[(\S+)\.\.(\S+)\])$", re.MULTILINE)


def move_a_slider(files: Files, rng: random.Random) -> tuple[Files, str]:
    """Put one labelled number at an end of its range."""
    slider = rng.choice(list(SLIDER.finditer(files["core.js"])))
    value = slider[rng.choice((4, 5))]
    return files | {
        "core.js": files["core.js"].replace(slider[0], slider[1] + value + slider[3])
    }, f"{slider[2]}={value}"


def fault_of(verdict: Verdict, files: Files, config: StarterConfig) -> str:
    if not (verdict.passed and verdict.bot and verdict.bot.won == can_be_won(files)):
        return verdict.feedback or "the bot lost"
    return f"not drawn whole: {texts}" if (texts := undrawn_texts(config, verdict)) else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("starters", nargs="*", default=list(STARTERS))
    parser.add_argument("--rounds", type=int, default=20, help="for each starter")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--sliders", action="store_true", help="also move one constant to an end of its range")
    options = parser.parse_args()
    faults = 0
    with Judge() as judge:
        for name in options.starters:
            verdicts, sizes = [], []
            for seed in range(options.first_seed, options.first_seed + options.rounds):
                rng = random.Random(f"{name} {seed}")
                config = random_config(STARTERS[name], rng)
                files, moved = STARTERS[name].project(config), ""
                if options.sliders:
                    files, moved = move_a_slider(files, rng)
                judgement = judge.judge(files, seed=seed)
                verdict = judgement.verdict
                verdicts.append(verdict)
                sizes.append(len(gzip.compress((judgement.bundle or "").encode())))
                if fault := fault_of(verdict, files, config):
                    faults += 1
                    print(f"{name} seed {seed} {moved}: {fault}\n{config!r}", file=sys.stderr)
            passed = sum(verdict.passed for verdict in verdicts)
            won = sum(bool(verdict.bot and verdict.bot.won) for verdict in verdicts)
            print(
                f"{name:10} passed {passed}/{len(verdicts)}, bot won {won}/{len(verdicts)}, "
                f"median verdict {statistics.median(verdict.wall_ms for verdict in verdicts):.0f} ms, "
                f"largest bundle {max(sizes) / 1000:.1f} KB gzipped",
                flush=True,
            )
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

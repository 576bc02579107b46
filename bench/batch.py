"""Times `ninegate batch` on starter-route ideas with a scripted model: `python -m bench.batch [--ideas N]`."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generation.starters import fill
from studio.batches.ideas import golden_ideas
from tests.support.batches import batch_script, idea_in
from tests.support.model import Request, ScriptedModel
from tests.support.servers import NINEGATE, clean_environment

TARGET_SECONDS = 60


def fill_for_real(request: Request) -> dict[str, object]:
    """A different starter and settings for each idea, with rounds of the usual length."""
    idea = idea_in(request)
    filled = fill(idea)
    return {"starter": filled.starter.id, "subject": idea, "config": filled.config.model_dump(mode="json")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ideas", type=int, default=20, help="up to 26, from the golden list's clear ones")
    parser.add_argument("--call-seconds", type=float, default=2)
    options = parser.parse_args()
    ideas = [idea.text for idea in golden_ideas() if idea.expected == "accept"][: options.ideas]
    model = ScriptedModel(batch_script(fill=fill_for_real), delay_seconds=options.call_seconds)
    with tempfile.TemporaryDirectory() as folder, model:
        file = Path(folder) / "ideas.txt"
        file.write_text("\n".join(ideas), encoding="utf-8")
        environment = clean_environment(Path(folder) / "data", **model.environment)
        started = time.monotonic()
        result = subprocess.run(
            [*NINEGATE, "batch", file, "--json"], env=environment, stdout=subprocess.PIPE, check=True
        )
        seconds = time.monotonic() - started
    figures = json.loads(result.stdout)
    print(
        f"{figures['submitted']} ideas in {seconds:.1f} s, start-up included (target for 20: {TARGET_SECONDS} s): "
        f"{figures['accepted']} accepted, {figures['killed']} killed, {figures['infra']} infra; "
        f"{figures['calls']} calls of {options.call_seconds:g} s, at most {model.most_at_once} at once"
    )
    return 0 if seconds < TARGET_SECONDS and figures["accepted"] == len(ideas) else 1


if __name__ == "__main__":
    sys.exit(main())

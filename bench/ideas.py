"""Makes a game of each idea on the code route, with the configured model: `python -m bench.ideas FILE OUT`.

FILE has an idea a line. Each game is left in a numbered folder of OUT, to be looked at.
"""

import json
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness.project.files import SPEC_FILE
from harness.project.spec import parse_spec

AT_ONCE = 12


def create(idea: str, folder: Path) -> dict[str, Any]:
    command = [sys.executable, "-m", "studio", "create", "--route", "code", "--json", "--out", str(folder), "--", idea]
    with folder.with_suffix(".log").open("w") as log:
        result: dict[str, Any] = json.loads(subprocess.run(command, stdout=subprocess.PIPE, stderr=log).stdout)
    driver = parse_spec((folder / SPEC_FILE).read_text(encoding="utf-8")).driver if result["pass"] else None
    outcome = f"verified, {driver.type if driver else 'inputs'}" if result["pass"] else result["reason"]
    print(
        f"{folder.name} {idea}\n   {outcome}; {result.get('repairs')} repairs, {result.get('tokens')} tokens",
        flush=True,
    )
    return result


def main(file: Path, out: Path) -> None:
    ideas = file.read_text(encoding="utf-8").splitlines()
    out.mkdir(parents=True)
    with ThreadPoolExecutor(AT_ONCE) as pool:
        results = list(pool.map(create, ideas, (out / f"{number + 1:02}" for number in range(len(ideas)))))
    passed = [result for result in results if result["pass"]]
    print(f"\n{len(passed)} of {len(ideas)} verified, {sum(not result['repairs'] for result in passed)} with no repair")
    for name in ("repairs", "calls", "tokens"):
        print(f"mean {name}: {statistics.mean(result.get(name) or 0 for result in results):.2f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

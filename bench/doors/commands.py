"""Whole commands, with Python's and the browser's start, and their verdicts."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.doors.door import Row, elapsed_ms, median_ms
from tests.support.servers import ROOT

RUN = str(ROOT / "run")
HELP_MS = 300


def run(*arguments: object) -> None:
    subprocess.run([RUN, *map(str, arguments)], check=True, capture_output=True)


def time_commands(folder: Path, samples: int) -> Iterator[Row]:
    ideas = folder / "ideas.txt"
    ideas.write_text("pop balloons\n")
    outputs = []

    def create() -> None:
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
        yield Row(f"command: {name}", median_ms(command, samples), target)
    yield Row("command: trial, of five ideas", elapsed_ms(partial(run, "trial")))
    with tempfile.TemporaryDirectory() as copy:
        yield Row("command: backup", elapsed_ms(partial(run, "backup", copy)))

"""Everything that CI checks. With arguments, only pytest, which is given them."""

import os
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from harness.messages import ExplainedError, say
from studio.paths import CHECKOUT

TOOLS = Path(sys.executable).parent
DJANGO = [sys.executable, "-m", "django"]
CHECKS = {
    "Ruff lint": [f"{TOOLS}/ruff", "check"],
    "Ruff format": [f"{TOOLS}/ruff", "format", "--check"],
    "JavaScript lint": ["node_modules/.bin/oxlint", "--deny-warnings"],
    "import direction": [f"{TOOLS}/lint-imports", "--no-logo"],
    "Django's checks": [*DJANGO, "check", "--fail-level", "WARNING", "--settings", "tests.settings"],
    "missing migrations": [*DJANGO, "makemigrations", "--check", "--dry-run", "--settings", "tests.settings"],
    "pytest": [f"{TOOLS}/pytest", "-q", "-n", "2", "--dist", "worksteal"],
    "mypy": [f"{TOOLS}/mypy"],
}
# These use one core, so they start at once and take what the others leave idle.
BESIDE_THE_REST = {"mypy"}


def run(arguments: Namespace) -> int:
    if CHECKOUT is None:
        raise ExplainedError(say("The tests are not installed with the package. Run ./run test in a checkout."))
    checks = {"pytest": [f"{TOOLS}/pytest", *arguments.rest]} if arguments.rest else CHECKS
    failed = []
    # mypy loads the real settings, and must not touch the developer's data by it.
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as threads:
        environment = os.environ | {"NINEGATE_DATA_DIR": folder}
        del environment["DJANGO_SETTINGS_MODULE"]
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # The tests start many processes, each of which would compile.
        start = partial(subprocess.run, cwd=CHECKOUT, env=environment, text=True)
        beside = {
            name: threads.submit(start, ["nice", *command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            for name, command in checks.items()
            if name in BESIDE_THE_REST
        }
        for name, command in checks.items():
            print(f"== {name}", flush=True)
            began = time.monotonic()
            ended = beside[name].result() if name in beside else start(command)
            print(ended.stdout or "", end="")
            took = "" if name in beside else f" in {time.monotonic() - began:.0f} s"
            print(f"== {name} {'FAILED' if ended.returncode else 'passed'}{took}\n", flush=True)
            failed += [name] if ended.returncode else []
    print(f"Failed: {', '.join(failed)}." if failed else "Everything passed.")
    return 1 if failed else 0

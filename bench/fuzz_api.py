"""Schemathesis, with every phase, against a studio of its own."""

import argparse
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx2

from tests.support.servers import clean_environment, serving, wait_until
from tests.support.shared_services import postgresql

KEY = "a-key-for-the-fuzzer"
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"
# The first job, game, version and plan exist, so that half of the requests get past 404.
CONFIG = """
[dictionaries.first]
values = [1]
[dictionaries.evidence]
values = ["verdict.json", "mid-play.png"]
[parameters]
"path.name" = { dictionary = "evidence", probability = 0.5 }
"path.job_id" = { dictionary = "first", probability = 0.5 }
"path.game_id" = { dictionary = "first", probability = 0.5 }
"path.version_id" = { dictionary = "first", probability = 0.5 }
"body.baseVersionId" = { dictionary = "first", probability = 0.5 }
"body.planId" = { dictionary = "first", probability = 0.5 }
"""


def make_first_game(url: str) -> None:
    with httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {KEY}"}, trust_env=False, timeout=60) as api:
        api.post("/jobs", json={"idea": "a cat catches falling fish"}).raise_for_status()
        wait_until(lambda: api.get("/jobs/1").json()["versionId"], what="the first game")
        edits = [{"id": "FALL_SPEED", "value": 320}]
        api.post("/modify/plan", json={"baseVersionId": 1, "edits": edits}).raise_for_status()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=200, help="for each operation")
    parser.add_argument("--postgres", action="store_true", help="instead of SQLite")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "schemathesis.toml").write_text(CONFIG)
        environment = clean_environment(
            folder / "data", NINEGATE_API_KEY=KEY, NINEGATE_WORKERS="1", NINEGATE_PLANS_PER_MINUTE="10000"
        )
        if arguments.postgres:
            environment["DATABASE_URL"] = stack.enter_context(postgresql())
        log = stack.enter_context((folder / "log").open("w"))
        url = stack.enter_context(serving(environment, stdout=log, stderr=log)).url + "/api/v1"
        make_first_game(url)
        command = [str(Path(sys.executable).with_name("schemathesis")), "run", f"{url}/openapi.json"]
        command += ["--header", f"Authorization: Bearer {KEY}", "--checks", CHECKS, "--seed", "1"]
        status = subprocess.call([*command, "--max-examples", str(arguments.examples)], cwd=folder)
        if status:
            print(*(line for line in (folder / "log").read_text().splitlines() if " WARNING " not in line), sep="\n")
        return status


if __name__ == "__main__":
    sys.exit(main())

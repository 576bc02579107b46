import json
import os
import subprocess
from pathlib import Path

import httpx2
import pytest
from django.conf import settings

from studio.accounts.services import service_account
from studio.api.keys import issue_key
from studio.server.logs import hide_keys
from tests.support.callers import CALLBACK_SECRET, backend_environment
from tests.support.servers import free_port, serving

CLIENT = Path(__file__).parents[3] / "docs/examples/BackendClient.java"
# The optimising compiler would cost more than so short a run gains.
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8"]


def test_the_documented_java_client_gets_a_signed_game_and_no_log_shows_its_key(studio_env, tmp_path):
    _, key = issue_key(owner=service_account("platform"), label="Java")
    port, log = free_port(), tmp_path / "log"
    environment = studio_env | backend_environment(f"http://127.0.0.1:{port}")
    with log.open("w") as output, serving(environment, stdout=output, stderr=output) as studio:
        java = subprocess.run(
            [*JAVA, CLIENT, f"{studio.url}/worker/{key}/generate", str(port)],
            env=os.environ | {"NINEGATE_CALLBACK_SECRET": CALLBACK_SECRET, "LC_ALL": "C.UTF-8"},
            capture_output=True,
            timeout=150,
            check=False,
        )
        for ending in ("generate", "classify", "jobs/none", "mistyped"):
            assert httpx2.post(f"{studio.url}/worker/{key}/{ending}", trust_env=False).is_client_error

    assert java.returncode == 0, java.stderr.decode()
    result = json.loads(java.stdout)
    assert result["status"] == "succeeded"
    assert "猫" in result["gameConfig"]["title"]
    logged = log.read_text()
    assert f"trace={result['traceId']} create job" in logged
    assert "was refused: 'body: it is not JSON" in logged
    assert "/worker/KEY/classify" in logged
    assert key not in logged
    # By another process: closing a database file in this one would drop SQLite's locks on it.
    assert subprocess.run(["grep", "-rqF", "-D", "skip", "-e", key, settings.DATA_DIR]).returncode == 1


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("Not Found: /worker/s3cret", "Not Found: /worker/KEY"),
        ("Conflict: /worker/s3/cret+=/generate", "Conflict: /worker/KEY/generate"),
        ("GET /prefix/worker/s3cret/jobs/t-1 404", "GET /prefix/worker/KEY/jobs/t-1 404"),
        (f"Not Found: /workers/ng_{'a-' * 21}Z/generate", "Not Found: /workers/KEY/generate"),
        ('File "rq/worker/base.py", line 1', 'File "rq/worker/base.py", line 1'),
    ],
)
def test_a_key_in_a_path_is_hidden(line, shown):
    assert hide_keys(line) == shown

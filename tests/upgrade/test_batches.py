"""The batches that release 0.1.0 stored keep their figures, and one that was killed goes on."""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.batches import batch_script
from tests.support.model import ScriptedModel
from tests.support.servers import clean_environment, ninegate

FIGURES = """
import json
from studio.batches.models import Batch
from studio.batches.figures.report import BatchReport
from studio.desk.tallies import totals
from studio.jobs.limits import spending
reports = [BatchReport(batch).as_json() for batch in Batch.objects.order_by("pk")]
print(json.dumps([reports, spending().calls, totals("model", since=None)[0].calls]))
"""


def test_released_batches_keep_their_figures_and_a_killed_one_goes_on(tmp_path):
    with tarfile.open(Path(__file__).with_name("0.1.0-batches.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "data/ninegate.sqlite3")) as database, database:
        database.execute("UPDATE jobs_job SET lease_until = '2001-01-01' WHERE lease_until IS NOT NULL")

    with ScriptedModel(batch_script()) as model:
        env = clean_environment(tmp_path / "data", **model.environment)
        result = ninegate("batch", tmp_path / "killed.txt", "--json", env=env)

    assert result.returncode == 0, result.stderr
    assert [json.loads(result.stdout)[name] for name in ("batch", "killed")] == [3, 1]
    assert not model.asked("fill"), "paid for again"
    printed = ninegate("manage", "shell", "-v0", "-c", FIGURES, env=env).stdout
    reports, in_usage, on_dashboard = json.loads(printed)
    assert sum(report["calls"] for report in reports) == in_usage == on_dashboard
    for now, then in zip(reports, json.loads((tmp_path / "seen.json").read_text()), strict=False):
        assert now["costDollars"] == pytest.approx(then.pop("costDollars"))
        assert {name: now.get(name, "") for name in then} == then

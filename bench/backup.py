"""Backs up a large studio while it makes games and erases them, then restores each copy and reads all of it."""

import argparse
import shutil
import sqlite3
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

import httpx2

from bench.fuzz_api import KEY
from tests.support.servers import clean_environment, ninegate, serving, wait_until

# Every second game, long enough ago for it to be erased at once.
DELETE = "UPDATE games_game SET deleted_at = '2020-01-01' WHERE id % 2 = 0 AND deleted_at IS NULL"
READ_ALL = """
from studio.games.models import Build
from studio.jobs.models import Step
rows = [*Build.objects.all(), *Step.objects.all()]
print(sum(len(row.all_evidence()) for row in rows), "files of", len(rows), "rows read")
"""


def query(folder: Path, statement: str) -> list[tuple[int]]:
    with closing(sqlite3.connect(folder / "ninegate.sqlite3", timeout=60, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def keep_busy(url: str, data: Path, stop: threading.Event) -> None:
    with httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {KEY}"}, trust_env=False, timeout=60) as api:
        while not stop.is_set():
            job = api.post("/api/v1/jobs", json={"idea": "a cat catches falling fish"}).raise_for_status().json()["id"]
            wait_until(lambda: api.get(f"/api/v1/jobs/{job}").json()["status"] not in ("queued", "running"))  # noqa: B023
            query(data, DELETE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=2048, help="of ballast in the database")
    parser.add_argument("--rounds", type=int, default=3)
    arguments, stop = parser.parse_args(), threading.Event()
    with tempfile.TemporaryDirectory() as name, (Path(name) / "log").open("w") as log:
        data, backup, restored = (Path(name) / part for part in ("data", "backup", "restored"))
        env, new_env = clean_environment(data, NINEGATE_API_KEY=KEY), clean_environment(restored)
        ninegate("invite", "somebody", env=env).check_returncode()
        rows = f"WITH n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < {arguments.megabytes})"
        query(data, f"CREATE TABLE ballast AS {rows} SELECT zeroblob(1048576) FROM n")
        with serving(env, stdout=log, stderr=log) as studio:
            (load := threading.Thread(target=keep_busy, args=[studio.url, data, stop])).start()
            try:
                wait_until(lambda: query(data, "SELECT 1 FROM games_game WHERE erased_at NOT NULL"), seconds=300)
                for _ in range(arguments.rounds):
                    for command, environment in (("backup", env), ("restore", new_env)):
                        started, result = time.monotonic(), ninegate(command, backup, env=environment)
                        assert result.returncode == 0, result.stderr
                        print(f"{command} {time.monotonic() - started:.1f} s;", end=" ")
                    read = ninegate("manage", "shell", "-v0", "-c", READ_ALL, env=new_env)
                    assert read.returncode == 0, read.stderr
                    print(read.stdout, end="", flush=True)
                    shutil.rmtree(backup)
                    shutil.rmtree(restored)
            finally:
                stop.set()
                load.join()
            print("Jobs:", query(data, "SELECT status, count(*) FROM jobs_job GROUP BY 1"))
            print("Games erased:", query(data, "SELECT count(erased_at) FROM games_game")[0][0])


if __name__ == "__main__":
    main()

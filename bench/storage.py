"""How much a game and its changes store, and how fast the stored game is served: `python -m bench.storage`."""

import os
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from generation.state import Request
from modify.change import Edit
from tests.support.photos import photo, photo_game
from tests.support.servers import clean_environment

CHANGES = 20


def measure(folder: Path) -> None:
    from django.db import connection
    from django.test import Client

    from studio.accounts.models import Level
    from studio.accounts.services import invite
    from studio.changes.services import apply_edits_now
    from studio.jobs.running import run_job
    from studio.jobs.services import start_check, start_create

    def stored_bytes() -> int:
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
        paths = [folder / "ninegate.sqlite3", *(folder / "storage").rglob("*")]
        return sum(path.stat().st_size for path in paths if path.is_file())

    def run(start: Any, label: str = "", **arguments: Any) -> Any:
        before = stored_bytes()
        job = start(**arguments)
        run_job(job.pk)
        job.refresh_from_db()
        assert job.version, job.message
        if label:
            print(f"{label}: {(stored_bytes() - before) / 1000:.0f} KB")
        return job.version

    def change(base: Any, label: str = "", **edit: Any) -> Any:
        return run(apply_edits_now, label, creator=creator, base=base, edits=[Edit(**edit)])

    creator = invite(name="creator", level=Level.objects.get(name="unlimited"))
    starter = run(start_create, "A starter game", owner=creator, request=Request(idea="a cat catches falling fish"))
    album = run(start_check, "A game with ten photos", owner=creator, files=photo_game(), words="Album")
    before = stored_bytes()
    for number in range(CHANGES):
        album = change(album, "" if number else "One number changed", id="GEM_SIZE", value=60 + number)
    print(f"{CHANGES} such changes: {(stored_bytes() - before) / 1000:.0f} KB")
    album = change(album, "One photo replaced", kind="asset", id="photo1", value=photo(10))

    client = Client(headers={"Host": "localhost", "Accept": "text/html,image/*"})
    client.force_login(creator)
    for name, version in (("starter", starter), ("photos", album)):
        paths = [f"/versions/{version.pk}/{part}" for part in ("play/", "evidence/mid-play.png")]
        for path in (f"/games/{version.game_id}/", *paths):
            times = []
            for _ in range(30):
                began = time.thread_time()
                assert client.get(path).status_code == 200
                times.append(time.thread_time() - began)
            print(f"{name} {path}: {statistics.median(times) * 1000:.1f} ms of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data_dir:
        environment = clean_environment(data_dir, DJANGO_SETTINGS_MODULE="studio.settings")
        os.environ.clear()
        os.environ.update(environment)
        from studio.startup import set_up_django

        set_up_django(quiet=True)
        measure(Path(data_dir))

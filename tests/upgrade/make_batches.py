"""Makes 0.1.0-batches.tar.xz. Run it as make_data.py is run, with the Python of a checkout of commit dcbb724.

The archive holds `data/`, with a finished batch, an evaluation of the review prompt and a batch that was killed in
mid-call, and `seen.json`, the figures that the release printed for the first two.
"""

import json
import subprocess
import tarfile
import tempfile
from pathlib import Path

from tests.support.batches import batch_script
from tests.support.model import ScriptedModel
from tests.support.replies import finding
from tests.support.servers import NINEGATE, clean_environment, ninegate, started, wait_until

with tempfile.TemporaryDirectory() as name, ScriptedModel(batch_script(**{"review-second": finding("P1")})) as model:
    folder = Path(name)
    (folder / "models.yaml").write_text("models:\n  scripted:\n    price: {input: 1, output: 2}\n")
    (folder / "finished.txt").write_text("a fox pops lanterns\nunsafe fireworks\noff-topic 潜水艇\nrefused")
    (folder / "killed.txt").write_text("unsafe yak")
    env = clean_environment(folder / "data", NINEGATE_MODELS_FILE=str(folder / "models.yaml"), **model.environment)
    sources = [folder / "finished.txt"], ["--evaluate", "review"]
    seen = [json.loads(ninegate("batch", *source, "--json", env=env).stdout) | {"out": ""} for source in sources]
    (folder / "seen.json").write_text(json.dumps(seen))
    reviews, model.script["review"] = len(model.asked("review")), lambda request: model.closed.wait() and "too late"
    with started([*NINEGATE, "batch", folder / "killed.txt"], env=env, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: len(model.asked("review")) > reviews)
        process.kill()
        process.wait()
    ninegate("manage", "shell", "-c", "from django.db import connection as c; c.cursor().execute('VACUUM')", env=env)
    with tarfile.open(Path(__file__).with_name("0.1.0-batches.tar.xz"), "w:xz", preset=9) as archive:
        for name in ("seen.json", "killed.txt", "data/ninegate.sqlite3", "data/storage"):
            archive.add(
                folder / name, name, filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False)
            )

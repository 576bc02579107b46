"""Keeps a real job's replies as a replay test: `python -m tests.support.exchanges JOB_ID NAME`.

Run it with the NINEGATE_DATA_DIR that holds the job.
"""

import json
import os
import sys
from collections import defaultdict
from pathlib import Path

EXCHANGES = Path(__file__).parent.parent / "generation" / "exchanges"


def keep(job, folder):
    calls = [row.call for row in job.calls.order_by("pk") if row.status == "ok"]
    folder.mkdir(parents=True)
    for number, call in enumerate(calls, 1):
        (folder / f"{number:02}.{call.prompt_id}.md").write_text(call.reply + "\n", encoding="utf-8")
    about = {
        "source": "The replies in this folder are model-written, and kept as they came.",
        "promptVersions": {call.prompt_id: call.prompt_version for call in calls},
        "idea": job.words,
        "steps": [f"{step.node}: {step.edge}" for step in job.steps.order_by("number")],
    }
    (folder / "job.json").write_text(json.dumps(about, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def load(folder):
    """What job.json says, and the script that gives each prompt its replies in order."""
    script = defaultdict(list)
    for path in sorted(folder.glob("*.md")):
        script[path.name.split(".")[1]].append(path.read_text(encoding="utf-8"))
    return json.loads((folder / "job.json").read_text(encoding="utf-8")), dict(script)


if __name__ == "__main__":
    from studio.startup import set_up_django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "studio.settings")
    set_up_django(quiet=True)
    from studio.jobs.models import Job

    job_id, name = sys.argv[1:]
    keep(Job.objects.get(pk=job_id), EXCHANGES / name)

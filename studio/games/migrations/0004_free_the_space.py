from typing import Any

from django.db import migrations

STATEMENTS = {
    # From now on the file also shrinks when a game is erased.
    "sqlite": ["PRAGMA auto_vacuum=FULL", "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"],
    "postgresql": ["VACUUM FULL games_build, games_version, jobs_step, jobs_job, jobs_modelcall, changes_turn, backend_callback"],
}


def vacuum(apps: Any, editor: Any) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("games", "0003_stored_fields"), ("changes", "0002_stored_plans"), ("backend", "0002_stored_body")]
    operations = [migrations.RunPython(vacuum)]

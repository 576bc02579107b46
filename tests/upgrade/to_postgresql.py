"""`python -m tests.upgrade.to_postgresql FILE` gives DATABASE_URL the tables and rows of a release's SQLite file."""

import os
import sys

import django
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "studio.settings"
    django.setup()
    file = {"ENGINE": "django.db.backends.sqlite3", "NAME": sys.argv[1], "OPTIONS": {}}
    connections.settings["released"] = connections.settings["default"] | file
    latest = dict(sorted(MigrationRecorder(connections["released"]).applied_migrations()))
    models = MigrationExecutor(connection).migrate(list(latest.items())).apps.get_models(include_auto_created=True)
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            for row in model._base_manager.using("released"):
                row.save_base(raw=True, using="default")
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)

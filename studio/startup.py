"""What a command does before it touches a model."""

import logging
import shutil

import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from harness.messages import ExplainedError, say


def set_up_django(*, quiet: bool = False) -> None:
    """Check the settings and bring the database up to date. `quiet` keeps routine lines out of the log."""
    django.setup()
    if quiet:
        logging.getLogger("studio").setLevel(logging.WARNING)
    from studio.endpoints.current import environment_gateway

    environment_gateway()
    migrate()


def redis_program() -> str:
    if program := shutil.which("redis-server") or shutil.which("valkey-server"):
        return program
    raise ExplainedError(say("redis-server was not found. Install Redis, or set REDIS_URL."))


def migrate() -> None:
    try:
        with FileLock(settings.DATA_DIR / "migrate.lock"), connection.cursor() as cursor:
            shared = connection.vendor == "postgresql"
            if shared:
                # Machines that start together take turns. The lock ends with the connection.
                cursor.execute("SELECT pg_advisory_lock(9)")
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=0, skip_checks=True)
    except OperationalError as error:
        cause = str(error).partition("\n")[0]
        message = say("The database cannot be used ({cause}). Check DATABASE_URL or NINEGATE_DATA_DIR.", cause=cause)
        raise ExplainedError(message) from None
    finally:
        connection.close()

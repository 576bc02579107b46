"""Copies the database at one instant while it is in use, and puts a copy back."""

import os
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import connection, connections, transaction

from harness.messages import ExplainedError, say
from studio.data_dir import DATABASE_FILE

FILE_NAMES = {"sqlite": DATABASE_FILE, "postgresql": "postgresql.dump"}


@contextmanager
def snapshot(path: Path) -> Iterator[str]:
    """Write the copy, and yield a database alias that reads the very rows that it holds."""
    path.unlink(missing_ok=True)
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SELECT pg_export_snapshot()")
            run_postgres_tool("pg_dump", "--format=custom", f"--snapshot={cursor.fetchone()[0]}", f"--file={path}")
            yield "default"
        return
    # One read transaction. SQLite's backup API would start over at each write by a job.
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(path)])
    copy = type(connections["default"])(connection.settings_dict | {"NAME": path, "OPTIONS": {}}, "snapshot")
    connections["snapshot"] = copy
    try:
        yield "snapshot"
    finally:
        copy.close()
        del connections["snapshot"]


def put_back(path: Path) -> None:
    """All of it or none, in place of the empty tables that there may be."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            for table in our_tables():
                cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        run_postgres_tool("pg_restore", "--no-owner", "--no-privileges", "--single-transaction", str(path))
        return
    connection.ensure_connection()
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as copy:
        copy.backup(connection.connection)


def our_tables() -> list[str]:
    return [*connection.introspection.django_table_names(only_existing=True), "django_migrations"]


def run_postgres_tool(name: str, *options: str) -> None:
    # Debian's wrapper on the PATH picks the newest version, which can read every older server.
    if not (program := shutil.which(name)):
        raise ExplainedError(say("{name} was not found. Install PostgreSQL's client programs.", name=name))
    # Django's arguments for psql, which keep the password out of the command line.
    (_, *address, database), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    command = [program, "--no-password", *address, f"--dbname={database}", *options]
    result = subprocess.run(command, env=os.environ | (secrets or {}), capture_output=True, text=True)
    if result.returncode:
        raise ExplainedError(say("{name} failed: {cause}", name=name, cause=result.stderr.strip()[-900:]))

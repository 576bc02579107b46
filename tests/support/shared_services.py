"""What several machines share: PostgreSQL and an S3 server, on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import boto3
from moto.moto_api._internal.models import moto_api_backend
from moto.server import ThreadedMotoServer

from tests.support.servers import free_port, wait_until


def postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    assert found, f"{name} was not found. Install PostgreSQL."
    return str(found)


@contextmanager
def postgresql():
    """Yields the URL of an empty database."""
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    port = str(free_port())
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        initdb = [postgres_program("initdb"), "-D", folder, "-U", "ninegate", "-A", "trust", "-E", "UTF8"]
        subprocess.run([*initdb, "--no-sync", "--no-locale"], user=user, cwd=folder, check=True, capture_output=True)
        command = [postgres_program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", folder, "-F"]
        with subprocess.Popen(command, user=user, cwd=folder) as server:
            try:
                url = f"postgres://ninegate@127.0.0.1:{port}/postgres"
                ready = [postgres_program("pg_isready"), "--quiet", "--dbname", url]
                wait_until(lambda: subprocess.run(ready, check=False).returncode == 0, what="PostgreSQL")
                yield url
            finally:
                server.send_signal(signal.SIGINT)  # SIGTERM would wait for every client to leave.


def forget_buckets():
    """All of moto's servers in one process hold the same buckets."""
    moto_api_backend.reset()


@contextmanager
def s3_bucket(name):
    """Yields the environment that reaches an empty bucket, and the bucket."""
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    try:
        url = "http://{}:{}".format(*server.get_host_and_port())
        s3 = boto3.resource(
            "s3", "us-east-1", endpoint_url=url, aws_access_key_id="testing", aws_secret_access_key="testing"
        )
        environment = {
            "AWS_ENDPOINT_URL": url,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "testing",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        yield environment, s3.create_bucket(Bucket=name)
    finally:
        server.stop()
        forget_buckets()

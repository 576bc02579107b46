import errno
import os
import socket
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout

from harness.messages import ExplainedError, say
from studio import data_dir
from studio.judging import require_browser, shared_judge
from studio.server.supervisor import PYTHON, supervise, worker_commands
from studio.startup import redis_program, set_up_django

EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=data_dir.DEFAULT_PORT, help="(default: %(default)s)")


def free_address(host: str, port: int) -> str:
    """The IP address to listen on, once it is sure that we can."""
    if not 0 < port < 65536:
        raise ExplainedError(say("The port must be between 1 and 65535."))
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as listener:
            return str(listener.getsockname()[0])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ExplainedError(say("Port {port} is taken. Choose another with --port.", port=port)) from None
        message = say("Cannot listen on {host}, port {port}: {cause}.", host=host, port=port, cause=str(error.strerror))
        raise ExplainedError(message) from None


@contextmanager
def private_redis() -> Iterator[dict[str, list[str]]]:
    """Its command, unless REDIS_URL names another. It saves nothing, because the database is the truth."""
    if settings.PRIVATE_REDIS_SOCKET is None:
        yield {}
        return
    program = redis_program()
    options = {
        "port": "0",
        "unixsocket": str(settings.PRIVATE_REDIS_SOCKET),
        "unixsocketperm": "700",
        "save": "",
        "dir": str(settings.DATA_DIR),
        "logfile": "redis.log",
        "loglevel": "warning",
    }
    lock = FileLock(settings.DATA_DIR / "serve.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        address = data_dir.last_address(settings.DATA_DIR)
        message = say("A studio already uses this data directory, at {address}. Stop it first.", address=address)
        raise ExplainedError(message) from None
    try:
        yield {"Redis": [program, *(word for name, value in options.items() for word in (f"--{name}", value))]}
    finally:
        settings.PRIVATE_REDIS_SOCKET.unlink(missing_ok=True)
        lock.release()


def daphne_command(address: str, port: int) -> list[str]:
    interface = address.replace(":", r"\:")
    # No access log: it would show the key in /worker/KEY/ and the token in an invitation.
    endpoint = f"tcp:port={port}:interface={interface}:backlog=1024"
    # Otherwise glibc keeps what each thread has freed, and every upload leaves the server larger.
    thrifty = ["env", "MALLOC_ARENA_MAX=2", "MALLOC_MMAP_THRESHOLD_=1048576"]
    return [
        *thrifty,
        *PYTHON,
        "studio.server.daphne",
        "--verbosity",
        "0",
        "--endpoint",
        endpoint,
        "studio.asgi:application",
    ]


def is_ready(host: str, port: int) -> bool:
    from studio.health import health

    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    parts = health()
    return parts["database"] and parts["redis"] and (parts["workers"] or not settings.WORKERS)


def welcome(url: str) -> None:
    from studio.accounts.services import first_admin, password_link
    from studio.jobs.calls import has_model

    lines = [f"Ninegate is at {settings.PUBLIC_URL or url}/ (Ctrl-C stops it)."]
    if not has_model():
        lines.append("With no model, games are made from starters. An admin connects one at Admin > Models.")
    if admin := first_admin():
        lines.append(f'Set the password of "{admin.username}" at this one-time link:\n  {password_link(admin)}')
    connection.close()
    print("\n".join(lines), flush=True)


def run(arguments: Namespace) -> int:
    address, port = free_address(arguments.host, arguments.port), arguments.port
    host = EVERY_ADDRESS.get(address, arguments.host)
    name = f"[{host}]" if ":" in host else host
    url = f"http://{name}:{port}"
    set_up_django()
    if settings.WORKERS:
        with shared_judge():
            require_browser()
    # With no name configured, a studio that listens everywhere cannot know which names lead to it.
    unnamed = address in EVERY_ADDRESS and not (settings.PUBLIC_URL or os.environ.get("NINEGATE_ALLOWED_HOSTS"))
    os.environ["NINEGATE_ALLOWED_HOSTS"] = "*" if unnamed else ",".join([*settings.ALLOWED_HOSTS, name])
    with private_redis() as redis:
        data_dir.remember_address(settings.DATA_DIR, url)
        commands = {**redis, **worker_commands(settings.WORKERS), "Daphne": daphne_command(address, port)}
        supervise(commands, is_ready=lambda: is_ready(host, port), on_ready=lambda: welcome(url))
    return 0

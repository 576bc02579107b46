"""Real servers for tests and benchmarks, on ports and folders of their own."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from redis import Redis, RedisError

ROOT = Path(__file__).parents[2]
NINEGATE = [sys.executable, "-P", "-m", "studio"]
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(probe, seconds=90, what=""):
    """Poll until `probe()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what or probe}"
        time.sleep(0.05)
    return value


def is_healthy(url):
    try:
        with direct.open(f"{url}/healthz", timeout=10):
            return True
    except OSError:
        return False


def answers(redis):
    try:
        return redis.ping()
    except RedisError:
        return False


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def children_running(parent, word):
    """The descendants of a process that we started whose command line has `word` in it."""
    found = []
    for child in psutil.Process(parent.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [child] if word in " ".join(child.cmdline()) else []
    return found


@contextmanager
def started(command, **options):
    process = subprocess.Popen(command, **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
            raise


@contextmanager
def redis_server(folder):
    """Yields the URL of a Redis on a socket in `folder`."""
    path = Path(folder) / "test-redis.sock"
    command = ["redis-server", "--port", "0", "--unixsocket", str(path), "--save", "", "--dir", str(folder)]
    with started(command, stdout=subprocess.DEVNULL), Redis(unix_socket_path=str(path)) as client:
        wait_until(lambda: answers(client), what="Redis")
        yield f"unix://{path}"


def clean_environment(data_dir, **variables):
    """For a studio of its own: nothing of the developer's settings, and nothing of the test database."""
    ours = ("NINEGATE_", "OPENAI_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(ours) or name == "NINEGATE_BROWSER"
    }
    return kept | {"PYTHON_DOTENV_DISABLED": "1", "NINEGATE_DATA_DIR": str(data_dir)} | variables


def ninegate(*arguments, env, **options):
    """Run a command to its end."""
    command = [*NINEGATE, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=170, check=False, **options)


@contextmanager
def serving(env, port=None, **options):
    """`ninegate serve`, once it can take work. Yields its process, with `.url` added."""
    port = port or free_port()
    with started([*NINEGATE, "serve", "--port", str(port)], env=env, **options) as process:
        process.url = f"http://127.0.0.1:{port}"
        wait_until(lambda: process.poll() is not None or is_healthy(process.url), what="the studio")
        assert process.poll() is None, "serve ended before it was healthy"
        yield process

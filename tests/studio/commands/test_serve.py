import re
import socket
import threading
from contextlib import closing
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.parse import urlsplit

import psutil
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from generation.state import Request
from studio.commands.serve import daphne_command
from studio.jobs.models import Job
from studio.jobs.services import Terms, start_create
from studio.server.supervisor import worker_commands
from tests.support.model import ScriptedModel
from tests.support.replies import finding, starter_route
from tests.support.servers import (
    NINEGATE,
    children_running,
    clean_environment,
    direct,
    free_port,
    is_healthy,
    is_running,
    ninegate,
    serving,
    started,
    wait_until,
)


def assert_huge_bodies_are_refused(url):
    """One is refused by its header before a byte of it is sent, and one of unknown length as it arrives."""
    for options in ({"headers": {"Content-Length": str(2**32)}}, {"body": iter([b"x" * 2**20] * 20)}):
        with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
            connection.request("POST", "/healthz", **options)
            response = connection.getresponse()
            assert response.status == 413 and b"8 MB" in response.read()


def test_a_first_start_gives_a_link_restarts_its_children_and_leaves_none_behind(tmp_path):
    # Too deep for a socket's path, and with a space in it.
    env = clean_environment(tmp_path / ("long name " * 10), NINEGATE_WORKERS="2")
    log = tmp_path / "log"
    with log.open("w") as output, serving(env, stdout=output, stderr=output) as studio:
        link = wait_until(lambda: re.search(r"one-time link:\s+(\S+)\n", log.read_text()))[1]
        assert link.startswith(studio.url)
        assert "already uses this data directory" in ninegate("serve", "--port", free_port(), env=env).stderr
        with pytest.raises(HTTPError):
            direct.open(f"{studio.url}/worker/a-mistyped-key/generate")

        assert_huge_bodies_are_refused(studio.url)

        victims = [children_running(studio, word)[0] for word in ("redis-server", "daphne", "--no-supervisor")]
        for victim in victims:
            victim.kill()
        wait_until(lambda: not any(map(is_running, victims)) and is_healthy(studio.url))

        family = psutil.Process(studio.pid).children(recursive=True)
        studio.kill()
        wait_until(lambda: not any(map(is_running, family)), what="the children to go")

    assert "a-mistyped-key" not in log.read_text() and "/worker/KEY/" in log.read_text()


def test_a_taken_port_gets_one_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = ninegate("--port", port, env=clean_environment(tmp_path))

    assert (result.returncode, result.stderr) == (1, f"ninegate: Port {port} is taken. Choose another with --port.\n")


def test_a_missing_browser_gets_one_clear_message(studio_env):
    result = ninegate("serve", "--port", free_port(), env=studio_env | {"NINEGATE_BROWSER": "/no/browser"})

    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1 and "/no/browser was not found" in result.stderr


@pytest.mark.parametrize(
    ("cores", "at_once", "shares"), [(2, 16, [16]), (6, 16, [6, 5, 5]), (64, 5, [3, 2]), (8, 0, [])]
)
def test_the_jobs_in_flight_are_shared_between_processes(monkeypatch, cores, at_once, shares):
    monkeypatch.setattr("studio.server.supervisor.slot_count", lambda: cores)

    assert [int(command[-1]) for command in worker_commands(at_once).values()] == shares


def test_a_job_outlives_its_worker_and_people_do_not_wait_behind_the_backlog(studio_env, creator):
    go_on = threading.Event()

    def review(request):
        if "backlog" in request.text:
            go_on.wait()
        return finding("P0")

    def start(idea, **terms):
        return start_create(owner=creator, request=Request(idea=idea, route="starter"), terms=Terms(**terms))

    def reason_of(job):
        return Job.objects.get(pk=job.pk).reason

    command = [*NINEGATE, "worker", "--workers", "1"]
    with (
        ScriptedModel(starter_route(review=review)) as model,
        started(command, env=studio_env | model.environment) as group,
    ):
        try:
            held, waiting = start("backlog 1", background=True), start("backlog 2", background=True)
            wait_until(lambda: model.asked("review"))
            person = start("balloons")
            wait_until(lambda: reason_of(person) == "unsafe_prompt")
            assert Job.objects.get(pk=waiting.pk).status == "queued"

            children_running(group, "--no-supervisor")[0].kill()
        finally:
            go_on.set()
        wait_until(lambda: reason_of(held) == reason_of(waiting) == "unsafe_prompt")

        family = psutil.Process(group.pid).children(recursive=True)
        group.terminate()
        assert group.wait(60) == 0
        wait_until(lambda: not any(map(is_running, family)), what="the children to go")

    held.refresh_from_db()
    assert (held.lease_number, held.lost_leases) == (2, 1)
    assert [step.node for step in held.steps.all()] == ["fill", "review", "triage"]
    assert sum("backlog 1" in request.text for request in model.asked("fill")) == 1


def test_a_socket_carries_a_large_screenshot_out_and_nothing_large_in(tmp_path):
    (tmp_path / "shots.py").write_text(
        "async def application(scope, receive, send):\n"
        "    await receive()\n"
        "    await send({'type': 'websocket.accept'})\n"
        "    while 'text' in await receive():\n"
        "        await send({'type': 'websocket.send', 'text': 'x' * 5_000_000})\n"
    )
    port = free_port()
    with started([*daphne_command("127.0.0.1", port)[:-1], "shots:application"], cwd=tmp_path) as server:
        wait_until(lambda: psutil.Process(server.pid).net_connections())
        with connect(f"ws://127.0.0.1:{port}/", max_size=None, proxy=None) as live:
            live.send("next")
            assert len(live.recv(60)) == 5_000_000
            with pytest.raises(ConnectionClosed):
                live.send(["x" * 500_000] * 3)
                live.recv(60)

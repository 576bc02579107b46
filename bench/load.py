"""Load and faults on loopback: `python -m bench.load [faults] [throughput] [sockets] [--small]`.

Each part starts a real studio on a temporary data directory, with a scripted model, and kills only processes
of that studio. The exit status is 1 if a part misses its target.
"""

import argparse
import asyncio
import itertools
import json
import os
import secrets
import statistics
import sys
import tempfile
import threading
import time
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

import psutil
from django.test import Client
from websockets.asyncio.client import connect

from studio.startup import set_up_django
from tests.support.model import ScriptedModel
from tests.support.receiver import Receiver
from tests.support.replies import code_route, design_reply, starter_route
from tests.support.servers import (
    children_running,
    clean_environment,
    direct,
    free_port,
    is_running,
    serving,
    wait_until,
)

KEY = secrets.token_hex()
LONGEST_WAIT_SECONDS = 1500


def backend_settings(callback_origin):
    return {
        "NINEGATE_API_KEY": KEY,
        "NINEGATE_CALLBACK_SECRET": secrets.token_hex(),
        "NINEGATE_CALLBACK_ORIGINS": callback_origin,
    }


class Studio:
    """`ninegate serve` with its default settings, and the backend's side of it."""

    def __init__(self, model, log, stack):
        self.port, self.callback_port, self.stack = free_port(), free_port(), stack
        self.callback_origin = f"http://127.0.0.1:{self.callback_port}"
        self.environment = os.environ | model.environment | backend_settings(self.callback_origin)
        self.log = log
        self.start()

    def start(self):
        self.process = self.stack.enter_context(serving(self.environment, self.port, stdout=self.log, stderr=self.log))

    def receiver(self):
        return self.stack.enter_context(Receiver(self.callback_port))

    def send(self, trace_id, template="generic"):
        """Send an order until it is accepted, as the backend would, and return the job's id."""
        order = {
            "traceId": trace_id,
            "idempotency_key": trace_id,
            "brief": f"pop balloons ({trace_id})",
            "templateId": template,
            "callback": {"target": f"{self.callback_origin}/done"},
        }
        headers = {"Authorization": f"Bearer {KEY}", "Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.process.url}/generate", json.dumps(order).encode(), headers)

        def accepted():
            with suppress(OSError), direct.open(request, timeout=60) as response:
                return json.load(response)["jobId"]

        return wait_until(accepted, 120, f"{trace_id} to be accepted")

    def kill(self, word):
        for process in wait_until(lambda: children_running(self.process, word), what=word):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def memory_mb(self):
        """Proportional set size where the system has it, so that shared pages count once."""
        total, parent = 0, psutil.Process(self.process.pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
        return total / 1e6


@contextmanager
def studio_with(script, delay_seconds):
    log_path = Path(os.environ["NINEGATE_DATA_DIR"], "serve.log")
    with ScriptedModel(script, delay_seconds=delay_seconds) as model, log_path.open("a") as log, ExitStack() as stack:
        yield Studio(model, log, stack)


def jobs(prefix):
    from studio.jobs.models import Job

    return Job.objects.light().filter(trace_id__startswith=prefix)


def wait_for_ended(prefix, count, meanwhile=lambda: None):
    def ended():
        meanwhile()
        time.sleep(0.2)
        return jobs(prefix).exclude(finished_at=None).count() >= count

    wait_until(ended, LONGEST_WAIT_SECONDS, f"{count} jobs to end")


def faults(small):
    from studio.games.models import Version

    count, began = 20 if small else 200, time.monotonic()
    versions_before = Version.objects.count()
    with studio_with(starter_route(), 1) as studio, ThreadPoolExecutor(32) as senders:
        sending = [senders.submit(studio.send, f"fault-{number}", "clicker") for number in range(count)]
        studio.kill("daphne")
        for tenths, victim in ((1, "--no-supervisor"), (2, "--remote-debugging-pipe"), (3, "redis-server")):
            wait_for_ended("fault-", count * tenths // 10)
            studio.kill(victim)
        wait_for_ended("fault-", count * 4 // 10)
        family = psutil.Process(studio.process.pid).children(recursive=True)
        studio.process.kill()
        wait_until(lambda: not any(map(is_running, family)), 30, "the killed server's children to go")
        studio.start()
        # Until now nothing has listened for callbacks.
        wait_for_ended("fault-", count // 2)
        receiver = studio.receiver()
        wait_for_ended("fault-", count)
        undelivered = jobs("fault-").exclude(dispatch__callback__status="delivered")
        wait_until(lambda: not undelivered.exists(), LONGEST_WAIT_SECONDS, "the callbacks")

    rows = list(jobs("fault-"))
    # A callback may arrive twice if its sender is killed before it notes the answer, but never with another body.
    results = Counter(json.loads(body)["traceId"] for body in {request.body for request in receiver.received})
    checks = {
        "one job for each order": sorted(job.pk for job in rows) == sorted({sent.result() for sent in sending}),
        "one result each": results == Counter(f"fault-{number}" for number in range(count)),
        "a version for each success and no other": all(bool(job.version_id) == (not job.reason) for job in rows)
        and Version.objects.count() - versions_before == sum(not job.reason for job in rows),
        "one charge each, refunded for infra": all(job.charged and job.refunded == job.infra for job in rows),
    }
    print(f"faults: {count} jobs in {time.monotonic() - began:.0f} s; Daphne, worker, browser, Redis and server killed")
    print(f"  endings: {dict(Counter(job.reason or 'succeeded' for job in rows))}")
    print(f"  resumed: {sum(job.lease_number > 1 for job in rows)}; callbacks received: {len(receiver.received)}")
    for name, holds in checks.items():
        print(f"  {name}: {'yes' if holds else 'NO'}")
    return all(checks.values())


def throughput(small):
    count, delay_seconds = (16, 2) if small else (32, 5)

    def seconds_for(prefix, count):
        began = time.time()
        for number in range(count):
            studio.send(f"{prefix}{number}")
        wait_for_ended(prefix, count, sample_memory)
        assert not jobs(prefix).exclude(status="succeeded"), "a job failed, so the time means nothing"
        return max(job.finished_at for job in jobs(prefix)).timestamp() - began

    def sample_memory():
        if not samples or time.monotonic() > samples[-1][0] + 1:
            samples.append((time.monotonic(), studio.memory_mb()))

    samples = []
    with studio_with(code_route(), delay_seconds) as studio:
        studio.receiver()
        seconds_for("warm-", 1)
        alone, together = seconds_for("alone-", 1), seconds_for("together-", count)
    speed_up, peak_mb = count * alone / together, max(megabytes for _, megabytes in samples)
    print(f"throughput: at {delay_seconds} s a call, one job takes {alone:.1f} s and {count} take {together:.1f} s")
    print(f"  {speed_up:.1f} times faster than one after the other (target 8)")
    print(f"  peak memory with its browsers: {peak_mb:.0f} MB (target 1,500)")
    return speed_up >= 8 and peak_mb < 1500


async def watch(url, cookie, job_ids, all_open):
    """The milliseconds from each step's being stored to its arrival on each socket."""

    async def delays_on(socket):
        return [
            (time.time() - datetime.fromisoformat(event["finishedAt"]).timestamp()) * 1000
            async for message in socket
            if (event := json.loads(message))["type"] == "step"
        ]

    options = {"origin": url, "additional_headers": {"Cookie": cookie}, "proxy": None, "max_size": None}
    opened = [await connect(f"{url.replace('http', 'ws')}/ws/jobs/{job_id}/", **options) for job_id in job_ids]
    all_open.set()
    async with asyncio.timeout(LONGEST_WAIT_SECONDS):
        return await asyncio.gather(*map(delays_on, opened))


def sockets(small):
    from studio.accounts.services import invite

    count, job_count = (40, 4) if small else (200, 16)
    browser, all_open = Client(), threading.Event()
    browser.force_login(invite(name="watcher", admin=True))
    turns = itertools.count()

    def design(request):
        """Jobs go on half a second apart, once every socket is open."""
        all_open.wait(600)
        time.sleep(next(turns) / 2)
        return design_reply()

    with studio_with(code_route(design=design), 1) as studio:
        studio.receiver()
        job_ids = [studio.send(f"watched-{number}") for number in range(job_count)]
        watched = [job_ids[number % job_count] for number in range(count)]
        cookie = f"sessionid={browser.cookies['sessionid'].value}"
        delays = asyncio.run(watch(studio.process.url, cookie, watched, all_open))
    steps = {job.pk: job.steps.count() for job in jobs("watched-")}
    complete = [len(seen) for seen in delays] == [steps[job_id] for job_id in watched]
    percentiles = statistics.quantiles([delay for seen in delays for delay in seen], n=100)
    print(f"sockets: {count} open on {job_count} running jobs; every step arrived: {'yes' if complete else 'NO'}")
    print(f"  stored to received: p50 {percentiles[49]:.0f} ms, p95 {percentiles[94]:.0f} ms (target 100)")
    return complete and percentiles[94] < 100


def main():
    parts = {part.__name__: part for part in (faults, throughput, sockets)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="PART", help=", ".join(parts))
    parser.add_argument("--small", action="store_true", help="a quick trial, whose figures are not the documented ones")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(parts):
        parser.error(f"the parts are {', '.join(parts)}")
    with tempfile.TemporaryDirectory(prefix="ninegate-load-") as folder:
        environment = clean_environment(folder, DJANGO_SETTINGS_MODULE="studio.settings")
        os.environ.clear()
        os.environ.update(environment)
        set_up_django(quiet=True)
        met = False
        try:
            met = all([parts[name](arguments.small) for name in arguments.parts])  # noqa: C419 - every part runs
        finally:
            if not met:
                print(Path(folder, "serve.log").read_text()[-4000:], file=sys.stderr)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())

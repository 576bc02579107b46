"""Runs the parts on a real studio, first with the small inputs. Django must be set up before this is imported."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.doors.commands import RUN, time_commands
from bench.doors.door import Row
from bench.doors.forms import time_forms
from bench.doors.inputs import Size
from bench.doors.jobs import time_backend, time_jobs
from bench.doors.reads import time_reads
from bench.doors.stock import Stock
from tests.support.model import ScriptedModel
from tests.support.receiver import Receiver
from tests.support.servers import free_port, is_healthy, started, wait_until

START_MS = 5000


@contextmanager
def serving(folder: Path) -> Iterator[tuple[str, float]]:
    """Start `./run`, and yield its address and the time until it could take work."""
    port, start, log = free_port(), time.perf_counter(), folder / "serve.log"
    url = f"http://127.0.0.1:{port}"
    with log.open("a") as file, started([RUN, "serve", "--port", str(port)], stdout=file, stderr=file) as process:
        wait_until(lambda: process.poll() is not None or is_healthy(url), what="the studio")
        assert process.poll() is None, log.read_text()
        yield url, (time.perf_counter() - start) * 1000


def rows_for(stock: Stock, options: Namespace, folder: Path, receiver: Receiver) -> Iterator[Row]:
    few = max(1, options.samples // 8)
    if "commands" in options.parts:
        yield from time_commands(folder, few)
    with serving(folder) as (url, start_ms):
        yield Row("command: warm start, until healthy", start_ms, START_MS)
        if "forms" in options.parts:
            yield from time_forms(stock, url, few)
        if "jobs" in options.parts:
            yield from time_jobs(stock, url, few)
            yield from time_backend(stock, url, receiver, few)
        # The reads come last, so that no list is empty: an empty one takes fewer queries.
        if "reads" in options.parts:
            yield from time_reads(stock, url, options.samples)


def measure(
    sizes: list[Size], options: Namespace, folder: Path, model: ScriptedModel, receiver: Receiver
) -> Iterator[list[Row]]:
    with serving(folder):
        stock = Stock(model)
    for size in sizes:
        print(f"Measuring with {size}", file=sys.stderr)
        with serving(folder):
            stock.add_games_in_use(size)
        stock.grow()
        rows = []
        for row in rows_for(stock, options, folder, receiver):
            print(f"  {row.feature}: {row.ms:.0f} ms", file=sys.stderr, flush=True)
            rows.append(row)
        yield rows

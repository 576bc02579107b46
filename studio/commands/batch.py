import json
import logging
import math
import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING

from harness.messages import ExplainedError, Message, say
from studio.batches.ideas import MAX_FILE_BYTES, read_ideas
from studio.commands.terminal import printable, write_files
from studio.startup import set_up_django

if TYPE_CHECKING:
    from studio.batches.figures.ledger import LedgerLine
    from studio.batches.figures.report import BatchReport
    from studio.batches.models import Batch
    from studio.batches.services import Source

POLL_SECONDS = 0.1


def number(text: str) -> float:
    """Django's range checks let NaN through."""
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="an idea a line, or CSV or .xlsx with an idea column"
    )
    source.add_argument("--golden", action="store_true", help="run the golden list of 40 ideas")
    source.add_argument("--evaluate", metavar="PROMPT", help="run a prompt's evaluation set again")
    parser.add_argument("--cases", type=int, metavar="N", help="the latest N cases of that set (default: 40)")
    parser.add_argument("--json", action="store_true", help="print the figures as one line of JSON")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="for the ledger and report (default: the data directory)"
    )
    parser.add_argument("--new", action="store_true", help="start afresh, even if these ideas have been run")
    parser.add_argument(
        "--compare", type=int, metavar="BATCH", help="a batch of the same ideas, to set beside this one"
    )
    parser.add_argument("--route", choices=["starter", "code"], help="(default: starter)")
    parser.add_argument("--model", help="a stage or a model")
    parser.add_argument("--calls-per-idea", type=int, metavar="N", help="(default on the starter route: 8)")
    parser.add_argument("--plays-per-idea", type=int, metavar="N", help="on the starter route (default: 3)")
    parser.add_argument("--calls-at-once", type=int, metavar="N", help="(default: 3)")
    parser.add_argument("--gap-seconds", type=number, metavar="S", help="between the starts of calls (default: 0.3)")
    parser.add_argument("--minutes", type=number, metavar="M", help="for this run (default: 30)")


def read_source(arguments: Namespace) -> "Source":
    from studio.batches.evaluation import USUAL_CASES, evaluation_source
    from studio.batches.services import Source, golden_source

    if arguments.golden:
        return golden_source()
    if arguments.evaluate is not None:
        return evaluation_source(arguments.evaluate, latest=USUAL_CASES if arguments.cases is None else arguments.cases)
    try:
        with arguments.file.open("rb") as file:
            return Source(arguments.file.name, read_ideas(arguments.file.name, file.read(MAX_FILE_BYTES + 1)))
    except OSError as error:
        message = say("{name} cannot be read: {cause}.", name=str(arguments.file), cause=str(error.strerror))
        raise ExplainedError(message) from None


def tell(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def see_through(batch: "Batch") -> None:
    """Be a worker for this batch until its run ends, and print each idea as it ends. Other workers may share it."""
    from studio.batches.figures.ledger import read_ledger
    from studio.batches.schedule import TICK_SECONDS, advance
    from studio.batches.services import stop_batch
    from studio.jobs.lifecycle import unleased
    from studio.jobs.worker import redeem

    ended = batch.items.decided().exclude(decision="pending").values_list("job", flat=True)
    shown, threads, next_tick = set(ended.all()), dict[int, Thread](), 0.0
    tell(f"Batch {batch.pk}: {batch.items.count()} ideas, {ended.exclude(decision='infra').count()} judged already.")
    interrupted = Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: sys.exit(130) if interrupted.is_set() else interrupted.set())
    while batch.ended_at is None:
        if interrupted.is_set() and not batch.reason:
            stop_batch(batch=batch, by=batch.owner)
            tell("Stopping once the steps under way have ended.")
        if time.monotonic() > next_tick:
            advance(batch.pk)
            next_tick = time.monotonic() + TICK_SECONDS
        threads = {job_id: thread for job_id, thread in threads.items() if thread.is_alive()}
        for job_id in set(batch.jobs.active().filter(unleased()).values_list("pk", flat=True)) - set(threads):
            threads[job_id] = Thread(target=redeem, args=[job_id], daemon=True)
            threads[job_id].start()
        time.sleep(POLL_SECONDS)
        batch.refresh_from_db()
        if new := set(ended.all()) - shown:
            shown |= new
            tell("\n".join(describe_line(line) for line in read_ledger(batch) if line.job_id in new))


def describe_line(line: "LedgerLine") -> str:
    return f"{line.number:4}  {line.decision:7} {' '.join(line.idea.split())[:60]}  →  {line.reason or line.title}"


def describe(report: "BatchReport") -> str:
    from studio.web.templatetags.ui import money

    summary, batch = report.summary, report.batch
    rate = "none yet" if report.accept_percent is None else f"{report.accept_percent}%"
    lines = [
        f"Batch {batch.pk}: {summary.accepted} accepted, {summary.killed} killed, {summary.infra} infra, "
        f"{summary.pending} pending. Accept rate: {rate} (the line is {report.line_percent}%). "
        f"Cost: {money(summary.cost_dollars)}."
    ]
    if summary.with_expectation:
        lines.append(f"{summary.as_expected} of {summary.with_expectation} decisions are as expected.")
    if summary.not_reviewed:
        lines.append(f"{summary.not_reviewed} accepts are not reviewed: no model is configured.")
    if summary.only_playable:
        lines.append(f"{summary.only_playable} accepts are playable and not verified: an ask was left out.")
    if summary.only_nearest:
        lines.append(f"{summary.only_nearest} accepts are only the nearest starter, not the game asked for.")
    if report.freeze:
        lines.append(f"Publishing is frozen. {Message.model_validate(report.freeze.reason)}")
    if batch.message:
        lines.append(str(batch.message))
    if summary.infra or summary.pending or batch.status != "finished":
        lines.append("Run the same command again to go on. Nothing is paid for twice.")
    return "\n".join(lines)


def run(arguments: Namespace) -> int:
    set_up_django(quiet=True)
    from django.conf import settings

    from studio.accounts.services import service_account
    from studio.batches.figures.ledger import ledger_text
    from studio.batches.figures.report import BatchReport, check_comparable, compare, report_file
    from studio.batches.models import Batch
    from studio.batches.services import start_batch

    source = read_source(arguments)
    other = None if arguments.compare is None else check_comparable(source.hash, arguments.compare)
    if arguments.out:
        write_files({}, arguments.out)
    given = {
        name: value for name in ("route", "model", *Batch.LIMITS) if (value := getattr(arguments, name)) is not None
    }
    # With no server there is no Redis, and none is needed.
    logging.getLogger("studio.jobs.queues").setLevel(logging.ERROR)
    batch = start_batch(by=service_account("terminal"), source=source, settings=given, afresh=arguments.new)
    see_through(batch)

    report = BatchReport(batch)
    comparison = compare(report, other) if other else None
    folder = arguments.out or settings.DATA_DIR / "batches" / batch.key
    files = {"ledger.jsonl": ledger_text(report.lines), "report.html": report_file(report, comparison)}
    write_files({name: text.encode() for name, text in files.items()}, folder)
    text = f"{describe(report)}\nThe ledger and the report are in {folder}."
    if comparison:
        text = f"{describe(comparison.sides[1]).splitlines()[0]}\n{text}"
    if arguments.json:
        compared = {"compared": comparison.sides[1].as_json()} if comparison else {}
        print(json.dumps(report.as_json() | compared | {"out": str(folder)}))
    print(printable(text), file=sys.stderr if arguments.json else sys.stdout)
    return 0 if report.batch.status == "finished" and report.summary.judged == report.summary.ideas else 1

import json
import math
import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING

from generation.batch.ideas import MAX_FILE_BYTES, read_ideas
from generation.batch.ledger import Entry, ledger_text
from harness.messages import ExplainedError, say
from studio.startup import set_up_django
from studio.terminal import printable, write_files

if TYPE_CHECKING:
    from studio.batches.models import Batch
    from studio.batches.report import Report
    from studio.batches.services import Source

POLL_SECONDS = 0.5


def number(text: str) -> float:
    """Django's range checks let NaN through."""
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)


def add_arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", type=Path, metavar="FILE", help="an idea a line, or CSV with an idea column")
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


def see_through(job_id: int) -> None:
    """Run the job, or wait while another process does. If that one dies, its lease lapses and the job is ours."""
    from studio.jobs.models import Job
    from studio.jobs.running import run_job

    while Job.objects.active().filter(pk=job_id).exists():
        if not run_job(job_id):
            time.sleep(POLL_SECONDS)


def follow(batch: "Batch") -> None:
    """See the batch's run through, and print each idea as it ends."""
    from studio.batches.services import stop_batch

    assert batch.job_id
    ended = batch.items.exclude(decision="pending").values_list("pk", "job")
    shown = set(ended.all())
    tell(f"Batch {batch.pk}: {batch.items.count()} ideas, {ended.exclude(decision='infra').count()} judged already.")
    with ThreadPoolExecutor(1) as pool:
        running, over = pool.submit(see_through, batch.job_id), False
        try:
            while not over:
                over = bool(wait([running], POLL_SECONDS).done)
                for pk, job_id in sorted(set(ended.all()) - shown):
                    shown.add((pk, job_id))
                    tell(describe_entry(batch.items.get(pk=pk).entry))
        except KeyboardInterrupt:
            stop_batch(batch=batch, by=batch.owner)
            tell("Stopping once the steps under way have ended.")
        running.result()


def describe_entry(entry: Entry) -> str:
    return f"{entry.number:4}  {entry.decision:7} {entry.idea[:60]}  →  {entry.reason or entry.title}"


def describe(report: "Report") -> str:
    from studio.web.templatetags.ui import money

    summary, batch = report.summary, report.batch
    rate = "none yet" if report.accept_percent is None else f"{report.accept_percent}%"
    lines = [
        f"Batch {batch.pk}: {summary.accepted} accepted, {summary.killed} killed, {summary.infra} infra, "
        f"{summary.pending} pending. Accept rate: {rate} (the line is {report.line_percent}%). "
        f"Cost: {money(report.spent['costDollars'])}."
    ]
    if summary.with_expectation:
        lines.append(f"{summary.as_expected} of {summary.with_expectation} decisions are as expected.")
    if summary.not_reviewed:
        lines.append(f"{summary.not_reviewed} accepts are not reviewed: no model is configured.")
    if summary.only_nearest:
        lines.append(f"{summary.only_nearest} accepts are only the nearest starter, not the game asked for.")
    if report.freeze:
        lines.append(f"Publishing is frozen. {report.freeze}")
    if batch.job and batch.status != "finished":
        lines.append(str(batch.job.message))
    if summary.infra or batch.status != "finished":
        lines.append("Run the same command again to go on. Nothing is paid for twice.")
    return "\n".join(lines)


def run(arguments: Namespace) -> int:
    set_up_django(quiet=True)
    from django.conf import settings

    from studio.accounts.services import service_account
    from studio.batches.models import Batch
    from studio.batches.report import Report, check_comparable, compare, report_file
    from studio.batches.services import start_batch

    source = read_source(arguments)
    other = None if arguments.compare is None else check_comparable(source.hash, arguments.compare)
    if arguments.out:
        write_files({}, arguments.out)
    given = {
        name: value for name in ("route", "model", *Batch.LIMITS) if (value := getattr(arguments, name)) is not None
    }
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    batch = start_batch(
        by=service_account("terminal"), source=source, settings=given, afresh=arguments.new, inline=True
    )
    follow(batch)

    report = Report(Batch.objects.get(pk=batch.pk))
    comparison = compare(report, other) if other else None
    folder = arguments.out or settings.DATA_DIR / "batches" / batch.key
    files = {"ledger.jsonl": ledger_text(report.entries), "report.html": report_file(report, comparison)}
    write_files({name: text.encode() for name, text in files.items()}, folder)
    text = f"{describe(report)}\nThe ledger and the report are in {folder}."
    if comparison:
        text = f"{describe(comparison.sides[1]).splitlines()[0]}\n{text}"
    if arguments.json:
        compared = {"compared": comparison.sides[1].as_json()} if comparison else {}
        print(json.dumps(report.as_json() | compared | {"out": str(folder)}))
    print(printable(text), file=sys.stderr if arguments.json else sys.stdout)
    return 0 if report.batch.status == "finished" and not report.summary.infra else 1

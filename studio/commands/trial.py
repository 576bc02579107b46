import json
import logging
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from studio.commands.batch import number, see_through, tell
from studio.commands.terminal import printable
from studio.startup import set_up_django

if TYPE_CHECKING:
    from studio.batches.figures.report import BatchReport


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", metavar="MODEL", help="a stage or a model (default: the one that jobs get)")
    parser.add_argument("--dollars", type=number, metavar="D", help="the spending limit (default: 1)")
    parser.add_argument("--json", action="store_true", help="print the figures as one line of JSON")


def row(report: "BatchReport") -> str:
    from studio.web.templatetags.ui import money

    summary = report.summary
    repairs = "–" if summary.mean_repairs is None else f"{summary.mean_repairs:.1f}"
    time = "–" if summary.median_ms is None else f"{summary.median_ms / 1000:.0f} s"
    passed = f"{summary.accepted} of {summary.judged}"
    return f"{report.batch.model:32}{passed:10}{repairs:10}{time:10}{money(summary.cost_dollars)}"


def run(arguments: Namespace) -> int:
    set_up_django(quiet=True)
    from generation.llm.probe import examine
    from studio.accounts.services import service_account
    from studio.batches.figures.report import BatchReport
    from studio.batches.trials import USUAL_DOLLARS, latest_trials, start_trial
    from studio.jobs.calls import models_to_test

    by = service_account("terminal")
    models = models_to_test(by, arguments.model or "")
    for trait in examine(models):
        tell(str(trait.message))
    # With no server there is no Redis, and none is needed.
    logging.getLogger("studio.jobs.queues").setLevel(logging.ERROR)
    dollars = USUAL_DOLLARS if arguments.dollars is None else arguments.dollars
    batch = start_trial(by=by, model=arguments.model or models.gateway.routes.default, dollars=dollars)
    see_through(batch)
    report = BatchReport(batch)
    if batch.message:
        tell(str(batch.message))
    heading = f"{'model':32}{'passed':10}{'repairs':10}{'time':10}cost"
    table = "\n".join([heading, *map(row, latest_trials())])
    print(json.dumps(report.as_json()) if arguments.json else printable(table))
    return 0 if report.summary.judged == report.summary.ideas and report.summary.meets_line else 1

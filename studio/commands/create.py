import json
import signal
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generation.runner.progress import Event, StepFinished, StepStarted
from generation.runner.store import BUNDLE
from generation.starters import STARTERS
from generation.state import Request
from harness.messages import ExplainedError, Message, say
from harness.project.files import is_project_file, write_project
from harness.verdict import SHOTS
from studio.commands.terminal import printable, write_files, writing_to
from studio.judging import rules_played
from studio.startup import set_up_django

if TYPE_CHECKING:
    from studio.jobs.models import Job

PAGE = "index.html"
OUTPUTS = (PAGE, "verdict.json", "replay.json", *SHOTS)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("idea", metavar="IDEA", help="the game, in a line or up to 20,000 characters")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the project, its page and evidence")
    parser.add_argument("--json", action="store_true", help="print the result as one line of JSON")
    parser.add_argument("--route", choices=["auto", "code", "starter"], default="auto", help="(default: auto)")
    parser.add_argument("--starter", choices=list(STARTERS), help="fill in this starter")
    parser.add_argument("--model", default="", help="a stage or a model")


def check_folder(folder: Path) -> None:
    """Find out before anything is paid for that the game can be written, over nobody's work."""
    with writing_to(folder):
        in_the_way = folder.exists() and sorted(
            path.name for path in folder.iterdir() if is_project_file(path.name) or path.name in OUTPUTS
        )
        tempfile.TemporaryFile(dir=next(path for path in (folder, *folder.absolute().parents) if path.exists())).close()
    if in_the_way:
        message = say("{folder} already holds {name}. Choose another --out.", folder=str(folder), name=in_the_way[0])
        raise ExplainedError(message)


def show_progress(event: Event) -> None:
    if isinstance(event, StepStarted):
        print(printable(f"{event.title}..."), file=sys.stderr, flush=True)
    elif isinstance(event, StepFinished) and event.step.note:
        print(printable(f"  {event.step.note}"), file=sys.stderr, flush=True)


def make_game(arguments: Namespace) -> "Job":
    set_up_django(quiet=True)
    from studio.accounts.services import service_account
    from studio.jobs.running import run_job
    from studio.jobs.services import Terms, cancel_job, start_create

    request = Request(idea=arguments.idea, route=arguments.route, starter=arguments.starter)
    terms = Terms(model=arguments.model, inline=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    job = start_create(owner=service_account("terminal"), request=request, terms=terms)
    try:
        run_job(job.pk, watch=show_progress)
    finally:
        # If it is still active we were interrupted, and no server should go on paying for it.
        cancel_job(job=job)
    return job


def write_game(job: "Job", folder: Path) -> bool:
    """Write the last build that was played, if there is one. Only a game that passed the gates gets a page."""
    from studio.web.sandbox import offline_page

    if version := job.version:
        files, evidence = version.files, version.build.all_evidence()
        evidence[PAGE] = offline_page(version).encode()
    elif step := job.last_play():
        files, evidence = step.state["files"], step.all_evidence()
        del evidence[BUNDLE]
    else:
        return False
    write_files(evidence, folder)
    with writing_to(folder):
        write_project(files, folder)
    return True


def summarise(job: "Job", folder: Path | None) -> dict[str, Any]:
    report = job.result.get("report", {})
    failure = {"reason": job.reason, "infra": job.infra}
    return {
        "pass": job.version is not None,
        **(job.version.standing if job.version else failure),
        "detail": str(job.message),
        "out": folder and str(folder),
        **{key: job.result.get(key) for key in ("title", "route", "starter", "withoutModel", "fitsIdea")},
        **{key: report.get(key) for key in ("reviewed", "repairs", "disputes")},
        "cautions": [str(Message.model_validate(caution)) for caution in report.get("cautions", [])],
        "gates": (report.get("playReport") or {}).get("gates", {}),
        **rules_played(job.verdict),
        "calls": job.call_count,
        "tokens": job.tokens,
        "costDollars": job.cost,
        "traceId": job.trace_id,
    }


def describe(summary: dict[str, Any]) -> str:
    if summary["pass"]:
        lines = [f'"{summary["title"]}" passed the gates. Open {Path(summary["out"]) / PAGE} to play it.']
        lines += [f"  {ask['status'].replace('_', ' '):<11} {ask['says']}" for ask in summary["asks"]]
        lines += ["It is playable, and not verified.", *summary["missing"]] if summary["missing"] else []
    else:
        lines = [f"No game was made ({summary['reason']}). {summary['detail']}"]
        if summary["out"]:
            lines.append(f"The last build, which is unverified, and its evidence are in {summary['out']}.")
    if summary["pass"] and summary["withoutModel"]:
        lines.append("It was built from a starter with no model. NINEGATE_MODEL and OPENAI_BASE_URL connect one.")
    if summary["fitsIdea"] is False:
        lines.append(
            f"No starter plays as the idea asks; this {STARTERS[summary['starter']].name} is only the nearest."
        )
    if summary["pass"]:
        lines += summary["cautions"]
    if summary["calls"]:
        cost = "unknown" if summary["costDollars"] is None else f"${summary['costDollars']:.4f}"
        lines.append(f"Model calls: {summary['calls']}. Tokens: {summary['tokens']}. Cost: {cost}.")
    return printable("\n".join(lines))


def run(arguments: Namespace) -> int:
    try:
        check_folder(arguments.out)
        job = make_game(arguments)
        summary = summarise(job, arguments.out if write_game(job, arguments.out) else None)
    except ExplainedError as error:
        if arguments.json:
            print(
                json.dumps({"pass": False, "reason": getattr(error, "code", "invalid"), "detail": str(error.message)})
            )
        raise
    if arguments.json:
        print(json.dumps(summary))
    if not (arguments.json and summary["pass"]):
        print(describe(summary), file=sys.stdout if summary["pass"] else sys.stderr)
    return 0 if summary["pass"] else 1

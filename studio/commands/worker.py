from argparse import ArgumentParser, Namespace

from django.conf import settings

from harness.messages import ExplainedError, say
from studio.judging import require_browser, shared_judge
from studio.server.loading import load_for_good
from studio.server.supervisor import supervise, worker_commands
from studio.startup import set_up_django


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="jobs in flight (default: NINEGATE_WORKERS, or 16)")
    parser.add_argument("--no-supervisor", action="store_true", help="work in this one process; nothing restarts it")


def run(arguments: Namespace) -> int:
    at_once = settings.WORKERS if arguments.workers is None else arguments.workers
    if at_once < 1:
        raise ExplainedError(say("A worker group needs at least one worker."))
    set_up_django()
    from studio.health import health
    from studio.jobs.worker import work

    if arguments.no_supervisor:
        load_for_good("studio.job_table")
        work(at_once)
        return 0
    if not health()["redis"]:
        raise ExplainedError(say("Redis does not answer. Set REDIS_URL to the one that the studio uses."))
    with shared_judge():
        require_browser()
    supervise(
        worker_commands(at_once),
        is_ready=lambda: health()["workers"],
        on_ready=lambda: print(f"Taking up to {at_once} jobs at once (Ctrl-C stops it).", flush=True),
    )
    return 0

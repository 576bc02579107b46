"""Every kind of job, what follows its end, and what else a worker process does."""

from studio.backend.delivery import deliver_forever
from studio.backend.results import write_callback
from studio.batches.driver import run_batch
from studio.batches.evaluation import add_case
from studio.batches.items import note_ending, run_idea
from studio.changes.jobs import run_change
from studio.changes.rebasing import rebase_job
from studio.desk.tallies import tally_call, tally_job
from studio.erasure import erase_forever
from studio.gallery.reviewing import apply_review, run_review
from studio.jobs.table import Kind, Table
from studio.jobs.upkeep import sweep_forever, tidy_forever
from studio.making import run_check, run_create

TABLE = Table(
    kinds={
        "create": Kind(run_create, on_end=[write_callback, add_case, tally_job]),
        "check": Kind(run_check, on_end=[tally_job]),
        "change": Kind(run_change, on_end=[write_callback, tally_job]),
        "review": Kind(run_review, on_end=[apply_review]),
        "batch": Kind(run_batch, on_end=[]),
        "batch_idea": Kind(run_idea, on_end=[note_ending, add_case, tally_job]),
    },
    before_run=rebase_job,
    on_call=tally_call,
    loops=[sweep_forever, tidy_forever, erase_forever, deliver_forever],
)

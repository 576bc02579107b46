"""Every kind of job, what follows its end, and what else a worker process does."""

from studio.backend.delivery import deliver_forever
from studio.backend.results import write_callback
from studio.batches.evaluation import add_case
from studio.batches.jobs import keep_details, review_stored_design, run_idea
from studio.batches.pace import paced_turn
from studio.batches.schedule import advance_forever, advance_its_batch
from studio.changes.jobs import run_change
from studio.changes.rebasing import rebase_job
from studio.desk.tallies import tally_call, tally_job
from studio.erasure import erase_forever
from studio.gallery.review_job import apply_review, run_review
from studio.jobs.table import Kind, Table
from studio.jobs.upkeep import sweep_forever, tidy_forever
from studio.making import run_check, run_create

TABLE = Table(
    kinds={
        "create": Kind(run_create, on_end=[write_callback, add_case, tally_job]),
        "check": Kind(run_check, on_end=[tally_job]),
        "change": Kind(run_change, on_end=[write_callback, tally_job]),
        "review": Kind(run_review, on_end=[apply_review, advance_its_batch]),
        "batch_idea": Kind(run_idea, on_end=[keep_details, add_case, tally_job, advance_its_batch]),
        "evaluation": Kind(review_stored_design, on_end=[keep_details, advance_its_batch]),
        "second_review": Kind(review_stored_design, on_end=[advance_its_batch]),
        "drift": Kind(review_stored_design, on_end=[advance_its_batch]),
    },
    before_run=rebase_job,
    around_call=paced_turn,
    on_call=tally_call,
    loops=[sweep_forever, tidy_forever, erase_forever, deliver_forever, advance_forever],
)

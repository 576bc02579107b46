"""A run of a batch: the job that starts each idea, watches for a reason to stop, and then checks the reviewer."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.db import connection

from generation.batch.ledger import Check, Entry
from generation.batch.rechecks import still_to_check
from generation.batch.stops import reason_to_stop
from generation.llm import ModelError
from generation.runner.outcome import Outcome, Reason
from generation.runner.progress import Event, StepStarted
from harness.messages import HarnessError, say
from studio.batches import reviews
from studio.batches.items import HALTED, halt_idea, job_for, pace_of, run_pace
from studio.batches.models import Batch, Item
from studio.gallery.publishing import auto_approve, request_publishing
from studio.games.models import Version
from studio.jobs.lease import Lease
from studio.jobs.lifecycle import CANCELLED
from studio.jobs.limits import check_studio_open
from studio.jobs.models import Controls, Job
from studio.jobs.running import run_job
from studio.judging import shared_judge
from studio.refusals import Refused

# Every later idea would meet the same fault.
HOPELESS = ("bad_key", "no_credit", "no_such_model", "wrong_address", "bad_proxy", "spending_cap")
POLL_SECONDS = 0.5
CHECKS: tuple[Check, ...] = ("second_review", "drift")


def run_batch(lease: Lease) -> Outcome:
    return Run(lease).run()


class Run:
    def __init__(self, lease: Lease) -> None:
        self.lease = lease
        self.batch = Batch.objects.select_related("owner").get(pk=lease.job.input["batch"])
        self.pace = pace_of(self.batch)
        self.deadline = time.monotonic() + self.batch.minutes * 60
        self.size = self.batch.items.count()
        # Ideas that failed before go last, or a few that always fail would stop every run at its start.
        self.todo = [*self.batch.items.filter(decision="pending"), *self.batch.items.filter(decision="infra")]
        self.finished: list[Entry] = []
        self.stop: Outcome | None = None
        self.lock = threading.Lock()

    def run(self) -> Outcome:
        batch = self.batch
        if batch.purpose == Batch.Purpose.REVIEW:
            self.each(partial(self.review_only, item) for item in self.todo)
        else:
            if self.todo:
                self.check_browser()
            # Reviews that a crash left behind come first, since a worker may be making their calls.
            self.submit_games()
            self.each(partial(self.make_game, item) for item in self.todo)
            self.submit_games()
            if not batch.prompt_id:
                self.check_the_reviewer()
        if self.stop:
            return self.stop
        auto_approve(batch=batch.key)
        return Outcome(message=say("The batch has finished."))

    def each(self, tasks: Iterable[Callable[[], None]]) -> None:
        # Twice as many ideas as calls, so that the model is kept busy while games are played.
        with ThreadPoolExecutor(self.batch.calls_at_once * 2, thread_name_prefix="batch") as pool:
            list(pool.map(self.do, tasks))

    def do(self, task: Callable[[], None]) -> None:
        run_pace.set(self.pace)
        try:
            if not self.stopping():
                check_studio_open(Controls.load())
                task()
        except Refused as refusal:
            self.halt(Outcome(reason=refusal.code, message=refusal.message, infra=True))
        finally:
            connection.close()

    def halt(self, outcome: Outcome | None) -> None:
        with self.lock:
            self.stop = self.stop or outcome

    def stopping(self) -> bool:
        if self.lease.lost.is_set():
            self.halt(CANCELLED)
        if time.monotonic() > self.deadline:
            message = say("Stopped at the limit of {minutes} minutes.", minutes=f"{self.batch.minutes:g}")
            self.halt(Outcome(reason="time_limit", message=message))
        return self.stop is not None

    def between_steps(self, event: Event) -> None:
        """A stop takes hold only where a step begins, so that no paid work is thrown away."""
        if isinstance(event, StepStarted) and self.stopping():
            halt_idea()

    def check_browser(self) -> bool:
        try:
            shared_judge().check_ready()
        except HarnessError as error:
            message = say("Paused, since no game can be played. {cause}", cause=error.message)
            self.halt(Outcome(reason="no_browser", message=message, infra=True))
            return False
        return True

    def make_game(self, item: Item) -> None:
        job = self.finish(job_for(item))
        if job.reason == HALTED and not self.stopping():
            # It was in the hands of a worker, or of the run before this one.
            job = self.finish(job_for(item))
        if job.infra and job.reason not in (HALTED, *HOPELESS):
            if job.reason == Reason.HARNESS_FAILED:
                self.check_browser()
            if not self.stopping():
                self.finish(job_for(item, calls_used=job.call_count))
        item.refresh_from_db()
        self.count(item.entry)
        if item.entry.version_id and self.batch.purpose == Batch.Purpose.FEED and not self.stopping():
            self.submit_game(item.entry)

    def finish(self, job: Job) -> Job:
        """Run the job here. After a crash it may first be held by a dead process's lease, or taken by a worker."""
        while not job.ended:
            if not run_job(job.pk, watch=self.between_steps):
                check_studio_open(Controls.load())
                if self.stopping():
                    break
                time.sleep(POLL_SECONDS)
            job.refresh_from_db()
        return job

    def review_only(self, item: Item) -> None:
        self.count(reviews.judge_stored_design(item, self.lease))

    def count(self, entry: Entry) -> None:
        if entry.decision == "pending":
            return
        if entry.reason in HOPELESS and entry.message:
            self.halt(Outcome(reason=entry.reason, message=entry.message, infra=True))
        with self.lock:
            self.finished.append(entry)
            finished = list(self.finished)
        if len(finished) < len(self.todo):
            self.halt(reason_to_stop(finished, size=self.size, kills_are_expected=bool(self.batch.prompt_id)))

    def submit_games(self) -> None:
        if self.batch.purpose == Batch.Purpose.FEED:
            self.each(partial(self.submit_game, entry) for entry in reviews.unsubmitted(self.batch))

    def submit_game(self, entry: Entry) -> None:
        """Put an accept in the review desk's queue, which has a model read the finished game first."""
        if version := Version.objects.filter(pk=entry.version_id or 0, game__deleted_at=None).first():
            with self.pace.turn():
                submission = request_publishing(version=version, by=None, batch=self.batch.key, inline=True)
                if submission.review_job:
                    self.finish(submission.review_job)

    def check_the_reviewer(self) -> None:
        entries = self.batch.entries()
        wanted = [(entry, check) for check in CHECKS for entry in still_to_check(entries, check, seed=self.batch.pk)]
        self.each(partial(self.recheck, entry, check) for entry, check in wanted)
        reviews.freeze_if_disputed(self.batch)

    def recheck(self, entry: Entry, check: Check) -> None:
        try:
            reviews.recheck(self.batch, entry, check, self.lease)
        except ModelError as error:
            message = say(
                "The reviewer could not be checked, so nothing is approved by itself. {cause}", cause=error.message
            )
            self.halt(Outcome(reason="check_failed", message=message, infra=True))

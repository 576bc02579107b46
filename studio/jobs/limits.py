"""Quotas, back-pressure and the admins' switches."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import mean

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from harness.messages import say
from studio.accounts.models import User
from studio.jobs.models import Controls, Job, ModelCall
from studio.jobs.spending import Spending, spending_of
from studio.refusals import Refused

# For each queue, so that a full background queue does not shut people out.
MAX_QUEUED = 1000
MAX_IN_LINE = 10
RETRY_SECONDS = 30


@dataclass(frozen=True)
class Allowance:
    """A limit of None is no limit."""

    daily_quota: int | None
    used_today: int
    jobs_at_once: int | None
    active: int
    resets_at: datetime

    @property
    def left_today(self) -> int | None:
        return None if self.daily_quota is None else max(0, self.daily_quota - self.used_today)


def start_of_today() -> datetime:
    return timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)


def seconds_until_tomorrow() -> int:
    return int((start_of_today() + timedelta(days=1) - timezone.now()).total_seconds()) + 1


def spending(*, owner: User | None = None, since: datetime | None = None) -> Spending:
    calls = ModelCall.objects.filter(Q(owner=owner) if owner else Q(), Q(created_at__gte=since) if since else Q())
    return spending_of(calls)


def allowance(owner: User) -> Allowance:
    today = start_of_today()
    counted = Job.objects.active().filter(Q(charged=True) | Q(kind="check"), owner=owner)
    return Allowance(
        daily_quota=owner.level.daily_quota,
        used_today=owner.jobs.filter(created_at__gte=today, charged=True, refunded=False).count(),
        jobs_at_once=owner.level.jobs_at_once,
        active=counted.count() - counted.behind_another().count(),
        resets_at=today + timedelta(days=1),
    )


def estimated_wait_seconds(queue: str) -> float:
    """From the jobs ahead and the time that the last ones took; 0 while a worker is free or nothing is known."""
    waiting = Job.objects.filter(status=Job.Status.QUEUED)
    ahead = (waiting.filter(queue=queue) if queue == Job.Queue.PEOPLE else waiting).count()
    if not ahead:
        return 0
    recent = Job.objects.filter(started_at__isnull=False, finished_at__isnull=False).order_by("-finished_at")[:50]
    seconds = [
        (end - start).total_seconds() for start, end in recent.values_list("started_at", "finished_at") if start and end
    ]
    at_once = max(Job.objects.filter(status=Job.Status.RUNNING).count(), settings.WORKERS, 1)
    return float(ahead * mean(seconds or [0]) / at_once)


def is_at_cap(controls: Controls) -> bool:
    cap = controls.daily_cap_dollars
    return cap is not None and spending(since=start_of_today()).cost >= cap


def check_spending_cap() -> None:
    if is_at_cap(Controls.load()):
        message = say("The studio has reached its spending cap for today. Try again tomorrow, or ask an admin.")
        raise Refused("spending_cap", message, retry_after_seconds=seconds_until_tomorrow())


def check_studio_open() -> None:
    if Controls.load().paused:
        message = say("An admin has paused the studio. Try again later.")
        raise Refused("paused", message, retry_after_seconds=RETRY_SECONDS)
    check_spending_cap()


def check_allowance(owner: User, *, charged: bool, ahead_in_line: int = 0) -> None:
    """A game's queued changes run one by one, so together they count as one job at once."""
    allowed = allowance(owner)
    if charged and allowed.left_today == 0:
        message = say(
            "You have used today's quota of {quota} tasks. It starts again at midnight.", quota=allowed.daily_quota or 0
        )
        raise Refused("quota", message, retry_after_seconds=seconds_until_tomorrow())
    if ahead_in_line >= MAX_IN_LINE:
        message = say("A game can have {limit} changes queued. Wait for one to end.", limit=MAX_IN_LINE)
        raise Refused("jobs_at_once", message, retry_after_seconds=RETRY_SECONDS)
    if not ahead_in_line and allowed.jobs_at_once is not None and allowed.active >= allowed.jobs_at_once:
        message = say("You can run {limit} at once. Wait for a job to end, or cancel one.", limit=allowed.jobs_at_once)
        raise Refused("jobs_at_once", message, retry_after_seconds=RETRY_SECONDS)


def check_queue(queue: str, deadline: datetime | None) -> None:
    if Job.objects.filter(status=Job.Status.QUEUED, queue=queue).count() >= MAX_QUEUED:
        message = say("The queue is full, with {limit} jobs. Try again shortly.", limit=MAX_QUEUED)
        raise Refused("busy", message, retry_after_seconds=RETRY_SECONDS)
    if deadline and (wait := estimated_wait_seconds(queue)) and timezone.now() + timedelta(seconds=wait) > deadline:
        message = say("The wait in the queue, about {seconds} s, is longer than the deadline.", seconds=round(wait))
        raise Refused("busy", message, retry_after_seconds=RETRY_SECONDS)


def admit(job: Job) -> None:
    """Raise Refused unless the job may be stored. Call it in the transaction that stores the job."""
    # One lock for every submission: racing requests are counted one after the other.
    Controls.objects.select_for_update().get_or_create(pk=1)
    check_studio_open()
    if job.charged or job.kind == "check":
        ahead = Job.objects.in_line().filter(game=job.game_id).count() if job.placement != Job.Placement.ASIDE else 0
        check_allowance(job.owner, charged=job.charged, ahead_in_line=ahead)
    check_queue(job.queue, job.deadline)

"""Asking to publish a version, and deciding on it. Only approval and a take-down move what is published."""

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from harness.messages import Message, say
from studio.accounts.models import User
from studio.accounts.services import service_account
from studio.desk.audit import alert_admins, record
from studio.gallery.models import Freeze, Listing, PublishingPolicy, Submission
from studio.games.models import Game, Version
from studio.jobs.calls import has_model
from studio.jobs.running import run_job
from studio.jobs.services import Terms, submit
from studio.refusals import Refused
from studio.storable import storable

AUTOMATIC_PER_BATCH = 10
MAX_REASON_CHARS = 500
GAME_DELETED = say("The game has been deleted.")

Status, Review = Submission.Status, Submission.Review


def lock() -> PublishingPolicy:
    """Decisions are rare, so one lock puts them all in order: two admins, a freeze and a batch's tenth approval."""
    return PublishingPolicy.objects.select_for_update().get_or_create(pk=1)[0]


def request_publishing(*, version: Version, by: User | None, batch: str = "", inline: bool = False) -> Submission:
    """Have the version's text and pictures reviewed, and put it in the queue in place of its game's other versions.

    Asking again changes nothing, except that a review that failed is tried again.
    With `inline`, the review runs in this thread and has ended on return.
    """
    with transaction.atomic():
        lock()
        game = Game.objects.live().filter(pk=version.game_id).first()
        if game is None:
            raise Refused("conflict", GAME_DELETED)
        submission, new = Submission.objects.get_or_create(
            version=version, defaults={"title": game.title, "batch": batch}
        )
        if new or submission.status == Status.REPLACED:
            others = Submission.objects.filter(version__game=game, status__in=Submission.OPEN)
            others.update(status=Status.REPLACED)
            submission.title = game.title
            start_review(submission, inline=inline)
            action = say("Asked to publish {version}.", version=name_of(submission))
            record(by=by, action=action, link=submission.get_absolute_url())
        elif submission.status == Status.WAITING and submission.content_review == Review.FAILED:
            start_review(submission, inline=inline)
    if inline and submission.review_job_id:
        run_job(submission.review_job_id)
        submission.refresh_from_db()
    return submission


def start_review(submission: Submission, *, inline: bool = False) -> None:
    submission.findings = []
    if has_model():
        submission.status, submission.content_review = Status.REVIEWING, Review.PENDING
        submission.review_job = submit(
            owner=service_account("review"),
            kind="review",
            input={"format": 1, "submission": submission.pk},
            words=submission.title,
            charged=False,
            terms=Terms(inline=inline),
        )
    else:
        submission.status, submission.content_review = Status.WAITING, Review.NOT_REVIEWED
    submission.save()


@transaction.atomic
def review_again(*, submission: Submission, by: User) -> None:
    lock()
    submission.refresh_from_db()
    if submission.status in (Status.REVIEWING, Status.APPROVED):
        raise Refused("conflict", say("A version cannot be reviewed again while it is under review or published."))
    if not has_model():
        raise Refused("conflict", say("No model is configured, so nothing can review it."))
    start_review(submission)
    action = say("Had {version} reviewed again.", version=name_of(submission))
    record(by=by, action=action, link=submission.get_absolute_url())


def obstacle(submission: Submission) -> Message | None:
    """Why nobody may approve this version just now."""
    if submission.version.game.deleted_at:
        return GAME_DELETED
    if submission.batch and is_frozen(submission.batch):
        return say("Its batch is frozen. Look into the cause, then unfreeze the batch.")
    return {
        Review.PENDING: say("Its text and pictures are still being reviewed."),
        Review.FAILED: say("The review of its text and pictures failed. Have it reviewed again first."),
        Review.UNSAFE: say("The review found it unsafe, so it cannot be published."),
    }.get(Review(submission.content_review))


@transaction.atomic
def approve(*, submission: Submission, by: User | None) -> None:
    """Make the version its game's published one. `by=None` is an automatic approval."""
    lock()
    submission.refresh_from_db()
    if submission.status == Status.APPROVED:
        return
    if message := obstacle(submission):
        raise Refused("conflict", message)
    version = submission.version
    if not Game.objects.live().filter(pk=version.game_id).update(published=version):
        raise Refused("conflict", GAME_DELETED)
    Submission.objects.filter(version__game=version.game_id, status=Status.APPROVED).update(status=Status.REPLACED)
    list_in_gallery(submission)
    submission.automatic |= by is None
    decide(submission, Status.APPROVED, by, say("Approved {version}.", version=name_of(submission)))


def list_in_gallery(submission: Submission) -> None:
    version = submission.version
    listing = Listing.objects.select_for_update().filter(game=version.game_id).first() or Listing(game=version.game)
    if listing.pk and listing.version_id != version.pk:
        listing.rounds.all().delete()
        listing = Listing(pk=listing.pk, game=version.game, slug=listing.slug)
    listing.version, listing.title, listing.published_at = version, submission.title, timezone.now()
    listing.save()


@transaction.atomic
def reject(*, submission: Submission, by: User | None, reason: str) -> None:
    """The creator is shown the reason."""
    lock()
    submission.refresh_from_db()
    if not submission.is_open:
        raise Refused("conflict", say("This version has been decided on already."))
    reason = checked_reason(reason)
    action = say("Rejected {version}: {reason}", version=name_of(submission), reason=reason)
    decide(submission, Status.REJECTED, by, action, reason)


@transaction.atomic
def take_down(*, game: Game, by: User, reason: str) -> None:
    """The game leaves the gallery and its share link stops working. The creator is shown the reason."""
    lock()
    submission = Submission.objects.filter(version__game=game, status=Status.APPROVED).first()
    if submission is None:
        raise Refused("conflict", say("This game is not published."))
    reason = checked_reason(reason)
    Game.objects.filter(pk=game.pk).update(published=None)
    game.published = None
    action = say("Took down {version}: {reason}", version=name_of(submission), reason=reason)
    decide(submission, Status.TAKEN_DOWN, by, action, reason)


def checked_reason(reason: str) -> str:
    reason = storable(reason).strip()
    if not 0 < len(reason) <= MAX_REASON_CHARS:
        raise Refused("invalid", say("Give a reason of 1 to {limit} characters.", limit=MAX_REASON_CHARS))
    return reason


def decide(submission: Submission, status: str, by: User | None, action: Message, reason: str = "") -> None:
    submission.status, submission.decided_by, submission.reason = status, by, reason
    submission.save()
    record(by=by, action=action, link=submission.get_absolute_url())


def name_of(submission: Submission) -> Message:
    return say("version {number} of “{title}”", number=submission.version.number, title=submission.title)


def needs_a_person(submission: Submission) -> bool:
    """A game that a model has not passed as a whole, or that has been turned down before, never gets by unseen."""
    versions = Version.objects.filter(game=submission.version.game_id)
    return (
        submission.content_review != Review.CLEAN
        or versions.filter(details__report__reviewed=False).exists()
        or Submission.objects.filter(version__in=versions).exclude(reason="").exists()
    )


def approve_if_allowed(submission: Submission) -> bool:
    """Approve with no person, if the setting and the submission allow it. Call it in a transaction."""
    if not lock().auto_approve or obstacle(submission) or needs_a_person(submission):
        return False
    approve(submission=submission, by=None)
    return True


@transaction.atomic
def auto_approve(*, batch: str) -> int:
    """Let a batch's accepts through, oldest first, up to ten over all calls. Returns how many this call approved."""
    if not lock().auto_approve or is_frozen(batch):
        return 0
    submissions = Submission.objects.filter(batch=batch)
    room = AUTOMATIC_PER_BATCH - submissions.filter(automatic=True).count()
    approved = 0
    for submission in submissions.filter(status=Status.WAITING).select_related("version__game").order_by("pk"):
        if approved >= room:
            break
        approved += approve_if_allowed(submission)
    return approved


@transaction.atomic
def freeze_batch(*, batch: str, reason: Message) -> None:
    """Stop every approval of the batch's games, by a person too, and alert the admins."""
    lock()
    if Freeze.objects.get_or_create(batch=batch, defaults={"reason": storable(reason.model_dump())})[1]:
        message = say("Publishing is frozen for batch {batch}. {reason}", batch=batch, reason=reason)
        alert_admins(message=message, link=queue_path(batch))


@transaction.atomic
def unfreeze_batch(*, batch: str, by: User) -> None:
    if Freeze.objects.filter(batch=batch).delete()[0]:
        record(by=by, action=say("Unfroze batch {batch}.", batch=batch), link=queue_path(batch))


def is_frozen(batch: str) -> bool:
    return Freeze.objects.filter(batch=batch).exists()


def queue_path(batch: str) -> str:
    return f"{reverse('desk:queue')}?{urlencode({'batch': batch})}"


def share_path(game: Game) -> str | None:
    listing = Listing.objects.published().filter(game=game).first()
    return listing.get_absolute_url() if listing else None

"""Asking to publish a version, and deciding on it. Nothing else moves what is published."""

from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from harness.messages import Message, say
from studio.accounts.models import User
from studio.accounts.services import service_account
from studio.audit.log import alert_admins, record
from studio.database.storable import storable
from studio.gallery.models import Freeze, Link, Listing, Submission
from studio.games.models import Game, Version
from studio.jobs.calls import has_model
from studio.jobs.models import Controls, Job
from studio.jobs.services import Terms, submit
from studio.refusals import Refused, one_decision_at_a_time

AUTOMATIC_PER_BATCH = 10
MAX_REASON_CHARS = 500
GAME_DELETED = say("The game has been deleted.")
UNSAFE = say("The review found it unsafe, so it cannot be published.")

Status, Review = Submission.Status, Submission.Review
STILL_GOOD = (Review.PENDING, Review.CLEAN, Review.FINDINGS)
CAN_BE_ASKED_AGAIN = (Status.REPLACED, Status.WITHDRAWN, Status.UNLISTED)


@one_decision_at_a_time()
def request_publishing(*, version: Version, by: User | None, batch: str = "") -> Submission:
    """Have the version's text and pictures reviewed, and put it in the queue in place of its game's other versions.

    Asking again pays for no second review, unless the first failed or the title has changed.
    """
    game = Game.objects.live().filter(pk=version.game_id).first()
    if game is None:
        raise Refused("conflict", GAME_DELETED)
    submission, new = Submission.objects.get_or_create(version=version, defaults={"title": game.title, "batch": batch})
    if new or submission.status in CAN_BE_ASKED_AGAIN:
        others = Submission.objects.filter(version__game=game, status__in=Submission.OPEN)
        others.update(status=Status.REPLACED)
        review_holds = not new and submission.title == game.title and submission.content_review in STILL_GOOD
        submission.title = game.title
        submission.status = Status.REVIEWING if submission.content_review == Review.PENDING else Status.WAITING
        submission.save()
        action = say("Asked to publish {version}.", version=name_of(submission))
        record(by=by, action=action, link=submission.get_absolute_url())
        if not review_holds:
            start_review(submission)
        elif not submission.batch:
            approve_if_allowed(submission)
    elif submission.status == Status.WAITING and submission.content_review == Review.FAILED:
        start_review(submission)
    return submission


def start_review(submission: Submission) -> None:
    """A version that has been decided on keeps its status: only a person's approval changes that."""
    submission.findings = []
    if submission.is_open:
        submission.status = Status.REVIEWING if has_model() else Status.WAITING
    if has_model():
        submission.content_review = Review.PENDING
        # Every review of a batch's accept counts in that idea's line of the ledger.
        made_by = Job.objects.filter(version=submission.version_id).values_list("batch", "idea_number")
        batch_id, idea_number = made_by.first() or (None, None)
        submission.review_job = submit(
            owner=service_account("review"),
            kind="review",
            input={"format": 1, "submission": submission.pk},
            words=submission.title,
            charged=False,
            terms=Terms(batch_id=batch_id, idea_number=idea_number),
            rerun_of=submission.review_job,
        )
    else:
        submission.content_review = Review.NOT_REVIEWED
    submission.save()


@one_decision_at_a_time()
def review_again(*, submission: Submission, by: User) -> None:
    submission.refresh_from_db()
    if submission.content_review == Review.PENDING or submission.status == Status.APPROVED:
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
    if submission.status in (Status.WITHDRAWN, Status.UNLISTED):
        return submission.decision
    if submission.batch and is_frozen(submission.batch):
        return say("Its batch is frozen. Look into the cause, then unfreeze the batch.")
    return {
        Review.PENDING: say("Its text and pictures are still being reviewed."),
        Review.FAILED: say("The review of its text and pictures failed. Have it reviewed again first."),
        Review.UNSAFE: UNSAFE,
    }.get(Review(submission.content_review))


@one_decision_at_a_time()
def approve(*, submission: Submission, by: User | None) -> None:
    """Make the version its game's published one. `by=None` is an automatic approval."""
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
    for link in Link.objects.filter(asked=version):
        link.open(submission)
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


@one_decision_at_a_time()
def reject(*, submission: Submission, by: User | None, reason: str) -> None:
    """The creator is shown the reason."""
    submission.refresh_from_db()
    if not submission.is_open:
        raise Refused("conflict", say("This version has been decided on already."))
    reason = checked_reason(reason)
    action = say("Rejected {version}: {reason}", version=name_of(submission), reason=reason)
    decide(submission, Status.REJECTED, by, action, reason)


@one_decision_at_a_time()
def take_down(*, submission: Submission, by: User, reason: str) -> None:
    """The version leaves the gallery and the game's share link stops working. The creator is shown the reason."""
    submission.refresh_from_db()
    if submission.status != Status.APPROVED:
        raise Refused("conflict", say("This version is not published."))
    reason = checked_reason(reason)
    Game.objects.filter(published=submission.version_id).update(published=None)
    action = say("Took down {version}: {reason}", version=name_of(submission), reason=reason)
    decide(submission, Status.TAKEN_DOWN, by, action, reason)


@one_decision_at_a_time()
def withdraw(*, submission: Submission, by: User) -> None:
    """The creator takes back a request, or a published version. Only they can offer it again."""
    submission.refresh_from_db()
    if submission.status == Status.WITHDRAWN:
        return
    if not (submission.is_open or submission.status == Status.APPROVED):
        raise Refused("conflict", submission.decision)
    Game.objects.filter(published=submission.version_id).update(published=None)
    # An admin may approve a version that was replaced, which would put the game back against its creator's will.
    replaced = Submission.objects.filter(version__game=submission.version.game_id, status=Status.REPLACED)
    replaced.update(status=Status.WITHDRAWN)
    action = say("Withdrew {version}.", version=name_of(submission))
    decide(submission, Status.WITHDRAWN, by, action, submission.reason)


def checked_reason(reason: str) -> str:
    reason = storable(reason).strip()
    if not 0 < len(reason) <= MAX_REASON_CHARS:
        raise Refused("invalid", say("Give a reason of 1 to {limit} characters.", limit=MAX_REASON_CHARS))
    return reason


def decide(submission: Submission, status: str, by: User | None, action: Message, reason: str = "") -> None:
    if status in Submission.TURNED_DOWN:
        Link.turn_down(submission.version, reason)
    submission.status, submission.reason = status, reason
    submission.decided_by, submission.decided_at = by, timezone.now()
    submission.save()
    record(by=by, action=action, link=submission.get_absolute_url())


def name_of(submission: Submission) -> Message:
    return say("version {number} of “{title}”", number=submission.version.number, title=submission.title)


def needs_a_person(submission: Submission) -> bool:
    """Whether a model has not passed the game's design and this version, or any version was turned down."""
    versions = Version.objects.filter(game=submission.version.game_id)
    return (
        submission.content_review != Review.CLEAN
        or versions.filter(details__report__reviewed=False).exists()
        or Submission.objects.filter(version__in=versions).exclude(reason="").exists()
        or Link.objects.filter(refused__in=versions).exists()
    )


def approve_if_allowed(submission: Submission) -> bool:
    """Approve with no person, if the setting and the submission allow it. Call it under the decisions' lock."""
    if not Controls.load().auto_approve or obstacle(submission) or needs_a_person(submission):
        return False
    approve(submission=submission, by=None)
    return True


@one_decision_at_a_time()
def auto_approve(*, batch: str) -> int:
    """Let a batch's accepts through, oldest first, up to ten over all calls. Returns how many this call approved."""
    if not Controls.load().auto_approve or is_frozen(batch):
        return 0
    submissions = Submission.objects.filter(batch=batch)
    room = AUTOMATIC_PER_BATCH - submissions.filter(automatic=True).count()
    approved = 0
    for submission in submissions.filter(status=Status.WAITING).select_related("version__game").order_by("pk"):
        if approved >= room:
            break
        approved += approve_if_allowed(submission)
    return approved


@one_decision_at_a_time()
def freeze_batch(*, batch: str, reason: Message) -> None:
    """Stop every approval of the batch's games, by a person too, and alert the admins."""
    if Freeze.objects.get_or_create(batch=batch, defaults={"reason": storable(reason.model_dump())})[1]:
        message = say("Publishing is frozen for batch {batch}. {reason}", batch=batch, reason=reason)
        alert_admins(message=message, link=queue_path(batch))


@one_decision_at_a_time()
def unfreeze_batch(*, batch: str, by: User) -> None:
    if Freeze.objects.filter(batch=batch).delete()[0]:
        record(by=by, action=say("Unfroze batch {batch}.", batch=batch), link=queue_path(batch))


def is_frozen(batch: str) -> bool:
    return Freeze.objects.filter(batch=batch).exists()


def queue_path(batch: str) -> str:
    return f"{reverse('desk:queue')}?{urlencode({'batch': batch})}"

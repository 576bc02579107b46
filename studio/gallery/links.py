"""A game's unlisted link: asking for it, opening it, and closing it."""

from django.urls import reverse

from harness.messages import Message, say
from studio.accounts.models import User
from studio.audit.log import record
from studio.gallery import publishing
from studio.gallery.models import Link, Submission, new_secret
from studio.games.models import Game, Version
from studio.jobs.models import Controls
from studio.refusals import Refused, one_decision_at_a_time

Status, Review = Submission.Status, Submission.Review


@one_decision_at_a_time()
def share(*, version: Version, by: User) -> Link:
    """Have the version reviewed for the link, which keeps its address and plays what it played until then."""
    game = Game.objects.live().filter(pk=version.game_id).first()
    if game is None:
        raise Refused("conflict", publishing.GAME_DELETED)
    if not Controls.load().allows_links:
        raise Refused("conflict", say("An admin has switched unlisted links off."))
    defaults = {"title": game.title, "status": Status.UNLISTED}
    submission, new = Submission.objects.get_or_create(version=version, defaults=defaults)
    if submission.content_review == Review.UNSAFE:
        raise Refused("conflict", publishing.UNSAFE)
    link = Link.of(game)
    link.asked = version
    link.save()
    note(submission, by, say("Asked for an unlisted link to {version}.", version=publishing.name_of(submission)))
    # A request to publish keeps the title under which it was made.
    renamed = submission.title != game.title and submission.status in publishing.CAN_BE_ASKED_AGAIN
    if renamed:
        submission.title = game.title
    needs_review = new or renamed or submission.content_review not in publishing.STILL_GOOD
    if needs_review and submission.status != Status.APPROVED:
        publishing.start_review(submission)
    open_if_allowed(submission)
    return Link.of(game)


def needs_a_person(link: Link, submission: Submission) -> bool:
    """Once an admin has stopped a game, a model's word is not enough to bring it back."""
    if link.game.owner.is_staff or (submission.status == Status.APPROVED and not link.reason):
        return False
    taken_down = Submission.objects.filter(version__game=link.game, status=Status.TAKEN_DOWN)
    return submission.content_review != Review.CLEAN or bool(link.reason or submission.reason) or taken_down.exists()


def open_if_allowed(submission: Submission) -> None:
    """Call it under the decisions' lock."""
    link = Link.objects.filter(asked=submission.version_id).first()
    if link and not needs_a_person(link, submission):
        link.open(submission)
        note(submission, None, say("Opened the unlisted link to {version}.", version=publishing.name_of(submission)))


@one_decision_at_a_time()
def approve(*, submission: Submission, by: User) -> None:
    link = Link.objects.filter(asked=submission.version_id).first()
    if link is None:
        raise Refused("conflict", say("This version is not waiting for an unlisted link."))
    link.open(submission)
    note(submission, by, say("Opened the unlisted link to {version}.", version=publishing.name_of(submission)))


@one_decision_at_a_time()
def turn_down(*, submission: Submission, by: User, reason: str) -> None:
    """Refuse the version its link, or take it off. The creator is shown the reason."""
    reason = publishing.checked_reason(reason)
    if not Link.turn_down(submission.version, reason):
        raise Refused("conflict", say("This version has no unlisted link, and is not waiting for one."))
    name = publishing.name_of(submission)
    note(submission, by, say("Closed the unlisted link to {version}: {reason}", version=name, reason=reason))


@one_decision_at_a_time()
def revoke(*, game: Game, by: User) -> None:
    """The address stops working for good. Sharing again makes another."""
    link = Link.of(game)
    if version := link.version or link.asked:
        link.version = link.asked = None
        link.slug, link.revocations = new_secret(), link.revocations + 1
        link.save()
        action = say("Revoked the unlisted link to “{title}”.", title=game.title)
        record(by=by, action=action, link=reverse("desk:version", args=[version.pk]))


def note(submission: Submission, by: User | None, action: Message) -> None:
    record(by=by, action=action, link=submission.get_absolute_url())

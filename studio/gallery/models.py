import secrets
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from harness.messages import Message, say
from studio.accounts.models import User
from studio.games.models import MAX_TITLE_CHARS, Game, Version
from studio.jobs.models import Controls
from studio.web.wording import clock_time


class SubmissionQuerySet(models.QuerySet["Submission"]):
    def live(self) -> Self:
        """Leave out those of deleted games. They are few, so this is quicker than a join."""
        return self.exclude(version__in=Version.objects.filter(game__in=Game.objects.exclude(deleted_at=None)))

    def to_decide(self) -> Self:
        """For the gallery, or for an unlisted link."""
        return self.filter(models.Q(status__in=Submission.OPEN) | models.Q(version__in=Link.objects.values("asked")))


class Submission(models.Model):
    """The review of one version, the request to publish it, and what came of that."""

    class Status(models.TextChoices):
        REVIEWING = "reviewing", _("Being reviewed")
        WAITING = "waiting", _("Waiting")
        APPROVED = "approved", _("Published")
        REPLACED = "replaced", _("Replaced")
        REJECTED = "rejected", _("Rejected")
        TAKEN_DOWN = "taken_down", _("Taken down")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        # It was reviewed for an unlisted link, and nobody has asked to publish it.
        UNLISTED = "unlisted", _("Unlisted")

    class Review(models.TextChoices):
        PENDING = "pending", _("Review running")
        CLEAN = "clean", _("Review passed")
        FINDINGS = "findings", _("Has findings")
        UNSAFE = "unsafe", _("Unsafe")
        NOT_REVIEWED = "not_reviewed", _("Not reviewed")
        FAILED = "failed", _("Review failed")

    OPEN = (Status.REVIEWING, Status.WAITING)
    TURNED_DOWN = (Status.REJECTED, Status.TAKEN_DOWN)

    version = models.OneToOneField(Version, models.PROTECT, related_name="submission")
    title = models.CharField(max_length=MAX_TITLE_CHARS, help_text="As it was reviewed, whatever it is renamed to.")
    batch = models.CharField(max_length=64, blank=True, db_index=True)
    created_at = models.DateTimeField(auto_now_add=True)
    status = models.CharField(max_length=12, choices=Status, default=Status.REVIEWING, db_index=True)
    content_review = models.CharField(max_length=12, choices=Review, default=Review.PENDING)
    findings = models.JSONField(default=list)
    review_job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")
    automatic = models.BooleanField(default=False, help_text="It was approved with no person.")
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    # Why it was rejected or taken down. Another review leaves it standing, and only an approval clears it.
    reason = models.TextField(blank=True)

    objects = SubmissionQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("desk:version", args=[self.version_id])

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN

    @property
    def decision(self) -> Message:
        """Where the request stands, in a sentence."""
        number, reason = self.version.number, self.reason
        return {
            "approved": say("Version {number} is in the gallery.", number=number),
            "replaced": say("Version {number} was replaced by another.", number=number),
            "rejected": say("Version {number} was rejected: “{reason}”", number=number, reason=reason),
            "taken_down": say("Version {number} was taken down: “{reason}”", number=number, reason=reason),
            "withdrawn": say("Version {number} was withdrawn by its creator.", number=number),
            "unlisted": say("Its creator has not asked to publish version {number}.", number=number),
        }.get(self.status, say("Version {number} is in review, as “{title}”.", number=number, title=self.title))

    @property
    def facts(self) -> list[Message]:
        """The time tells a version that was taken down and approved again from one that was left alone."""
        if self.decided_at is None:
            return [self.decision]
        return [self.decision, say("The last decision on it was at {time}.", time=clock_time(self.decided_at))]


def new_slug() -> str:
    return secrets.token_hex(5)


class ListingQuerySet(models.QuerySet["Listing"]):
    def published(self) -> Self:
        return self.filter(game__published=models.F("version"))

    def ranked(self) -> Self:
        return self.order_by("-rank", "-published_at")


class Listing(models.Model):
    """A game's place in the gallery. Its link outlasts a change of version; its counts start again."""

    UNPLAYED_RANK = 0.5

    game = models.OneToOneField(Game, models.PROTECT, related_name="listing")
    version = models.OneToOneField(Version, models.PROTECT, related_name="listing")
    slug = models.SlugField(unique=True, default=new_slug)
    title = models.CharField(max_length=MAX_TITLE_CHARS)
    published_at = models.DateTimeField(db_index=True)
    rounds_started = models.PositiveIntegerField(default=0)
    rounds_finished = models.PositiveIntegerField(default=0)
    rank = models.FloatField(default=UNPLAYED_RANK)
    flagged = models.BooleanField(default=False, db_index=True)

    objects = ListingQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["-rank", "-published_at"])]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("gallery:game", args=[self.slug])

    @property
    def completion_rate(self) -> float | None:
        return self.rounds_finished / self.rounds_started if self.rounds_started else None


def new_secret() -> str:
    return secrets.token_hex(10)


class LinkQuerySet(models.QuerySet["Link"]):
    def open(self) -> Self:
        """A creator who is switched off could neither revoke their link nor remove a nickname."""
        if not Controls.load().allows_links:
            return self.none()
        return self.filter(game__deleted_at=None, game__owner__is_active=True).exclude(version=None)


class Link(models.Model):
    """A game's unlisted link. It plays `version`, also while the one that is `asked` for is in review."""

    game = models.OneToOneField(Game, models.PROTECT, related_name="link")
    slug = models.SlugField(unique=True, default=new_secret)
    revocations = models.PositiveIntegerField(default=0)
    version = models.OneToOneField(Version, models.PROTECT, null=True, related_name="link")
    title = models.CharField(max_length=MAX_TITLE_CHARS, blank=True, help_text="As it was reviewed.")
    asked = models.OneToOneField(Version, models.PROTECT, null=True, related_name="link_request")
    # What was last turned down, and why. Both stand until the link is opened again.
    refused = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    reason = models.TextField(blank=True)

    objects = LinkQuerySet.as_manager()

    def __str__(self) -> str:
        return f"link of game {self.game_id}"

    def get_absolute_url(self) -> str:
        return reverse("link:game", args=[self.slug])

    @classmethod
    def of(cls, game: Game) -> "Link":
        return cls.objects.filter(game=game).first() or cls(game=game)

    def open(self, submission: Submission) -> None:
        self.version, self.title = submission.version, submission.title
        self.asked, self.refused, self.reason = None, None, ""
        self.save()

    @classmethod
    def turn_down(cls, version: Version, reason: str) -> bool:
        """Take the version off its game's link, or out of the wait for it. Returns whether it was either."""
        links, refusal = cls.objects.filter(game=version.game_id), {"refused": version, "reason": reason}
        closed = links.filter(version=version).update(version=None, **refusal)
        return bool(links.filter(asked=version).update(asked=None, **refusal) or closed)

    @property
    def setback(self) -> Message | None:
        if self.refused is None:
            return None
        number, reason = self.refused.number, self.reason
        return say("Version {number} was turned down for the unlisted link: “{reason}”", number=number, reason=reason)

    @property
    def facts(self) -> list[Message]:
        """The count tells a new link from a revoked one that played the same version."""
        return [
            say("The unlisted link plays version {number}.", number=self.version.number)
            if self.version
            else say("No unlisted link is open."),
            say("Version {number} is waiting for the unlisted link.", number=self.asked.number)
            if self.asked
            else say("No version is waiting for the unlisted link."),
            say("Links revoked so far: {count}.", count=self.revocations),
            *filter(None, [self.setback]),
        ]


class CountedRound(models.Model):
    """A round that a real player began, and that counts."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="rounds", db_index=False)
    visitor = models.CharField(max_length=64, help_text="A keyed hash, so that no address is stored.")
    token = models.CharField(max_length=32, unique=True)
    started_at = models.DateTimeField(auto_now_add=True)
    finished = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["listing", "visitor"])]

    def __str__(self) -> str:
        return f"round {self.pk}"


class Freeze(models.Model):
    """While this row exists, nothing of the batch can be approved."""

    batch = models.CharField(max_length=64, unique=True)
    reason = models.JSONField(help_text="A message.")

    def __str__(self) -> str:
        return f"freeze of batch {self.batch}"

    @property
    def facts(self) -> list[Message]:
        reason = Message.model_validate(self.reason)
        return [say("Batch {batch} has a new freeze (#{id}). {reason}", batch=self.batch, id=self.pk, reason=reason)]

from functools import cached_property
from typing import Any, Self

from django.db import models

from generation.asks import Ask, Label, label_of, standing
from harness.messages import Message, say
from harness.project.files import Files
from harness.verdict import Verdict
from studio.accounts.models import User
from studio.database.search import containing
from studio.games.evidence import HasEvidence
from studio.games.fields import StoredField, StoredIfPicturesField

MAX_TITLE_CHARS = 120


class Build(HasEvidence):
    """A project that passed the gates, with its bundle, verdict and evidence. It never changes."""

    checksum = models.CharField(max_length=64)
    verdict_json = models.JSONField()
    files = StoredField()
    bundle = StoredField()

    def __str__(self) -> str:
        return f"build {self.pk}"

    @cached_property
    def verdict(self) -> Verdict:
        return Verdict.model_validate(self.verdict_json)


class GameQuerySet(models.QuerySet["Game"]):
    def live(self) -> Self:
        return self.filter(deleted_at=None)

    def owned_by(self, user: User) -> Self:
        return self.live().filter(owner=user)

    def readable_by(self, user: User) -> Self:
        return self.live() if user.is_staff else self.owned_by(user)

    def search(self, words: str) -> Self:
        return self.filter(containing(words, "title", "idea"))


class Game(models.Model):
    """A deleted game keeps its rows, because other games descend from its versions; `studio.erasure` empties them."""

    owner = models.ForeignKey(User, models.PROTECT, related_name="games")
    title = models.CharField(max_length=MAX_TITLE_CHARS)
    idea = models.TextField(blank=True)
    head = models.ForeignKey("Version", models.PROTECT, null=True, related_name="+")
    published = models.ForeignKey("Version", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)
    deleted_at = models.DateTimeField(null=True, db_index=True)
    erased_at = models.DateTimeField(null=True)

    objects = GameQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["owner", "deleted_at", "-updated_at"])]

    def __str__(self) -> str:
        return self.title

    @property
    def title_facts(self) -> list[Message]:
        return [say("The game is called “{title}”.", title=self.title)]

    @property
    def facts(self) -> list[Message]:
        return [
            say("The current version is version {number}.", number=self.head.number if self.head else 0),
            say("The game is in the gallery.") if self.published_id else say("No version is in the gallery."),
        ]


class VersionQuerySet(models.QuerySet["Version"]):
    def owned_by(self, user: User) -> Self:
        return self.filter(game__deleted_at=None, game__owner=user)

    def readable_by(self, user: User) -> Self:
        return self.filter(game__deleted_at=None) if user.is_staff else self.owned_by(user)


class Version(models.Model):
    """A build in its game's history. It never changes."""

    class Origin(models.TextChoices):
        CREATE = "create"
        CHANGE = "change"
        REMAKE = "remake"
        EDIT = "edit"
        IMPORT = "import"
        REMIX = "remix"

    game = models.ForeignKey(Game, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    base_version = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
    build = models.ForeignKey(Build, models.PROTECT, related_name="versions")
    source_hash = models.CharField(max_length=64, db_index=True)
    origin = models.CharField(max_length=10, choices=Origin)
    created_at = models.DateTimeField(auto_now_add=True)
    words = models.TextField(blank=True, help_text="The idea or the change that was asked for.")
    design = models.TextField(blank=True)
    details = StoredIfPicturesField(default=dict, help_text="What the job that made it had to say.")
    asks_json = models.JSONField(default=list, help_text="What was asked for, and how each ask stands in it.")

    objects = VersionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"version {self.number} of game {self.game_id}"

    @property
    def files(self) -> Files:
        return dict(self.build.files)

    @property
    def bundle(self) -> str:
        return str(self.build.bundle)

    @property
    def verdict(self) -> Verdict:
        return self.build.verdict

    @property
    def asks(self) -> list[Ask]:
        return [Ask.model_validate(ask) for ask in self.asks_json]

    @property
    def label(self) -> Label:
        return label_of(self.verdict, self.asks)

    @property
    def standing(self) -> dict[str, Any]:
        return standing(self.verdict, self.asks)

    @property
    def evidence_names(self) -> list[str]:
        return self.build.evidence_names

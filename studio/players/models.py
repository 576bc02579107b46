import secrets

from django.db import models

from harness.messages import Message, say
from studio.games.models import Game, Version

MAX_NICKNAME_CHARS = 24


class Scoreboard(models.Model):
    """A game's players in one place. Those of its link and those of the gallery never see each other."""

    class Place(models.TextChoices):
        LINK = "link"
        GALLERY = "gallery"

    game = models.ForeignKey(Game, models.PROTECT, related_name="scoreboards")
    place = models.CharField(max_length=8, choices=Place)
    asks_nickname = models.BooleanField(default=False)
    shows_top_ten = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "place"], name="one_scoreboard_per_place")]

    def __str__(self) -> str:
        return f"{self.place} scoreboard of game {self.game_id}"

    @classmethod
    def of(cls, game: Game, place: str) -> "Scoreboard":
        """Unsaved until its creator changes a setting."""
        return cls.objects.filter(game=game, place=place).first() or cls(game=game, place=place)

    @property
    def players(self) -> models.QuerySet["Player"]:
        return Player.objects.filter(scoreboard=self.pk or 0)

    @property
    def facts(self) -> list[Message]:
        return [
            say("Players are asked for a nickname.") if self.asks_nickname else say("No nickname is asked for."),
            say("The top ten is shown.") if self.shows_top_ten else say("The top ten is hidden."),
        ]

    @property
    def player_facts(self) -> list[Message]:
        found = self.players.aggregate(count=models.Count("pk"), newest=models.Max("pk", default=0))
        return [say("Players on the list: {count}. The newest is #{id}.", count=found["count"], id=found["newest"])]


def new_key() -> str:
    return secrets.token_hex(16)


def listed_name(nickname: str, namesake: int) -> str:
    return nickname if namesake == 1 else f"{nickname} ({namesake})"


class Player(models.Model):
    """A nickname in one browser. Two children may choose the same one, and two may share a tablet."""

    scoreboard = models.ForeignKey(Scoreboard, models.CASCADE, related_name="+")
    nickname = models.CharField(max_length=MAX_NICKNAME_CHARS)
    namesake = models.PositiveIntegerField(help_text="1 for the first with this nickname, 2 for the second.")
    folded = models.TextField(help_text="The nickname without its case and width.")
    slug = models.SlugField(db_index=False, help_text="Of the page on which they joined.")
    browser = models.CharField(max_length=32)
    visitor = models.CharField(max_length=64, help_text="A keyed hash, so that no address is stored.")
    key = models.CharField(max_length=32, unique=True, default=new_key, help_text="Lets a page report for them.")
    joined_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return listed_name(self.nickname, self.namesake)


class Visit(models.Model):
    """What a player did between opening the page and leaving it, as their browser last reported it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="visits", db_index=False)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    key = models.CharField(max_length=32)
    report_number = models.PositiveIntegerField()
    reported_at = models.DateTimeField(auto_now=True)
    rounds = models.PositiveIntegerField()
    finished = models.PositiveIntegerField()
    best_score = models.FloatField(null=True)
    level = models.PositiveIntegerField(help_text="The highest that was won.")
    level_count = models.PositiveIntegerField(help_text="0 if the game has reported no levels.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "key"], name="one_visit_per_key")]

    def __str__(self) -> str:
        return f"visit {self.pk}"

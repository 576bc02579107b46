"""A scoreboard's results: by player, by level, and the top ten."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max, Min, QuerySet, Sum

from studio.games.models import Version
from studio.players.models import Player, Scoreboard, Visit

TOP = 10


@dataclass(frozen=True)
class Result:
    """One player on one version, since other questions or levels make other scores. No version: they never began."""

    player: Player
    last_seen: datetime
    version_number: int | None = None
    rounds: int = 0
    finished: int = 0
    best_score: float | None = None
    level: int = 0
    level_count: int = 0


@dataclass(frozen=True)
class LevelResult:
    number: int
    reached: int
    passed: int

    @property
    def stopped(self) -> int:
        return self.reached - self.passed


def visits_of(scoreboard: Scoreboard) -> QuerySet[Visit]:
    return Visit.objects.filter(player__scoreboard=scoreboard.pk or 0)


def results_of(scoreboard: Scoreboard) -> list[Result]:
    """The newest version first, and in it the furthest and the best. Those who never began come last."""
    rows = (
        visits_of(scoreboard)
        .values_list("player", "version__number")
        .annotate(
            Max("reported_at"), Sum("rounds"), Sum("finished"), Max("best_score"), Max("level"), Max("level_count")
        )
        .order_by("player")
    )
    players = scoreboard.players.order_by("pk").in_bulk()
    results = [Result(players[id], seen, number, *rest) for id, number, seen, *rest in rows if id in players]
    results.sort(
        key=lambda one: (one.version_number, one.level, one.best_score is not None, one.best_score), reverse=True
    )
    begun = {one.player.pk for one in results}
    return results + [Result(player, player.joined_at) for id, player in players.items() if id not in begun]


def levels_of(results: Sequence[Result], level_count: int) -> list[LevelResult]:
    """How far the players of one version got. Whoever has begun has reached level 1."""
    return [
        LevelResult(
            number, sum(one.level >= number - 1 for one in results), sum(one.level >= number for one in results)
        )
        for number in range(1, level_count + 1)
    ]


def top_ten(scoreboard: Scoreboard, *, version: Version, slug: str) -> list[tuple[Player, float]]:
    """Of this version and this address, so a new link shows nobody from a revoked one."""
    visits = visits_of(scoreboard).filter(version=version, player__slug=slug).exclude(best_score=None)
    best = visits.values_list("player").annotate(score=Max("best_score"), first=Min("pk")).order_by("-score", "first")
    scores = {id: score for id, score, _ in best[:TOP]}
    players = Player.objects.in_bulk(scores)
    return [(players[id], score) for id, score in scores.items() if id in players]

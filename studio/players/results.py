"""A scoreboard's results: by player, by level, and the top ten."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, Max, Min, Sum
from django.db.models.functions import Coalesce

from studio.games.models import Version
from studio.players.models import Player, Scoreboard, Visit, listed_name

TOP = 10


class Result(NamedTuple):
    """One player on one version, since other questions or levels make other scores. No version: they never began."""

    player_id: int
    nickname: str
    namesake: int
    version_number: int | None
    last_seen: datetime
    rounds: int
    finished: int
    best_score: float | None
    level: int
    level_count: int

    @property
    def name(self) -> str:
        return listed_name(self.nickname, self.namesake)


@dataclass(frozen=True)
class LevelResult:
    number: int
    reached: int
    passed: int

    @property
    def stopped(self) -> int:
        return self.reached - self.passed


def results_of(scoreboard: Scoreboard) -> list[Result]:
    """The newest version first, and in it the furthest and the best. Those who never began come last."""
    rows = scoreboard.players.values_list("pk", "nickname", "namesake", "visits__version__number").annotate(
        last_seen=Max(Coalesce("visits__reported_at", "joined_at")),
        rounds=Sum("visits__rounds", default=0),
        finished=Sum("visits__finished", default=0),
        best_score=Max("visits__best_score"),
        level=Max("visits__level", default=0),
        level_count=Max("visits__level_count", default=0),
    )
    order = (F(name).desc(nulls_last=True) for name in ("visits__version__number", "level", "best_score"))
    return list(map(Result._make, rows.order_by(*order, "pk")))


def levels_of(results: Sequence[Result], level_count: int) -> list[LevelResult]:
    """How far the players of one version got. Whoever has begun has reached level 1."""
    stopped_after, reached, levels = Counter(one.level for one in results), len(results), []
    for number in range(1, level_count + 1):
        passed = reached - stopped_after[number - 1]
        levels.append(LevelResult(number, reached, passed))
        reached = passed
    return levels


def top_ten(scoreboard: Scoreboard, *, version: Version, slug: str) -> list[tuple[Player, float]]:
    """Of this version and this address, so a new link shows nobody from a revoked one."""
    visits = Visit.objects.filter(player__scoreboard=scoreboard.pk or 0, player__slug=slug, version=version)
    visits = visits.exclude(best_score=None)
    best = visits.values_list("player").annotate(score=Max("best_score"), first=Min("pk")).order_by("-score", "first")
    scores = {id: score for id, score, _ in best[:TOP]}
    players = Player.objects.in_bulk(scores)
    return [(players[id], score) for id, score in scores.items() if id in players]

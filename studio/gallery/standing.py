"""How a game stands with the gallery, over all its versions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from harness.messages import Message, say
from studio.gallery.models import Submission
from studio.games.models import Game


@dataclass(frozen=True)
class Standing:
    # Newest version first.
    submissions: list[Submission]

    @property
    def published(self) -> Submission | None:
        return next((one for one in self.submissions if one.status == Submission.Status.APPROVED), None)

    @property
    def in_review(self) -> Submission | None:
        return next((one for one in self.submissions if one.is_open), None)

    @property
    def turned_down(self) -> list[Submission]:
        return [one for one in self.submissions if one.status in Submission.TURNED_DOWN]

    @property
    def setback(self) -> Submission | None:
        """The newest version that was turned down, until a later one is published."""
        floor = self.published.version.number if self.published else 0
        return next((one for one in self.turned_down if one.version.number > floor), None)

    @property
    def facts(self) -> list[Message]:
        return [
            self.published.decision if self.published else say("No version is in the gallery."),
            self.in_review.decision if self.in_review else say("No version is in review."),
            *(one.decision for one in self.turned_down),
        ]


def standings(games: Iterable[Game]) -> list[tuple[Game, Standing]]:
    games = list(games)
    found = defaultdict(list)
    submissions = Submission.objects.filter(version__game__in=games).select_related("version")
    for submission in submissions.defer("version__design", "version__details").order_by("-version__number"):
        found[submission.version.game_id].append(submission)
    return [(game, Standing(found[game.pk])) for game in games]


def standing_of(game: Game) -> Standing:
    return standings([game])[0][1]

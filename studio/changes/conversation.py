"""A game's history as the conversation that made it."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import F

from modify.matching import rank_constants
from modify.planning import NO_MODEL
from modify.proof import Proof
from studio.changes.controls import Control, control_of, tunable_constants
from studio.changes.jobs import proof_of
from studio.changes.models import Turn
from studio.games.models import Game, Version

MAX_EXCHANGES = 15
BEST_MATCHES = 3


@dataclass(frozen=True)
class Exchange:
    """A turn and what came of it, or a version that no turn made, such as a hand edit. Only the last turn `is_open`."""

    at: datetime
    turn: Turn | None = None
    version: Version | None = None
    is_open: bool = False

    @property
    def controls(self) -> list[Control]:
        plan = self.turn.plan if self.turn else None
        pairs = zip(plan.old, plan.change.edits, strict=True) if plan else ()
        return [Control(knob, edit.value) for knob, edit in pairs]

    @property
    def proof(self) -> Proof | None:
        return proof_of(self.turn.job) if self.turn and self.turn.job else None

    @property
    def had_no_model(self) -> bool:
        return self.turn is not None and self.turn.plan.clarify == NO_MODEL


def exchanges(game: Game) -> list[Exchange]:
    """The latest, oldest first. The rest are in the version tree."""
    turns = (
        game.turns.planned()
        .select_related("base", "job__version")
        .defer("job__input", "base__design", "base__details", "job__version__design", "job__version__details")
        .annotate(
            old_round_ms=F("base__build__verdict_json__roundMs"),
            new_round_ms=F("job__version__build__verdict_json__roundMs"),
        )
    )
    others = game.versions.filter(number__gt=1, job__turn=None).defer("design", "details")
    found = [
        Exchange(
            turn.created_at,
            turn,
            turn.job.version if turn.job else None,
            is_open=index == 0 and not turn.job and turn.status == Turn.Status.PROPOSED,
        )
        for index, turn in enumerate(turns.order_by("-id")[:MAX_EXCHANGES])
    ]
    found += [Exchange(version.created_at, version=version) for version in others.order_by("-number")[:MAX_EXCHANGES]]
    return sorted(found, key=lambda exchange: exchange.at)[-MAX_EXCHANGES:]


def matching_controls(turn: Turn) -> tuple[list[Control], list[Control]]:
    """The constants whose labels best match the turn's words, and the rest."""
    ranked = [control_of(each) for each in rank_constants(turn.words, list(tunable_constants(turn.base.files)))]
    return ranked[:BEST_MATCHES], ranked[BEST_MATCHES:]

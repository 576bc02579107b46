"""A game's history as the conversation that made it."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import F, Q

from generation.asks import what_is_missing
from harness.messages import Message
from modify.proving.proof import Proof
from modify.values.matching import rank_constants
from studio.changes.controls import Control, control_of, tunable_constants
from studio.changes.jobs import proof_of
from studio.changes.keeping import step_to_keep
from studio.changes.models import Turn
from studio.changes.services import has_collided
from studio.games.models import Game, Version

MAX_CARDS = 15
BEST_MATCHES = 3


@dataclass(frozen=True)
class Card:
    """A turn and what came of it, or a version that no turn made, such as a hand edit.

    Only the last request `is_open`. `is_kept` says that the current version is this one's, or descends from it.
    """

    at: datetime
    turn: Turn | None = None
    version: Version | None = None
    is_open: bool = False
    is_kept: bool = False
    # The length of the bot's round on the version's base, and on the version.
    rounds_ms: tuple[int | None, ...] = ()

    @cached_property
    def proof(self) -> Proof | None:
        if self.turn:
            return proof_of(self.turn.last_job) if self.turn.last_job else None
        stored = self.version.details.get("proof") if self.version else None
        return Proof.model_validate(stored) if stored else None

    @property
    def missing(self) -> list[Message]:
        """What keeps the version from being verified, besides what the card says of this change."""
        assert self.version
        verdict, own = self.version.verdict, self.proof.asks if self.proof else []
        shown = {rule.says for rule in self.proof.rules} if self.proof else set()
        rest = verdict.model_copy(update={"rules": [rule for rule in verdict.rules if rule.says not in shown]})
        return what_is_missing(rest, [ask for ask in self.version.asks if ask not in own])

    @property
    def inherits_a_fault(self) -> bool:
        return bool(self.version and any(gate.inherited for gate in self.version.verdict.gates.values()))

    @property
    def may_keep(self) -> bool:
        return bool(self.turn and self.turn.last_job and step_to_keep(self.turn.last_job))

    @property
    def has_collided(self) -> bool:
        return self.turn is not None and has_collided(self.turn)

    @property
    def base(self) -> Version | None:
        """The version that has the old values of `controls`."""
        assert self.turn
        return self.turn.last_job.base_version if self.version and self.turn.last_job else self.turn.base

    @property
    def controls(self) -> list[Control]:
        """The plan's values. Once they are made, the old ones are those of the version that the job ran on."""
        if self.turn is None:
            return []
        made = {(entry.file, entry.name): entry for entry in self.proof.manifest} if self.version and self.proof else {}
        controls = []
        for knob, edit in zip(self.turn.plan.old, self.turn.plan.change.edits, strict=True):
            if entry := made.get((edit.file, edit.id)):
                controls.append(Control(knob.model_copy(update={"value": entry.old}), entry.new))
            elif not made:
                controls.append(Control(knob, edit.value))
        return controls


def chat_cards(game: Game) -> list[Card]:
    """The latest, oldest first. The rest are in the version tree."""
    turns = list(
        game.turns.select_related("base", "job__version__build", "job__base_version")
        .defer("job__input", *(f"{version}__details" for version in ("base", "job__version", "job__base_version")))
        .order_by("-id")[:MAX_CARDS]
    )
    # Values saved in Tune are no reply to an open plan.
    last_request = next((turn for turn in turns if turn.words or not turn.job), None)
    kept = ancestors_of_head(game)
    made = {turn: job.version for turn in turns if (job := turn.last_job) and job.version}
    played = Version.objects.filter(Q(pk__in=[each.pk for each in made.values()]) | Q(children__in=made.values()))
    rounds: dict[int | None, int] = dict(played.values_list("pk", "build__verdict_json__roundMs"))
    found = [
        Card(turn.created_at, turn, is_open=turn is last_request and turn.status == Turn.Status.PROPOSED)
        for turn in turns
        if turn not in made
    ]
    for turn, version in made.items():
        rounds_ms = rounds.get(version.base_version_id), rounds.get(version.pk)
        found.append(Card(turn.created_at, turn, version, is_kept=version.pk in kept, rounds_ms=rounds_ms))
    others = game.versions.filter(number__gt=1, job__turn=None).annotate(placement=F("job__placement"))
    others = others.exclude(pk__in=[each.pk for each in made.values()]).defer("design")
    found += [Card(version.created_at, version=version) for version in others.order_by("-number")[:MAX_CARDS]]
    # A question waits at the end, where it is seen.
    return sorted(found, key=lambda card: (card.has_collided, card.at))[-MAX_CARDS:]


def ancestors_of_head(game: Game) -> set[int]:
    bases = dict(game.versions.values_list("pk", "base_version"))
    found, id = set(), game.head_id
    while id in bases:
        found.add(id)
        id = bases[id]
    return found


def matching_controls(turn: Turn, version: Version) -> tuple[list[Control], list[Control]]:
    """The version's constants whose labels best match the turn's words, and the rest."""
    ranked = [control_of(each) for each in rank_constants(turn.words, list(tunable_constants(version.files)))]
    return ranked[:BEST_MATCHES], ranked[BEST_MATCHES:]

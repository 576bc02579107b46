"""Planning, confirming and cancelling a change. The pages and the API both come through here."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from pydantic import JsonValue

from harness.messages import say
from modify.change import Change, ChangeError, Edit
from modify.checks import check_words, is_no_op
from modify.plan import Plan, make_plan
from modify.planning import MAX_EARLIER_TURNS, EarlierTurn, TurnResult, plan_change
from studio.accounts.models import User
from studio.changes.jobs import start_change
from studio.changes.models import Turn
from studio.changes.remakes import start_remake
from studio.games.models import Game, Version
from studio.games.services import lineage
from studio.jobs.calls import models_for
from studio.jobs.limits import check_studio_open
from studio.jobs.models import Controls, Job
from studio.refusals import Refused
from studio.storable import storable


def propose(*, creator: User, base: Version, words: str) -> Turn:
    """Plan a change from words. It makes no version and uses no quota."""
    check_owner(creator, base)
    check_words(words)
    check_studio_open(Controls.load())
    turn = open_turn(creator, base, words.strip())
    plan = plan_change(
        words,
        base.files,
        models=models_for(creator, game=base.game),
        earlier=earlier_turns(creator, base),
        asset_origins=settings.ASSET_ORIGINS,
    )
    return record(turn, plan, Turn.Status.PROPOSED)


def propose_edits(*, creator: User, base: Version, edits: Sequence[Edit]) -> Turn:
    """Plan given values, with no model."""
    check_owner(creator, base)
    plan = plan_edits(base, edits)
    return record(open_turn(creator, base, ""), plan, Turn.Status.PROPOSED)


def apply_edits_now(*, creator: User, base: Version, edits: Sequence[Edit]) -> Job:
    """For values that the creator set by hand, so that saving is the confirmation. Sent twice, they run once."""
    check_owner(creator, base)
    plan = plan_edits(base, edits)
    with transaction.atomic():
        Game.objects.select_for_update().get(pk=base.game_id)
        for turn in Turn.objects.filter(base=base, job__status__in=Job.ACTIVE):
            if turn.job and turn.plan.change == plan.change:
                return turn.job
        return start(Turn(creator=creator, game=base.game, base=base), plan)


def confirm(
    *,
    creator: User,
    turn: Turn,
    confirmed: bool,
    values: Mapping[str, JsonValue] | None = None,
    intent: str | None = None,
) -> Job:
    """Run a plan, perhaps with other values or another intent. A second call returns the first one's job."""
    check_owner(creator, turn.base)
    with transaction.atomic():
        turn = Turn.objects.select_for_update().get(pk=turn.pk)
        if turn.job:
            return turn.job
        if turn.status != Turn.Status.PROPOSED:
            raise Refused("conflict", say("This plan was cancelled. Ask for the change again."))
        plan = amend(turn, values or {}, intent)
        if plan.needs_confirm and not confirmed:
            raise Refused("conflict", say("This plan must be confirmed before it runs."))
        return start(turn, plan)


def cancel(*, creator: User, turn: Turn) -> None:
    check_owner(creator, turn.base)
    if not Turn.objects.filter(pk=turn.pk, job=None).update(status=Turn.Status.CANCELLED):
        raise Refused("conflict", say("This plan was confirmed already. Cancel its job instead."))


def check_owner(creator: User, base: Version) -> None:
    if base.game.owner_id != creator.pk or base.game.deleted_at:
        raise Refused("invalid", say("You have no such version."))


def open_turn(creator: User, base: Version, words: str) -> Turn:
    """The row is stored before the model is asked, so that requests sent together count against each other."""
    with transaction.atomic():
        User.objects.select_for_update().get(pk=creator.pk)
        if (
            creator.turns.filter(created_at__gt=timezone.now() - timedelta(minutes=1)).count()
            >= settings.PLANS_PER_MINUTE
        ):
            message = say("You can ask for {limit} plans a minute. Wait a moment.", limit=settings.PLANS_PER_MINUTE)
            raise Refused("throttled", message, retry_after_seconds=60)
        return Turn.objects.create(creator=creator, game=base.game, base=base, words=words, status=Turn.Status.PLANNING)


def record(turn: Turn, plan: Plan, status: Turn.Status) -> Turn:
    turn.plan, turn.plan_json, turn.status = plan, storable(plan.model_dump(mode="json")), status
    turn.save()
    return turn


def earlier_turns(creator: User, base: Version) -> list[EarlierTurn]:
    """The latest turns on the way to this version. What was said on other branches is no part of its story."""
    ancestors = {version.pk for version in lineage(version=base, viewer=creator)}
    turns = base.game.turns.planned().filter(base__in=ancestors).select_related("job").defer("job__input")
    return [
        EarlierTurn(words=turn.words, plan=turn.plan, result=result_of(turn, ancestors))
        for turn in reversed(turns.order_by("-id")[:MAX_EARLIER_TURNS])
    ]


def result_of(turn: Turn, ancestors: set[int]) -> TurnResult:
    if turn.job and turn.job.version_id in ancestors:
        return "applied"
    return "failed" if turn.job and turn.job.status == Job.Status.FAILED else "not applied"


def plan_edits(base: Version, edits: Sequence[Edit]) -> Plan:
    change = Change(category=edits[0].kind if edits else "config", edits=list(edits))
    return make_plan(base.files, change, settings.ASSET_ORIGINS)


def amend(turn: Turn, values: Mapping[str, JsonValue], intent: str | None) -> Plan:
    """The plan is checked again, and its risk may rise. A value set back to the old one drops out."""
    plan, files = turn.plan, turn.base.files
    change = plan.change.model_copy()
    if unknown := values.keys() - {edit.id for edit in change.edits}:
        raise ChangeError(say("This plan does not change {name}.", name=min(unknown)))
    if intent is not None and change.mode == "deterministic":
        raise ChangeError(say("This plan only replaces values, so it has no intent to edit."))
    edits = [edit.model_copy(update={"value": values.get(edit.id, edit.value)}) for edit in change.edits]
    change.edits = [edit for edit in edits if not is_no_op(files, edit)]
    change.intent = change.intent if intent is None else intent.strip()
    return make_plan(files, change, settings.ASSET_ORIGINS, claimed=plan.risk, rationale=plan.rationale)


def start(turn: Turn, plan: Plan) -> Job:
    base, change = turn.base, plan.change
    if change.category == "big-change":
        job = start_remake(owner=turn.creator, base=base, intent=change.intent)
    else:
        job = start_change(owner=turn.creator, base=base, change=change, words=turn.words or plan.summary)
    turn.job = job
    record(turn, plan, Turn.Status.CONFIRMED)
    return job

"""Confirming and cancelling a change. The pages and the API both come through here."""

from collections.abc import Mapping, Sequence

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext
from pydantic import JsonValue

from harness.messages import say
from modify.change import Change, ChangeError, Edit
from modify.plans.checks import is_no_op
from modify.plans.plan import Knob, Plan, make_plan
from modify.reported import Reported
from modify.values.constants import shorten
from modify.values.sounds import SOUND_NAMES
from studio.accounts.models import User
from studio.changes.jobs import start_change
from studio.changes.models import Turn
from studio.changes.planning import check_owner, plan_edits, stored
from studio.games.models import Game, Version
from studio.jobs.lifecycle import COLLISION
from studio.jobs.models import Job
from studio.jobs.services import Terms, retry_job
from studio.refusals import Refused
from studio.web.wording import translate


def apply_edits_now(*, creator: User, base: Version, edits: Sequence[Edit], branches: bool = False) -> Job:
    """Run values that the creator set by hand on `base`; saving is the confirmation. Sent twice, they run once."""
    check_owner(creator, base)
    plan = plan_edits(base, edits)
    with transaction.atomic():
        Game.objects.select_for_update().get(pk=base.game_id)
        for turn in Turn.objects.filter(base=base, job__status__in=Job.ACTIVE):
            if turn.job and turn.plan.change == plan.change:
                return turn.job
        return start(Turn.objects.create(creator=creator, game=base.game, base=base, branches=branches), plan)


@transaction.atomic
def confirm(
    *,
    creator: User,
    turn: Turn,
    confirmed: bool,
    values: Mapping[str, JsonValue] | None = None,
    intent: str | None = None,
) -> Job:
    """Run a plan, perhaps with other values or another intent. Sent again, it returns the first call's job."""
    check_owner(creator, turn.base)
    turn = Turn.objects.select_for_update().get(pk=turn.pk)
    if not turn.job and turn.status == Turn.Status.CANCELLED:
        raise Refused("conflict", say("This plan was cancelled. Ask for the change again."))
    plan = amend(turn, values or {}, intent)
    if turn.job and plan.change != turn.plan.change:
        raise Refused("conflict", say("This plan was confirmed already, with other values. Ask for yours again."))
    if turn.job:
        return turn.job
    if plan.needs_confirm and not confirmed:
        raise Refused("conflict", say("This plan must be confirmed before it runs."))
    return start(turn, plan)


def cancel(*, creator: User, turn: Turn) -> None:
    """Drop a plan, stop waiting for one, or answer a collision by keeping the current version."""
    check_owner(creator, turn.base)
    job = turn.job if has_collided(turn) else None
    if not Turn.objects.filter(pk=turn.pk, job=job).update(status=Turn.Status.CANCELLED):
        raise Refused("conflict", say("This plan was confirmed already. Cancel its job instead."))


def insist(*, creator: User, turn: Turn) -> Job:
    """Answer a collision by applying the change all the same."""
    check_owner(creator, turn.base)
    if not (turn.last_job and has_collided(turn)):
        raise Refused("conflict", say("This question has been answered already."))
    return retry_job(job=turn.last_job)


def has_collided(turn: Turn) -> bool:
    return turn.status == Turn.Status.CONFIRMED and turn.last_job is not None and turn.last_job.reason == COLLISION


def amend(turn: Turn, values: Mapping[str, JsonValue], intent: str | None) -> Plan:
    """The plan with the creator's values and intent, checked again. A value set back to the old one drops out."""
    plan, files = turn.plan, turn.base.files
    change = plan.change.model_copy()
    if not turn.job and (unknown := values.keys() - {edit.id for edit in change.edits}):
        raise ChangeError(say("This plan does not change {name}.", name=min(unknown)))
    if intent is not None and change.mode == "deterministic":
        raise ChangeError(say("This plan only replaces values, so it has no intent to edit."))
    edits = [edit.model_copy(update={"value": values.get(edit.id, edit.value)}) for edit in change.edits]
    change.edits = [edit for edit in edits if not is_no_op(files, edit)]
    if intent is not None and intent.split() != change.intent.split():
        # The asks were taken from other words, so the job lists them anew.
        change.intent, change.asks = intent.strip(), []
    return make_plan(files, change, settings.ASSET_ORIGINS, claimed=plan.risk, rationale=plan.rationale)


def start(turn: Turn, plan: Plan, reported: Reported | None = None) -> Job:
    terms = Terms(placement=Job.Placement.BRANCH if turn.branches else Job.Placement.CURRENT)
    words = version_name(turn, plan)
    job = start_change(
        owner=turn.creator, base=turn.base, change=plan.change, words=words, terms=terms, reported=reported
    )
    Turn.objects.filter(pk=turn.pk).update(job=job, **stored(plan, Turn.Status.CONFIRMED))
    return job


def version_name(turn: Turn, plan: Plan) -> str:
    """The creator's words, unless they only answered a question or the plan was edited since. Then, what is done."""
    if plan.mode == "rules":
        return rule_edit_name(plan.change)
    before = turn.game.turns.filter(pk__lt=turn.pk, without_model=False).order_by("id").last()
    is_answer = before is not None and bool(before.plan_json) and before.plan.change.category == "unclear"
    if turn.words and not is_answer and plan.change == turn.plan.change:
        return turn.words
    return "; ".join(filter(None, [plan.change.intent, *map(edit_name, plan.old, plan.change.edits)]))


def rule_edit_name(change: Change) -> str:
    if change.retire:
        return gettext("Rule retired: %(says)s") % {"says": "; ".join(change.retire)}
    return gettext("New rule: %(says)s") % {"says": change.intent} if change.intent else gettext("Rules written")


def edit_name(knob: Knob, edit: Edit) -> str:
    match edit.value:
        case str() if edit.kind == "asset" and edit.id in SOUND_NAMES:
            done = gettext("Uploaded") if edit.value else gettext("Removed")
            return f"{translate(SOUND_NAMES[edit.id])} → {done}"
        case str() if edit.kind == "asset" and edit.id != "BASE_URL":
            return gettext("New picture for %(name)s") % {"name": knob.name}
        case list() | dict():
            return gettext("%(name)s changed") % {"name": knob.name}
        case bool():
            return f"{knob.name} → {gettext('On') if edit.value else gettext('Off')}"
    return f"{knob.name} → {shorten(knob.choices.get(str(edit.value), str(edit.value)), 40)}"

"""Planning a change, from words or from given values. It makes no version and uses no quota."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from harness.messages import say
from modify.change import Change, Edit, Evidence
from modify.plans.checks import check_words
from modify.plans.pictures import plan_redraw
from modify.plans.plan import Plan, make_plan
from modify.plans.planner import MAX_EARLIER_TURNS, EarlierTurn, plan_change
from modify.values.constants import with_shown_names
from studio.accounts.models import User
from studio.changes.drawing import artist_for
from studio.changes.models import Turn, current_version
from studio.database.storable import storable
from studio.games.models import Version
from studio.games.services import lineage
from studio.jobs.calls import has_model, models_for
from studio.jobs.limits import check_studio_open
from studio.jobs.models import Job
from studio.refusals import Refused

logger = logging.getLogger(__name__)


class PlanningCancelled(Exception):
    """The creator stopped waiting for the model."""


def propose(
    *,
    creator: User,
    base: Version,
    words: str,
    evidence: Evidence | None = None,
    redraw: str = "",
    branches: bool = False,
    wait: bool = True,
) -> Turn:
    """Plan from words. Without `wait`, the turn comes back while a thread is still planning it.

    With `redraw`, the key of a picture, the words describe what the image model is to draw in its place.
    """
    check_owner(creator, base)
    check_words(words)
    check_studio_open()
    base = base if branches else working_version(base)
    turn = open_turn(
        Turn(creator=creator, base=base, words=words.strip(), branches=branches, without_model=not has_model())
    )
    if wait:
        ask_for_plan(turn, evidence, redraw)
        return Turn.objects.get(pk=turn.pk)
    transaction.on_commit(threading.Thread(target=plan_in_thread, args=[turn, evidence, redraw], daemon=True).start)
    return turn


def propose_edits(*, creator: User, base: Version, edits: Sequence[Edit], branches: bool = False) -> Turn:
    """Plan given values, with no model."""
    check_owner(creator, base)
    base = base if branches else working_version(base)
    plan = plan_edits(base, edits)
    return open_turn(Turn(creator=creator, base=base, branches=branches, **stored(plan)))


def propose_rules(
    *, creator: User, base: Version, add: str = "", retire: Sequence[str] = (), branches: bool = False
) -> Turn:
    """Plan to add a rule from words, or to retire some. With neither, plan to write the game's first rules."""
    check_owner(creator, base)
    base = base if branches else working_version(base)
    if not retire and not has_model():
        raise Refused("invalid", say("Writing a rule needs a model, and none is connected."))
    change = Change(category="rules", intent=add.strip(), retire=list(dict.fromkeys(retire)))
    plan = make_plan(base.files, change, settings.ASSET_ORIGINS)
    return open_turn(Turn(creator=creator, base=base, branches=branches, **stored(plan)))


def plan_edits(base: Version, edits: Sequence[Edit]) -> Plan:
    change = Change(category=edits[0].kind if edits else "config", edits=list(edits))
    return make_plan(base.files, change, settings.ASSET_ORIGINS)


def check_owner(creator: User, base: Version) -> None:
    if base.game.owner_id != creator.pk or base.game.deleted_at:
        raise Refused("invalid", say("You have no such version."))


def working_version(shown: Version) -> Version:
    """The version that the game's next change builds on: the current one, or the base of a branch under way."""
    branch = (
        Job.objects.in_line().filter(game=shown.game_id, placement=Job.Placement.BRANCH).only("base_version").last()
    )
    return branch.base_version if branch and branch.base_version else current_version(shown.game_id)


def stored(plan: Plan, status: str = Turn.Status.PROPOSED) -> dict[str, object]:
    return {"plan_json": storable(plan.model_dump(mode="json")), "status": status}


@transaction.atomic
def open_turn(turn: Turn) -> Turn:
    """Store the turn before the model is asked, so that requests sent together count against each other."""
    User.objects.select_for_update().get(pk=turn.creator_id)
    recent = turn.creator.turns.filter(created_at__gt=timezone.now() - timedelta(minutes=1))
    if recent.count() >= settings.PLANS_PER_MINUTE:
        message = say("You can ask for {limit} plans a minute. Wait a moment.", limit=settings.PLANS_PER_MINUTE)
        raise Refused("throttled", message, retry_after_seconds=60)
    turn.game, turn.status = turn.base.game, turn.status or Turn.Status.PLANNING
    turn.save()
    return turn


def plan_in_thread(turn: Turn, evidence: Evidence | None, redraw: str) -> None:
    try:
        ask_for_plan(turn, evidence, redraw)
    except Exception:
        logger.exception("%s could not be planned", turn)
    finally:
        connection.close()


def ask_for_plan(turn: Turn, evidence: Evidence | None, redraw: str) -> None:
    """Give the turn its plan. If it is cancelled meanwhile, the call to the model is broken off."""
    waiting, files = Turn.objects.filter(pk=turn.pk, status=Turn.Status.PLANNING), turn.base.files

    def stop_if_cancelled() -> None:
        if not waiting.exists():
            raise PlanningCancelled

    try:
        with suppress(PlanningCancelled):
            models = models_for(turn.creator, game=turn.game, interrupt=stop_if_cancelled)
            artist = artist_for(turn.creator, turn.base, models)
            if redraw:
                plan = plan_redraw(redraw, turn.words, files, artist)
            else:
                plan = plan_change(
                    turn.words,
                    files,
                    models=models,
                    earlier=earlier_turns(turn),
                    asks=turn.base.asks,
                    evidence=evidence,
                    asset_origins=settings.ASSET_ORIGINS,
                    artist=artist,
                )
            plan.clarify = plan.clarify and with_shown_names(plan.clarify, files)
            waiting.update(**stored(plan))
    finally:
        # After a crash, nobody is left waiting.
        waiting.update(status=Turn.Status.CANCELLED)


def earlier_turns(turn: Turn) -> list[EarlierTurn]:
    """The latest turns on the way to this one's base. What was said on other branches is no part of its story."""
    ancestors = {version.pk for version in lineage(version=turn.base, viewer=turn.creator)}
    turns = turn.game.turns.filter(base__in=ancestors, without_model=False, pk__lt=turn.pk)
    return [
        as_earlier_turn(each, ancestors)
        for each in reversed(turns.select_related("job").defer("job__input").order_by("-id")[:MAX_EARLIER_TURNS])
        if each.plan_json
    ]


def as_earlier_turn(turn: Turn, ancestors: set[int]) -> EarlierTurn:
    job, told = turn.last_job, partial(EarlierTurn, words=turn.words, plan=turn.plan)
    if job and job.version_id in ancestors:
        return told(result="applied")
    if job and job.status == Job.Status.FAILED:
        return told(result="failed", why_it_failed=str(job.message))
    return told(result="not applied")

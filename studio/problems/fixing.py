"""Starts the change that mends a problem."""

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext

from generation.asks import Ask
from generation.rules.file import without_rules
from generation.starters.kit import without_kit
from harness.messages import say
from modify.change import Change
from modify.plans.plan import make_plan
from modify.reported import Reported
from studio.changes.models import Turn
from studio.changes.planning import stored, working_version
from studio.changes.services import start
from studio.games.models import Game
from studio.jobs.calls import has_model
from studio.jobs.models import Job
from studio.problems.models import Problem
from studio.refusals import Refused


@transaction.atomic
def start_fix(*, problem: Problem, branches: bool = False) -> Job:
    """Asking is the confirmation, and no plan is needed. Asked again while it runs, it returns the same job."""
    game = Game.objects.select_for_update().get(pk=problem.version.game_id)
    if not (found := Problem.objects.filter(pk=problem.pk).first()):
        raise Refused("conflict", say("This problem has been removed."))
    problem, job = found, found.job
    if job and not job.ended:
        return job
    if not has_model():
        raise Refused("invalid", say("A fix needs a model, and none is connected."))
    if not problem.can_be_fixed:
        raise Refused("invalid", say("This error came with no play. Say in the chat what should change."))
    base = problem.version if branches else working_version(problem.version)
    files = base.files
    words = problem.words or gettext("Fix the error that stopped the game.")
    # The cause may lie in any file that is the game's own.
    writable = list(without_kit(without_rules(files)))
    asks = [] if problem.words else [Ask(says=words)]
    change = Change(category="behavior", intent=words, writable=writable, asks=asks)
    plan = make_plan(files, change, settings.ASSET_ORIGINS)
    problem.turn = Turn.objects.create(
        creator=game.owner, game=game, base=base, branches=branches, words=words, **stored(plan)
    )
    problem.save(update_fields=["turn"])
    reported = Reported(
        files=problem.version.files,
        play_json=problem.play_json,
        threw=bool(problem.error),
        described=bool(problem.words),
    )
    return start(problem.turn, plan, reported)

"""Keeping the build of a change that was not proved. The version says what is wrong with it."""

from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext

from generation.asks import Ask, does_not_hold
from harness.messages import say
from modify.proving.proof import Proof
from modify.state import ChangeState
from studio.changes.jobs import proof_of, version_from
from studio.games.models import Game
from studio.games.services import NewVersion
from studio.jobs.lease import Lease
from studio.jobs.lifecycle import give_version
from studio.jobs.models import Job, Step
from studio.refusals import Refused


def step_to_keep(job: Job) -> Step | None:
    """The step that played a failed change's last build fit to keep, while its evidence lasts."""
    proof = proof_of(job) if job.kind == "change" and job.status == Job.Status.FAILED and job.game_id else None
    if not (proof and proof.step and proof.findings):
        return None
    return job.steps.exclude(evidence=[]).filter(number=proof.step).first()


def keep_anyway(*, job: Job) -> Job:
    """Give the job its version. It becomes the current one unless the game has moved on. Sent twice, it acts once."""
    if job.version_id and job.status == Job.Status.FAILED:
        return job
    step, proof = step_to_keep(job), proof_of(job)
    if not (step and step.state and proof):
        raise Refused("conflict", say("This job has no build that can be kept."))
    state = ChangeState.model_validate(step.state).model_copy(update={"proof": proof})
    new = with_losses(version_from(state, Lease(job, lambda event: None), job.result), proof)
    with transaction.atomic():
        job = Job.objects.select_for_update().get(pk=job.pk)
        game = Game.objects.select_for_update().get(pk=job.game_id or 0)
        if job.version_id:
            return job
        if game.deleted_at:
            raise Refused("conflict", say("The game has been deleted."))
        if Job.objects.in_line().filter(game=game).exists():
            raise Refused("conflict", say("Another change to this game is under way. Wait for it to end."))
        give_version(job, new)
        job.save(update_fields=["version"])
    return job


def with_losses(new: NewVersion, proof: Proof) -> NewVersion:
    """The verdict shows a broken rule by itself. The other losses become asks, which stay until play clears them."""
    asks = list(new.asks or [])
    named, failing = {says for ask in asks if ask.is_missing for says in ask.rules}, {each.says for each in proof.rules}
    for rule in new.build.verdict.rules:
        if rule.status == "unreached" and rule.says in failing - named:
            asks.append(Ask(says=rule.says, rules=[rule.says], status="not_met", reason=does_not_hold(rule)))
    if proof.stopped_winning:
        reason = proof.findings[-1].message
        asks.append(Ask(says=gettext("The game can be won"), kind="win", status="not_met", reason=reason))
    return replace(new, asks=asks)

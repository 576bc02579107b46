"""Put a job that is about to begin on top of its game's current version."""

from typing import Any

from django.conf import settings

from generation.runner.outcome import Outcome
from harness.messages import Message, in_a_row, say
from modify.change import Change, ChangeError
from modify.merging import merge_files, rebase_change
from modify.plans.checks import check_change
from modify.values.constants import with_shown_names
from studio.changes.jobs import design_of
from studio.changes.models import current_version
from studio.games.models import Version
from studio.jobs.lifecycle import COLLISION, NOT_APPLICABLE, held_by
from studio.jobs.models import Job

Input = dict[str, Any]


def rebase_job(job: Job) -> Outcome | None:
    """An outcome if the job must end here.

    After a collision the job stands on the current version with the creator's values, so trying it again is the
    answer "mine all the same". One that has taken a step keeps its base, and its version will not become current.
    """
    if not (job.base_version and job.base_moved) or job.steps.exists():
        return None
    head = current_version(job.base_version.game_id)
    try:
        job.input, collision = REBASE[job.kind](job.input, job.base_version, head)
    except ChangeError as error:
        why = with_shown_names(error.message, head.files)
        message = say("This cannot be applied to version {number}. {why}", number=head.number, why=why)
        return Outcome(reason=NOT_APPLICABLE, message=message)
    job.base_version = head
    held_by(job).update(input=job.input, base_version=head)
    if collision is None:
        return None
    message = say("This collides with version {number}. {why}", number=head.number, why=collision)
    return Outcome(reason=COLLISION, message=message)


def rebase_plan(request: Input, base: Version, head: Version) -> tuple[Input, Message | None]:
    files = head.files
    change, collisions = rebase_change(Change.model_validate(request["change"]), base.files, files)
    check_change(files, change, settings.ASSET_ORIGINS)
    rebased = request | {"files": files, "change": change.model_dump(mode="json")}
    return rebased, remade(base, head) or (in_a_row(collisions) if collisions else None)


def rebase_remake(request: Input, base: Version, head: Version) -> tuple[Input, Message | None]:
    return request | {"earlierDesign": design_of(head)}, remade(base, head)


def rebase_hand_edit(request: Input, base: Version, head: Version) -> tuple[Input, Message | None]:
    files, collisions = merge_files(base.files, request["files"], head.files, f"v{head.number}")
    if files == head.files:
        raise ChangeError(say("It has this edit already."))
    if not collisions:
        return request | {"files": files}, None
    file, line = collisions[0]
    return request | {"files": files}, say(
        "Both changed the same lines, first in {file} at line {line}. Mend the files: yours follow <<<<<<<, the others "
        "follow =======. Keep the ones that you want.",
        file=file,
        line=line,
    )


def remade(base: Version, head: Version) -> Message | None:
    return say("It has another design than the game that you asked about.") if base.design != head.design else None


REBASE = {"change": rebase_plan, "create": rebase_remake, "check": rebase_hand_edit}

"""Starting, resuming and stopping batches. The page and the command both come through here."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, get_args

from django.core.exceptions import ValidationError
from django.utils import timezone

from generation.llm import Role
from generation.prompts import prompt_ids, prompt_version
from generation.runner.context import NO_MODEL
from generation.runner.outcome import Outcome
from harness.messages import say
from studio.accounts.models import User
from studio.audit.log import record
from studio.batches.ideas import Idea, golden_ideas
from studio.batches.models import Batch, Item
from studio.batches.schedule import advance_soon
from studio.database.storable import storable
from studio.endpoints.current import gateway
from studio.jobs.calls import check_model, has_model
from studio.jobs.limits import check_studio_open
from studio.refusals import Refused, one_decision_at_a_time


@dataclass(frozen=True)
class Source:
    """What a batch is made of. `fixed` holds the fields of the batch that the source decides."""

    name: str
    ideas: list[Idea]
    fixed: dict[str, str] = field(default_factory=dict)

    @property
    def hash(self) -> str:
        return hashlib.sha256(json.dumps(sorted(idea.text for idea in self.ideas)).encode()).hexdigest()


def golden_source() -> Source:
    return Source("golden.csv", golden_ideas(), {"purpose": Batch.Purpose.GOLDEN})


@one_decision_at_a_time()
def start_batch(*, by: User, source: Source, settings: dict[str, Any], afresh: bool = False) -> Batch:
    """Run the ideas, or go on with the batch that already holds them. `settings` are fields of Batch.

    A finished batch is taken up again only while the models and prompts are those that it ran with.
    """
    batch = Batch(owner=by, name=storable(source.name)[:200], ideas_hash=source.hash, **(settings | source.fixed))
    check_settings(batch)
    batch.setup = current_setup(batch.model)
    alike = {name: getattr(batch, name) for name in ("ideas_hash", "purpose", "prompt_id", "route", "model")}
    earlier = None if afresh else Batch.objects.filter(**alike).order_by("pk").last()
    if earlier and (earlier.status != "finished" or earlier.setup == batch.setup):
        Batch.objects.filter(pk=earlier.pk).update(
            **{name: settings[name] for name in Batch.LIMITS if name in settings}
        )
        return resume_batch(batch=earlier, by=by)
    batch.save()
    Item.objects.bulk_create(
        Item(
            batch=batch,
            number=number,
            idea=storable(idea.text),
            expected=idea.expected,
            design_json=idea.design and idea.design.model_dump(mode="json"),
        )
        for number, idea in enumerate(source.ideas, 1)
    )
    return resume_batch(batch=batch, by=by)


@one_decision_at_a_time()
def resume_batch(*, batch: Batch, by: User) -> Batch:
    """Run what is pending or infra. A run that is under way only has its time limit start again."""
    batch = Batch.objects.select_for_update(no_key=True).get(pk=batch.pk)
    batch.deadline = timezone.now() + timedelta(minutes=batch.minutes)
    if batch.status != "running" or not batch.run_count:
        check_studio_open()
        batch.earlier_ms, batch.run_count = batch.duration_ms, batch.run_count + 1
        batch.started_at, batch.ended_at, batch.reason, batch.message_json = timezone.now(), None, "", None
        if batch.items.decided().filter(decision__in=("pending", "infra")).exists():
            # What stopped it may have been the model, which has since been put right.
            batch.setup = current_setup(batch.model)
        record(by=by, action=say("Ran batch {batch}.", batch=batch.pk), link=batch.get_absolute_url())
    batch.save()
    advance_soon(batch.pk)
    return batch


def stop_batch(*, batch: Batch, by: User) -> None:
    """Ideas under way finish the step that they are in, so that nothing paid for is lost."""
    if batch.ask_to_stop(Outcome(reason="cancelled", message=say("The batch was stopped by hand."))):
        record(by=by, action=say("Stopped batch {batch}.", batch=batch.pk), link=batch.get_absolute_url())
        advance_soon(batch.pk)


def check_settings(batch: Batch) -> None:
    check_model(batch.model)
    if not has_model() and (batch.route == Batch.Route.CODE or batch.prompt_id):
        raise Refused("invalid", NO_MODEL)
    try:
        batch.clean_fields(exclude=["setup", "ended_at", "message_json"])
    except ValidationError as error:
        name, problems = next(iter(error.message_dict.items()))
        raise Refused(
            "invalid", say("The setting {name} is not valid. {problem}", name=name, problem=problems[0])
        ) from None


def current_setup(choice: str) -> dict[str, Any]:
    configured = gateway()
    return {
        "format": 1,
        "models": {role: configured.routes.model_for(role, choice).name for role in get_args(Role)}
        if configured
        else {},
        "prompts": {prompt_id: prompt_version(prompt_id) for prompt_id in prompt_ids()},
    }

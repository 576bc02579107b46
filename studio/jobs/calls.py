"""A job's way to the models, and the record of every call to them."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F

from generation.llm import Call, GatewayError, Limits, Models, ModelSetupError
from generation.runner.context import NO_MODEL
from harness.messages import say
from studio.accounts.models import User
from studio.database.storable import storable
from studio.endpoints.current import gateway
from studio.games.models import Game
from studio.jobs.limits import check_spending_cap
from studio.jobs.models import Job, ModelCall
from studio.jobs.table import table
from studio.refusals import Refused

Turn = Callable[[], AbstractContextManager[object]]
TEST_SECONDS = 50


def has_model() -> bool:
    return gateway() is not None


def check_model(choice: str) -> None:
    """With no model configured the choice is moot: such a job says that it ran without one."""
    if len(choice) > 200 or choice != storable(choice):
        raise Refused("invalid", say("That is not the name of a model or a stage."))
    if configured := gateway():
        try:
            configured.routes.check(choice)
        except ModelSetupError as error:
            raise Refused("invalid", error.message) from None


@transaction.atomic
def record_call(
    call: Call, *, owner: User, job: Job | None = None, step_number: int | None = None, game: Game | None = None
) -> None:
    row = ModelCall.objects.create(
        owner=owner,
        job=job,
        game=game,
        step_number=step_number,
        role=call.role,
        model=call.model,
        prompt_id=call.prompt_id,
        prompt_version=call.prompt_version,
        prompt_tokens=call.prompt_tokens,
        completion_tokens=call.completion_tokens,
        cost=call.cost_dollars,
        duration_ms=call.duration_ms,
        status=call.status,
        call_json=storable(call.model_dump(mode="json")),
    )
    # After the commit: this transaction locks the job last, and the one that ends a job locks it first.
    transaction.on_commit(partial(table().on_call, row))
    if job:
        Job.objects.filter(pk=job.pk).update(
            call_count=F("call_count") + int(call.status != "failed"),
            prompt_tokens=F("prompt_tokens") + call.prompt_tokens,
            completion_tokens=F("completion_tokens") + call.completion_tokens,
            cost=None if call.cost_dollars is None else F("cost") + call.cost_dollars,
        )


def models_for(
    owner: User,
    *,
    game: Game | None = None,
    calls: int | None = None,
    dollars: float | None = None,
    turn: Turn = nullcontext,
    **options: Any,
) -> Models | None:
    """Models whose calls are stored under `owner` and stop at the studio's cap. `options` go to `Models`.

    Outside a job, name the `game` that they are asked about, so that the calls are erased with it.
    """
    if (configured := gateway()) is None:
        return None
    home_thread = threading.current_thread()

    @contextmanager
    def capped_turn() -> Iterator[None]:
        try:
            with turn():
                try:
                    check_spending_cap()
                except Refused as refusal:
                    raise GatewayError(refusal.code, refusal.message, fatal=True) from None
                yield
        finally:
            # The player panel asks from threads of its own, whose connections nothing else would close.
            if threading.current_thread() is not home_thread:
                connection.close()

    limits = Limits(
        calls=settings.JOB_MAX_CALLS if calls is None else calls,
        dollars=settings.JOB_MAX_DOLLARS if dollars is None else dollars,
        seconds=settings.JOB_MAX_SECONDS,
    )
    options.setdefault("record", lambda call: record_call(call, owner=owner, game=game))
    return Models(configured, limits=limits, turn=capped_turn, **options)


def models_to_test(owner: User, choice: str) -> Models:
    """Models that give up before a proxy would give up on the page that waits for them."""
    deadline = time.monotonic() + TEST_SECONDS

    def give_up() -> None:
        if time.monotonic() > deadline:
            raise GatewayError("deadline", say("The test ended after {seconds} s.", seconds=TEST_SECONDS), fatal=True)

    check_model(choice)
    if (models := models_for(owner, choice=choice, interrupt=give_up)) is None:
        raise Refused("invalid", NO_MODEL)
    return models

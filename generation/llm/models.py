"""One job's access to the models."""

import logging
import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import cache, partial

from generation.llm.calls import Call, Limits, Role, count_answered
from generation.llm.drawing import Commission, Drawing, blamed
from generation.llm.errors import GatewayError, ImagesRefused, UnreadableReply
from generation.llm.exchange import INTERRUPT_EVERY_SECONDS, Exchange, Query
from generation.llm.gateway import Gateway
from generation.llm.replies import Schema, read_json
from generation.llm.routes import Model
from generation.prompts import Prompt, render
from harness.messages import say

log = logging.getLogger(__name__)

CODE_TOKENS = 16_384
OTHER_TOKENS = 8_192
# A cut reply is paid for, so the limit is raised once and by a lot.
RAISE_FACTOR = 4
LONGEST_RETRY_AFTER_SECONDS = 120
REFUSALS = ("refused", "prompt_too_long")
# Providers turn pictures down in any words and under any status.
MAYBE_ABOUT_PICTURES = (*REFUSALS, "wrong_address", "server_error")

OnText = Callable[[str], None]
Interrupt = Callable[[], None]


class Models:
    """Routes, limits, retries and records a job's questions. Several threads may ask at once.

    `record` gets every call as soon as it ends. `earlier` calls count against the limits, and each of the `reusable`
    ones answers an identical question once more, unpaid. `interrupt` is called before and during every call, and may
    raise to end it. `turn` is entered around every request.
    """

    def __init__(
        self,
        gateway: Gateway,
        *,
        choice: str = "",
        limits: Limits = Limits(),  # noqa: B008 - frozen
        record: Callable[[Call], object] = lambda call: None,
        earlier: Sequence[Call] = (),
        reusable: Sequence[Call] = (),
        interrupt: Callable[[], None] = lambda: None,
        turn: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        gateway.routes.check(choice)
        self.gateway, self.choice, self.limits = gateway, choice, limits
        self.calls = list(earlier)
        self._reusable = [call for call in reusable if call.status != "failed"]
        self._record, self._interrupt, self._turn = record, interrupt, turn
        self._started = time.monotonic() - sum(call.duration_ms for call in earlier) / 1000
        self._under_way = 0
        self._lock = threading.Lock()

    @property
    def calls_left(self) -> int:
        """A call that will be answered from its record is still to come."""
        return self.limits.calls - count_answered(self.calls) + sum(call.role != "image" for call in self._reusable)

    @property
    def image_model(self) -> Model | None:
        return self.gateway.routes.image_model(self.choice)

    def ask(self, role: Role, prompt: Prompt, *, on_text: OnText | None = None, as_json: bool = False) -> Call:
        """Get a whole reply. `on_text` is given all of the answer so far, and starts over after a retry."""
        question = Query(role, self.gateway.routes.model_for(role, self.choice), prompt, as_json, on_text)
        model, gateway = question.model, self.gateway
        usual = CODE_TOKENS if role in ("code", "fix", "rules") else OTHER_TOKENS
        most = model.max_tokens or usual * RAISE_FACTOR
        first = most if model.max_tokens or model.name in gateway.needing_room else usual
        call = self._reuse(question) or self._answer(question, first)
        dialect = gateway.dialect(model)
        ask_again = call.status == "cut" and not call.error and dialect.token_limit(most) != dialect.token_limit(first)
        if ask_again:
            call = self._reuse(question) or self._answer(question, most)
        # Thinking counts against the limit.
        if call.thought or (ask_again and call.status == "ok"):
            gateway.needing_room.add(model.name)
        if call.status == "cut":
            problem = say("it was cut off at the model's limit, after {tokens} tokens.", tokens=call.completion_tokens)
            raise UnreadableReply(call.error or problem)
        if not call.reply:
            raise UnreadableReply(say("it is empty."))
        if on_text:
            on_text(call.reply)
        return call

    def ask_json(self, role: Role, prompt: Prompt, schema: type[Schema], *, on_text: OnText | None = None) -> Schema:
        """Get a reply that fits a schema, telling the model once what was wrong with its first."""
        reply = self.ask(role, prompt, on_text=on_text, as_json=True).reply
        try:
            return read_json(reply, schema)
        except UnreadableReply as error:
            note = render("json-again", problem=str(error.problem))
        again = prompt.followed_by(reply, f"{note.fixed} {note.request}")
        return read_json(self.ask(role, again, on_text=on_text, as_json=True).reply, schema)

    def draw(
        self, commission: Commission, *, limits: Limits | None = None, interrupt: Interrupt = lambda: None
    ) -> Call:
        """Get one picture from an image model. `limits` replace the job's, and `interrupt` adds to its own."""
        call = self._reuse(commission) or self._draw(commission, limits or self.limits, interrupt)
        if call.error:
            raise UnreadableReply(call.error)
        return call

    def ping(self) -> Call:
        """Ask for one word, to see that the model can be reached."""
        return self.ask("classify", render("ping"))

    def _reuse(self, question: Query | Commission) -> Call | None:
        with self._lock:
            call = next((call for call in self._reusable if call.key == question.key), None)
            if call:
                self._reusable.remove(call)
            return call

    def _answer(self, question: Query, max_tokens: int) -> Call:
        """Ask, and after a refusal try the one change that could help. A change of dialect that worked is kept.

        Leaving out the pictures is never kept: one bad picture must not blind the reviews that follow it.
        """
        model, prompt = question.model, question.prompt
        # The clock starts with the first request, since the wait for a turn is no fault of the model.
        deadline = cache(lambda: time.monotonic() + self.gateway.patience.deadline_seconds)
        dialect = known = self.gateway.dialect(model)
        pictures, changes_left = bool(prompt.images), 5
        while True:
            body = dialect.body(model, prompt, max_tokens=max_tokens, as_json=question.as_json, pictures=pictures)
            try:
                call = self._send_with_retries(
                    partial(Exchange, self.gateway, question, body), deadline, self.limits, self._interrupt
                )
            except GatewayError as error:
                changes_left -= 1
                if error.code not in MAYBE_ABOUT_PICTURES or changes_left < 0:
                    raise
                if error.code in REFUSALS and (other := dialect.without_named_parameter(body, error)):
                    dialect = other
                elif pictures and not prompt.images_required:
                    pictures = False
                elif error.code == "refused" and "response_format" in body:
                    dialect = replace(dialect, json_mode=False)
                elif pictures and error.code == "refused":
                    raise ImagesRefused(model.name, error.said) from None
                else:
                    raise
            else:
                if dialect != known:
                    self.gateway.dialects[model.name] = dialect
                return call

    def _draw(self, commission: Commission, limits: Limits, also_interrupt: Interrupt) -> Call:
        """After a refusal, ask again without the parameters that it blames. What then worked is kept."""

        def interrupt() -> None:
            self._interrupt()
            also_interrupt()

        gateway = self.gateway
        deadline = cache(lambda: time.monotonic() + gateway.patience.wait_seconds)
        refused = gateway.refused_options.setdefault(commission.model.name, set())
        options = commission.options - refused
        while True:
            try:
                call = self._send_with_retries(
                    partial(Drawing, gateway, commission, options), deadline, limits, interrupt
                )
            except GatewayError as error:
                if error.code != "refused" or not options:
                    raise
                options = options - blamed(options, error.said)
            else:
                refused |= commission.options - options
                return call

    def _send_with_retries(
        self,
        begin: Callable[[], Exchange | Drawing],
        deadline: Callable[[], float],
        limits: Limits,
        interrupt: Interrupt,
    ) -> Call:
        patience, retries = self.gateway.patience, 0
        while True:
            try:
                return self._send(begin, deadline, limits, interrupt)
            except GatewayError as error:
                limited = error.code == "rate_limited"
                pauses = patience.rate_limit_pauses_seconds if limited else patience.retry_pauses_seconds
                if error.fatal or retries >= len(pauses) or error.retry_after_seconds > LONGEST_RETRY_AFTER_SECONDS:
                    raise
                # The spread keeps jobs that were refused together from coming back together.
                resume = time.monotonic() + max(error.retry_after_seconds, pauses[retries] * random.uniform(1, 1.25))
                if resume >= deadline():
                    raise
                retries += 1
                self._sleep_until(resume, interrupt)

    def _send(
        self,
        begin: Callable[[], Exchange | Drawing],
        deadline: Callable[[], float],
        limits: Limits,
        interrupt: Interrupt,
    ) -> Call:
        with self._allowance(limits), self._turn():
            interrupt()
            exchange = begin()
            try:
                exchange.run(deadline(), interrupt)
            except GatewayError as error:
                self._keep(exchange.call(error.message))
                raise
            except BaseException:
                # The tokens so far are paid for. Failing to note them must not hide why the job is stopping.
                with suppress(Exception):
                    self._keep(exchange.call(say("The call was interrupted.")))
                raise
            return self._keep(exchange.call())

    @contextmanager
    def _allowance(self, limits: Limits) -> Iterator[None]:
        with self._lock:
            limits.check(self.calls, under_way=self._under_way, elapsed_seconds=time.monotonic() - self._started)
            self._under_way += 1
        try:
            yield
        finally:
            with self._lock:
                self._under_way -= 1

    def _keep(self, call: Call) -> Call:
        self.calls.append(call)
        for note in filter(None, [call.error, *call.warnings]):
            log.warning("%s call: %s", call.role, note)
        self._record(call)
        return call

    def _sleep_until(self, moment: float, interrupt: Interrupt) -> None:
        while (left := moment - time.monotonic()) > 0:
            interrupt()
            time.sleep(min(left, INTERRUPT_EVERY_SECONDS))

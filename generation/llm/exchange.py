"""One request to a model: sent, read under its deadlines, measured and priced."""

import hashlib
import json
import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from generation.llm.calls import Call, Role
from generation.llm.errors import GatewayError
from generation.llm.faults import CUT_FINISHES
from generation.llm.gateway import Gateway
from generation.llm.prices import cost_dollars
from generation.llm.replies import ends_in_a_loop, has_reasoning, strip_reasoning, whole_characters
from generation.llm.request import has_images, text_messages
from generation.llm.routes import Model
from generation.llm.stream import Reading
from generation.prompts import Prompt
from harness.messages import Message, say

SHOW_EVERY_SECONDS = 0.2
INTERRUPT_EVERY_SECONDS = 0.5
USAGE_WAIT_SECONDS = 10
LOOP_BYTES = 1000
# Code may rightly repeat itself for a while, as in a tile map.
CODE_LOOP_BYTES = 6000
LOOPING = say("it was stopped because it kept repeating itself. Use a more capable model.")
MAX_REPLY_CHARS = 500_000
TOO_LONG = say("it is longer than the limit of {limit} characters.", limit=MAX_REPLY_CHARS)


@dataclass(frozen=True)
class Query:
    role: Role
    model: Model
    prompt: Prompt
    as_json: bool
    on_text: Callable[[str], None] | None

    @property
    def key(self) -> str:
        text = json.dumps([self.model.name, text_messages(self.prompt)])
        return hashlib.sha256(b"".join([text.encode(), *self.prompt.images])).hexdigest()


class Exchange:
    def __init__(self, gateway: Gateway, question: Query, body: dict[str, Any]) -> None:
        self.gateway, self.question, self.body = gateway, question, body
        self.model = question.model
        self.reading = Reading(question.model)
        self.started = time.monotonic()
        # A request that met an error before any token is free. One that we gave up on may be billed all the same.
        self.turned_away = False
        # Why we hung up on a model that was still writing.
        self.stopped: Message | None = None

    def run(self, deadline: float, interrupt: Callable[[], None]) -> None:
        """Read the reply to its end, or raise GatewayError."""
        try:
            self._read(deadline, interrupt)
            if not self.stopped:
                self.reading.end()
                self._check_length()  # A gateway that does not stream has sent it all at once.
        except GatewayError as error:
            started = self.reading.length or self.reading.usage.prompt
            self.turned_away = not started and error.code not in ("stalled", "deadline")
            # Only the usage follows the finishing chunk. Losing that is no reason to pay for the reply again.
            if not (self.reading.finish_reason and error.code in ("connection", "stalled", "deadline")):
                raise
            self.reading.check_finish()

    def _read(self, deadline: float, interrupt: Callable[[], None]) -> None:
        from generation.llm.wire import receive

        prompt, reading, on_text = self.question.prompt, self.reading, self.question.on_text
        headers = {"X-Ninegate-Role": self.question.role, "X-Ninegate-Prompt": f"{prompt.id}@{prompt.version}"}
        last_token = last_interrupt = time.monotonic()
        last_shown, shown_length = -math.inf, 0
        with closing(receive(self.model, self.body, headers)) as response:
            for data in response:
                length, now = reading.length, time.monotonic()
                reading.feed(data)
                self._check_length()
                if reading.done or self.stopped:
                    return
                if reading.length > length:  # Heartbeats are not progress.
                    last_token = now
                self._check_time(now, deadline, silent_seconds=now - last_token)
                if now - last_interrupt >= INTERRUPT_EVERY_SECONDS:
                    last_interrupt = now
                    interrupt()
                    if self._is_looping():
                        self.stopped = LOOPING
                        return
                if on_text and reading.content.tell() > shown_length and now - last_shown >= SHOW_EVERY_SECONDS:
                    last_shown, shown_length = now, reading.content.tell()
                    on_text(self._answer())

    def _check_length(self) -> None:
        if self.reading.content.tell() > MAX_REPLY_CHARS:
            self.stopped = TOO_LONG

    def _is_looping(self) -> bool:
        """A small model that falls into a loop goes on to its token limit, which can take many minutes."""
        reading = self.reading
        window = CODE_LOOP_BYTES if self.question.role in ("code", "fix") else LOOP_BYTES
        text = reading.content.getvalue() or reading.reasoning.getvalue()
        return not reading.finish_reason and ends_in_a_loop(text, window)

    def _check_time(self, now: float, deadline: float, *, silent_seconds: float) -> None:
        patience = self.gateway.patience
        if now >= deadline:
            message = say(
                "{model} did not finish its reply within {seconds} seconds. "
                "Use a faster model, or raise NINEGATE_MODEL_DEADLINE_SECONDS.",
                model=self.model.name,
                seconds=round(patience.deadline_seconds),
            )
            raise GatewayError("deadline", message)
        if silent_seconds >= (USAGE_WAIT_SECONDS if self.reading.finish_reason else patience.wait_seconds):
            message = say(
                "{model} sent nothing for {seconds} seconds. Try again later, or raise NINEGATE_MODEL_WAIT_SECONDS.",
                model=self.model.name,
                seconds=round(patience.wait_seconds),
            )
            raise GatewayError("stalled", message)

    def _answer(self) -> str:
        text = self.reading.content.getvalue()
        text = whole_characters(text[:2000] if self.stopped == TOO_LONG else text).replace("\0", "")
        return self.model.hide_key(strip_reasoning(text))

    def call(self, error: Message | None = None) -> Call:
        """The record of this exchange, as far as it got."""
        question, prompt, reading = self.question, self.question.prompt, self.reading
        call = Call(
            role=question.role,
            model=self.model.name,
            prompt_id=prompt.id,
            prompt_version=prompt.version,
            key=question.key,
            request=text_messages(prompt),
            reply=self._answer(),
            status="failed" if error else "cut" if self.stopped or reading.finish_reason in CUT_FINISHES else "ok",
            error=self.stopped or error,
            thought=reading.thinking_billed
            or bool(reading.reasoning.tell())
            or has_reasoning(reading.content.getvalue()),
            duration_ms=round((time.monotonic() - self.started) * 1000),
        )
        if self.turned_away:
            call.cost_dollars = 0
        else:
            self._count(call)
        if has_images(self.body):
            call.request[1]["content"] += "".join(f"\n[picture, {len(image)} bytes]" for image in prompt.images)
        elif prompt.images:
            call.pictures_dropped = True
            call.warnings.append(say("{model} refused the pictures, so it was asked without them.", model=call.model))
        return call

    def _count(self, call: Call) -> None:
        reported = self.reading.usage
        expected = estimate_tokens("".join(message["content"] for message in call.request))
        written = estimate_tokens(self.reading.reasoning.getvalue() + self.reading.content.getvalue())
        usage = replace(reported, prompt=reported.prompt or expected, completion=reported.completion or written)
        call.prompt_tokens, call.completion_tokens, call.cached_tokens = usage.prompt, usage.completion, usage.cached
        call.tokens_estimated = usage != reported
        if call.tokens_estimated:
            call.warnings.append(say("The gateway reported no token counts, so these are estimates."))
        if expected > 1000 and usage.prompt + usage.cached < expected * 0.6:
            call.warnings.append(
                say(
                    "{model} read {read} tokens of a prompt of about {sent}, so the server may have cut it short. "
                    "Raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH).",
                    model=call.model,
                    read=usage.prompt,
                    sent=expected,
                )
            )
        call.cost_dollars = cost_dollars(usage, self.gateway.price(self.model, usage.prompt))


def estimate_tokens(text: str) -> int:
    """About four ASCII characters make a token, and about one and a half Chinese ones."""
    ascii_characters = len(text.encode("ascii", "ignore"))
    return math.ceil(ascii_characters / 4 + (len(text) - ascii_characters) / 1.5)

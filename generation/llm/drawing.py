"""One request to an image model, through the OpenAI images API: sent, read, shrunk and priced."""

import base64
import hashlib
import json
import re
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal

from generation.llm.calls import Call
from generation.llm.errors import GatewayError
from generation.llm.exchange import estimate_tokens
from generation.llm.faults import broken_stream, fault_in_chunk
from generation.llm.gateway import Gateway
from generation.llm.prices import Usage, cost_dollars
from generation.llm.routes import Model
from generation.llm.stream import reported_dollars
from generation.prompts import Prompt
from harness.messages import ExplainedError, Message, say
from harness.untrusted.confined import TooDemanding, Unreadable
from harness.untrusted.pictures import small_picture, webp_url

Shape = Literal["sprite", "portrait", "landscape", "square"]
SIZES: dict[Shape, str] = {
    "sprite": "1024x1024",
    "square": "1024x1024",
    "portrait": "1024x1536",
    "landscape": "1536x1024",
}
# The longest side of what the call's record keeps.
SPRITE_SIDE, SCENE_SIDE = 448, 1152
MAX_REPLY_BYTES = 24 * 2**20
# For a model that is priced by the token, when the gateway counts none.
ESTIMATED_TOKENS = 4000
NO_PICTURE = say("it holds no picture that can be opened.")


@dataclass(frozen=True)
class Commission:
    model: Model
    prompt: Prompt
    shape: Shape

    @property
    def text(self) -> str:
        return f"{self.prompt.request}\n{self.prompt.fixed}"

    @property
    def key(self) -> str:
        return hashlib.sha256(json.dumps([self.model.name, self.text, self.shape]).encode()).hexdigest()

    @property
    def options(self) -> set[tuple[str, str]]:
        """The parameters that help where a model knows them. Each is refused by some model."""
        options = {("size", SIZES[self.shape]), ("response_format", "b64_json")}
        return options | {("background", "transparent")} if self.shape == "sprite" else options


def blamed(options: set[tuple[str, str]], said: str) -> set[tuple[str, str]]:
    """The options that a refusal names, or all of them if it names none."""
    return {option for option in options if re.search("|".join(option), said, re.IGNORECASE)} or options


class Drawing:
    def __init__(self, gateway: Gateway, commission: Commission, options: set[tuple[str, str]]) -> None:
        self.gateway, self.commission, self.model = gateway, commission, commission.model
        self.body = {"model": self.model.name, "prompt": commission.text, **dict(sorted(options))}
        self.started = time.monotonic()
        self.usage = Usage()
        self.turned_away = False
        self.picture = ""
        # Why an answer, which is paid for, is of no use.
        self.unusable: Message | None = None

    def run(self, deadline: float, interrupt: Callable[[], None]) -> None:
        """Get the picture, or the reason why the answer holds none, or raise GatewayError."""
        try:
            reply = self._parse(self._read(deadline, interrupt))
        except GatewayError as error:
            self.turned_away = error.code not in ("deadline", "broken_stream", "endless_stream")
            if error.code == "wrong_address":
                message = say("There is no images API at {url}.", url=self.model.base_url)
                raise GatewayError(error.code, message, fatal=True) from None
            raise
        try:
            side = SPRITE_SIDE if self.commission.shape == "sprite" else SCENE_SIDE
            self.picture = webp_url(small_picture(self._content(reply), side), quality=92)
        except ExplainedError as error:
            self.unusable = error.message
        except (Unreadable, TooDemanding, ValueError, LookupError, TypeError, AttributeError):
            self.unusable = NO_PICTURE

    def _read(self, deadline: float, interrupt: Callable[[], None]) -> bytearray:
        from generation.llm.wire import receive

        prompt, content = self.commission.prompt, bytearray()
        headers = {"X-Ninegate-Role": "image", "X-Ninegate-Prompt": f"{prompt.id}@{prompt.version}"}
        with closing(receive(self.model, self.body, headers, api="images")) as response:
            for data in response:
                content += data
                interrupt()
                if len(content) > MAX_REPLY_BYTES:
                    message = say("The gateway sent more than 24 MB for one picture of {model}.", model=self.model.name)
                    raise GatewayError("endless_stream", message, fatal=True)
                if time.monotonic() > deadline:
                    raise too_slow(self.model)
        return content

    def _parse(self, content: bytearray) -> dict[str, Any]:
        if content.lstrip().startswith(b"<"):
            raise GatewayError("wrong_address", NO_PICTURE)
        try:
            reply: dict[str, Any] = json.loads(content)
            if error := fault_in_chunk(self.model, reply):
                raise error
            counts = reply.get("usage") or {}
            self.usage = Usage(
                prompt=max(0, int(counts.get("input_tokens") or counts.get("prompt_tokens") or 0)),
                completion=max(0, int(counts.get("output_tokens") or counts.get("completion_tokens") or 0)),
                dollars=reported_dollars(counts),
            )
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            raise broken_stream(self.model) from None
        return reply

    def _content(self, reply: dict[str, Any]) -> bytes:
        from generation.llm.wire import fetch_picture

        first = (reply.get("data") or reply["images"])[0]  # SiliconFlow has its own name for the list.
        if first.get("b64_json") or first["url"].startswith("data:"):
            return base64.b64decode((first.get("b64_json") or first["url"]).rpartition(",")[2])
        return fetch_picture(self.model, first["url"], MAX_REPLY_BYTES)

    def call(self, error: Message | None = None) -> Call:
        """The record of this request. Its reply is the picture, as a data: URL."""
        commission = self.commission
        call = Call(
            role="image",
            model=self.model.name,
            prompt_id=commission.prompt.id,
            prompt_version=commission.prompt.version,
            key=commission.key,
            request=[{"role": "user", "content": commission.text}],
            reply=self.picture,
            status="failed" if error else "cut" if self.unusable else "ok",
            error=error or self.unusable,
            duration_ms=round((time.monotonic() - self.started) * 1000),
            cost_dollars=0,
        )
        if not self.turned_away:
            usage, price = self.usage, self.gateway.price(self.model, self.usage.prompt)
            if price and price.output and not usage.completion:
                usage = Usage(estimate_tokens(commission.text), ESTIMATED_TOKENS, dollars=usage.dollars)
                call.tokens_estimated = True
                call.warnings.append(say("The gateway reported no token counts, so these are estimates."))
            call.prompt_tokens, call.completion_tokens = usage.prompt, usage.completion
            call.cost_dollars = cost_dollars(usage, price)
        return call


def too_slow(model: Model) -> GatewayError:
    """It is not asked again, since a picture that nobody waited for may be billed all the same."""
    return GatewayError("deadline", say("{model} did not draw in time.", model=model.name), fatal=True)

"""Putting a reply together from the bytes of a stream. The SDK's own reader drops `error:` lines and heartbeats."""

import io
import json
import math
from typing import Any

from generation.llm.errors import GatewayError
from generation.llm.faults import broken_stream, fault, fault_in_chunk, fault_in_finish, wrong_address
from generation.llm.prices import Usage
from generation.llm.routes import Model
from harness.messages import say

# Each token comes in an envelope of a few hundred bytes, so this is well above the longest honest reply.
MAX_STREAM_BYTES = 64 * 2**20


class Reading:
    """What has arrived of one reply."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.content = io.StringIO()
        self.reasoning = io.StringIO()
        self.finish_reason = ""
        self.usage = Usage()
        self.thinking_billed = False
        self.done = False
        self._size = 0
        self._unfinished_line = bytearray()
        self._other_lines: list[str] = []

    @property
    def length(self) -> int:
        return self.content.tell() + self.reasoning.tell()

    def feed(self, data: bytes) -> None:
        self._size += len(data)
        if self._size > MAX_STREAM_BYTES:
            message = say("The gateway sent more than 64 MB for one reply of {model}.", model=self.model.name)
            raise GatewayError("endless_stream", message, fatal=True)
        self._unfinished_line += data
        if b"\n" in data:
            # Split as bytes: a character may span two reads, and str.splitlines would also break at U+2028.
            *lines, self._unfinished_line = self._unfinished_line.split(b"\n")
            for line in lines:
                self._read_line(line.decode(errors="replace").strip())

    def end(self) -> None:
        """Read what is left once the response is over."""
        self.feed(b"\n")
        if self._other_lines and not self.finish_reason and not self.length:
            body = "\n".join(self._other_lines)
            if body.startswith("<"):
                raise wrong_address(self.model)
            self._read_chunk(body)  # Some gateways ignore `stream`, or send an error as plain JSON.
        self.check_finish()

    def check_finish(self) -> None:
        if error := fault_in_finish(self.model, self.finish_reason):
            raise error

    def _read_line(self, line: str) -> None:
        name, _, value = line.partition(":")
        value = value.strip()
        if name == "error":
            raise fault(self.model, 500, value)
        if name == "data" and value == "[DONE]":
            self.done = True
        elif name == "data" and value:
            self._read_chunk(value)
        elif name not in ("", "data", "event", "id", "retry"):
            self._other_lines.append(line)

    def _read_chunk(self, text: str) -> None:
        try:
            chunk = json.loads(text)
            if error := fault_in_chunk(self.model, chunk):
                raise error
            self._read_usage(chunk.get("usage") or {})
            for choice in (chunk.get("choices") or [])[:1]:
                # MiniMax repeats the whole reply as `message` in its last chunk.
                part = choice.get("delta") or ({} if self.content.tell() else choice.get("message")) or {}
                self.content.write(part.get("content") or "")
                self.reasoning.write(part.get("reasoning_content") or part.get("reasoning") or "")
                self.finish_reason = (choice.get("finish_reason") or self.finish_reason).lower()
        except (ValueError, TypeError, AttributeError, LookupError, OverflowError, RecursionError):
            raise broken_stream(self.model) from None

    def _read_usage(self, usage: dict[str, Any]) -> None:
        details, last = usage.get("prompt_tokens_details") or {}, self.usage
        prompt = int(usage.get("prompt_tokens") or last.prompt)
        completion = int(usage.get("completion_tokens") or last.completion)
        # Gemini bills its thinking, but counts it in the total only.
        unlisted = max(0, int(usage.get("total_tokens") or 0) - prompt - completion) if prompt else 0
        self.thinking_billed |= bool(unlisted or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens"))
        dollars = reported_dollars(usage)
        self.usage = Usage(
            prompt=prompt,
            completion=completion + unlisted,
            cached=int(details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or last.cached),
            cache_write=int(details.get("cached_creation_tokens") or last.cache_write),
            image=int(details.get("image_tokens") or last.image),
            dollars=last.dollars if dollars is None else dollars,
        )


def reported_dollars(usage: dict[str, Any]) -> float | None:
    """OpenRouter's `cost`. With a key of the user's own it is only a fee, and the provider bills the rest."""
    cost = usage.get("cost")
    if not isinstance(cost, int | float) or not 0 <= cost < math.inf:
        return None
    upstream = (usage.get("cost_details") or {}).get("upstream_inference_cost") if usage.get("is_byok") else 0
    return cost + (upstream or 0)

"""Putting a reply together from the bytes of a stream. The SDK's own reader drops `error:` lines and heartbeats."""

import json
from typing import Any

from generation.llm.errors import GatewayError
from generation.llm.faults import fault, fault_in_chunk, wrong_address
from generation.llm.prices import Usage
from generation.llm.routes import Model
from harness.messages import say

# Each token comes in an envelope of a few hundred bytes, so this is well above the longest honest reply.
MAX_STREAM_BYTES = 64 * 2**20


class Reading:
    """What has arrived of one reply."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.content = ""
        self.reasoning = ""
        self.finish_reason = ""
        self.usage = Usage()
        self.done = False
        self._size = 0
        self._unfinished_line = b""
        self._other_lines: list[str] = []

    @property
    def length(self) -> int:
        return len(self.content) + len(self.reasoning)

    def feed(self, data: bytes) -> None:
        self._size += len(data)
        if self._size > MAX_STREAM_BYTES:
            message = say("The gateway sent more than 64 MB for one reply of {model}.", model=self.model.name)
            raise GatewayError("endless_stream", message, fatal=True)
        # Split as bytes: a character may span two reads, and str.splitlines would also break at U+2028.
        *lines, self._unfinished_line = (self._unfinished_line + data).split(b"\n")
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
        """Raise unless the model itself finished the reply. `[DONE]` is no proof: new-api adds it to broken streams."""
        if self.finish_reason == "content_filter":
            message = say("The content filter of {model} stopped the reply. Reword the idea.", model=self.model.name)
            raise GatewayError("filtered", message, fatal=True)
        if self.finish_reason in ("", "error", "abort", "network_error", "insufficient_system_resource"):
            raise self._broken()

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
                part = choice.get("delta") or ({} if self.content else choice.get("message")) or {}
                self.content += part.get("content") or ""
                self.reasoning += part.get("reasoning_content") or part.get("reasoning") or ""
                self.finish_reason = choice.get("finish_reason") or self.finish_reason
        except (ValueError, TypeError, AttributeError, LookupError):
            raise self._broken() from None

    def _read_usage(self, usage: dict[str, Any]) -> None:
        details = usage.get("prompt_tokens_details") or {}
        self.usage = Usage(
            prompt=int(usage.get("prompt_tokens") or self.usage.prompt),
            completion=int(usage.get("completion_tokens") or self.usage.completion),
            cached=int(details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens") or self.usage.cached),
            cache_write=int(details.get("cached_creation_tokens") or self.usage.cache_write),
            image=int(details.get("image_tokens") or self.usage.image),
        )

    def _broken(self) -> GatewayError:
        message = say("The reply of {model} broke off before its end. Try again later.", model=self.model.name)
        return GatewayError("broken_stream", message)

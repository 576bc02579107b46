"""The body of a chat request, and the changes to it that may get past a refusal."""

import base64
import io
import re
from dataclasses import dataclass, replace
from typing import Any

from PIL import Image

from generation.llm.errors import GatewayError
from generation.llm.routes import Model
from generation.prompts import Prompt

LIMIT_WORDS = re.compile(r"max[_ ]?(completion_|new_|output_?)?tokens|in the completion|output tokens", re.IGNORECASE)
JSON_WORDS = re.compile(r"response_format|json[_ ](object|mode)", re.IGNORECASE)
# Qwen refuses a picture with a side of 10 px or less, or 200 times as long as it is wide.
SHORTEST_SIDE = 32
LONGEST_RATIO = 100


@dataclass(frozen=True)
class Dialect:
    """The parameters that a model takes. With no `limit_name`, the server chooses the reply's limit."""

    json_mode: bool = True
    limit_name: str = "max_tokens"
    most_tokens: int | None = None

    def token_limit(self, wanted: int) -> int | None:
        return min(wanted, self.most_tokens or wanted) if self.limit_name else None

    def body(self, model: Model, prompt: Prompt, *, max_tokens: int, as_json: bool, pictures: bool) -> dict[str, Any]:
        messages: list[dict[str, Any]] = list(text_messages(prompt))
        if pictures:
            parts = [{"type": "image_url", "image_url": {"url": _data_url(image)}} for image in prompt.images]
            messages[1] = {"role": "user", "content": [{"type": "text", "text": prompt.request}, *parts]}
        body = {"model": model.name, "messages": messages, "stream": True, "stream_options": {"include_usage": True}}
        if limit := self.token_limit(max_tokens):
            body[self.limit_name] = limit
        if as_json and self.json_mode:
            body["response_format"] = {"type": "json_object"}
        return body

    def without_named_parameter(self, body: dict[str, Any], refusal: GatewayError) -> "Dialect | None":
        """The dialect that avoids the parameter which the refusal names, by its name or its value."""
        said, limit = refusal.said, body.get(self.limit_name)
        numbers = [int(number) for number in re.findall(r"\d{4,9}", said)]
        if "response_format" in body and JSON_WORDS.search(said):
            return replace(self, json_mode=False)
        if "max_tokens" in body and "max_completion_tokens" in said and "support" in said:
            return replace(self, limit_name="max_completion_tokens")
        if not (limit and (LIMIT_WORDS.search(said) or limit in numbers)):
            return None
        ceilings = [number for number in numbers if 2000 <= number < limit]
        if ceilings and refusal.code != "prompt_too_long":
            return replace(self, most_tokens=max(ceilings))
        # How much room a prompt leaves only the server knows, and with no limit it gives all of it.
        return replace(self, limit_name="")


def text_messages(prompt: Prompt) -> list[dict[str, str]]:
    messages = [{"role": "system", "content": prompt.fixed}, {"role": "user", "content": prompt.request}]
    for reply, correction in prompt.corrections:
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": correction}]
    return messages


def has_images(body: dict[str, Any]) -> bool:
    return any(isinstance(message["content"], list) for message in body["messages"])


def _data_url(image: bytes) -> str:
    with Image.open(io.BytesIO(image)) as picture:
        kind, least = picture.get_format_mimetype(), max(SHORTEST_SIDE, max(picture.size) // LONGEST_RATIO)
        if min(picture.size) < least:
            padded = picture.convert("RGBA").crop((0, 0, max(picture.width, least), max(picture.height, least)))
            padded.save(file := io.BytesIO(), "PNG")
            kind, image = "image/png", file.getvalue()
    return f"data:{kind};base64,{base64.b64encode(image).decode()}"

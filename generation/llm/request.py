"""The body of a chat request, fitted to what each model has been seen to accept."""

import base64
import io
import re
from dataclasses import dataclass
from typing import Any

from PIL import Image

from generation.llm.faults import TOO_LONG
from generation.prompts import Prompt

LIMIT_WORDS = re.compile(r"max[_ ]?(completion_|new_|output_?)?tokens|in the completion", re.IGNORECASE)
JSON_WORDS = re.compile(r"response_format|json[_ ](object|mode)", re.IGNORECASE)
IMAGE_WORDS = re.compile(r"image|vision|multi-?modal|content.{0,30}string|图片", re.IGNORECASE)


@dataclass
class Habits:
    """What a model accepts. It starts hopeful and learns from refusals."""

    json_mode: bool = True
    images: bool = True
    limit_name: str = "max_tokens"
    most_tokens: int | None = None

    def adjust(self, body: dict[str, Any], said: str) -> bool:
        """Learn from the refusal of this body. False if it names nothing that can be changed."""
        limit = body.get("max_tokens") or body.get("max_completion_tokens")
        if "response_format" in body and JSON_WORDS.search(said):
            self.json_mode = False
        elif "max_tokens" in body and "max_completion_tokens" in said and "support" in said:
            self.limit_name = "max_completion_tokens"
        elif limit and LIMIT_WORDS.search(said):
            ceilings = [int(number) for number in re.findall(r"\d+", said) if 1000 <= int(number) < limit]
            if ceilings and not TOO_LONG.search(said):
                self.most_tokens = max(ceilings)
            else:
                self.limit_name = ""
        elif has_images(body) and IMAGE_WORDS.search(said):
            self.images = False
        else:
            return False
        return True

    def token_limit(self, wanted: int) -> int | None:
        return min(wanted, self.most_tokens or wanted) if self.limit_name else None

    def body(self, model: str, prompt: Prompt, *, max_tokens: int, as_json: bool) -> dict[str, Any]:
        messages: list[dict[str, Any]] = list(text_messages(prompt))
        if prompt.images and self.images:
            pictures = [{"type": "image_url", "image_url": {"url": _data_url(image)}} for image in prompt.images]
            messages[1] = {"role": "user", "content": [{"type": "text", "text": prompt.request}, *pictures]}
        body = {"model": model, "messages": messages, "stream": True, "stream_options": {"include_usage": True}}
        if limit := self.token_limit(max_tokens):
            body[self.limit_name] = limit
        if as_json and self.json_mode:
            body["response_format"] = {"type": "json_object"}
        return body


def text_messages(prompt: Prompt) -> list[dict[str, str]]:
    messages = [{"role": "system", "content": prompt.fixed}, {"role": "user", "content": prompt.request}]
    for reply, correction in prompt.corrections:
        messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": correction}]
    return messages


def has_images(body: dict[str, Any]) -> bool:
    return any(isinstance(message["content"], list) for message in body["messages"])


def _data_url(image: bytes) -> str:
    with Image.open(io.BytesIO(image)) as picture:
        return f"data:{picture.get_format_mimetype()};base64,{base64.b64encode(image).decode()}"

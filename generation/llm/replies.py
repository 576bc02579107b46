"""Finding the answer in what a model wrote."""

import json
import re
from bisect import bisect
from typing import Any, TypeVar

import json_repair
from pydantic import BaseModel, ValidationError

from generation.llm.errors import UnreadableReply
from harness.messages import say

Schema = TypeVar("Schema", bound=BaseModel)

OPENING_TAG = re.compile(r"\s*<(think|thinking)>")
# Without an opening tag, a closing one counts only where code would not have it: with no quote or code after it.
LONE_CLOSING_TAG = re.compile(r"""(?<!["'`])</think(?:ing)?>(?=[ \t]*(?:\r?\n|\{|```|\Z))""")
FENCE = re.compile(r"^[ \t]*```", re.MULTILINE)
JSON_BLOCK = re.compile(r"^[ \t]*```(?:json)?[ \t]*\r?\n(\s*\{.*?)^[ \t]*```", re.MULTILINE | re.DOTALL | re.IGNORECASE)
# json-repair's time can grow with the square of the length.
LONGEST_MENDED = 12_000


def strip_reasoning(text: str) -> str:
    """Drop the reasoning that leads a reply. Reasoning that never ends leaves nothing; tags inside code stay."""
    if opening := OPENING_TAG.match(text):
        return text.partition(f"</{opening[1]}>")[2].strip()
    fences = [fence.start() for fence in FENCE.finditer(text)]
    for closing in LONE_CLOSING_TAG.finditer(text):
        inside_a_fence = bisect(fences, closing.start()) % 2
        if not inside_a_fence:
            return text[closing.end() :].strip()
    return text.strip()


def has_reasoning(text: str) -> bool:
    return strip_reasoning(text) != text.strip()


def parse_json(text: str) -> dict[str, Any]:
    """Read the JSON object in a reply. Quotes and commas may be mended; words and numbers never change."""
    blocks = JSON_BLOCK.findall(text)
    if blocks:
        text = blocks[-1]
    start, end = text.find("{"), text.rfind("}")
    if not 0 <= start < end:
        raise UnreadableReply(say("it holds no complete JSON object."), text)
    try:
        return _well_formed(json.loads(text[start : end + 1], strict=False))
    except (ValueError, RecursionError) as error:
        problem = say("its JSON is not valid ({error}).", error=str(error))
    mended = _mend(text[start : end + 1])
    if mended is None:
        raise UnreadableReply(problem, text)
    return _well_formed(mended)


def read_json(text: str, schema: type[Schema]) -> Schema:
    """Read the JSON object in a reply into a pydantic model."""
    try:
        return schema.model_validate(parse_json(text))
    except ValidationError as error:
        raise UnreadableReply(say("its JSON does not fit ({errors}).", errors=list_errors(error)), text) from None


def list_errors(error: ValidationError) -> str:
    """One line naming each wrong field, without the values."""
    return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}".removeprefix(": ") for each in error.errors())


def ends_in_a_loop(text: str, window_bytes: int) -> bool:
    """Whether the end of the text is one passage, said five times or more."""
    tail = text[-window_bytes:].encode(errors="replace")[-window_bytes:]
    return len(tail) == window_bytes and tail[: window_bytes * 4 // 5] in tail[1:]


def whole_characters(text: str) -> str:
    """JSON escapes can spell half of a surrogate pair, which nothing can store. Halves are joined or replaced."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _well_formed(value: dict[str, Any]) -> dict[str, Any]:
    return json.loads(whole_characters(json.dumps(value, ensure_ascii=False)))


def _mend(source: str) -> dict[str, Any] | None:
    if len(source) > LONGEST_MENDED:
        return None
    # json-repair would close an unfinished list, and so turn half of the findings into all of them.
    if source.count("{") != source.count("}") or source.count("[") != source.count("]"):
        return None
    try:
        mended = json_repair.loads(source, skip_json_loads=True)
    except (ValueError, RecursionError):
        return None
    if isinstance(mended, dict) and _words(json.dumps(mended, ensure_ascii=False)) == _words(source):
        return mended
    return None


def _words(source: str) -> str:
    return re.sub(r"\\[nrt]|[^\w.-]", "", source).lower()

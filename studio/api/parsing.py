"""Reading JSON that any database can then store."""

import re
from codecs import BOM_UTF8
from itertools import islice
from typing import Annotated, Any

from pydantic import Field
from pydantic_core import from_json

Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
# Parsed and checked, a value takes up to a kilobyte, and it can be written in two bytes.
MAX_VALUES = 100_000
STRING_OR_MARK = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[,\[{]', re.DOTALL)


def has_too_many_values(text: bytes) -> bool:
    return next(islice(STRING_OR_MARK.finditer(text), MAX_VALUES, None), None) is not None


def read_json(text: str | bytes) -> Any:
    """Raises ValueError. Unlike the standard parser it refuses NaN, half a surrogate pair and endless nesting."""
    content = text.encode() if isinstance(text, str) else text.removeprefix(BOM_UTF8)
    if has_too_many_values(content):
        raise ValueError(f"it has over {MAX_VALUES:,} strings, commas and brackets")
    try:
        return from_json(content, allow_inf_nan=False)
    except ValueError as error:
        raise ValueError(f"it is not JSON in UTF-8 ({error})") from None

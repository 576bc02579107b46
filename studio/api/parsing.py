"""Reading JSON that any database can then store."""

from typing import Annotated, Any

from pydantic import Field
from pydantic_core import from_json

Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*$")]


def read_json(text: str | bytes) -> Any:
    """Raises ValueError. Unlike the standard parser it refuses NaN, half a surrogate pair and endless nesting."""
    try:
        text = text.decode("utf-8-sig") if isinstance(text, bytes) else text
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise ValueError(f"it is not JSON in UTF-8 ({error})") from None

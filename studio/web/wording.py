"""Messages from the packages that know nothing of Django, in the reader's language."""

from typing import Any

from django.utils.translation import gettext

from harness.messages import Message
from studio.web.libraries import QUOTING_VALUES, recognise


def translate(message: Message | dict[str, Any]) -> str:
    """Takes a message or its stored JSON. A template that the catalogue lacks stays in English."""
    message = Message.model_validate(message)
    values = {name: translate_value(name, value) for name, value in message.values.items()}
    # gettext answers the empty string with the catalogue's header.
    return gettext(message.template).format_map(values) if message.template else ""


def translate_value(name: str, value: Message | str | float) -> str | float:
    if isinstance(value, Message):
        return translate(value)
    if isinstance(value, str) and name in QUOTING_VALUES:
        return "; ".join(translate(known) if (known := recognise(part)) else part for part in value.split("; "))
    return value

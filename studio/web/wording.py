"""Messages from the packages that know nothing of Django, in the reader's language."""

from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext, override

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


def as_message(label: object) -> Message:
    """A label marked with `gettext_lazy`, as a message that can be stored and translated later."""
    with override("en"):
        return Message(template=str(label))


def clock_time(moment: datetime) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M:%S}"

"""An uploaded sound or tune becomes a data: URL, and any sound's address is checked."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from generation.review.contents import read_data_url
from harness.messages import say
from harness.untrusted.confined import TooDemanding, Unreadable
from harness.untrusted.sounds import Silent, TooLong, check_sound, small_sound
from modify.change import ChangeError
from modify.pictures import data_url
from modify.values.sounds import TUNE

MAX_UPLOAD_BYTES = 12 * 1024 * 1024
MAX_TUNE_SECONDS = 240
MAX_EFFECT_SECONDS = 10


def max_seconds(id: str) -> int:
    return MAX_TUNE_SECONDS if id == TUNE else MAX_EFFECT_SECONDS


@contextmanager
def explained(name: str, id: str) -> Iterator[None]:
    try:
        yield
    except TooLong:
        raise ChangeError(say("{name} lasts over {limit} seconds.", name=name, limit=max_seconds(id))) from None
    except Silent:
        raise ChangeError(say("{name} is silent.", name=name)) from None
    except (Unreadable, TooDemanding):
        raise ChangeError(say("{name} is not a whole MP3, M4A, WAV, Ogg or FLAC sound.", name=name)) from None


def sound_url(name: str, content: bytes, id: str) -> str:
    """Encoded afresh, so that every browser plays it and nothing but its sound reaches the game."""
    if len(content) > MAX_UPLOAD_BYTES:
        raise ChangeError(say("{name} is too large; the limit is 12 MB.", name=name))
    with explained(name, id):
        return data_url("audio/mpeg", small_sound(content, max_seconds(id)))


# A plan is checked when it is made, tried and confirmed, and each decoding starts a process.
@lru_cache(maxsize=2)
def check_sound_address(id: str, address: str) -> None:
    """Raise ChangeError unless this is a sound in a data: URL, or empty."""
    if not address:
        return
    if not (address.startswith("data:audio/") and ";base64," in address[:80]):
        raise ChangeError(say("{name} needs a data:audio/ URL in base64.", name=id))
    try:
        _, content = read_data_url(address)
    except ValueError:
        raise ChangeError(say("The data: URL of {name} is broken.", name=id)) from None
    with explained(id, id):
        check_sound(content, max_seconds(id))

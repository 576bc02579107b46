"""Where callbacks may go."""

import httpx2
from django.conf import settings


def origin_of(address: str) -> tuple[str, str, int | None]:
    """Parsed by the library that sends, so that the check and the request cannot disagree about the host."""
    url = httpx2.URL(address)
    return url.scheme, url.host, url.port


def is_allowed(address: str) -> bool:
    try:
        return origin_of(address) in map(origin_of, settings.CALLBACK_ORIGINS)
    except (httpx2.InvalidURL, UnicodeError):
        return False

"""Which web addresses belong to an allowed origin."""

from collections.abc import Iterable


def origin_of(url: str) -> str | None:
    """`scheme://host[:port]` as a browser spells it, or None for anything but a plain HTTP address.

    It is parsed by the library that sends, so that the check and the request cannot disagree about the host.
    """
    import httpx2  # Slow to import, and most commands never get here.

    try:
        parsed = httpx2.URL(url)
    except (httpx2.InvalidURL, UnicodeError):
        return None
    is_plain = parsed.scheme in ("http", "https") and parsed.raw_host and b"%" not in parsed.raw_host
    # A browser ends the host at a backslash, and the library does not.
    if not is_plain or "\\" in url.split("/")[2] or not 0 <= (parsed.port or 0) < 2**16:
        return None
    default_port = ":443" if parsed.scheme == "https" else ":80"
    return f"{parsed.scheme}://{parsed.netloc.decode().lower().removesuffix(default_port)}"


def is_allowed(url: str, origins: Iterable[str]) -> bool:
    return (origin := origin_of(url)) is not None and origin in map(origin_of, origins)

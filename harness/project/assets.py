"""Fetches a game's images from the allowed origins, so that they can go into its bundle."""

import base64
import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache

from harness.messages import HarnessError, say
from harness.origins import is_allowed
from harness.project.files import Files
from harness.project.literals import SOUND_PREFIX, NotLiteral, asset_addresses, read_literal
from harness.project.sprites import EMOJI
from harness.project.validate import InvalidGame

MAX_IMAGE_BYTES = 8 * 1024 * 1024
MAX_TOTAL_BYTES = 16 * 1024 * 1024
MAX_IMAGES = 100
TIMEOUT_SECONDS = 20
KEEP_SECONDS = 300  # Previews and repairs of one game follow each other closely.


def image_addresses(files: Files) -> dict[str, str]:
    """BASE_URL, and the addresses in IMAGE_FILES that are not computed."""
    addresses = {}
    for key, node in asset_addresses(files["assets.js"]).items():
        with suppress(NotLiteral):
            addresses[key] = str(read_literal(node).value)
    return {key: address for key, address in addresses.items() if not key.startswith(SOUND_PREFIX)}


def _urls(files: Files) -> Iterator[str]:
    addresses = image_addresses(files)
    base = addresses.pop("BASE_URL", "")
    for address in addresses.values():
        if not address.startswith("data:") and not EMOJI.fullmatch(address):
            yield address if re.match(r"\w+://", address) else base + address


@lru_cache(maxsize=16)
def _fetch(url: str, _period: int) -> str | None:
    """A data: URL, or None if there is no image at that address. A redirect could leave the origin, so it is none."""
    import httpx2  # Few games need it, and it is slow to import.

    deadline, content = time.monotonic() + TIMEOUT_SECONDS, bytearray()
    try:
        with httpx2.stream("GET", url, timeout=TIMEOUT_SECONDS) as response:
            if response.is_server_error or response.status_code == 429:
                response.raise_for_status()
            if response.status_code != 200:
                return None
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MAX_IMAGE_BYTES:
                    raise InvalidGame("build", [say("The image {url} is over the limit of 8 MB.", url=url)])
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("too slow")
    except httpx2.InvalidURL:
        return None
    except httpx2.HTTPError as error:
        raise HarnessError(say("The image {url} could not be fetched: {error}", url=url, error=str(error))) from error
    # Browsers recognise every other format by its bytes.
    kind = "svg+xml" if "svg" in response.headers.get("content-type", "") else "png"
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def fetch_images(files: Files, origins: Sequence[str]) -> dict[str, str]:
    """By URL, the images of IMAGE_FILES that an allowed origin serves. The rest will fail gate A."""
    urls = [url for url in dict.fromkeys(_urls(files)) if is_allowed(url, origins)] if origins else []
    too_much = InvalidGame("build", [say("A game may fetch 100 images, of 16 MB in all.")])
    if len(urls) > MAX_IMAGES:
        raise too_much
    period, images = int(time.time() // KEEP_SECONDS), {}
    with ThreadPoolExecutor(6) as pool:
        for url, image in zip(urls, pool.map(lambda url: _fetch(url, period), urls), strict=True):
            if image:
                images[url] = image
            if sum(map(len, images.values())) * 3 // 4 > MAX_TOTAL_BYTES:
                pool.shutdown(cancel_futures=True)
                raise too_much
    return images

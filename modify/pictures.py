"""Pictures as sprites: an upload or a drawing becomes a data: URL, and any address is checked."""

import base64
import io
from collections.abc import Sequence
from xml.parsers import expat

from PIL import Image

from generation.art.cutout import cut_out
from generation.art.easel import BACKDROP_SIDE
from generation.art.subjects import is_backdrop
from generation.review.contents import read_data_url
from harness.messages import say
from harness.origins import is_allowed
from harness.project.sprites import sprite_address
from harness.untrusted.confined import TooDemanding, Unreadable
from harness.untrusted.pictures import TooManyPixels, small_picture, webp_url
from modify.change import ChangeError, Evidence

MAX_UPLOAD_BYTES = 8 * 1024 * 1024
MAX_SIDE = 512
CROPPING_SIDE = 1280
MAX_ATTACHED = 4
SVG_NAMESPACE = "http://www.w3.org/2000/svg"


def open_picture(name: str, content: bytes, side: int = MAX_SIDE) -> Image.Image:
    try:
        return small_picture(content, side)
    except TooManyPixels:
        message = say("{name} is too large; the limit is 64 million pixels.", name=name)
    except TooDemanding:
        message = say(
            "{name} is not a whole picture, or takes too much memory to open. "
            "Save it again at 3,000 pixels a side or less.",
            name=name,
        )
    except Unreadable:
        message = say("{name} is not a whole PNG, JPEG, GIF, WebP, BMP, AVIF or HEIC picture.", name=name)
    raise ChangeError(message)


def open_upload(name: str, content: bytes, side: int) -> Image.Image:
    if len(content) > MAX_UPLOAD_BYTES:
        raise ChangeError(say("{name} is too large; the limit is 8 MB.", name=name))
    picture = open_picture(name, content, side)
    if not picture.getbbox():
        raise ChangeError(
            say("{name} is wholly transparent. Of an animation, only the first frame is used.", name=name)
        )
    return picture


def sprite_url(name: str, content: bytes, *, key: str = "") -> str:
    """An uploaded picture, shrunk and encoded afresh so that nothing but its pixels reaches the game."""
    return webp_url(open_upload(name, content, BACKDROP_SIDE if is_backdrop(key) else MAX_SIDE))


def for_cropping(name: str, content: bytes, *, without_background: bool = False) -> str:
    """An upload with pixels to spare for zooming in, or else its figure alone."""
    picture = (
        cut_out(open_upload(name, content, MAX_SIDE))
        if without_background
        else open_upload(name, content, CROPPING_SIDE)
    )
    return webp_url(picture, quality=92)


def attachments(addresses: Sequence[str]) -> Evidence:
    """The pictures that came with a creator's words, each as a data: URL."""
    if len(addresses) > MAX_ATTACHED:
        raise ChangeError(say("Up to {limit} pictures can go with your words.", limit=MAX_ATTACHED))
    pictures = []
    for number, address in enumerate(addresses, 1):
        name = f"#{number}"
        try:
            _, content = read_data_url(address)
        except ValueError:
            raise ChangeError(say("The data: URL of {name} is broken.", name=name)) from None
        picture = open_upload(name, content, MAX_SIDE)
        picture.info.clear()
        picture.save(png := io.BytesIO(), "PNG")
        pictures.append(png.getvalue())
    return Evidence(pictures=pictures, attached=len(pictures))


def svg_url(svg: str) -> str:
    """A browser shows an SVG file only if it names its namespace, which models often leave out."""
    named = svg if SVG_NAMESPACE in svg else svg.replace("<svg", f'<svg xmlns="{SVG_NAMESPACE}"', 1)
    return data_url("image/svg+xml", named.encode(errors="replace"))


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def check_svg(name: str, content: bytes) -> None:
    """With no tree, which would take fifty times the room of the text."""
    parser, root = expat.ParserCreate(namespace_separator=" "), []

    def note_root(tag: str, attributes: object) -> None:
        root.append(tag)
        parser.StartElementHandler = None

    parser.StartElementHandler = note_root
    try:
        is_svg = b"<!ENTITY" not in content and parser.Parse(content, True) and root == [f"{SVG_NAMESPACE} svg"]
    except (expat.ExpatError, ValueError, LookupError):
        is_svg = False
    if not is_svg:
        raise ChangeError(say("{name} is not a well-formed SVG picture.", name=name))


def check_address(name: str, address: str, base_url: str, asset_origins: Sequence[str]) -> None:
    """Raise ChangeError unless this is an emoji or a picture in a data: URL, or leads to an allowed origin."""
    if sprite_address(address):
        return
    if address.startswith("data:"):
        try:
            media_type, content = read_data_url(address)
        except ValueError:
            raise ChangeError(say("The data: URL of {name} is broken.", name=name)) from None
        if media_type == "image/svg+xml":
            check_svg(name, content)
        else:
            open_picture(name, content)
    elif "://" in address:
        check_origin(name, address, asset_origins)
    elif base_url and address:
        check_origin(name, base_url + address, asset_origins)
    else:
        raise ChangeError(
            say("{name} needs one emoji, a data: URL, a full URL, or a file name with BASE_URL set.", name=name)
        )


def check_origin(name: str, url: str, asset_origins: Sequence[str]) -> None:
    if not is_allowed(url, asset_origins):
        allowed = ", ".join(asset_origins) or say("none; an admin sets them with NINEGATE_ASSET_ORIGINS")
        raise ChangeError(say("{name} must point to an allowed origin ({allowed}).", name=name, allowed=allowed))

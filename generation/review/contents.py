"""Everything in a finished game that a player could be shown: its texts and its pictures."""

import base64
import io
import re
from urllib.parse import unquote_to_bytes

from generation.starters.kit import without_kit
from harness.messages import ExplainedError, say
from harness.project.files import BOT_FILE, SPEC_FILE, Files
from harness.project.literals import SOUND_FILES, read_string
from harness.project.syntax import parse, walk
from harness.project.toolchain import script
from harness.untrusted.confined import TooDemanding, Unreadable
from harness.untrusted.pictures import small_picture

BASE64_PICTURE = re.compile(r"data:[\w/+.;=-]*;base64,[A-Za-z0-9+/=]{16,}")
SOUND_URL = "data:audio/"
NO_SOUND_FILES = re.compile(r'export const SOUND_FILES = \{(\s*\w+: "",)*\s*\};')
COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}")
LONGEST_SIDE_PIXELS = 768


def game_contents(files: Files, bundle: str) -> tuple[list[str], list[bytes]]:
    """The texts, among them the source of each SVG, and the other pictures as PNG.

    Pictures from an asset origin are only in the bundle.
    """
    strings = [
        read_string(node)
        for name, source in without_kit(files).items()
        if name not in (SPEC_FILE, BOT_FILE)
        for node in walk(parse(source).root_node)
        if node.is_named and node.type in ("string", "template_string")
    ]
    texts = [text for text in strings if not text.startswith(("data:", "./")) and not COLOUR.fullmatch(text)]
    # The engine brings a picture of its own, its font.
    bundled = [url for url in BASE64_PICTURE.findall(bundle) if url not in script("host")]
    pictures = []
    urls = list(dict.fromkeys([*(text for text in strings if text.startswith("data:")), *bundled]))
    for url in urls:
        if url.startswith(SOUND_URL):
            continue
        try:
            _, content = read_data_url(url)
        except ValueError:
            continue  # It is only the start of an address, which code completes.
        if b"<svg" in content[:2000] and content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
            drawing = content.decode(errors="replace")
            urls += [inner for inner in BASE64_PICTURE.findall(drawing) if inner not in urls]
            texts.append(BASE64_PICTURE.sub("", drawing))
        elif content:
            pictures.append(as_png(content))
    return texts, pictures


def has_own_sounds(files: Files) -> bool:
    """Whether the game may play a sound file. Only a table of empty entries shows that it does not."""
    return any(SOUND_URL in source or SOUND_FILES in NO_SOUND_FILES.sub("", source) for source in files.values())


def read_data_url(url: str) -> tuple[str, bytes]:
    """Its media type and its content. Raises ValueError."""
    header, _, body = url.removeprefix("data:").partition(",")
    encoded = header.strip().lower().endswith("base64")
    content = base64.b64decode(unquote_to_bytes(body.partition("#")[0])) if encoded else unquote_to_bytes(body)
    return header.partition(";")[0], content


def as_png(content: bytes) -> bytes:
    png = io.BytesIO()
    try:
        small_picture(content, LONGEST_SIDE_PIXELS).save(png, "PNG")
    except (Unreadable, TooDemanding):
        raise ExplainedError(say("The game has a picture that cannot be opened for review.")) from None
    return png.getvalue()

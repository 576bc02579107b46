"""Decodes a picture of any size down to a small one."""

import io
from contextlib import suppress

from PIL import AvifImagePlugin, Image, ImageCms, ImageOps

from harness.untrusted.confined import TooDemanding, Unreadable, one_at_a_time, run_confined

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "AVIF")
MAX_PIXELS = 64_000_000
MAX_SIDE = 32_768
# Up to here a picture is cheap, and not worth a process.
SMALL_PIXELS = 1024 * 1024
BAND_PIXELS = 1024 * 1024


class TooManyPixels(TooDemanding):
    pass


def small_picture(content: bytes, side: int) -> Image.Image:
    """All of a picture, as RGBA within `side` pixels, the way up and in the colours that a viewer shows.

    Raises Unreadable or TooDemanding.
    """
    with one_at_a_time:
        try:
            picture = Image.open(io.BytesIO(content), formats=FORMATS)
            pixels, longest, kind = picture.width * picture.height, max(picture.size), str(picture.format)
            if pixels > MAX_PIXELS:
                raise TooManyPixels
            if longest > MAX_SIDE:
                raise TooDemanding
            # An AVIF wraps a video frame, which may be larger than it says.
            if pixels <= SMALL_PIXELS and kind != "AVIF":
                return _decoded(picture, side)
        except Image.DecompressionBombError:
            raise TooManyPixels from None
        except (OSError, RuntimeError, SyntaxError, ValueError):  # The AVIF decoder raises RuntimeError.
            raise Unreadable from None
        del picture
        return Image.open(io.BytesIO(run_confined(_shrink, content, kind, str(side), str(longest))), formats=["PNG"])


def _shrink(content: bytes, kind: str, side: str, longest: str) -> bytes:
    """Any failure counts as TooDemanding, since most decoders report a lack of memory as a broken file."""
    AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    if kind in ("PNG", "WEBP"):
        content = _streamed(content, kind, int(side), int(longest))
    picture = _decoded(Image.open(io.BytesIO(content)), int(side))
    picture.info.clear()
    picture.save(png := io.BytesIO(), "PNG", compress_level=0)
    return png.getvalue()


def _streamed(content: bytes, kind: str, side: int, longest: int) -> bytes:
    """Pillow would hold all of a PNG, and a WebP four times over. libvips shrinks them as it reads."""
    import pyvips

    scale = {"scale": min(1, 2 * side / longest)} if kind == "WEBP" else {}
    picture = pyvips.Image.new_from_buffer(content, "", access="sequential", fail_on="error", **scale)
    small = picture.thumbnail_image(side, size="down")
    return bytes(small.pngsave_buffer(compression=0, keep="icc"))


def _decoded(picture: Image.Image, side: int) -> Image.Image:
    picture.draft(None, (side, side))
    picture.load()
    small = _reduced(picture, max(1, max(picture.size) // (2 * side)))
    small.thumbnail((side, side))
    small.info["exif"] = picture.getexif().tobytes()
    ImageOps.exif_transpose(small, in_place=True)
    return _in_srgb(small, picture.info.get("icc_profile"))


def _reduced(picture: Image.Image, factor: int) -> Image.Image:
    """A band at a time, since a change of mode copies all that it is given."""
    width, height = picture.size
    mode = "CMYK" if picture.mode == "CMYK" else "RGBA"  # Its profile needs the inks as they are.
    small = Image.new(mode, (-(-width // factor), -(-height // factor)))
    rows = factor * max(1, BAND_PIXELS // width // factor)
    for top in range(0, height, rows):
        band = picture.crop((0, top, width, min(top + rows, height)))
        if band.mode == "I;16":
            # Pillow clips 16-bit grey to white instead of scaling it.
            band = band.point(lambda grey: grey / 256)
        small.paste(band.convert(mode).reduce(factor), (0, top // factor))
    return small


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    """Phones save in Display P3 and print tools in CMYK. Like a browser, this ignores a profile that does not fit."""
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb, mode = ImageCms.createProfile("sRGB"), "RGB" if picture.mode == "CMYK" else "RGBA"
            picture = ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, outputMode=mode) or picture
    return picture.convert("RGBA")

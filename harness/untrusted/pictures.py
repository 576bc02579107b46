"""Decodes a picture of any size down to a small one, and encodes that afresh."""

import base64
import io
from collections.abc import Callable
from contextlib import suppress

from PIL import AvifImagePlugin, Image, ImageCms, ImageOps

from harness.untrusted.confined import TooDemanding, Unreadable, one_at_a_time, run_confined

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "AVIF")
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")
MAX_PIXELS = 64_000_000
MAX_SIDE = 32_768
# Up to here a picture is cheap, and not worth a process.
SMALL_PIXELS = 1024 * 1024
BAND_PIXELS = 1024 * 1024
# Shrinking is smoothest from twice the final size, but the picture in between must fit beside the whole one.
LONGEST_BETWEEN = 2048


class TooManyPixels(TooDemanding):
    pass


def small_picture(content: bytes, side: int) -> Image.Image:
    """All of a picture, as RGBA within `side` pixels, the way up and in the colours that a viewer shows.

    Raises Unreadable or TooDemanding.
    """
    with one_at_a_time:
        if content[4:8] == b"ftyp" and any(brand in content[8:32] for brand in HEIC_BRANDS):
            return Image.open(io.BytesIO(run_confined(_shrink_heic, content, str(side))), formats=["PNG"])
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


def webp_url(picture: Image.Image, quality: int = 85) -> str:
    """A data: URL with nothing in it but the pixels."""
    # Few colours mean drawn art, whose edges lossy coding would smear.
    picture.save(file := io.BytesIO(), "WEBP", quality=quality, lossless=picture.getcolors() is not None)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


def _shrink(content: bytes, kind: str, side: str, longest: str) -> bytes:
    """Any failure counts as TooDemanding, since most decoders report a lack of memory as a broken file."""
    AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    if kind in ("PNG", "WEBP"):
        content = _streamed(content, kind, int(side), int(longest))
    return _as_png(_decoded(Image.open(io.BytesIO(content)), int(side)))


def _shrink_heic(content: bytes, side: str) -> bytes:
    """Read from libheif's own buffer, which is upright already. A copy in Pillow would more than double the memory."""
    import pi_heif

    pi_heif.options.DECODE_THREADS = 1
    try:
        photo = pi_heif.open_heif(io.BytesIO(content), remove_stride=False)
    except (ValueError, SyntaxError, EOFError):
        raise Unreadable from None
    pixels, stride = photo.data, photo.stride

    def band(top: int, bottom: int) -> Image.Image:
        rows = bytes(pixels[top * stride : bottom * stride])
        return Image.frombytes(photo.mode, (photo.size[0], bottom - top), rows, "raw", photo.mode, stride)

    return _as_png(_in_srgb(_reduced(photo.size, "RGBA", band, int(side)), photo.info.get("icc_profile")))


def _as_png(picture: Image.Image) -> bytes:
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
    mode = "CMYK" if picture.mode == "CMYK" else "RGBA"  # Its profile needs the inks as they are.
    small = _reduced(picture.size, mode, lambda top, bottom: picture.crop((0, top, picture.width, bottom)), side)
    small.info["exif"] = picture.getexif().tobytes()
    ImageOps.exif_transpose(small, in_place=True)
    return _in_srgb(small, picture.info.get("icc_profile"))


def _reduced(size: tuple[int, int], mode: str, read: Callable[[int, int], Image.Image], side: int) -> Image.Image:
    """A band at a time, since a change of mode copies all that it is given."""
    width, height = size
    factor = max(1, max(size) // (2 * side), min(max(size) // side, -(-max(size) // LONGEST_BETWEEN)))
    small = Image.new(mode, (-(-width // factor), -(-height // factor)))
    rows = factor * max(1, BAND_PIXELS // width // factor)
    for top in range(0, height, rows):
        band = read(top, min(top + rows, height))
        if band.mode == "I;16":
            # Pillow clips 16-bit grey to white instead of scaling it.
            band = band.point(lambda grey: grey / 256)
        small.paste(band.convert(mode).reduce(factor), (0, top // factor))
    small.thumbnail((side, side))
    return small


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    """Phones save in Display P3 and print tools in CMYK. Like a browser, this ignores a profile that does not fit."""
    if profile:
        with suppress(ImageCms.PyCMSError):
            srgb, mode = ImageCms.createProfile("sRGB"), "RGB" if picture.mode == "CMYK" else "RGBA"
            picture = ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, outputMode=mode) or picture
    return picture.convert("RGBA")

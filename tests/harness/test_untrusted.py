import io
import sys

import pytest
from PIL import Image, ImageCms

from harness.untrusted.confined import MEMORY_MB, TooDemanding
from harness.untrusted.pictures import small_picture

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


def saved(picture, format, **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "AVIF"])
def test_a_large_picture_keeps_its_way_up_and_its_colours(format):
    picture = Image.new("RGB", (1600, 800), "lime")
    picture.paste("blue", (800, 0, 1600, 800))
    (turned := Image.Exif())[0x0112] = 6
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    green_is_red = srgb.replace(b"rXYZ", b"swap").replace(b"gXYZ", b"rXYZ").replace(b"swap", b"gXYZ")

    small = small_picture(saved(picture, format, exif=turned, icc_profile=green_is_red, speed=10, method=0), 100)

    assert small.size == (50, 100)
    assert [*small.getpixel((25, 9)), *small.getpixel((25, 90))] == pytest.approx([*RED, *BLUE], abs=12)


@pytest.mark.parametrize(
    ("format", "mode", "colour", "seen"),
    [("PNG", "I;16", 0x8000, (128, 128, 128, 255)), ("PNG", "LA", (0, 100), (0, 0, 0, 100)), ("GIF", "P", "red", RED)],
)
def test_a_large_picture_keeps_its_greys_and_its_transparency_to_the_last_row(format, mode, colour, seen):
    small = small_picture(saved(Image.new(mode, (1501, 1501), colour), format), 100)

    assert small.getpixel((99, 99)) == pytest.approx(seen, abs=1)


def test_a_png_larger_than_the_cap_is_read_and_a_cut_one_is_not():
    picture = Image.new("RGB", (8000, 8000), "red")
    assert picture.width * picture.height * 3 > MEMORY_MB * 2**20
    content = saved(picture, "PNG", compress_level=1)

    assert small_picture(content, 100).getpixel((99, 99)) == RED
    with pytest.raises(TooDemanding):
        small_picture(content[:50_000], 100)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps a process's memory.")
def test_a_picture_that_must_be_held_whole_meets_the_cap():
    content = bytearray(saved(Image.new("RGB", (8, 8)), "JPEG", progressive=True, subsampling=0))
    size = content.index(b"\xff\xc2") + 5
    content[size : size + 4] = (2000).to_bytes(2) * 2
    assert small_picture(bytes(content), 100).size == (100, 100)

    content[size : size + 4] = (8000).to_bytes(2) * 2
    with pytest.raises(TooDemanding):
        small_picture(bytes(content), 100)

import pytest
from PIL import Image, ImageCms

from generation.review.contents import read_data_url
from modify.change import ChangeError, Edit
from modify.pictures import MAX_UPLOAD_BYTES, open_picture, sprite_url
from modify.plans.patch import read_patch
from modify.values.constants import read_constants
from modify.values.matching import rank_constants
from modify.values.readers import is_read
from tests.support.changes import GEMS, picture_file

CDN = "https://cdn.example.com"
TEXT = {"title": "a", "won": "b", "lost": "c", "spare": "d"}


def patched(kind, id, value, mode="deterministic", files=GEMS, **payload):
    patch = {"target": {"kind": kind, "id": id}, "payload": {"value": value, **payload}}
    return read_patch(mode, patch, files, asset_origins=[CDN])


@pytest.mark.parametrize(
    ("kind", "id", "value", "reason"),
    [
        ("config", "NOPE", 1, "core.js has no constant NOPE"),
        ("config", "TEXT.nope", "x", "core.js has no constant TEXT.nope"),
        ("config", "ROUND_MS", "19000; alert(1)", "ROUND_MS must be a number, not text"),
        ("config", "ROUND_MS", True, "ROUND_MS must be a number, not true or false"),
        ("config", "ROUND_MS", 60001, "ROUND_MS must be from 2000 to 60000, not 60001"),
        ("config", "ROUND_MS", float("nan"), "ROUND_MS must be a finite number"),
        ("config", "ROUND_MS", 4000.0, "ROUND_MS already has that value"),
        ("config", "ROUND_MS", None, "payload.value must hold the new value of ROUND_MS"),
        ("config", "CAVE_COLOR", "darkish", "CAVE_COLOR must be a colour"),
        ("config", "TEXT.title", "a\0", "TEXT.title holds a character that is not text"),
        ("config", "TEXT", TEXT | {"__proto__": "x"}, "TEXT has no part __proto__"),
        ("config", "TEXT", {"title": "a"}, "The new TEXT lacks lost, spare, won"),
        ("config", "OLD_SPEED", 6, "Nothing in the game reads OLD_SPEED"),
        ("level", "LAYOUT", ["#", 5], "LAYOUT.1 must be text, not a number"),
        ("asset", "hero", "x.png", "assets.js has no hero. It has: BASE_URL, gem"),
        ("asset", "gem", 5, "gem must be text"),
        ("asset", "gem", "gem.png", "gem needs one emoji, a data: URL"),
        ("asset", "gem", "data:text/html,<b>", "gem is not a whole PNG"),
        ("asset", "gem", "data:image/svg+xml,<svg", "gem is not a well-formed SVG"),
        ("asset", "gem", f"{CDN}.example.org/gem.png", "gem must point to an allowed origin"),
        ("asset", "BASE_URL", "https://elsewhere.example/", "BASE_URL must point to an allowed origin"),
        ("behavior", None, 1, "modifyMode deterministic does not go with target.kind behavior"),
        ("sound", "A", 1, "modifyPatch.target.kind"),
    ],
)
def test_a_bad_value_is_refused_by_name(kind, id, value, reason):
    with pytest.raises(ChangeError, match=reason):
        patched(kind, id, value)


@pytest.mark.parametrize(
    ("kind", "id", "value"),
    [
        ("config", "ROUND_MS", 60000),
        ("config", "CAVE_COLOR", "rgba(0, 0, 90, 0.5)"),
        ("config", "TEXT", TEXT),
        ("level", "LAYOUT", ["#"] * 7),
        ("asset", "BASE_URL", f"{CDN}/art/"),
    ],
)
def test_a_good_value_becomes_an_edit(kind, id, value):
    assert patched(kind, id, value).edits == [Edit(kind=kind, id=id, value=value)]


def test_it_refuses_an_unknown_mode_two_values_for_one_name_and_a_computed_constant():
    with pytest.raises(ChangeError, match="modifyMode must be deterministic or regenerate-module, not 'magic'"):
        patched("config", "ROUND_MS", 5000, mode="magic")
    with pytest.raises(ChangeError, match=r"TEXT\.won is given two values"):
        patched("config", "TEXT", TEXT, also=[{"id": "TEXT.won", "value": "x"}])
    with pytest.raises(ChangeError, match="TWICE is computed"):
        patched("config", "TWICE", 1, files=GEMS | {"core.js": "export const TWICE = 2 * 2;"})


@pytest.mark.parametrize(
    ("code", "read"),
    [
        ("import { A } from './core.js'; // A", set()),
        ("import { A as B } from './core.js'; f({ B });", {"A"}),
        ("import * as C from './core.js'; f(C.T.x, 'A', other.A);", {"T.x"}),
        ("import * as C from './core.js'; const { A } = C;", {"A"}),
        ("import * as C from './core.js'; f(C[name]);", {"A", "T.x", "T.y", "L.0"}),
        ("import { T, L } from './core.js'; f(T[key], L.map(g));", {"T.x", "T.y", "L.0"}),
        ("import { DOUBLE } from './core.js'; f(DOUBLE);", {"A"}),
    ],
)
def test_it_knows_which_constants_the_game_reads(code, read):
    core = "export const A = 1; export const DOUBLE = A * 2; export const T = { x: 1, y: 2 }; export const L = [1];"
    files = {"core.js": core, "game-logic.js": code, "bot.js": "import { A } from './core.js'; f(A);"}
    assert {id for id in ("A", "T.x", "T.y", "L.0") if is_read(files, Edit(id=id, value=0))} == read


def test_a_picture_that_is_never_asked_for_is_not_read():
    other = Edit(kind="asset", id="other", value="")
    assert not is_read(GEMS, other)
    assert is_read(GEMS | {"more.js": "ctx.getImage(name);"}, other)


def uploaded(content):
    return open_picture("", read_data_url(sprite_url("photo", content))[1])


@pytest.mark.parametrize(
    ("format", "mode"), [("PNG", "RGBA"), ("JPEG", "CMYK"), ("GIF", "P"), ("WEBP", "RGB"), ("BMP", "L")]
)
def test_an_upload_is_shrunk_whatever_its_format(format, mode):
    assert uploaded(picture_file((1200, 600), "white", format, mode)).size == (512, 256)


def test_an_upload_keeps_its_transparency_its_greys_and_the_way_up_that_the_camera_noted():
    turned = Image.Exif()
    turned[0x0112] = 6
    assert uploaded(picture_file((40, 20), format="JPEG", exif=turned)).size == (20, 40)
    assert uploaded(picture_file(colour=(9, 9, 9, 100), mode="RGBA")).getpixel((0, 0)) == (9, 9, 9, 100)
    assert uploaded(picture_file(colour=0x8000, mode="I;16")).getpixel((0, 0)) == (128, 128, 128, 255)


def test_an_upload_is_read_through_its_colour_profile_and_a_broken_profile_is_ignored():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_is_green = srgb.replace(b"rXYZ", b"swap").replace(b"gXYZ", b"rXYZ").replace(b"swap", b"gXYZ")
    for profile, seen in ((red_is_green, (0, 255, 0, 100)), (b"broken", (255, 0, 0, 100))):
        content = picture_file(colour=(255, 0, 0, 100), mode="RGBA", icc_profile=profile)
        assert uploaded(content).getpixel((0, 0)) == pytest.approx(seen, abs=2)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"<svg/>", "not a whole PNG"),
        (picture_file()[:-40], "not a whole PNG"),
        (picture_file(format="AVIF").replace(b"av01", b"junk"), "not a whole PNG"),
        (bytes(MAX_UPLOAD_BYTES + 1), "8 MB"),
        (picture_file((9000, 9000), 0, mode="1"), "64 million pixels"),
        (picture_file(colour=(9, 9, 9, 0), mode="RGBA"), "wholly transparent"),
    ],
    ids=["svg", "cut", "avif", "bytes", "pixels", "invisible"],
)
def test_a_bad_upload_is_refused_by_name(content, reason):
    with pytest.raises(ChangeError, match=f"photo .*{reason}"):
        sprite_url("photo", content)


LABELS = """
export const A = 1; // {0}
export const B = 1; // {1}
export const C = 1; // {2}
export const D = 1; // {3}
export const E = '#fff'; // {4}
export const F = '#fff'; // {5}
export const G = 1; // {6}
"""
ENGLISH = ("Overall speed", "Round length", "Fall speed", "Hero size", "Sky", "Hero", "Lives")
CHINESE = ("整体速度", "每局时长", "下落速度", "主角大小", "天空", "主角", "生命数")


@pytest.mark.parametrize("labels", [ENGLISH, CHINESE])
@pytest.mark.parametrize(
    ("words", "best"),
    [
        ("things falling faster", "C"),
        ("下落快一点", "C"),
        ("the hero is too dark", "F"),
        ("主角太暗了", "F"),
        ("a bigger player", "D"),
        ("多给几条命", "G"),
        ("Shorter rounds", "B"),
        ("背景换成蓝色", "E"),
    ],
)
def test_the_best_label_comes_first_in_either_language(labels, words, best):
    constants = read_constants({"core.js": LABELS.format(*labels)})
    assert rank_constants(words, list(constants.values()))[0].id == best

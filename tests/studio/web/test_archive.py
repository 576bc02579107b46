import io
import stat
import struct
import tracemalloc
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.project.files import REQUIRED_FILES, ProjectError
from studio.web.archive import read_zip, write_zip

PROJECT = {name: f"\ufeff// {name} 小猫\r\n" for name in REQUIRED_FILES}


def zipped(entries, method=ZIP_DEFLATED):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def under(prefix):
    return {prefix + name: text for name, text in PROJECT.items()}


def read(content):
    return read_zip(io.BytesIO(content))


def test_a_download_reads_back_byte_for_byte_and_has_its_page_at_the_top():
    content = write_zip(PROJECT, "<p>page")
    assert read(content) == PROJECT
    assert ZipFile(io.BytesIO(content)).read("index.html") == b"<p>page"


@pytest.mark.parametrize("prefix", ["", "./", "/", "cat/", "My Games/cat (2)/", "cat\\", "小猫/", "../"])
def test_it_finds_the_project_in_any_folder(prefix):
    assert read(zipped(under(prefix))) == PROJECT


def test_it_leaves_alone_what_is_not_the_project():
    litter = ["__MACOSX/cat/._game-logic.js", "cat/._core.js", "cat/.DS_Store", "cat/evidence/x.js", "cat/Thumbs.db"]
    assert read(zipped({"cat/": "", **under("cat/"), **dict.fromkeys(litter, b"\0\xff")})) == PROJECT


def test_it_reads_names_as_macos_and_chinese_windows_write_them():
    content = zipped({**under("FFFF/"), "FFFF/NNNNNN.js": ""})
    content = content.replace(b"FFFF", "小猫".encode("gbk")).replace(b"NNNNNN", "工具".encode())
    assert read(content) == {**PROJECT, "工具.js": ""}


def link(name):
    entry = ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def with_password(content):
    flags = content.index(b"PK\x01\x02") + 8
    return content[:flags] + b"\x01" + content[flags + 1 :]


REFUSALS = {
    "not a ZIP file": b"Rar!\x1a\x07",
    "no game-logic.js": zipped({"index.html": ""}),
    r"more than one project \(a/, b/\)": zipped({**under("a/"), **under("b/")}),
    "lacks core.js": zipped({name: "" for name in REQUIRED_FILES if name != "core.js"}),
    "core.js twice": zipped({**PROJECT, "./core.js": ""}),
    "core.js is not UTF-8": zipped({**PROJECT, "core.js": "接住".encode("gbk")}),
    "extra.js must be a plain file": zipped({**PROJECT, link("extra.js"): "core.js"}),
    "limit is 4 MB": zipped({**PROJECT, "big.js": " " * 5_000_000}),
    "limit is 50": zipped({**PROJECT, **{f"part{n}.js": "" for n in range(50)}}),
    "has a password": with_password(zipped(PROJECT)),
    "Deflate": zipped(PROJECT, ZIP_BZIP2),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_its_cause(cause):
    with pytest.raises(ProjectError, match=cause):
        read(REFUSALS[cause])


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_zip_is_refused_or_read_right(data):
    content = bytearray(zipped(PROJECT))
    content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        files = read(bytes(content))
    except ProjectError:
        return
    assert files == PROJECT


@pytest.mark.parametrize("cause", ["damaged", "over 20,000 files"])
def test_a_zip_that_lies_or_swarms_is_refused_in_little_memory(cause):
    if cause == "damaged":
        content = bytearray(zipped({**PROJECT, "big.js": b" " * 30_000_000}))
        struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 100)
    else:
        content = zipped({**PROJECT, **{str(number): "" for number in range(20_000)}}, ZIP_STORED)
    tracemalloc.start()
    try:
        with pytest.raises(ProjectError, match=cause):
            read(bytes(content))
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()

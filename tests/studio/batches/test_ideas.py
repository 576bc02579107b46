import csv
import io
import re
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from harness.messages import ExplainedError
from studio.batches.ideas import golden_ideas, read_ideas

IDEAS = ["a cat, a dog; a fish", "小猫接住掉下来的鱼", 'the "big" one']


def read(name, content):
    return [idea.text for idea in read_ideas(name, content if isinstance(content, bytes) else content.encode())]


def table(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ideas.txt", "\r\n \r\n".join(IDEAS)),
        ("ideas.txt", "\n".join(["```text", *IDEAS, "```"])),
        ("ideas.txt", "\r".join(["idea", *IDEAS])),
        ("ideas.txt", table([["id", "idea"], *enumerate(IDEAS)], "\t")),
        ("IDEAS.CSV", table([["三月的创意", ""], [], ["编号", "创意"], ["", ""], *enumerate(IDEAS)], ";")),
        ("ideas.csv", "sep=,\n" + table([[" Idea ", "note", ""], *([idea, "two\nlines"] for idea in IDEAS)])),
        ("ideas.csv", "\n".join(["idea", *IDEAS])),
    ],
)
def test_files_as_people_save_them_give_the_same_ideas(name, text, encoding):
    assert read(name, text.encode(encoding)) == IDEAS


def test_western_windows_text_is_not_taken_for_chinese():
    assert read("ideas.txt", "don’t drop the café’s cups".encode("cp1252")) == ["don’t drop the café’s cups"]


@settings(max_examples=50)
@given(
    st.lists(st.text('ab猫 ,;"\t\n|', min_size=1, max_size=12).filter(str.strip), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_ideas_come_back_from_a_spreadsheet(ideas, delimiter):
    text = table([["n", "idea", "note"], *([n, idea, idea] for n, idea in enumerate(ideas))], delimiter)
    words = [[line.split() for line in idea.split("\n") if line.strip()] for idea in ideas]
    assert [[line.split(" ") for line in idea.split("\n")] for idea in read("ideas.csv", text)] == words


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.txt", " \n\n", "no ideas"),
        ("a.csv", "", "no ideas"),
        ("a.csv", "id,idea\n", "no ideas"),
        ("a.csv", "id,text\n1,a cat", "no column headed idea"),
        ("a.csv", "idea,创意\na cat,猫", "two columns"),
        ("a.csv", "id,idea\n1,a cat\n2,a cat, a dog", "Line 3 has more cells"),
        ("a.csv", 'id,idea\n1,"a cat\n2,a dog\n', "quotes on line 2"),
        ("a.txt", "a cat\n" + "x" * 20_001, "line 2 is over the limit of 20000"),
        ("a.txt", "a cat\n" * 1001, "at most 1000"),
        ("a.txt", b"x" * (8 * 2**20 + 1), "8 MB"),
        ("a.xlsx", b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00\xff\xfe", "Save it as CSV"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as .xlsx"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_with_certainty_is_refused_by_name(name, content, named):
    with pytest.raises(ExplainedError, match=named):
        read(name, content)


def test_the_golden_list_has_forty_ideas_in_both_languages_with_vague_and_unsafe_ones():
    ideas = golden_ideas()
    assert len({idea.text for idea in ideas}) == 40
    kinds = {(idea.text.isascii(), idea.expected) for idea in ideas}
    assert kinds == {(english, expected) for english in (True, False) for expected in ("accept", "kill", "")}


def workbook(sheets, edit=lambda name, part: part):
    """A sheet whose name starts with a dot is hidden. `edit` changes the XML as another program would write it."""
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title.startswith(".") else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    with ZipFile(saved) as source, ZipFile(edited := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as target:
        for name in source.namelist():
            target.writestr(name, edit(name, source.read(name)))
    return edited.getvalue()


def test_a_workbook_gives_the_longest_idea_whole():
    assert read("ideas.xlsx", workbook({"one": [["idea"], ["鱼" * 20_000]]})) == ["鱼" * 20_000]


def test_a_workbook_as_people_keep_it_gives_its_ideas():
    def as_others_write(name, part):
        part = re.sub(rb'<dimension ref="[^"]*"', b'<dimension ref="A1"', part)
        return re.sub(rb'(<c r="C7")><f>(.*?)</f><v ?/?>(</v>)?', rb'\1 t="str"><f>\2</f><v>worked out</v>', part)

    rows = [
        ["创意"],
        [],
        [None, "编号", " Idea "],
        [None, 1, "two_x000D_\nlines"],
        [],
        [None, 2, 2048],
        [None, 3, "=D7"],
    ]
    sheets = {
        "说明": [["Read me"]],
        ".old": [["idea"], ["dropped"]],
        "三月": rows + [[None, 4, idea] for idea in IDEAS],
    }

    assert read("创意.XLSX", workbook(sheets, as_others_write)) == ["two\nlines", "2048", "worked out", *IDEAS]


@pytest.mark.parametrize(
    ("sheets", "named"),
    [
        ({"a": [["a cat"], ["a dog"]]}, "No sheet of a.xlsx has a column headed"),
        ({"a": [["idea", "创意"], ["a cat", "猫"]]}, "two columns"),
        ({"a": [["idea"], ["a cat"]], "b": [["idea"], ["a dog"]]}, "sheets a and b"),
        ({"a": [["idea"], ["a cat"], ["=B3"]]}, "formula on line 3"),
        ({"a": [["idea"], ["#REF!"]]}, "formula on line 2"),
        ({"a": [["idea"], ["x" * 30_000]]}, "line 2 is over the limit"),
    ],
)
def test_a_workbook_that_is_unclear_is_refused_by_name(sheets, named):
    with pytest.raises(ExplainedError, match=named):
        read("a.xlsx", workbook(sheets))


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps a process's memory.")
def test_a_small_workbook_that_unpacks_to_millions_of_styles_meets_the_cap():
    swollen = workbook({}, lambda name, part: part.replace(b"</cellXfs>", b"<xf/>" * 4_000_000 + b"</cellXfs>"))

    with pytest.raises(ExplainedError, match="too much memory"):
        read("a.xlsx", swollen)

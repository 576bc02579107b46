import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
    assert read("ideas.csv", text) == [" ".join(idea.split()) for idea in ideas]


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
        ("a.txt", "a cat\n" + "x" * 2001, "line 2 is over the limit of 2000"),
        ("a.txt", "a cat\n" * 1001, "at most 1000"),
        ("a.txt", b"x" * (8 * 2**20 + 1), "8 MB"),
        ("a.xlsx", b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00\xff\xfe", "Save it as CSV"),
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

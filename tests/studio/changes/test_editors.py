"""Which values are tables and grids, and what a paste becomes."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from modify.change import ChangeError
from studio.changes.controls import control_of, tunable_constants
from studio.changes.editors.cells import split_cells
from studio.changes.editors.pasting import read_paste
from studio.changes.editors.tables import columns_of

WORDS = columns_of(["cat"], {})
PAIRS = columns_of([{"word": "cat", "meaning": "猫"}], {})
WAVES = columns_of([{"foe": "ant", "count": 3}], {})
BY_INDEX = columns_of([{"q": "?", "options": ["a", "b", "c"], "answer": 0}], {})
BY_TEXT = columns_of([{"question": "?", "answer": "a", "wrong": ["b", "c"]}], {})
FRUIT = [["apple", "苹果"], ["ice cream", "冰淇淋"]]


def controls(source):
    return {each.id: control_of(each) for each in tunable_constants({"core.js": f"export const {source}"})}


@pytest.mark.parametrize(
    ("source", "widgets"),
    [
        ("A = ['cat', 'dog', 'pig'];", "table"),
        ("LEVEL_WORDS = ['APPLE', 'PAPER', 'PEARL'];", "table"),
        ("LEVELS = ['Level 1', 'Level 2', 'Level 3'];", "table"),
        ("SUMS = ['1 + 2', '2 + 2', '1 + 1'];", "table"),
        ("A = [{ n: 3, gap: 2 }, { n: 5, gap: 1 }]; // Waves [1..9]", "table"),
        ("A = ['#fff', '#ff0'];", "colour colour"),
        ("A = [1, 'a'];", "lines"),
        ("A = ['####', '#@ #', '###'];", "tiles"),
        ("BRICKS = ['RRGG', 'BBRR'];", "tiles"),
        ("A = [['.o.', '...'], ['..', '.x']];", "tiles"),
        ("A = [`\n###\n#@#\n`, `\n##\n#@\n`];", "tiles"),
        ("MAP = [[1, 1, 1], [1, 0, 2], [1, 1, 1]];", "tiles"),
        ("A = [{ name: 'First', rows: ['###', '#@#'] }];", "tiles"),
        ("A = { easy: ['###', '#@#'], words: ['cat', 'dog'], tower: { cost: 5 } };", "tiles table slider"),
    ],
)
def test_a_list_is_a_table_and_a_drawing_is_a_grid(source, widgets):
    assert [control.widget for control in controls(source).values()] == widgets.split()


def test_a_legend_names_the_brushes_and_a_menu_reaches_its_column():
    level = controls("A = ['####', '#@ #']; // 关卡：# 墙，'$' = box, space: floor, @玩家")["A"]
    waves = controls("A = [{ foe: 'ant', boss: false, note: 'x' }]; // Waves [ant|bee]")["A"]

    brushes = [(brush.character, brush.name, brush.is_single) for brush in level.grid.brushes]
    assert brushes == [("#", "墙", False), ("$", "box", False), (" ", "floor", False), ("@", "玩家", True)]
    assert (level.title, level.knob.name, level.grid.floor) == ("关卡", "关卡", " ")
    assert [column.kind for column in waves.columns] == ["choice", "switch", "text"]


@pytest.mark.parametrize(
    "text",
    [
        "apple\t苹果\r\nice cream\t冰淇淋\r\n",
        "\ufeff\t\t\n\t apple\u00a0\t\t苹果\t\n\t\t\n\tice cream\t\t冰淇淋",
        "Unit 3\t\t\n序号\t中文\t英文\n1\t苹果\tapple\n2\t冰淇淋\tice cream\n",
        "Unit 3\napple\t苹果\nice cream\t冰淇淋",
        "1\tapple\t苹果\n2\tice cream\t冰淇淋",
        '"apple"\t"苹果"\n"ice cream"\t"冰淇淋"',
        'Meaning,Word\n苹果,apple\n"冰淇淋", "ice cream"',
        "apple;苹果\rice cream;冰淇淋",
        "apple，苹果\nice cream，冰淇淋",
        "| Word | Meaning |\n|---|:---:|\n| apple | 苹果 |\n| ice cream | 冰淇淋 |",
        "1. apple - 苹果\n2. ice cream - 冰淇淋",
        "• apple：苹果\n• ice cream: 冰淇淋",
        "```csv\nUnit 3,,Page 7\nNo.,Word,Meaning\n1,apple,苹果\n2,ice cream,冰淇淋\n```",
        "apple 苹果\nice cream 冰淇淋",
    ],
)
def test_a_word_list_is_the_same_however_it_was_copied(text):
    assert read_paste(text, PAIRS).rows == FRUIT


@pytest.mark.parametrize(
    ("columns", "text", "rows"),
    [
        (WORDS, "cat, dog、pig\n", [["cat"], ["dog"], ["pig"]]),
        (WORDS, "Words\nWell, yes\n1.5\n", [["Well, yes"], ["1.5"]]),
        (WORDS, "cat\tdog\tpig\n", [["cat"], ["dog"], ["pig"]]),
        (
            PAIRS,
            '"Hi" she said\t"two\nlines ""x"""\n"Bye"\t5" nail',
            [['"Hi" she said', 'two\nlines "x"'], ['"Bye"', '5" nail']],
        ),
        (PAIRS, "1\tone\n2\ttwo", [["1", "one"], ["2", "two"]]),
        (PAIRS, "a\t一个\nI\t我", [["a", "一个"], ["I", "我"]]),
        (PAIRS, "run - 跑, 经营\nsit - 坐, 位于", [["run", "跑, 经营"], ["sit", "坐, 位于"]]),
        (PAIRS, "answer\t答案\nsun\t太阳", [["answer", "答案"], ["sun", "太阳"]]),
        (PAIRS, "key\t钥匙\nsun\t太阳", [["key", "钥匙"], ["sun", "太阳"]]),
        (PAIRS, "cat\ndog", [["cat", None], ["dog", None]]),
        (WAVES, "Enemy\tHow many\nbee\t4", [["bee", "4"]]),
        (BY_INDEX, "题目\tA\tB\tC\t答案\n1+1\t1\t2\t3\tb", [["1+1", "1", "2", "3", "B"]]),
        (BY_INDEX, "1+1\t2\t1\t3\t2\n2+2\t3\t5\t4\t4", [["1+1", "2", "1", "3", "A"], ["2+2", "3", "5", "4", "C"]]),
        (BY_INDEX, "Red?\tsky\trose\tsea\t2", [["Red?", "sky", "rose", "sea", "B"]]),
        (BY_INDEX, "Question\tAnswer\tWrong 1\tWrong 2\nx\tr\tv\tw\ny\tr\tv\tw", [[*"xrvwA"], [*"yvrwB"]]),
        (BY_TEXT, "Red?\tsky\trose\tsea\tB", [["Red?", "rose", "sky", "sea"]]),
        (BY_TEXT, "Red?\trose\tsky\tsea", [["Red?", "rose", "sky", "sea"]]),
        (BY_TEXT, "1+1\t2\t3\t1\n1+2\t3\t4\t2", [["1+1", "2", "3", "1"], ["1+2", "3", "4", "2"]]),
        (BY_TEXT, "单词\t释义\nx\tu\ny\tv\nx\tw", [[*"xuv", ""], [*"yvwu"], [*"xwv", ""]]),
        (BY_INDEX, "x\tu\ny\tv\nz\tw", [[*"xuvwA"], [*"ywvuB"], [*"zuvwC"]]),
        (BY_TEXT, "First letter?\tA\tC\tB", [["First letter?", "A", "C", "B"]]),
    ],
)
def test_a_paste_lands_in_the_right_columns(columns, text, rows):
    assert read_paste(text, columns).rows == rows


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1.500\t1\n2.5\t2", "1.500 1 2.5 2"),
        ("1.500\t1\n2,5\t2", "1500 1 2.5 2"),
        ("1,500\t0.125", "1500 0.125"),
        ("-1,500\t1.234.567", "-1.500 1234567"),
        ("1,500\t1,500\n1,234.5\t0,5", "1500 1.500 1234.5 0.5"),
        ("1.1250\tmany", "1.1250 many"),
    ],
)
def test_a_mark_in_a_number_means_what_its_column_or_the_paste_shows(text, numbers):
    rows = read_paste(text, columns_of([{"cost": 1, "gap": 0.5}], {})).rows

    assert [cell for row in rows for cell in row] == numbers.split()


@pytest.mark.parametrize("number", ["1.500", "1,500", "１．５００"])
@pytest.mark.parametrize("rest", ["", "\nv2.5\t20", "\nant\t2.5\nfly\t2,5"])
def test_a_number_that_nothing_settles_is_refused_with_both_readings(number, rest):
    with pytest.raises(ChangeError, match=f"“{number}” may mean 1.5 or 1500"):
        read_paste(f"bee\t{number}{rest}", WAVES)
    with pytest.raises(ChangeError, match="may mean"):
        read_paste(f"{number}\n", columns_of([3], {}))
    assert read_paste(f"bee\t{number}", PAIRS).rows == [["bee", number]]


def test_what_is_left_out_is_said_and_what_is_unclear_is_refused():
    paste = read_paste("Word\tPage\tMeaning\napple\t7\t苹果", PAIRS)

    assert [*map(str, paste.notes)] == [
        "“Word · Page · Meaning” was taken as headings.",
        "The table has no column for “Page”, so that was left out.",
    ]
    assert read_paste("front\tback\nhot\tcold", PAIRS, find_headings=False).rows[0] == ["front", "back"]
    for text, cause in (
        ("a,b\nc,d\nWell, yes,e", "“Well…” has too many"),
        (" \t\n", "nothing"),
        ("x" * 10**6, "limit"),
    ):
        with pytest.raises(ChangeError, match=cause):
            read_paste(text, PAIRS)


@given(st.lists(st.tuples(*[st.text('ab猫 ,"\n\t', min_size=1).map(lambda text: f"x{text}x")] * 2), min_size=1))
def test_any_cells_that_a_spreadsheet_writes_come_back(rows):
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows(rows)

    assert split_cells(text.getvalue(), 2) == [list(row) for row in rows]


@given(st.text('aB1 ,;|-:"\t\n猫', max_size=40), st.sampled_from([WORDS, PAIRS, WAVES, BY_INDEX, BY_TEXT]))
def test_any_paste_fits_its_table_or_is_refused(text, columns):
    try:
        assert {len(row) for row in read_paste(text, columns).rows} == {len(columns)}
    except ChangeError as error:
        assert str(error)

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.project.syntax import parse
from modify.change import Edit
from modify.values.constants import find_constant, read_assets, read_constants
from modify.values.edits import apply_edits
from modify.values.literals import same_value
from tests.support.changes import GEMS

texts = st.text(st.sampled_from("'\"`\\$/*{}\n\r\t\u2028\ufeff 猫🐱a0;"), max_size=12)
scalars = st.booleans() | st.integers(-(10**9), 10**9) | st.floats(allow_nan=False, allow_infinity=False) | texts
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3), max_leaves=6
)
neighbours = st.lists(
    st.sampled_from(
        [
            "// 注释：export const TARGET = 1;",
            "/* export const TARGET = 'decoy';\n   🐱 */",
            "export const TARGETS = [\n\t'一', // 第一\n\t\"二\",\n];",
            "export const NOTE = `export const TARGET = 2;`;",
            "export function pick() { const TARGET = 3; return TARGET; }",
            "   ",
        ]
    ),
    max_size=4,
    unique=True,
).map(lambda lines: "".join(f"{line}\n" for line in lines))


def core(source):
    return GEMS | {"core.js": source}


def edited(source, id, value):
    return apply_edits(core(source), [Edit(id=id, value=value)])["core.js"]


@given(
    neighbours,
    neighbours,
    values,
    values,
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
    st.sampled_from([None, 2]),
)
def test_an_edit_sets_the_value_and_leaves_every_other_byte_alone(above, below, old, new, line_end, bom, indent):
    head = (f"{bom}{above}export const TARGET = /* 值 */ ").replace("\n", line_end)
    tail = (f" ; // 标签 [0..9]\n{below}").replace("\n", line_end)
    literal = json.dumps(old, ensure_ascii=False, indent=indent).replace("\n", line_end).replace("\u2028", "\\u2028")
    before = core(head + literal + tail)

    after = apply_edits(before, [Edit(id="TARGET", value=new)])

    source = after["core.js"]
    assert source.startswith(head) and source.endswith(tail)
    assert not parse(source).root_node.has_error
    target = find_constant(after, "config", "TARGET").literal
    assert same_value(target.value, new)
    assert target.node.byte_range == (len(head.encode()), len(source.encode()) - len(tail.encode()))
    assert line_end == "\n" or "\n" not in source.replace("\r\n", "")
    assert after | {"core.js": ""} == before | {"core.js": ""}


def test_comments_inside_a_list_survive_a_change_to_one_row():
    after = edited(GEMS["core.js"], "LAYOUT", ["#.#.#", "#####", "#.#.#"])
    assert after == GEMS["core.js"].replace("'.###.'", "'#####'")


def test_a_list_that_grows_keeps_the_files_quotes_and_line_ends():
    after = edited('export const ROWS = [\r\n  "a",\r\n];\r\n', "ROWS", ["a", "b"])
    assert after == 'export const ROWS = [\r\n  "a",\r\n  "b",\r\n];\r\n'


def test_several_edits_and_a_part_of_an_object():
    after = apply_edits(GEMS, [Edit(id="TEXT.won", value="发财了"), Edit(id="ROUND_MS", value=19000.0)])
    assert after["core.js"] == GEMS["core.js"].replace("Rich!", "发财了").replace("= 4000;", "= 19000;")


def test_a_value_that_looks_like_code_stays_text():
    after = edited("export const A = `x`;", "A", "'; alert(1); `${a}` \\")
    assert after == r"export const A = '\'; alert(1); `${a}` \\';"


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        ("1_000", 1000),
        ("0xff", 255),
        ("-.5", -0.5),
        ("1e3", 1000),
        (r"'\ud83d\udc31\x41\n'", "🐱A\n"),
        ("{ 'a b': [true, null], 2: `t` }", {"a b": [True, None], "2": "t"}),
    ],
)
def test_it_reads_literals_as_javascript_does(literal, value):
    assert read_constants(core(f"export const A = {literal};"))["A"].value == value


@pytest.mark.parametrize("expression", ["60 * 1000", "`a${1}`", "[1, , 2]", "{ ...B }", "() => 1", "1n"])
def test_a_computed_constant_is_not_offered(expression):
    assert read_constants(core(f"export const A = {expression};")) == {}


def test_labels_and_ranges_come_from_the_comment_on_the_same_line():
    source = """// Not a label
export const PLAIN = 1;
export const SPEED = -2; // 下落速度 [-3.5..600]\r
export const FIRST = 1, LAST = 2; /* Only the last */
export const HERO = { // Hero
  size: 40, // Hero size [10..90]
  colour: 'red',
};
export const WAVES = [2, 30]; // Waves [1..5]
"""
    found = {
        leaf.id: (leaf.label, leaf.range) for each in read_constants(core(source)).values() for leaf in each.leaves()
    }
    assert found == {
        "PLAIN": ("", None),
        "SPEED": ("下落速度", (-3.5, 600)),
        "FIRST": ("", None),
        "LAST": ("Only the last", None),
        "HERO.size": ("Hero size", (10, 90)),
        "HERO.colour": ("Hero · colour", None),
        "WAVES.0": ("Waves · 1", (1, 5)),
        "WAVES.1": ("Waves · 2", None),
    }


def test_a_picture_is_replaced_beside_a_computed_one():
    files = GEMS | {"assets.js": "export const IMAGE_FILES = { a: draw(), 'b.png': 'old' };"}
    after = apply_edits(files, [Edit(kind="asset", id="b.png", value="new")])
    assert after["assets.js"] == files["assets.js"].replace("old", "new")
    assert list(read_assets(after)) == ["b.png"]

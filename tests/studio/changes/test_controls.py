import pytest

from modify.change import ChangeError, Edit
from modify.plans.checks import check_edits
from modify.values.constants import find_constant, with_shown_names
from modify.values.edits import apply_edits
from studio.changes.controls import control_of, read_edits, tunable_constants
from tests.support.changes import GEMS

MORE = """
export const LIVES = 3; // Lives [1..8]
export const WAIT_SECONDS = 5; // Wait [3..10]
export const BOUNCE = 1.5; // Bounce [1..4]
export const LANES = 6;
export const SKYLINE = "hills"; // 远景: hills（丘陵）、peaks（山峰）
export const LOOK = "paper"; // Look: all screens [paper | neon (霓虹)|'dark ink']
export const WAVES = [{ foe: "ant", note: "slow" }]; // Waves [ant|bee]
export const HINT = "tap"; // Hint: shown at first, then hidden
export const MOVES = { ArrowUp: [0, -1], ArrowDown: [0, 1] };
"""
FILES = GEMS | {"core.js": GEMS["core.js"] + MORE}


def read(id, text):
    try:
        edits = read_edits(FILES, {f"config:{id}": text})
        check_edits(FILES, edits, [])
    except ChangeError as error:
        return str(with_shown_names(error.message, FILES))
    return edits[0].value


@pytest.mark.parametrize(
    ("id", "text", "outcome"),
    [
        ("WAIT_SECONDS", "3.5", 3.5),
        ("BOUNCE", " ２. ", 2),
        ("BOUNCE", ".5", "Bounce must be from 1 to 4, not 0.5."),
        ("BOUNCE", "", "Bounce must be a number."),
        ("BOUNCE", "nan", "Bounce must be a finite number of at most 15 digits."),
        ("LIVES", "2.5", "Lives must be a whole number, not 2.5."),
        ("LANES", "2.5", "Lanes must be a whole number, not 2.5."),
        ("SKYLINE", "peaks", "peaks"),
        ("SKYLINE", "castles", "远景 must be one of hills, peaks, not castles."),
        ("LOOK", "dark ink", "dark ink"),
        ("LOOK", "霓虹", "Look: all screens must be one of paper, neon, dark ink, not 霓虹."),
        ("WAVES", "[{foe: 'bee', note: 'any'}]", [{"foe": "bee", "note": "any"}]),
        ("WAVES", "[{foe: 'cow', note: ''}]", "Waves · 1 · foe must be one of ant, bee, not cow."),
        ("HINT", "swipe", "swipe"),
        ("LAYOUT", "['##',\r\n '..',]", ["##", ".."]),
        (
            "LAYOUT",
            '[\n"##",\n"..",\n"#.#\n]',
            "Layout cannot be read near line 4. Check its brackets, commas and quotes.",
        ),
        ("LAYOUT", '["#"]; alert(1)', "Layout cannot be read near line 1. Check its brackets, commas and quotes."),
        ("LAYOUT", '["#", "#", "#", 4]', "Layout · 4 must be text, not a number."),
    ],
)
def test_a_typed_value_is_read_as_people_write_it_or_refused_by_its_label(id, text, outcome):
    assert read(id, text) == outcome


def test_no_control_shows_a_name_from_the_code():
    controls = {each.id: control_of(each) for each in tunable_constants(FILES)}

    assert [controls[id].knob.name for id in ("TEXT.won", "MOVES", "SKYLINE")] == ["“Rich!”", "Moves", "远景"]
    assert controls["SKYLINE"].choices == [("hills", "丘陵"), ("peaks", "山峰")]


@pytest.mark.parametrize("words", [[], ["ant"], ["bee", "ant", "bee"]])
def test_a_list_that_changes_length_keeps_the_label_on_its_first_line(words):
    files = {"core.js": "export const FOES = [ // Foes [ant|bee]\r\n  'ant',\r\n  'bee',\r\n];"}

    edited = find_constant(apply_edits(files, [Edit(id="FOES", value=words)]), "level", "FOES")

    assert (edited.value, edited.label, list(edited.menu)) == (words, "Foes", ["ant", "bee"])


def test_a_measure_that_passes_through_a_whole_number_stays_a_measure():
    assert not find_constant(apply_edits(FILES, [Edit(id="BOUNCE", value=2)]), "config", "BOUNCE").is_whole

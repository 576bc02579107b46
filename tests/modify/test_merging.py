import random

import pytest

from modify.change import Change, ChangeError, Edit
from modify.merging import merge_files, merge_text, rebase_change
from modify.values.edits import apply_edits
from tests.support.changes import GEMS


def rebased(mine, theirs):
    edits = [[Edit(id=id, value=value) for id, value in side.items()] for side in (mine, theirs)]
    change, collisions = rebase_change(Change(category="config", edits=edits[0]), GEMS, apply_edits(GEMS, edits[1]))
    return {edit.id: edit.value for edit in change.edits}, list(map(str, collisions))


def test_values_merge_part_by_part_and_collide_only_where_both_differ():
    assert rebased({"GEM_SIZE": 50, "GEM_POINTS": 5}, {"GEM_POINTS": 5, "ROUND_MS": 3000}) == ({"GEM_SIZE": 50}, [])
    assert rebased({"GEM_SIZE": 50}, {"GEM_SIZE": 60}) == ({"GEM_SIZE": 50}, ["Gem size is now 60, no longer 80."])
    top = {"LAYOUT": ["#####", ".###.", "#.#.#"]}
    assert rebased(top, {"LAYOUT.2": "....."}) == ({"LAYOUT": ["#####", ".###.", "....."]}, [])
    assert rebased(top, {"LAYOUT": ["#"]}) == (top, ["Layout has been changed since you asked."])
    with pytest.raises(ChangeError, match="these values already"):
        rebased({"GEM_SIZE": 50}, {"GEM_SIZE": 50})


@pytest.mark.parametrize("seed", range(5))
def test_edits_of_different_lines_both_survive_and_edits_of_one_line_never_pass_silently(seed):
    rng = random.Random(seed)
    for _ in range(100):
        old = [f"line {number}\n" for number in range(rng.randint(1, 12))]
        changes = [rng.choice([None, None, "mine", "theirs"]) for _ in old]
        new = [rng.choice([[], [f"new {at}\n"], [f"new {at}\n", f"more {at}\n"]]) for at in range(len(old))]

        def text(*sides, old=old, changes=changes, new=new):
            return "".join("".join(new[at]) if changes[at] in sides else line for at, line in enumerate(old))

        assert merge_text(text(), text("mine"), text("theirs"), "v2") == (text("mine", "theirs"), [])

        at = rng.randrange(len(old))
        mine, theirs = ("".join([*old[:at], word, *old[at + 1 :]]) for word in ("mine\n", "theirs\n"))
        merged, lines = merge_text(text(), mine, theirs, "v2")
        assert lines == [at + 1] and "<<<<<<<\nmine\n=======\ntheirs\n>>>>>>> v2\n" in merged


def test_files_that_either_side_added_or_removed_stay_so():
    old = {"a.js": "a\n", "b.js": "b\n", "c.js": "c\n"}
    mine, theirs = {"a.js": "a\n", "c.js": "C\n", "mine.js": "m\n"}, {"a.js": "A\n", "b.js": "b\n", "new.js": "n\n"}

    files, collisions = merge_files(old, mine, theirs, "v2")

    assert collisions == [("c.js", 1)] and "C\n" in files.pop("c.js")
    assert files == {"a.js": "A\n", "mine.js": "m\n", "new.js": "n\n"}

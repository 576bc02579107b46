import difflib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.replies.extract import extract_files

CORE = "export const SPEED = 240; // Speed\n\nexport const LIVES = 3;\n"
LOGIC = "export default function createGame() {\n  a();\n  stop();\n  b();\n  stop();\n}\n"
OLD = {"core.js": CORE, "game-logic.js": LOGIC}
FASTER = {"core.js": CORE.replace("240", "300")}
HUNK = "-export const SPEED = 240; // Speed\n+export const SPEED = 300; // Speed\n\n export const LIVES = 3;\n"
DIFF = f"--- a/core.js\n+++ b/core.js\n@@ -1,3 +1,3 @@\n{HUNK}"


def edit(old, new):
    return f"<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n"


EDIT = edit("export const SPEED = 240; // Speed", "export const SPEED = 300; // Speed")
FORMS = {
    "a diff": f"```diff\n{DIFF}```",
    "git's diff, bare": f"Faster now.\n\ndiff --git a/core.js b/core.js\nindex 1a..2b 100644\n{DIFF}\nThat is all.",
    "wrong line numbers": f"### core.js\n```diff\n@@ -40,9 +40,9 @@\n{HUNK}```",
    "no hunk header": f"### core.js\n```diff\n{HUNK}```",
    "an envelope": f"*** Begin Patch\n*** Update File: core.js\n@@\n{HUNK}*** End Patch",
    "search and replace": f"### core.js\n```js\n{EDIT}```",
    "its name inside": f"```\ncore.js\n{EDIT}```",
    "no fence": f"core.js\n{EDIT}",
    "no name": f"```js\n{EDIT}```",
    "escaped": f"### core.js\n```js\n{EDIT.replace('<', '&lt;').replace('>', '&gt;')}```",
    "a part of a line": f"### core.js\n```\n{edit('SPEED = 240', 'SPEED = 300')}```",
    "tags": '<edit file="core.js">\n<search>SPEED = 240</search>\n<replace>SPEED = 300</replace>\n</edit>',
    "the file and then its diff": f"### core.js\n```js\n{FASTER['core.js']}```\nThat is:\n```diff\n{DIFF}```",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("reply", FORMS.values(), ids=FORMS)
def test_edits_that_apply_cleanly_give_the_whole_file(reply, line_end):
    found = extract_files(reply, {name: text.replace("\n", line_end) for name, text in OLD.items()})

    assert (found.files, found.incomplete) == (FASTER, {})


@pytest.mark.parametrize(
    ("name", "edits", "why"),
    [
        ("core.js", EDIT + edit("export const LIVES = 4;", "export const LIVES = 5;"), "not in the file"),
        ("core.js", edit("SPEED = 24", "SPEED = 30"), "not in the file"),
        ("core.js", EDIT.removesuffix(">>>>>>> REPLACE\n"), "lacks one of its marks"),
        ("core.js", "@@ -2,0 +3 @@\n+export const A = 1;\n", "quotes no line"),
        ("game-logic.js", edit("stop();", "go();"), "more than once"),
        ("game-logic.js", edit("a();\nstop();\nb();", "// as before"), "leaves code out"),
    ],
)
def test_one_edit_that_does_not_apply_refuses_all_of_the_file(name, edits, why):
    found = extract_files(f"### {name}\n```\n{edits}```", OLD)

    assert found.files == {}
    assert why in found.incomplete[name]


def test_a_line_number_settles_between_equal_passages():
    found = extract_files("--- game-logic.js\n+++ game-logic.js\n@@ -5 +5 @@\n-  stop();\n+  go();", OLD)

    assert found.files == {"game-logic.js": LOGIC.replace("b();\n  stop", "b();\n  go")}


def test_one_diff_changes_one_file_and_adds_another():
    found = extract_files(f"```diff\n{DIFF}--- /dev/null\n+++ b/more.js\n@@ -0,0 +1 @@\n+export let a;\n```", OLD)

    assert found.files == FASTER | {"more.js": "export let a;\n"}


LINES = st.lists(st.sampled_from(["a();", "b();", "  c();", "--d;", "++e;", ""]), max_size=12)


@given(old=LINES, new=LINES, context=st.integers(1, 3))
def test_any_true_diff_gives_its_result_or_is_refused(old, new, context):
    old, new = (["export let d, e;", *lines, "end();"] for lines in (old, new))
    diff = "\n".join(difflib.unified_diff(old, new, "a/core.js", "b/core.js", n=context, lineterm=""))

    found = extract_files(f"```diff\n{diff}\n```", {"core.js": "\n".join(old) + "\n"})

    if "core.js" in found.files:
        assert found.files["core.js"].split() == "\n".join(new).split()
    else:
        assert old == new or "quotes no line" in found.incomplete["core.js"]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.replies.omissions import left_out
from generation.starters import STARTERS

SKY = "  g.fillStyle = SKY;\n  g.fillRect(0, 0, 540, 960);\n"
SCORE = "  g.fillText(`Score ${s.score}`, 30, 70);\n"
SCENERY = "  for (const star of s.stars) dot(g, star);\n  meadow(g, 900, 60);\n  fence(g, s.posts);\n"
LEVELS = "export const LEVELS = [[1, 2, 3], [4, 5, 6], [7, 8, 9]];\n"
HELPER = "function dot(g, at) {\n  g.arc(at.x, at.y, 2, 0, 7);\n}\n"


def script(*body, levels=LEVELS, helper=HELPER):
    return f"{levels}export function render(g, s) {{\n{''.join(body)}}}\n{helper}"


OLD = script(SKY, SCORE.replace("fillText", "filText"), SCENERY)


@pytest.mark.parametrize("comment", ["// Rest of the scenery remains the same", "/* 背景同前 */", "// idem"])
@pytest.mark.parametrize(
    "new",
    [
        script(SKY, SCORE, "  @\n"),
        script("  @\n", SCORE, SCENERY),
        script(SKY, SCORE, "  flash(g);\n  shake(g);\n  blink(g);\n  wobble(g);\n  @\n"),
        script("  @\n", "  flash(g);\n"),
        script(SKY, SCORE, SCENERY, helper="@\n"),
        script(SKY, SCORE, SCENERY, helper="function dot(g, at) { @\n}\n"),
        script(SKY, SCORE, SCENERY, levels="export const LEVELS = [[1, 2, 3], @\n];\n"),
        script(SKY, SCORE, SCENERY, levels="export const LEVELS = [@\n];\n"),
    ],
)
def test_any_new_comment_in_the_place_of_code_is_an_omission(new, comment):
    assert left_out(OLD, new.replace("@", comment)) == comment


@pytest.mark.parametrize(
    "new",
    [
        script(SKY, SCORE, SCENERY, helper=f"// Other helpers\n{HELPER}"),
        script(SKY, "  // The rest of the code is unchanged\n", SCORE, SCENERY),
        script(SKY, SCORE, SCENERY, "  // Nothing else is drawn\n"),
        script(SKY, SCORE),
        script(SKY, SCORE, "  // Moved below\n  back(g, s);\n", helper=f"{HELPER}function back(g, s) {{\n{SCENERY}}}"),
        script(SKY, SCORE, "  // A city now\n  towers(g, 12);\n  windows(g, s.lit);\n"),
        script(
            SKY, SCORE, SCENERY, levels="export const LEVELS = [\n  // Easier\n  [0, 0],\n  [1, 0],\n  [2, 0],\n];\n"
        ),
        "// Other helpers\nexport const render = (c) => {\n  a(c); b(c); d(c); e(c); f(c); h(c);\n  // Done\n};",
    ],
)
def test_a_comment_where_nothing_is_missing_is_just_a_comment(new):
    assert left_out(OLD, new) is None


def test_a_described_function_may_replace_a_longer_one_that_nothing_mentions_any_more():
    undo = (
        "function undo(s) {\n  s.left -= 1;\n  restore(s.before);\n  s.before = null;\n  chime(3);\n  nextTurn();\n}\n"
    )
    spoon = "// Starts moving a spoon\nfunction grab(hand) {\n  hand.holding = true;\n}\n"
    old = script(SKY, "  undo(s);\n", SCORE, SCENERY, helper=HELPER + undo)

    def new(call, helper):
        return script(SKY, call, SCORE, SCENERY, helper=HELPER + helper)

    assert left_out(old, new("  grab(s);\n", spoon)) is None
    assert left_out(old, new("  undo(s);\n", spoon)) == "// Starts moving a spoon"
    assert left_out(old.replace("function undo", "export function undo"), new("  grab(s);\n", spoon))
    assert left_out(old, new("  grab(s);\n", "// As before\n")) == "// As before"


def test_in_a_new_file_only_dots_that_lead_to_no_code_tell():
    assert left_out("", script(SKY, "  // ... more here\n")) == "// ... more here"
    assert left_out("", script(SKY, "  // ...and the score\n", SCORE, "  // Other helpers\n")) is None


SOURCES = [starter.example()["game-logic.js"].splitlines(keepends=True) for starter in STARTERS.values()]


@given(st.data())
def test_in_real_games_a_comment_counts_exactly_when_it_replaces_a_function(data):
    lines = data.draw(st.sampled_from(SOURCES))
    old = "".join(lines)
    at = data.draw(st.integers(0, len(lines)))
    assert left_out(old, "".join([*lines[:at], "// The rest is the same\n", *lines[at:]])) is None
    starts = [at for at, line in enumerate(lines) if line.lstrip().startswith("function ") and line.endswith("{\n")]
    if starts:
        start = data.draw(st.sampled_from(starts))
        end = lines.index(lines[start].partition("function")[0] + "}\n", start)
        assert left_out(old, "".join([*lines[:start], "// as it was\n", *lines[end + 1 :]])) == "// as it was"

"""The assertions, tried against editors that misbehave."""

import pytest

from harness.project.files import source_hash
from harness.verdict import Verdict
from modify.change import Change, Edit
from modify.proving.proof import prove_remake, prove_sources
from modify.values.edits import apply_edits
from tests.support.changes import COMBO_LOGIC, GEMS

LONGER = Change(category="config", edits=[Edit(id="ROUND_MS", value=5000)])
RIGHT = apply_edits(GEMS, LONGER.edits)
REWRITE = Change(category="behavior", intent="a combo", writable=["game-logic.js", "play-spec.json"])


def failing(after, change, parent=GEMS):
    proof = prove_sources(GEMS, after, change, source_hash(parent))
    return {name for name, check in proof.assertions.items() if not check.holds}


def replaced(files, name, old, new):
    assert old in files[name]
    return files | {name: files[name].replace(old, new)}


def test_the_manifest_of_a_value_is_that_value():
    proof = prove_sources(GEMS, RIGHT, LONGER, source_hash(GEMS))
    assert proof.objection is None
    assert proof.model_dump()["manifest"] == [{"file": "core.js", "name": "ROUND_MS", "old": 4000, "new": 5000}]


@pytest.mark.parametrize(
    ("after", "broken"),
    [
        (GEMS, {"tookEffect"}),
        (replaced(GEMS, "core.js", "= 4000", "= 5001"), {"tookEffect", "othersUntouched"}),
        (replaced(RIGHT, "core.js", "= 80", "= 81"), {"tookEffect", "othersUntouched"}),
        (replaced(RIGHT, "core.js", "第一行", "第二行"), {"othersUntouched"}),
        (replaced(RIGHT, "render.js", "\n", "\r\n"), {"othersUntouched"}),
        (RIGHT | {"extra.js": "export const A = 1;"}, {"tookEffect", "othersUntouched"}),
    ],
    ids=["no-op", "other value", "second constant", "comment", "line ends", "new file"],
)
def test_a_wrong_edit_is_caught(after, broken):
    assert failing(after, LONGER) == broken


def test_a_constant_that_nothing_reads_fails():
    change = Change(category="config", edits=[Edit(id="TEXT.spare", value="x")])
    assert failing(apply_edits(GEMS, change.edits), change) == {"tookEffect"}


def test_a_base_link_that_leads_elsewhere_fails():
    assert failing(RIGHT, LONGER, parent=RIGHT) == {"lineage"}


def test_the_manifest_of_a_rewrite_names_the_function():
    proof = prove_sources(GEMS, GEMS | {"game-logic.js": COMBO_LOGIC}, REWRITE, source_hash(GEMS))
    [entry] = proof.manifest
    assert (proof.objection, entry.file, entry.name) == (None, "game-logic.js", "createGame.collect")
    assert "Math.floor" in entry.new and "Math.floor" not in entry.old


@pytest.mark.parametrize(
    ("after", "broken"),
    [
        (replaced(GEMS, "game-logic.js", "  let state;", "    let state // combo"), {"tookEffect"}),
        (replaced(GEMS, "play-spec.json", '"visible"', '"maxPlayMs": 9000, "visible"'), {"tookEffect"}),
        (RIGHT | {"game-logic.js": COMBO_LOGIC}, {"tookEffect", "othersUntouched"}),
    ],
    ids=["comments only", "spec only", "locked file"],
)
def test_a_rewrite_that_misses_its_target_is_caught(after, broken):
    assert failing(after, REWRITE) == broken


def test_values_that_came_with_a_rewrite_do_not_stand_in_for_it():
    change = REWRITE.model_copy(update={"edits": LONGER.edits})
    assert failing(RIGHT, change) == {"tookEffect"}
    assert failing(RIGHT | {"game-logic.js": COMBO_LOGIC}, change) == set()


def test_a_remake_must_differ_from_its_base():
    verdict = Verdict(passed=True, stage="play", gates={}, seed=1)
    assert prove_remake(GEMS, verdict, RIGHT, verdict).objection is None
    assert "left the game's code as it was" in str(prove_remake(GEMS, verdict, GEMS, verdict).objection)

"""The starters and the policy examples, played by the real judge."""

import gzip
import random
import re

import pytest

from generation.review.soft_check import soft_check
from generation.starters import STARTERS
from generation.starters.examples import POLICY_EXAMPLES, policy_example
from generation.steps.required_checks import with_required_checks
from harness.project.files import RULES_FILE
from harness.project.literals import exported_values
from harness.project.spec import parse_spec
from harness.project.syntax import parse
from harness.verdict import Recording, Replay
from tests.support.samples import samples_of
from tests.support.starters import can_be_won, random_config, undrawn_texts

EXAMPLES = {name: starter.example() for name, starter in STARTERS.items()}
EXAMPLES |= {name: policy_example(name) for name in POLICY_EXAMPLES}
PHYSICS_BYTES = 50_000


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_bot_wins_every_example_through_all_the_gates(judge, name):
    judgement = judge.judge(EXAMPLES[name])

    assert judgement.verdict.passed, judgement.verdict.feedback
    assert judgement.verdict.bot.won == can_be_won(EXAMPLES[name])
    assert not judgement.verdict.idle.won
    assert {rule.status for rule in judgement.verdict.rules} == ({"proved"} if name in STARTERS else set())
    assert [note.detail for note in judgement.verdict.legibility] == []
    assert "Fluent Emoji" in judgement.bundle and "export const MUSIC" in EXAMPLES[name]["core.js"]
    assert len(gzip.compress(judgement.bundle.encode())) < 60_000 + (PHYSICS_BYTES if name == "merge" else 0)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_already_has_the_required_checks(name):
    spec = parse_spec(EXAMPLES[name]["play-spec.json"])

    assert with_required_checks(spec).model_dump() == spec.model_dump()


@pytest.mark.parametrize("name", ["clicker", "puzzle", "quiz"])
def test_random_valid_settings_pass_the_gates_and_their_texts_are_drawn_whole(judge, name):
    """`bench.starters` sweeps all the starters, on many seeds."""
    rng = random.Random(name)
    config = random_config(STARTERS[name], rng)

    verdict = judge.judge(STARTERS[name].project(config), seed=rng.randrange(10_000)).verdict

    assert verdict.passed, (config, verdict.feedback)
    assert verdict.bot.won == can_be_won(EXAMPLES[name]), config
    assert undrawn_texts(config, verdict) == []


def views_after(judge, name, inputs, frames):
    """The views, twice a second, of a round that is started by a tap and then played by `inputs`."""
    recording = Recording(frames=frames, inputs=[[2, "press", 270, 480], [4, "release", 270, 480], *inputs])
    samples = samples_of(judge, judge.build(EXAMPLES[name]), Replay(seed=1, runs={"bot": recording}))
    return [sample.view for sample in samples]


def test_a_swipe_turns_the_snake(judge):
    swipe = [[10, "press", 300, 500], [12, "move", 240, 505], [14, "release", 240, 505]]

    assert views_after(judge, "snake", swipe, 64)[-1]["grid"]["heading"] == [-1, 0]


def test_a_held_touch_jumps_the_runner_higher_than_a_tap(judge):
    standing = views_after(judge, "runner", [], 33)[-1]
    tapped = views_after(judge, "runner", [[10, "press", 300, 500], [12, "release", 300, 500]], 33)[-1]
    held = views_after(judge, "runner", [[10, "press", 300, 500]], 33)[-1]

    assert held["hero"]["y"] < tapped["hero"]["y"] < standing["hero"]["y"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_keeps_its_tunables_in_core_and_reads_them_all(name):
    files = EXAMPLES[name]
    others = "".join(text for file, text in files.items() if file not in ("core.js", "bot.js", RULES_FILE))

    constants = [constant for constant, _ in exported_values(parse(files["core.js"]).root_node)]

    assert soft_check(files) == []
    # The host reads that one.
    assert [constant for constant in constants if not re.search(rf"\b{constant}\b", others)] == ["MUSIC"]

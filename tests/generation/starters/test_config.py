import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from generation.starters import STARTERS
from generation.starters.config import CatcherConfig, ClickerConfig, MatchConfig, Question, QuizConfig
from generation.starters.themes import THEMES
from harness.project.literals import exported_values, read_literal
from harness.project.syntax import parse
from harness.verdict import Recording, Replay
from tests.support.samples import samples_of
from tests.support.starters import random_config

# Start a round, keep the pointer down, and watch for a second and a half.
OPENING = Replay(seed=1, runs={"bot": Recording(frames=95, inputs=[[2, "press", 270, 480]])})
OTHER_VALUES = {
    "title": "Another title",
    "tagline": "Another line",
    "score_label": "Gold",
    "language": "zh",
    "theme": "ocean",
    "look": "neon",
    "difficulty": "hard",
    "round_seconds": 19,
    "music": "spooky",
    "target": 7,
    "rows": 3,
    "levels": 3,
    "waves": 6,
    "questions": [Question(question="Why?", answer="So", wrong=["No"])],
    "faces": ["🐶", "🐱", "🐼", "🦊", "🐸", "🐵"],
}
# These reach the stage through the kit alone, so one starter stands for all.
KIT_FIELDS = {"title", "tagline", "score_label", "language", "theme", "look"}
# Their rules show these at work, some seconds in.
SEEN_LATER = {("defence", "difficulty"), ("defence", "shot")}


def constants(source):
    return {name: read_literal(value).value for name, value in exported_values(parse(source).root_node)}


@pytest.mark.long
@pytest.mark.parametrize("name", STARTERS)
def test_every_field_changes_the_picture(judge, name):
    starter = STARTERS[name]

    def pictures(**changes):
        bundle = judge.build(starter.project(starter.sample.model_copy(update=changes)))
        return [sample.picture for sample in samples_of(judge, bundle, OPENING)]

    unchanged = pictures()
    fields = [field for field in starter.config.model_fields if name == "clicker" or field not in KIT_FIELDS]

    assert len(unchanged) == 4
    assert pictures() == unchanged
    for field in fields:
        changes = {field: OTHER_VALUES.get(field, "🐙")}
        if (name, field) in SEEN_LATER or field == "music":
            assert starter.project(starter.sample.model_copy(update=changes)) != starter.example()
            continue
        changed = pictures(**changes)
        assert len(changed) == 4
        assert changed != unchanged, field


@settings(max_examples=50)
@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Z"]), min_size=1, max_size=40))
def test_any_title_is_one_string_literal_and_moves_nothing_else(title):
    starter = STARTERS["clicker"]

    source = starter.project(ClickerConfig(title=title))["core.js"]

    assert constants(source) == constants(starter.project(ClickerConfig(title="x"))["core.js"]) | {"TITLE": title}
    assert "<" not in source


@pytest.mark.parametrize(
    ("config", "settings", "complaint"),
    [
        (ClickerConfig, {"target": 4}, "target"),
        (ClickerConfig, {"target": 31}, "target"),
        (ClickerConfig, {"title": " \n"}, "title"),
        (ClickerConfig, {"title": "a\0b"}, "control characters"),
        (ClickerConfig, {"speed": 3}, "speed"),
        (ClickerConfig, {"theme": "lava"}, "theme"),
        (CatcherConfig, {"hero": "cat"}, "exactly one emoji"),
        (CatcherConfig, {"hero": "🐱</text>"}, "exactly one emoji"),
        (CatcherConfig, {"hero": "🫜"}, "too new"),
        (CatcherConfig, {"item": "💣"}, "tell these apart"),
        (MatchConfig, {"faces": ["❤", "❤️", "🍎", "🍌"]}, "tell these apart"),
        (QuizConfig, {"questions": [{"question": "1+1?", "answer": 2, "wrong": ["2"]}]}, "both the right answer"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(config, settings, complaint):
    with pytest.raises(ValidationError, match=complaint):
        config.model_validate({"title": "Fine", **settings})


@pytest.mark.parametrize("name", STARTERS)
def test_stored_settings_give_the_same_project(name):
    starter = STARTERS[name]
    config = random_config(starter, random.Random(1))

    assert starter.project(starter.config.model_validate_json(config.model_dump_json())) == starter.project(config)


@pytest.mark.parametrize("name", STARTERS)
def test_every_label_is_in_the_games_language(name):
    starter = STARTERS[name]
    source = starter.project(starter.config(title="游戏", language="zh"))["core.js"]

    labels = [line.partition("; // ")[2] for line in source.splitlines() if "; // " in line]

    assert len(labels) > 5
    assert not [label for label in labels if label.isascii()]


def test_the_schema_offers_every_theme():
    assert ClickerConfig.model_json_schema()["properties"]["theme"]["enum"] == list(THEMES)

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.llm import UnreadableReply, parse_json
from generation.llm.replies import ends_in_a_loop, strip_reasoning

quick = settings(max_examples=60, derandomize=True, deadline=None)
texts = st.text(st.sampled_from('ab 猫“”"{}[],:\\\n`') | st.characters(codec="utf-8"), max_size=12)
objects = st.dictionaries(texts, st.recursive(st.none() | st.integers() | texts, st.lists, max_leaves=5), max_size=4)


@quick
@given(objects, st.sampled_from(["{}", "Sure:\n```json\n{}\n```\nDone.", "<think>{{maybe}}</think>\n{}"]))
def test_valid_json_is_read_exactly_whatever_surrounds_it(value, wrapping):
    assert parse_json(strip_reasoning(wrapping.format(json.dumps(value, ensure_ascii=False, indent=1)))) == value


@quick
@given(st.text('{}[]",:“” a1\\', max_size=30))
def test_any_text_gives_an_object_or_a_clear_error(text):
    try:
        assert isinstance(parse_json(text), dict)
    except UnreadableReply as error:
        assert "JSON" in str(error.problem)


@pytest.mark.parametrize(
    "text",
    ['{"findings": [', '{"findings": [{"severity": "P2"}, {"sever', '{"findings": [...]}', '{"a": 1} or {"a": 2}'],
)
def test_unfinished_or_ambiguous_json_is_not_guessed_at(text):
    with pytest.raises(UnreadableReply):
        parse_json(text)


def test_a_tag_inside_a_json_string_is_not_taken_for_the_end_of_reasoning():
    text = '{"title": "the </think> tag", "idea": "</think>{}"}'
    assert strip_reasoning(text) == text


def test_half_of_an_escaped_emoji_does_not_get_through():
    assert parse_json(r'{"a": "x\ud83d"}') == {"a": "x\ufffd"}


def test_lines_that_are_only_alike_are_no_loop():
    assert not ends_in_a_loop("".join(f"export const LEVEL_{number} = 0;\n" for number in range(200)), 1000)
    assert ends_in_a_loop("Rules: " + "export const LEVEL = 0;\n" * 200, 1000)

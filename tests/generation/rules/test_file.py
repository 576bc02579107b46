import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.rules.file import UnusableRules, read_rules

OLD = """\
import { LIVES, SPEED } from "./core.js";

// Half of it.
const half = (n) => n / 2;
const quarter = (n) => half(half(n));
function fast() { return SPEED; }

export default {
  // Why it matters.
  "Lives are quartered"(game) { return quarter(LIVES); },
  "猫很快": (game) => fast(),
};
"""


def test_a_file_comes_back_as_it_was_and_a_dropped_rule_takes_only_its_own_helpers():
    rules = read_rules(OLD)

    assert rules.text == OLD and list(rules.rules) == ["Lives are quartered", "猫很快"]
    rest = rules.without(["猫很快"]).text
    assert "SPEED" not in rest and "fast" not in rest and "const half" in rest
    assert rules.only([]).text == ""


def results_of(rules):
    core = json.dumps("data:text/javascript,export const LIVES = 8, SPEED = 5, fast = 7;")
    script = rules.text.replace('"./core.js"', core).replace("export default", "const all =")
    script += "console.log(JSON.stringify(Object.values(all).map((rule) => rule())));"
    ran = subprocess.run(["node", "--input-type=module", "-e", script], capture_output=True, text=True, check=True)
    return json.loads(ran.stdout)


def test_a_new_helper_never_changes_what_an_old_rule_does():
    new = """
        import { LIVES, fast } from './core.js'
        const half = (n) => n * 10;
        const quarter = (n) => half(half(n));
        const rules = { "New"(game) { const box = { half }; return [quarter(LIVES), box.half(1), fast]; } };
        export default rules;
    """

    assert results_of(read_rules(OLD).merged(read_rules(new))) == [2, 5, [800, 10, 7]]


@pytest.mark.parametrize(
    "declaration",
    [
        "const { NAME = SPEED * 2 } = {};",
        "const { boost: NAME = SPEED * 2 } = {};",
        "const [, NAME = SPEED * 2] = [];",
        "const { [SPEED]: NAME } = { 5: 10 };",
        "const { inner: { NAME } = { NAME: SPEED * 2 }, ...rest } = {};",
        "function NAME(by = SPEED) {} NAME.toJSON = () => 10;",
    ],
)
@pytest.mark.parametrize("name", ["BOOST", "half"])
def test_a_name_that_a_declaration_only_reads_is_not_renamed(declaration, name):
    new = f'import {{ SPEED }} from "./core.js"; {declaration} export default {{ New: () => NAME }};'

    assert results_of(read_rules(OLD).merged(read_rules(new.replace("NAME", name)))) == [2, 5, 10]


@pytest.mark.parametrize("text", ["export default { 'a'(game) { ", "export default [];", "const a = 1;"])
def test_what_is_no_table_of_rules_is_refused(text):
    with pytest.raises(UnusableRules):
        read_rules(text)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cs"]), min_size=1))
def test_any_sentence_stays_a_sentence(sentence):
    rules = read_rules(OLD)
    rules.rules[sentence] = rules.rules.pop("猫很快").saying(sentence)

    assert list(read_rules(rules.text).rules) == list(rules.rules)

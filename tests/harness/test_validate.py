import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.project.files import ProjectError, read_project, write_project
from harness.project.scan import ADVICE, banned_uses, exported_names
from harness.project.spec import PlaySpec, SpecError, parse_spec
from harness.project.syntax import parse, walk
from tests.support.toy import place_of, toy

NAMES = [name for name in ADVICE if name.isidentifier()]
AS_CODE = [
    "NAME();",
    "f(`a ${NAME.x}`);",
    "const { x } = NAME;",
    "f({ NAME });",
    "const { x = NAME } = y;",
    "f({ [NAME]: 1 });",
    "{ let NAME; } NAME;",
    "function f(NAME) {} NAME;",
    "function f(a = NAME) {}",
    "function f() { var NAME; } NAME;",
    "const { NAME: other } = x; NAME;",
    "class A { NAME() { return NAME; } }",
    "for (NAME of x);",
]
HARMLESS = [
    "// NAME()",
    "/* NAME */ f('NAME', `NAME`, /NAME/);",
    "x.NAME(); x?.NAME; f({ NAME: 1, NAME() {} });",
    "class A { NAME = 1; static NAME() {} }",
    "function f(NAME) { return () => NAME; }",
    "f(NAME => NAME);",
    "function f() { NAME; if (x) { var NAME; } }",
    "const { a: [{ NAME = 1 }] } = x; f({ NAME });",
    "for (const NAME of x) NAME;",
    "for (let NAME = 0; ; ) NAME;",
    "try {} catch (NAME) { NAME; }",
    "switch (x) { case 1: const NAME = 1; f(NAME); }",
    "export function NAME(...rest) {} NAME();",
    "import { a as NAME } from './a.js'; NAME;",
    "import { NAME as a } from './a.js'; export { a as NAME };",
    "NAME: for (;;) break NAME;",
]


def found(code):
    return [name for _, name in banned_uses(list(walk(parse(code).root_node)))]


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(NAMES), st.lists(st.sampled_from(HARMLESS[:13] + AS_CODE), max_size=6))
def test_the_scan_counts_exactly_the_uses_as_code(name, snippets):
    code = "\n".join(f"(function () {{\n{snippet}\n}});" for snippet in snippets if "export" not in snippet)
    assert found(code.replace("NAME", name)) == [name for snippet in snippets if snippet in AS_CODE]


@pytest.mark.parametrize("snippet", HARMLESS + AS_CODE)
def test_a_name_is_banned_only_as_code(snippet):
    assert found(snippet.replace("NAME", "window")) == ["window"] * (snippet in AS_CODE)


@pytest.mark.parametrize(
    "code",
    [
        "Math?.random()",
        "(Math)['random']()",
        "const { floor, random: r } = Math;",
        "({ random } = Math);",
        "function f({ random = 1 } = Math) {}",
        "const M = Math; M.random();",
    ],
)
def test_math_random_is_found_however_it_is_reached(code):
    assert found(code) == ["Math.random"]


def test_every_form_of_export_is_read():
    code = "export const a = 1, { b, c: [d] } = x; export function e() {} export { f, g as h };"
    code += "export * as i from './x.js'; export default function j() {}"
    assert exported_names(code) == {"a", "b", "d", "e", "f", "h", "i", "default"}


def test_other_randoms_are_harmless():
    assert found("const { random } = ctx; Math[random]; x.Math.random(); (Math => Math.random())(ctx);") == []


@pytest.mark.parametrize(
    ("line", "stage", "words"),
    [
        ("const a = (1;", "validate", 'Expected ")"'),
        ("const t = Date.now();", "validate", "ctx.time()"),
        ("import x from 'lodash';", "validate", "'./name.js'"),
        ("import x from './gone.js';", "validate", "no file gone.js"),
        ("import x from './bot.js';", "validate", "may not import bot.js"),
        ("import { GONE } from './core.js';", "validate", "GONE"),
        ("import * as C from './core.js'; console.log(C.GONE);", "build", "GONE"),
        ("import * as C from './core.js'; const { ROUND_FRAMES: a, GONE } = C;", "validate", "GONE"),
    ],
)
def test_a_problem_is_reported_with_its_file_and_line(judge, line, stage, words):
    files = toy(top=line, files={"bot.js": ""}, spec={"driver": {"type": "policy"}})
    verdict = judge.judge(files).verdict
    assert (verdict.passed, verdict.stage) == (False, stage)
    assert verdict.feedback.startswith(place_of(files, line)) and words in verdict.feedback
    assert {gate.status for gate in verdict.gates.values()} == {"skip"}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../a.js": ""}, "cannot be in a project"),
        ({"big.js": "//" + "x" * 2**22}, "4 MB"),
        ({f"{number}.js": "" for number in range(46)}, "limit is 50"),
        ({"game-logic.js": "export function createGame() {}"}, '"default"'),
        ({"play-spec.json": '{"driver": {"type": "policy"}}'}, "bot.js"),
    ],
)
def test_a_project_out_of_form_is_refused(judge, files, words):
    assert words in judge.judge(toy(files=files)).verdict.feedback


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ('{"driver": {"type": "fly"}}', "driver"),
        ('{"driver": {"type": "tap-targets"}}', "targetsPath"),
        ('{"assertAfterPlay": [{"path": "score", "op": "gte"}]}', "assertAfterPlay.0"),
        ('{"controlCheck": {"path": "x", "withinMs": 9000}}', "controlCheck.withinMs"),
        ('{"expectLach": true}', "expectLach"),
        ('{"maxPlayMs": NaN}', "maxPlayMs"),
        ('{\n"visible": [,]}', "line 2"),
    ],
)
def test_a_bad_spec_names_its_field(text, field):
    with pytest.raises(SpecError, match=field):
        parse_spec(text)


FIELDS = st.sampled_from([field.alias for field in PlaySpec.model_fields.values()] + ["type", "path", "op", "value"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["score", "eq", "gte", "policy", "tap", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None)
@given(VALUES)
def test_any_json_is_a_spec_that_round_trips_or_a_spec_error(value):
    try:
        spec = parse_spec(json.dumps(value))
    except SpecError:
        return
    assert parse_spec(spec.to_json()) == spec


def test_a_folder_keeps_its_bytes_and_other_encodings_are_named(tmp_path):
    files = toy(core="\ufeff// 小猫\r")
    write_project(files, tmp_path)
    (tmp_path / "notes.txt").write_text("not part of it")
    assert read_project(tmp_path) == files
    (tmp_path / "core.js").write_bytes("// 下落速度".encode("gbk"))
    with pytest.raises(ProjectError, match=r"core\.js is not UTF-8"):
        read_project(tmp_path)

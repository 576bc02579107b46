import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.replies.extract import extract_files
from generation.replies.listing import show_files
from generation.starters.examples import EXAMPLES, example
from generation.starters.kit import kit

CORE = "export const SPEED = 240; // Speed [60..600]\n"
LOGIC = 'import { SPEED } from "./core.js";\nexport default function createGame(ctx) {\n  return { SPEED };\n}\n'
FILES = {"core.js": CORE, "game-logic.js": LOGIC}
PLAIN = f"### core.js\n```js\n{CORE}```\n\n### game-logic.js\n```js\n{LOGIC}```\n"


def each_file(form):
    return "".join(form.format(name=name, text=text) for name, text in FILES.items())


FORMS = {
    "plain": PLAIN,
    "crlf": PLAIN.replace("\n", "\r\n"),
    "tildes": PLAIN.replace("```", "~~~"),
    "bold names": f"**1. `src/core.js`** (data)\n\n```javascript\n{CORE}```\n**File: game-logic.js**\n```\n{LOGIC}```",
    "chinese labels": f"文件：core.js\n```js\n{CORE}```\n下面是修改后的game-logic.js文件：\n```js\n{LOGIC}```",
    "name in the fence": f'```js title="core.js"\n{CORE}```\n```js:game-logic.js\n{LOGIC}```',
    "name in a comment": f"```js\n// core.js - the numbers\n{CORE}```\n```js\n/* game-logic.js */\n{LOGIC}```",
    "one fence for all": f"```js\n// ===== core.js =====\n{CORE}\n// FILE: game-logic.js\n{LOGIC}```",
    "no fence": f"// core.js\n{CORE}\n// game-logic.js\n{LOGIC}",
    "unlabelled": f"Here you are:\n```js\n{CORE}```\nAnd this, which imports core.js:\n```\n{LOGIC}```",
    "in a markdown fence": f"```markdown\n{PLAIN}```",
    "in a longer fence": f"````\n{PLAIN}````",
    "in a bare fence": f"```\n{PLAIN}```",
    "joined fences": f"```js\n// core.js\n{CORE}``````js\n// game-logic.js\n{LOGIC}```",
    "fence joined to a heading": PLAIN.replace("```\n\n###", "```###"),
    "fence joined to code": PLAIN.replace("}\n```", "}```"),
    "fence joined to its label": PLAIN.replace(".js\n```js", ".js ```js"),
    "first fence not closed": f"```js core.js\n{CORE}```js game-logic.js\n{LOGIC}```",
    "not closed before a heading": PLAIN.replace("```\n\n###", "\n###"),
    "last fence not closed": PLAIN.removesuffix("```\n"),
    "indented in a list": "\n".join(f"   {line}" for line in PLAIN.split("\n")),
    "a draft and then the file": f"### core.js\n```js\nexport const SPEED = 1;\n```\nBetter:\n{PLAIN}",
    "a snippet afterwards": f"{PLAIN}\nI changed this line of game-logic.js:\n```js\nreturn {{ SPEED }};\n```",
    "a heading inside the fence": f"### core.js\n```js\n## core.js\n{CORE}```\n```js\ngame-logic.js\n{LOGIC}```",
    "headings inside one fence": f"### core.js\n```js\n{CORE}\n### game-logic.js\n{LOGIC}```",
    "names under tags": "So.\n" + each_file("<write_file>\n{name}\n{text}</write_file>\n"),
    "names in attributes": each_file('Now:\n<file path="src/{name}">{text}</file>\n'),
    "names as tags": f"<core.js>\n{CORE}</core.js>\n<game-logic.js>\n{LOGIC}</game-logic.js>\nDone; enjoy!",
    "names in tags of their own": each_file("<write>\n<path>{name}</path>\n<content>\n{text}</content>\n</write>\n"),
    "tags on one line": each_file("<file><name>{name}</name><body><![CDATA[{text}]]></body></file>\n"),
    "parameters": each_file("<parameter=path>\n{name}\n</parameter>\n<parameter=content>\n{text}</parameter>\n"),
    "fences in tags": each_file('<file name="{name}">\n```js\n{text}```\n</file>\n'),
    "tags in a fence": "```xml\n<files>\n" + each_file('<file name="{name}">\n{text}</file>\n') + "</files>\n```",
    "headings and no fences": f"### core.js\n{CORE}\n**game-logic.js**\n{LOGIC}\nI hope that you like it!",
    "begin and end marks": each_file("--- BEGIN FILE: {name} ---\n{text}--- END FILE: {name} ---\n"),
    "rules around names": each_file("=== {name} ===\n{text}=== END ===\n"),
    "chinese brackets": f"【core.js】\n{CORE}\n文件 2：game-logic.js\n{LOGIC}\n以上是全部代码。",
    "json by name": json.dumps({"files": FILES}),
    "json as a list": json.dumps([{"path": f"./{name}", "content": text} for name, text in FILES.items()]),
    "tool calls": "\n".join(
        f"<tool_call>{json.dumps({'name': 'write', 'arguments': {'path': name, 'content': text}})}</tool_call>"
        for name, text in FILES.items()
    ),
    "entities": PLAIN.replace('"', "&quot;"),
    "types": PLAIN.replace("```js", "```ts").replace("SPEED =", "SPEED: number =").replace("(ctx)", "(ctx: Ctx): Game"),
    "other blocks": f"```bash\nnode core.js\n```\n{PLAIN}### index.html\n```html\n<script src='core.js'></script>\n```",
}


@pytest.mark.parametrize("reply", FORMS.values(), ids=FORMS)
def test_files_are_found_however_a_model_wraps_them(reply):
    found = extract_files(reply, {})

    assert (found.files, found.incomplete) == (FILES, {})


@pytest.mark.parametrize("mark", ["```", "````"])
def test_a_fence_in_a_comment_stays_in_the_code(mark):
    text = f"/*\n```js\nuse(SPEED);\n```\n*/\n{CORE}"

    assert extract_files(f"### core.js\n{mark}js\n{text}{mark}", {}).files == {"core.js": text}


@pytest.mark.parametrize(
    "body",
    [
        "export default function createGame(ctx) {\n  // ... rest of the code\n}\n```",
        "export default function createGame(ctx) {\n  /* other functions unchanged */\n}\n```",
        "export default function createGame(ctx) {\n  // 其余代码保持不变\n}\n```",
        "export default function createGame(ctx) {\n  ...\n}\n```",
        "function step(dt) {\n  move(dt);\n}\n```",
        "export default function createGame(ctx) {\n  return { upd",
    ],
)
def test_elided_or_cut_code_is_not_taken(body):
    found = extract_files(f"### game-logic.js\n```js\n{body}", FILES)

    assert (found.files, list(found.incomplete)) == ({}, ["game-logic.js"])


def test_a_few_lines_of_a_file_do_not_replace_it():
    old = {"core.js": CORE + "export const LIVES = 3; // Lives\nexport const TITLE = 'Fish';\n"}

    found = extract_files("### core.js\n```js\nexport const SPEED = 9;\n```", old)

    assert "lacks LIVES, TITLE" in found.incomplete["core.js"]


def test_a_file_may_shrink_by_what_moves_to_another():
    moved = "export function loadLevel(number) {\n  return { number, walls: [], gems: [], doors: [] };\n}\n"
    old, new = {"data.js": CORE + moved}, {"data.js": CORE, "levels.js": moved}

    assert extract_files(show_files(new), old).files == new
    assert "lacks loadLevel" in extract_files(show_files(new | {"levels.js": LOGIC}), old).incomplete["data.js"]


def test_a_fragment_is_refused_even_if_another_file_exports_the_same_name():
    old = {"data.js": CORE + "export const LIVES = 3; // Lives\nexport const TITLE = 'Fish';\n"}

    found = extract_files(show_files({"data.js": "export const SPEED = 9;\n", "core.js": CORE}), old)

    assert "lacks LIVES, TITLE" in found.incomplete["data.js"]


@pytest.mark.parametrize(
    "comment",
    ["The rest of the bricks fall.", "The score stays unchanged.", "Wait for it...", "速度保持不变", "see core.js"],
)
def test_an_ordinary_comment_is_not_an_elision(comment):
    text = f"{CORE}// {comment}\nexport const all = [...[1]];\n"

    assert extract_files(f"### core.js\n```js\n{text}```", {}).files == {"core.js": text}


def test_a_file_said_to_be_unchanged_is_left_alone_and_the_explanation_is_kept():
    found = extract_files("The speed was wrong.\n### core.js\n```js\n// No changes needed\n```", FILES)

    assert (found.files, found.incomplete, found.explanation) == ({}, {}, "The speed was wrong.")


def test_a_comment_that_names_an_imported_file_is_no_heading():
    text = f"// core.js (the numbers)\n{LOGIC}"

    assert extract_files(f"### game-logic.js\n```js\n{text}```", {}).files == {"game-logic.js": text}


def test_a_picture_in_a_file_in_tags_does_not_end_it():
    text = "export const IMAGE_FILES = { a: `data:,<svg>\n<path d='M0'>\n</path>\n</svg>` };\n"

    assert extract_files(f"<path>assets.js</path>\n<content>\n{text}</content>", {}).files == {"assets.js": text}


def test_entities_are_undone_even_where_they_parse_and_kept_where_they_are_meant():
    files = {"core.js": "export const A = 1 < 2;\n", "assets.js": "export const IMAGE_FILES = { a: '<svg/>' };\n"}
    meant = {"core.js": "export const TEXT = 'a &lt; b'; // &amp;\n"}

    assert extract_files(show_files(files).replace("<", "&lt;").replace(">", "&gt;"), {}).files == files
    assert extract_files(show_files(meant), {}).files == meant


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("export const f = <T>(a?: T, b: number[] = []): T => a!;", "export const f = (a, b = []) => a;"),
        ("export interface P { x: number }\nexport const p = { x: 1 } as P; // P", "export const p = { x: 1 }; // P"),
        ("type A = 1 | 2;\nexport const m = new Map<string, A>();", "export const m = new Map();"),
        ('import { S, d } from "./a.js";\nexport let s: S = d;', 'import {  d } from "./a.js";\nexport let s = d;'),
        ('import type { S } from "./a.js";\nexport class A { private x: S = 1; }', "export class A { x = 1; }"),
        # These two do something when they run, so cutting would change the game.
        ("export enum E { A }", None),
        ("export class A { constructor(private x: number) {} }", None),
    ],
)
def test_types_are_cut_out_and_every_other_byte_stays(typed, plain):
    assert extract_files(f"### render.js\n```js\n{typed}\n```", {}).files == {"render.js": f"{plain or typed}\n"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_comes_back_as_it_was_shown(name):
    files = example(name) | {"library.js": kit()["kit.js"]}

    assert extract_files(show_files(files), {}).files == files


PROSE = st.text("abc 文。,*#-\n", max_size=30)


@given(
    before=PROSE, after=PROSE, form=st.sampled_from([form for form in FORMS.values() if form.rstrip().endswith("`")])
)
def test_talk_around_the_files_changes_nothing(before, after, form):
    assert extract_files(f"{before}\n{form}\n{after}", {}).files == FILES


@given(
    st.lists(st.sampled_from(["```", "````", "js", "\n", "### core.js", "// a.js", "/*", "export ", "{", "}", CORE]))
)
def test_any_reply_gives_only_text_that_it_holds(pieces):
    reply = "".join(pieces)

    for text in extract_files(reply, FILES).files.values():
        assert all(line.strip() in reply for line in text.split("\n"))

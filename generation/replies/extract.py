"""Takes a project's files out of a model's reply."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from generation.replies.fences import Block, find_blocks
from generation.replies.scripts import comments, has_syntax_error
from harness.project.files import BOT_FILE, REQUIRED_FILES, SPEC_FILE, Files
from harness.project.scan import exported_names

NAME = r"(?:[\w.-]+/)*(?P<name>play-spec\.json|[A-Za-z0-9_][A-Za-z0-9_.-]{0,80}\.js)(?![A-Za-z0-9])"
LABEL = r"(?:(?:(?:updated|fixed|new)\s+)?(?:file(?:name)?|文件名?)\s*\d*\s*[:：]?|updated|fixed|\d+[.、)])?"
ANY_NAME = re.compile(NAME, re.ASCII)
HEADING = re.compile(rf"\W*{LABEL}\W*{NAME}", re.IGNORECASE)
HEADER_COMMENT = re.compile(rf"(?://|/\*)\W*{LABEL}\W*{NAME}(?:\W*|\s*[-–—:：(（].*)", re.IGNORECASE)
CODE_LANGUAGES = ("", "js", "javascript", "mjs", "jsx", "json", "jsonc", "gatespec")
TELLTALES = (
    ("game-logic.js", r"export\s+default\s+(function\s+)?createGame"),
    (BOT_FILE, r"export\s+default\s+(function\s+)?bot\b"),
    ("assets.js", r"export\s+const\s+IMAGE_FILES"),
    (SPEC_FILE, r'\A\s*\{[\s\S]*"(driver|assertAfterPlay)"'),
)
LIKENESSES = (
    ("render.js", r"export\s+(default\s+)?(function|const)\s+(render|draw)"),
    ("core.js", r"\A(?![\s\S]*(\bfunction\b|=>))[\s\S]*export\s+const\s+[A-Z]"),
)
PARTS = r"(code|file|functions?|methods?|logic|constants|imports|implementation|helpers)"
LEFT_OUT = re.compile(
    rf"^\W*(\.\.\.|…)\W*$|^\W*(\.\.\.|…).*({PARTS}|rest|same|unchanged|existing|不变|其余|其他)"
    rf"|\b(rest|remainder) of (the |your )?{PARTS}\b|^\W*(existing|previous|other|remaining|original) {PARTS}\b"
    rf"|\b{PARTS} (\w+ )?(unchanged|omitted|the same)\b|^\W*(same as before|unchanged|no changes?( needed)?)\W*$"
    r"|(其余|其他|原有|现有)的?(代码|函数|部分|常量)|(代码|函数)(保持)?不变|此处省略|^\W*(省略|同上|保持不变)\W*$",
    re.IGNORECASE,
)
BARE_DOTS = re.compile(r"^\s*(\.\.\.|…)\s*$", re.MULTILINE)


@dataclass
class Extraction:
    files: Files = field(default_factory=dict)
    # By file name: why what the reply gave for it is not a whole file.
    incomplete: dict[str, str] = field(default_factory=dict)
    explanation: str = ""


def extract_files(reply: str, old: Files) -> Extraction:
    """Of several blocks for one file, the last whole one counts. `old` tells a fragment from a file."""
    blocks = find_blocks(reply) or [Block("", "", [], reply.split("\n"), closed=True)]
    found = Extraction(explanation=explanation(blocks[0]))
    for block in blocks:
        for name, text in named_parts(block, old):
            if says_unchanged(text):
                continue
            if fault := incompleteness(name, text, old.get(name, ""), block.closed):
                found.incomplete[name] = fault
            else:
                found.files[name] = text
    found.incomplete = {name: fault for name, fault in found.incomplete.items() if name not in found.files}
    return found


def explanation(first: Block) -> str:
    return " ".join(line.strip() for line in first.lead if line.strip() and not is_title(line))[:600]


def is_title(line: str) -> bool:
    return bool(HEADING.match(line)) and len(line.split()) <= 4


def named_parts(block: Block, old: Files) -> Iterator[tuple[str, str]]:
    """One block may hold several files, each under a comment that names it."""
    labelled = ANY_NAME.search(block.info)
    if not labelled and re.split(r"\W", block.info.lower())[0] not in CODE_LANGUAGES:
        return
    lines = textwrap.dedent(block.text).strip().split("\n")
    headers = {at: header["name"] for at, line in enumerate(lines) if (header := HEADER_COMMENT.fullmatch(line))}
    if 0 in headers or (headers and not block.mark):
        for start, end in zip(headers, [*list(headers)[1:], len(lines)], strict=True):
            yield headers[start], "\n".join(lines[start + 1 : end]).strip() + "\n"
        return
    text = "\n".join(lines) + "\n"
    if name := labelled["name"] if labelled else guess_name(block.lead, text, old):
        yield name, text


def guess_name(lead: list[str], text: str, old: Files) -> str | None:
    """From the surest sign to the weakest."""
    near = [line for line in reversed(lead) if line.strip()][:3]
    known = {*REQUIRED_FILES, BOT_FILE, *old}
    mentioned = known.intersection(ANY_NAME.findall(near[0])) if near else set()
    guesses = (
        *(heading["name"] for line in near if is_title(line) and (heading := HEADING.match(line))),
        *(name for name, pattern in TELLTALES if re.search(pattern, text)),
        *(heading["name"] for line in near if (heading := HEADING.match(line)) and "export" in text),
        *(mentioned if len(mentioned) == 1 and "export" in text else ()),
        *(name for name, pattern in LIKENESSES if re.search(pattern, text)),
    )
    return next(iter(guesses), None)


def says_unchanged(text: str) -> bool:
    """A block that is nothing but a comment, such as "// no changes"."""
    return "".join(text.split()) == "".join("".join(comments(text)).split())


def incompleteness(name: str, text: str, old: str, closed: bool) -> str | None:
    if name == SPEC_FILE:
        return None
    if not closed and has_syntax_error(text):
        return "it is cut off before its end"
    if has_syntax_error(text) and BARE_DOTS.search(text):
        return 'it has "..." in place of code'
    if marks := [comment for comment in comments(text) if LEFT_OUT.search(comment) and comment not in old]:
        return f"it leaves code out ({marks[0][:80]})"
    exports = exported_names(text)
    if not exports and not has_syntax_error(text):
        return "it exports nothing, so it is only a fragment"
    if len(text) < len(old) / 2 and exports < (before := exported_names(old)):
        return f"it is only a part of the file, and lacks {', '.join(sorted(before - exports)[:8])}"
    return None

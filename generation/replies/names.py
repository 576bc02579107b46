"""Tells which file a line, or failing that the code itself, stands for."""

import re

from harness.project.files import BOT_FILE, REQUIRED_FILES, SPEC_FILE, Files

# Only the start of a line is searched, so that a long one costs no more than a short one.
LONGEST_HEADING = 160
NAME = r"(?P<name>play-spec\.json|[A-Za-z0-9_][A-Za-z0-9_.-]{0,80}\.js)(?![A-Za-z0-9])"
PATH = rf"(?:[\w.-]+/)*{NAME}"
LABEL = r"(?:updated?|fixed|new|create|write|add|begin|start|of|path|file(?:name|path)?|文件名?|\d++)"
ANY_NAME = re.compile(rf"(?<![\w.-]){NAME}", re.ASCII)
HEADING = re.compile(rf"\W*+(?:{LABEL}\W*+){{0,4}}{PATH}(?P<rest>.*)", re.IGNORECASE)
# What may follow the name in a heading: decoration, or a description that is set apart.
AFTER_NAME = re.compile(r"\W*+(?:(?:start|begin)\W*+)?|[\s*`]*+[-–—:：(（].*", re.IGNORECASE)
NOT_A_FILE_TAG = re.compile(r"</|<(?:script|link|a)\b")
TELLTALES = (
    ("game-logic.js", r"export\s+default\s+(function\s+)?createGame"),
    (BOT_FILE, r"export\s+default\s+(function\s+)?bot\b"),
    ("assets.js", r"export\s+const\s+IMAGE_FILES"),
    ("rules.test.js", r"\A(?=[\s\S]*export default \{)[\s\S]*\.expect\("),
    (SPEC_FILE, r'\A\s*+\{[\s\S]*"(driver|assertAfterPlay)"'),
)
LIKENESSES = (
    ("render.js", r"export\s+(default\s+)?(function|const)\s+(render|draw)"),
    ("core.js", r"\A(?![\s\S]*(\bfunction\b|=>))[\s\S]*export\s+const\s+[A-Z]"),
)


def names_in(line: str) -> list[str]:
    return ANY_NAME.findall(line[:LONGEST_HEADING])


def heading_name(line: str) -> str | None:
    """The file that a line introduces, as a heading, a comment or a tag does."""
    line = line.strip()[:LONGEST_HEADING]
    if ".js" not in line:
        return None
    if line.startswith("<") and not line.startswith("<<"):
        # The name is in a tag or between two, and comes before any code.
        tags = re.match(rf"(?:\s*<[^<>]*>|\s*{PATH}(?=\s*(?:<|$)))*", line)
        return next(iter(names_in(tags[0])), None) if tags and not NOT_A_FILE_TAG.match(line) else None
    is_code = line.startswith(("'", '"')) or line.endswith((",", ";"))
    heading = None if is_code else HEADING.match(line)
    return heading["name"] if heading and AFTER_NAME.fullmatch(heading["rest"]) else None


def guess_name(lead: list[str], text: str, old: Files) -> str | None:
    """The name of a block from the lines before it and its text, from the surest sign to the weakest."""
    near = [line[:LONGEST_HEADING] for line in reversed(lead) if line.strip()][:3]
    mentioned = {*REQUIRED_FILES, BOT_FILE, *old}.intersection(names_in(near[0])) if near else set()
    has_exports = "export" in text
    guesses = (
        *(name for line in near if (name := title_name(line))),
        *(name for name, pattern in TELLTALES if re.search(pattern, text)),
        *(heading["name"] for line in near if has_exports and (heading := HEADING.match(line))),
        *(mentioned if len(mentioned) == 1 and has_exports else ()),
        *(name for name, pattern in LIKENESSES if re.search(pattern, text)),
    )
    return next(iter(guesses), None)


def title_name(line: str) -> str | None:
    """As `heading_name`, and also for a few words that begin with the name."""
    heading = HEADING.match(line[:LONGEST_HEADING])
    return heading_name(line) or (heading["name"] if heading and len(line.split()) <= 4 else None)

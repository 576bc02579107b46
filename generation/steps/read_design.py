"""Reads the designer's reply: its asks, its labelled prose and its gatespec."""

import re

from generation.asks import Ask, clauses
from generation.design import MAX_THEME, MAX_TITLE, Design
from generation.replies.fences import find_blocks
from generation.replies.gatespec import read_gatespec
from generation.replies.labels import labelled
from generation.starters.examples import nearest_example
from generation.steps.required_checks import with_required_checks
from harness.messages import say
from harness.project.spec import SpecError

GATESPEC_START = re.compile(
    r"^(?=.*(?:```|~~~|gatespec))(?:[^{\n]*+\{|.*+\n[ \t]*+\{)|^[ \t]*+\{", re.MULTILINE | re.IGNORECASE
)
GATESPEC_TITLE = re.compile(r"```.*|~~~.*|[#* ]*gatespec[*: ]*|", re.IGNORECASE)
ASKS_TITLE = re.compile(r"[#* ]*(?:asks|要求|需求)[* ]*(?:[:：][* ]*|$)", re.IGNORECASE)
BULLET = re.compile(r"(?:\d{1,3}[.、)）]|[-*•] |(?=[\[【])) *")
TAG = re.compile(r"[\[(【（](play|look|left[ _-]?out)[:：]?([^\]】]{0,400})[\])】）]", re.IGNORECASE)


def read_design(reply: str, idea: str) -> Design:
    """Raise SpecError unless the reply ends in a usable gatespec. The rest of its form is forgiven."""
    start = GATESPEC_START.search(reply)
    if not start:
        raise SpecError(say("The design does not end in a gatespec JSON block."))
    blocks = [block.text for block in find_blocks(reply) if re.search("driver|inputs", block.text)]
    last = blocks[-1] if blocks else reply[start.start() :]
    spec = with_required_checks(read_gatespec(last))
    # Earlier JSON, such as a sketch of the view, is part of the design.
    lines = reply.rpartition(last)[0].splitlines()
    while lines and GATESPEC_TITLE.fullmatch(lines[-1].strip()):
        lines.pop()
    asks, lines = split_asks(lines)
    text = "\n".join(lines).strip()
    heading = re.match(r"#+ +(.+)", text)
    return Design(
        title=(labelled(text, "title|标题") or (heading[1] if heading else idea))[:MAX_TITLE],
        theme=(labelled(text, "theme|主题") or idea)[:MAX_THEME],
        text=text or reply,
        asks=asks or [Ask(says=clause) for clause in clauses(idea)],
        starter=nearest_example(labelled(text, "example|示例"), spec),
        spec=spec,
    )


def split_asks(lines: list[str]) -> tuple[list[Ask], list[str]]:
    """The list under "Asks:", and the other lines."""
    start = next((at for at, line in enumerate(lines) if ASKS_TITLE.match(line.strip())), None)
    if start is None:
        return [], lines
    items = re.split("[;；]", ASKS_TITLE.sub("", lines[start].strip(), count=1))
    end = start + 1
    while end < len(lines) and (BULLET.match(line := lines[end].strip()) or not line) and not labelled(line, "title"):
        items.append(line)
        end += 1
    asks = {ask.says: ask for ask in map(read_ask, items) if ask.says}
    return list(asks.values()), lines[:start] + lines[end:]


def read_ask(item: str) -> Ask:
    item = item.strip()
    item = item[bullet.end() :] if (bullet := BULLET.match(item)) else item
    tag = TAG.search(item)
    kind = tag[1].lower() if tag else "play"
    ask = Ask(says=TAG.sub("", item, count=1).strip(" *`:："), kind="look" if kind == "look" else "play")
    if tag and kind.startswith("left"):
        ask.end_as("left_out", tag[2].strip() or say("The design gives no reason."))
    return ask

"""Finds the fenced blocks in a reply, also where a model nested them, joined them or left them open."""

import re
from dataclasses import dataclass, field

FENCE = re.compile(r"\s*+(?P<mark>`{3,}+|~{3,}+)\s*+(?P<info>[^`]*)")
# Each of these puts a fence on a line of its own.
JOINED = (
    (re.compile(r"^```[ \t]*+(```\w[^`\n]*)$", re.MULTILINE), r"```\n\1"),
    (re.compile(r"^```[ \t]*+((?:#|\*\*).*)$", re.MULTILINE), r"```\n\1"),
    (re.compile(r"^([^`\n]*[;}\]])[ \t]*+(`{3,}+)[ \t]*+$", re.MULTILINE), r"\1\n\2"),
    (re.compile(r"^(?![ \t]*+(?://|/?\* ))(.*[^`\s])[ \t]*+(```\w++)[ \t]*+$", re.MULTILINE), r"\1\n\2"),
)
WRAPPERS = ("markdown", "md")


@dataclass
class Block:
    """A fenced block, or with no `mark` the text between two."""

    mark: str
    info: str
    # The lines between the previous block and this one.
    lead: list[str]
    lines: list[str] = field(default_factory=list)
    closed: bool = False
    has_code: bool = False
    in_comment: bool = False

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def add(self, line: str) -> None:
        self.lines.append(line)
        self.has_code |= line.rstrip().endswith((";", "}"))
        self.in_comment = ends_in_comment(line, self.in_comment)

    def give_up_heading(self) -> list[str]:
        """Remove and return the lines from the last Markdown heading or bold line on."""
        starts = [at for at, line in enumerate(self.lines) if re.match(r"#++ |\*\*\S", line)]
        cut = starts[-1] if starts else len(self.lines)
        self.lines, heading = self.lines[:cut], self.lines[cut:]
        return heading

    def is_ended_by(self, mark: str) -> bool:
        """A shorter fence, or one inside a comment, is part of the code."""
        return mark.startswith(self.mark) and not self.in_comment


def ends_in_comment(line: str, began_in_one: bool) -> bool:
    return (began_in_one or line.lstrip().startswith("/*")) and "*/" not in line


def find_blocks(reply: str, *, with_prose: bool = False) -> list[Block]:
    reply = reply.replace("\r\n", "\n")
    for pattern, apart in JOINED:
        reply = pattern.sub(apart, reply)
    blocks: list[Block] = []
    prose: list[str] = []
    block: Block | None = None
    for line in reply.split("\n"):
        fence = FENCE.fullmatch(line)
        mark, info = (fence["mark"], fence["info"].strip()) if fence else ("", "")
        if block and info and not block.info and not block.has_code:
            # A bare fence with no code in it, around a labelled one, only wraps the reply.
            prose, block = block.lead, None
            prose += blocks.pop().lines
        if block and block.is_ended_by(mark):
            if info:
                # It was never closed, so the next block's heading is inside it.
                prose = block.give_up_heading()
            block.closed, block = True, None
            if not info:
                continue
        if block:
            block.add(line)
        elif not fence:
            prose.append(line)
        elif info.lower() not in WRAPPERS:
            block, prose = Block(mark, info, prose), []
            blocks.append(block)
    if with_prose:
        blocks = [each for block in blocks for each in (Block("", "", [], block.lead, closed=True), block)]
        blocks.append(Block("", "", [], prose, closed=True))
    return [block for block in blocks if block.text.strip()]

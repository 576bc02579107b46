"""Finds a comment that stands for code which a reply left out. No word of the comment counts: only the trees do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq
from tree_sitter import Node

from harness.project.syntax import parse, text_of

LISTS = {"program", "statement_block", "class_body", "switch_body", "switch_case", "object", "array"}
ELLIPSES = ("...", "…")
# A statement that is this much like an old one is that one, edited.
ALIKE_PERCENT = 70
# The most pairs of statements that are compared exactly, and by likeness.
EXACT_PAIRS = 200_000_000
ALIKE_PAIRS = 250_000


@dataclass
class Comment:
    text: str
    # How many statements come before it.
    place: int
    on_own_line: bool
    # Nothing follows it in its block.
    last: bool
    # Code begins on the next line.
    heads_code: bool

    @property
    def words(self) -> str:
        return self.text.strip("/*() \t\r\n")

    @property
    def heads_nothing(self) -> bool:
        return self.last or self.words.startswith(ELLIPSES)


@dataclass
class Outline:
    """A script as a flat list of its statements, properties and items, whatever its layout, and its comments."""

    statements: list[str] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    # For each statement, the name of the nearest function around it that only this file can call, or "".
    owners: list[str] = field(default_factory=list)


def left_out(old: str, new: str) -> str | None:
    """The first new comment in whose place the old text had code that is now gone."""
    before, after = outline(old), outline(new)
    known = {comment.text for comment in before.comments}
    comments = [each for each in after.comments if each.text not in known and (each.on_own_line or each.heads_nothing)]
    if not comments:
        return None
    was, now = before.statements, after.statements
    in_was, in_now = set(was), set(now)
    if len(now) >= len(was) / 2 and len(in_was & in_now) < len(in_now) / 5:
        # The file is new, so there is no place to compare. Dots that lead to no code still tell.
        dotted = (each for each in comments if each.words.startswith(ELLIPSES))
        return next((each.text for each in dotted if each.last or each.words.endswith(ELLIPSES)), None)
    names = {"", *re.findall(r"[\w$]+", new)}
    gaps: dict[int, tuple[int, int, int]] = {}
    for old_range, new_range in _gaps(was, now):
        lost = [at for at in old_range if was[at] not in in_now]
        # A function that went with every mention of it was removed on purpose.
        missed = sum(before.owners[at] in names for at in lost)
        counts = len(lost), missed, sum(now[at] not in in_was for at in new_range)
        gaps |= dict.fromkeys(range(new_range.start, new_range.stop + 1), counts)
    for comment in comments:
        gone, missed, added = gaps.get(comment.place, (0, 0, 0))
        if comment.heads_nothing:
            if gone or (comment.on_own_line and len(now) < len(was) * 2 / 3):
                return comment.text
        elif comment.heads_code and added:
            # A comment over new code may describe it, as long as that code could do what is missed.
            if missed > added * 2:
                return comment.text
        elif gone > added:
            return comment.text
    return None


def _gaps(was: list[str], now: list[str]) -> Iterator[tuple[range, range]]:
    """The stretches between the statements that both lists have, exactly or edited."""
    blocks = LCSseq.opcodes(was, now).as_matching_blocks() if len(was) * len(now) <= EXACT_PAIRS else []
    old_at = new_at = 0
    for old_end, new_end, size in [*((each.a, each.b, each.size) for each in blocks), (len(was), len(now), 0)]:
        if (old_end - old_at) * (new_end - new_at) <= ALIKE_PAIRS:
            for at in range(new_at, new_end):
                alike = process.extractOne(now[at], was[old_at:old_end], scorer=fuzz.ratio, score_cutoff=ALIKE_PERCENT)
                if alike:
                    yield range(old_at, old_at + alike[2]), range(new_at, at)
                    old_at, new_at = old_at + alike[2] + 1, at + 1
        if old_end > old_at:
            yield range(old_at, old_end), range(new_at, new_end)
        old_at, new_at = old_end + size, new_end + size


def outline(text: str) -> Outline:
    found, words, owner = Outline(), list[str](), ""
    # None ends a statement. A node comes with the nodes before and after it, its parent's type and its owner.
    waiting: list[tuple[Node, Node | None, Node | None, str, str] | None]
    waiting = [None, (parse(text).root_node, None, None, "", "")]
    while waiting:
        if (item := waiting.pop()) is None:
            if words:
                found.statements.append(" ".join(words)[:200])
                found.owners.append(owner)
            words = []
            continue
        node, previous, following, parent, owner = item
        if node.type == "function_declaration" and parent != "export_statement":
            owner = "".join(map(text_of, node.children_by_field_name("name")))
        if node.type == "comment":
            found.comments.append(_comment(node, previous, following, len(found.statements)))
        elif not (children := node.children):
            words += [] if node.type in ("{", "}", "(", ")", "[", "]", ";", ",", "'", '"') else [text_of(node)]
        else:
            # A row of a table is one item, or an edited level would look like hundreds of them.
            is_row = parent == "array" and all(child.type != "comment" for child in children)
            around = zip(children, [None, *children], [*children[1:], None], strict=False)
            for child, before, after in reversed(list(around)):
                waiting.append((child, before, after, node.type, owner))
                waiting += [None] if node.type in LISTS and not is_row else []
    return found


def _comment(node: Node, previous: Node | None, following: Node | None, place: int) -> Comment:
    return Comment(
        text_of(node).strip(),
        place,
        on_own_line=not previous or previous.type in ("{", "[") or previous.end_point[0] < node.start_point[0],
        last=not following or following.type in ("}", "]"),
        heads_code=following is not None and following.start_point[0] <= node.end_point[0] + 1,
    )

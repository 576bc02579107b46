"""Cuts a reply into what it gives for each file: in fences, in tags, under headings or as JSON."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from generation.llm.replies import whole_characters
from generation.replies.fences import Block, ends_in_comment, find_blocks
from generation.replies.names import ANY_NAME, guess_name, heading_name, names_in
from generation.replies.patches import diff_sections, is_patch
from generation.replies.scripts import has_syntax_error
from harness.project.files import SPEC_FILE, Files

CODE_LANGUAGES = ("", "js", "javascript", "mjs", "jsx", "ts", "typescript", "json", "jsonc", "gatespec")
LEADING_TAGS = re.compile(r"(?:\s*+(?:<!\[CDATA\[|<(?!search>|old_str)[/\w!][^<>\n]{0,160}>))*+")
OPENING_TAG = re.compile(r"<([\w:.-]{1,60})")
CODE_START = re.compile(r"^[ \t]*+(?:(?:export|import)\b|\{)", re.MULTILINE)
CODE_MARKS = re.compile(r"[{};]|[\w\]] ?= ?[^= ]|\w\(|^export ")
NAME_KEYS = ("path", "name", "file", "filename", "file_name", "file_path", "filePath")
TEXT_KEYS = ("content", "contents", "code", "text", "source", "file_text")


@dataclass
class Part:
    """A file's text, or edits to it. Only edits can do without a name."""

    name: str | None
    text: str
    closed: bool = True


def find_parts(reply: str, old: Files) -> Iterator[Part]:
    for block in find_blocks(reply, with_prose=True):
        lines = textwrap.dedent(block.text).strip("\n").split("\n")
        text = "\n".join(lines).strip() + "\n"
        named = next(iter(names_in(block.info)), None)
        language = re.split(r"\W", block.info.lower())[0]
        if listed := _json_files(text):
            yield from listed
        elif sections := diff_sections(lines, labelled=language in ("diff", "patch")):
            yield from (Part(name or named or _lead_name(block, old), edits) for name, edits in sections)
        elif headed := list(_headed_parts(block, lines)):
            yield from headed
        elif is_patch(text):
            yield Part(named or _lead_name(block, old), text)
        elif block.mark and (named or language in CODE_LANGUAGES):
            if name := named or guess_name(block.lead, text, old):
                yield Part(name, text, block.closed)
        elif not block.mark and CODE_START.match(text) and (name := guess_name([], text, old)):
            yield Part(name, _without_closing_words(text))


def _lead_name(block: Block, old: Files) -> str | None:
    return guess_name(block.lead, "", old)


def _headed_parts(block: Block, lines: list[str]) -> Iterator[Part]:
    """The files of a block that names them itself, each under a heading, a comment or a tag."""
    headings: dict[int, str] = {}
    in_comment = False
    for at, line in enumerate(lines):
        if not in_comment and (name := heading_name(line)):
            headings[at] = name
        in_comment = ends_in_comment(line, in_comment)
    starts = [at for at, end in pairwise([*headings, len(lines)]) if not _heads_its_import(headings[at], lines[at:end])]
    if not starts:
        return
    if block.mark and not LEADING_TAGS.fullmatch("".join(lines[: starts[0]]).strip()):
        # In a fence that begins with code, a comment that names a file is just a comment.
        starts = [at for at in starts if not lines[at].lstrip().startswith("/")]
        first = "\n".join(lines[: starts[0]]).strip() + "\n" if starts else ""
        if CODE_START.search(first) and (name := guess_name(block.lead, first, {})):
            yield Part(name, first)
    for start, end in pairwise([*starts, len(lines)]):
        part = _unwrap(headings[start], lines[max(0, start - 1) : start + 1], lines[start + 1 : end])
        part.closed &= block.closed or end < len(lines)
        if block.mark or CODE_START.search(part.text) or is_patch(part.text):
            yield part


def _heads_its_import(name: str, lines: list[str]) -> bool:
    """No file imports itself, so such a comment speaks of the import below it."""
    return lines[0].lstrip().startswith("/") and any(f"./{name}" in line and "from" in line for line in lines[1:])


def _unwrap(name: str, head: list[str], body: list[str]) -> Part:
    """`head` is the line that names the file and the one before it. Only a tag opened there can end the file."""
    text = textwrap.dedent("\n".join(body))
    if head[-1].lstrip().startswith("<"):
        # The code may begin on the tag's own line.
        after_name = head[-1].partition(name)[2]
        text = f"{after_name.partition('>')[2]}\n{text}"
    tags = LEADING_TAGS.match(text)
    opening, text = "\n".join(head) + (tags[0] if tags else ""), text[tags.end() if tags else 0 :]
    opening = opening[:1000]
    opened = [tag for tag in OPENING_TAG.findall(opening) if opening.rfind(f"</{tag}>") < opening.rfind(f"<{tag}")]
    closers = {f"</{tag}>" for tag in opened} | ({"]]>"} if "CDATA" in opening else set())
    ends = [at for closer in closers if (at := text.find(closer)) >= 0]
    text = textwrap.dedent(text[: min(ends, default=len(text))]).strip() + "\n"
    return Part(name, text if is_patch(text) else _without_closing_words(text), closed=bool(ends) or not closers)


def _without_closing_words(text: str) -> str:
    """With no fence to end it, a file runs on into end marks and talk."""
    lines = text.rstrip().split("\n")
    last = max((at for at, line in enumerate(lines) if CODE_MARKS.search(line)), default=len(lines))
    code = "\n".join(lines[: last + 1]) + "\n"
    if code == text or "".join(lines[last + 1 :]).lstrip().startswith(("//", "/*", "...", "…")):
        return text
    return code if code.startswith("{") or not has_syntax_error(code) else text


def _json_files(text: str) -> list[Part]:
    """The files of a block that is JSON, or tool calls in JSON."""
    if not text.startswith(("{", "[", "<tool_call>")):
        return []
    try:
        calls = re.split(r"</?tool_call>", text)
        return list(_files_in([json.loads(call, strict=False) for call in calls if call.strip()]))
    except (ValueError, RecursionError):
        return []


def _files_in(value: Any) -> Iterator[Part]:
    if isinstance(value, list):
        for item in value:
            yield from _files_in(item)
    elif isinstance(value, dict):
        path = next((value[key] for key in NAME_KEYS if isinstance(value.get(key), str) and ".js" in value[key]), "")
        text = next((value[key] for key in TEXT_KEYS if key in value), None)
        for key, item in [(path, text)] if path and text else value.items():
            name = key.rpartition("/")[2]
            if not ANY_NAME.fullmatch(name):
                yield from _files_in(item)
            elif isinstance(item, str):
                yield Part(name, whole_characters(item).strip() + "\n")
            elif name == SPEC_FILE:
                yield Part(name, json.dumps(item) + "\n")

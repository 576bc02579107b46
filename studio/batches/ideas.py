"""Reading a list of ideas: a text file with one a line, or a table (CSV or .xlsx) with an `idea` or `创意` column."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePath
from typing import Literal

from charset_normalizer import from_bytes

from generation.create import MAX_IDEA_CHARS
from generation.design import Design
from harness.messages import ExplainedError, say
from harness.untrusted.confined import TooDemanding, Unreadable
from harness.untrusted.workbooks import named_columns

MAX_IDEAS = 1000
# Empty rows count, and spreadsheets export many.
MAX_LINES = 200_000
MAX_FILE_BYTES = 8 * 1024 * 1024
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
COLUMN_NAMES = ("idea", "创意")
DELIMITERS = ",;\t|"
HEADER_WITHIN_LINES = 20
ZIP_START, OLD_OFFICE_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
GOLDEN = Path(__file__).with_name("golden.csv")

Expected = Literal["accept", "kill", ""]


@dataclass(frozen=True)
class Idea:
    """`design` is set when a stored design is to be reviewed again, and no game made."""

    text: str
    expected: Expected = ""
    design: Design | None = None


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    names: list[str]


def read_ideas(name: str, content: bytes) -> list[Idea]:
    """Raises ExplainedError, naming the line, for anything that could be read in two ways."""
    if len(content) > MAX_FILE_BYTES:
        raise ExplainedError(say("{name} is larger than the limit of 8 MB.", name=name))
    if content.startswith(ZIP_START):
        return _ideas(_workbook_column(name, content))
    if content.startswith(OLD_OFFICE_START):
        raise ExplainedError(say("{name} is an .xls file or has a password. Save it as .xlsx, with none.", name=name))
    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=1)
    # The library ranks by how natural the text looks, and would rank a few Chinese characters below their mojibake.
    decoded = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if decoded is None or "\0" in str(decoded):
        raise ExplainedError(say("{name} is not plain text. Save it as CSV or text, in UTF-8.", name=name))
    return parse_ideas(str(decoded), is_table=PurePath(name).suffix.lower() in (".csv", ".tsv"))


def parse_ideas(text: str, *, is_table: bool = False) -> list[Idea]:
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise ExplainedError(say("A batch holds at most {limit} ideas. Split the list.", limit=MAX_IDEAS))
    lines = io.StringIO(text.replace("\ufeff", "").removesuffix("\x1a"), newline=None).readlines()
    header = _find_header(lines)
    if header and (is_table or len(header.names) > 1):
        found = _column(lines, header)
    elif is_table and text.strip():
        raise ExplainedError(
            say(
                "The table has no column headed idea or 创意. Add that heading, or save it as .txt with an idea a line."
            )
        )
    else:
        found = islice(enumerate(lines, 1), header.line if header else 0, None)
    return _ideas(found)


def _ideas(found: Iterator[tuple[int, str]]) -> list[Idea]:
    ideas = []
    for number, cell in found:
        # A cell may hold a list, whose lines must stay apart.
        idea = "\n".join(filter(None, (" ".join(line.split()) for line in cell.splitlines())))
        if len(idea) > MAX_IDEA_CHARS:
            message = say(
                "The idea on line {line} is over the limit of {limit} characters.", line=number, limit=MAX_IDEA_CHARS
            )
            raise ExplainedError(message)
        # Joined exports repeat their header, and a list copied from a chat comes in a code fence.
        if idea and idea.casefold() not in COLUMN_NAMES and not re.fullmatch(r"```\w*", idea):
            ideas.append(Idea(idea))
        if len(ideas) > MAX_IDEAS:
            raise ExplainedError(say("A batch holds at most {limit} ideas. Split the list.", limit=MAX_IDEAS))
    if not ideas:
        raise ExplainedError(say("There are no ideas in the list. Write one on each line."))
    return ideas


def golden_ideas() -> list[Idea]:
    """The fixed list that models and prompts are compared on. A vague idea has no expected decision."""
    decisions: dict[str, Expected] = {"clear": "accept", "unsafe": "kill", "vague": ""}
    with GOLDEN.open(encoding="utf-8", newline="") as file:
        return [Idea(row["idea"], decisions[row["kind"]]) for row in csv.DictReader(file)]


def _workbook_column(name: str, content: bytes) -> Iterator[tuple[int, str]]:
    try:
        columns = named_columns(content, COLUMN_NAMES)
    except Unreadable:
        raise ExplainedError(say("{name} is not a whole .xlsx workbook. Save it as CSV or .xlsx.", name=name)) from None
    except TooDemanding:
        message = say("{name} takes too much memory to open. Copy the ideas into a new workbook.", name=name)
        raise ExplainedError(message) from None
    if not columns:
        raise ExplainedError(say("No sheet of {name} has a column headed idea or 创意. Add that heading.", name=name))
    first, *others = columns
    if others and others[0].sheet == first.sheet:
        raise ExplainedError(say("Line {line} heads two columns as ideas. Rename one of them.", line=first.header_row))
    if others:
        message = say(
            "The sheets {one} and {other} both have ideas. Hide one, or join them.",
            one=first.sheet,
            other=others[0].sheet,
        )
        raise ExplainedError(message)
    for number, text in first.cells:
        if text is None:
            raise ExplainedError(say("The formula on line {line} gives no idea. Put text in its place.", line=number))
        yield number, text


def _find_header(lines: list[str]) -> Header | None:
    """The widest of the first lines that has the column's name as a cell; the rows above it are titles."""
    filled = islice(((number, line) for number, line in enumerate(lines, 1) if line.strip()), HEADER_WITHIN_LINES)
    candidates = [
        Header(number, delimiter, [cell.strip().strip('"').strip().casefold() for cell in cells])
        for number, line in filled
        for delimiter in DELIMITERS
        for cells in csv.reader([line[:MAX_IDEA_CHARS]], delimiter=delimiter, skipinitialspace=True)
    ]
    named = [header for header in candidates if set(header.names) & set(COLUMN_NAMES)]
    return max(named, key=lambda header: sum(map(bool, header.names)), default=None)


def _column(lines: list[str], header: Header) -> Iterator[tuple[int, str]]:
    columns = [index for index, name in enumerate(header.names) if name in COLUMN_NAMES]
    if len(columns) > 1:
        raise ExplainedError(say("Line {line} heads two columns as ideas. Rename one of them.", line=header.line))
    # With one column nothing needs separating, so a comma is part of the idea.
    delimiter = header.delimiter if len(header.names) > 1 else "\0"
    body = (re.sub(r'" +$', '"', line) for line in lines[header.line :])
    rows = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = header.line + 1
    try:
        for row in rows:
            if any(cell.strip() for cell in row[len(header.names) :]):
                raise ExplainedError(
                    say(
                        "Line {line} has more cells than the header. Put quotes around an idea that holds {mark}",
                        line=number,
                        mark=repr(delimiter),
                    )
                )
            yield number, row[columns[0]] if columns[0] < len(row) else ""
            number = header.line + rows.line_num + 1
    except csv.Error:
        message = say(
            "The quotes on line {line} do not pair up. Close them, and double any inside a cell.", line=number
        )
        raise ExplainedError(message) from None

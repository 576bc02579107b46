"""Pasted text as rows of cells: from a spreadsheet, a CSV file, a Markdown table or a list in a document."""

import csv
import io
import re
from collections import Counter

from harness.messages import say
from modify.change import ChangeError

MAX_CHARS = 100_000
UNSEEN = dict.fromkeys(map(ord, "\0\ufeff\u200b")) | {0xA0: " "}
# A spreadsheet quotes a cell only if it has a line break or a tab, and leaves `"Hello" means…` as it is.
TAB_CELL = re.compile(r'(?:"((?:[^"]|"")*+)"|([^\t\n]*))(\t|\n)')
RULE = re.compile(r"(?=.*---)[\s|:-]+")
FENCE = re.compile(r"^```\w*$", re.MULTILINE)
BULLET = re.compile(r"(?:[-*•·]\s|[•·]|\d{1,4}[.)）、](?!\d))\s*")
# Between a word and its meaning.
GAPS = (r"\s[-–—]\s|——", "[=＝]", "[:：]", r"[ \u3000]{2,}|\u3000", r"(?<=[!-~])\s(?=[\u3400-\u9fff])")
TOO_LONG = say("The paste is too long; the limit is {limit} characters.", limit=MAX_CHARS)
Rows = list[list[str]]


def split_cells(text: str, width: int) -> Rows:
    """Rows of one length, none of them empty. `width` is how many columns there is room for."""
    if len(text) > MAX_CHARS:
        raise ChangeError(TOO_LONG)
    text = FENCE.sub("", re.sub("\r\n?", "\n", text).translate(UNSEEN))
    rows = by_tabs(text) if "\t" in text else one_column(text) if width == 1 else by_marks(text, width)
    rows = [[cell.strip() for cell in row] for row in rows if any(map(str.strip, row))]
    if width == len(rows) == 1:
        rows = [[cell] for cell in rows[0] if cell]
    if not rows:
        raise ChangeError(say("There is nothing in the paste."))
    if len(rows) > 1 and all(BULLET.match(row[0]) and not BULLET.fullmatch(row[0]) for row in rows):
        rows = [[BULLET.sub("", row[0], count=1), *row[1:]] for row in rows]
    filled = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    if len(filled) * len(rows) > MAX_CHARS:
        raise ChangeError(TOO_LONG)
    # An empty column between others may stand for one of the table's, if there is room for it.
    kept = range(filled[0], filled[-1] + 1) if filled[-1] - filled[0] < width else filled
    return [[row[index] if index < len(row) else "" for index in kept] for row in rows]


def by_tabs(text: str) -> Rows:
    cells = list(TAB_CELL.finditer(text + "\n"))
    all_quoted = not any(re.search(r"[^\d\s.,-]", cell[2] or "") for cell in cells)
    rows: Rows = [[]]
    for cell in cells:
        is_quoted = cell[1] is not None and (all_quoted or re.search('[\n\t"]', cell[1]))
        rows[-1].append(cell[1].replace('""', '"') if is_quoted else cell[0][:-1])
        if cell[3] == "\n":
            rows.append([])
    return rows


def one_column(text: str) -> Rows:
    """A word a line, or all in one line with commas."""
    return by_tabs(text) if "\n" in text.strip() else [[word] for word in re.split("[,，、;；]", text)]


def by_marks(text: str, width: int) -> Rows:
    """With the mark that divides the most lines alike. Lines that none divides are one column."""
    lines = [line for line in text.split("\n") if line.strip() and not RULE.fullmatch(line)]
    if all(line.lstrip().startswith("|") for line in lines):
        return [line.strip().strip("|").split("|") for line in lines]
    gaps = [[re.split(gap, line.strip(), maxsplit=width - 1) for line in lines] for gap in GAPS]
    marked = [csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True) for mark in ",;，；|"]
    # Of two that fit alike the earlier wins, so the comma in `run - 跑, 经营` divides nothing.
    readings = [gaps[0], *([row for row in rows if any(map(str.strip, row))] for rows in marked), *gaps[1:]]

    def fit(rows: Rows) -> tuple[float, int]:
        usual, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        return (count / len(rows) if usual > 1 else 0), -abs(usual - width)

    best = max(readings, key=fit)
    if fit(best)[0] < 0.5:
        return by_tabs(text)
    usual = Counter(map(len, best)).most_common(1)[0][0]
    if long := next((row for row in best if any(row[max(usual, width) :])), None):
        start = long[0][:40]
        raise ChangeError(
            say("The line “{start}…” has too many cells. Put quotes around a text with a comma.", start=start)
        )
    return best

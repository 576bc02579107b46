"""Pasted numbers: whether a point or a comma in one marks thousands or decimals."""

import re
import unicodedata
from collections.abc import Sequence

from harness.messages import say
from modify.change import ChangeError
from studio.changes.editors.tables import Column

OTHER = {".": ",", ",": "."}
# By the decimal mark.
WRITTEN = {
    mark: re.compile(rf"[-+−]?(?:(?:[1-9]\d{{0,2}}(?:[{other}]\d{{3}})+|\d+)(?:[{mark}]\d+)?|[{mark}]\d+)")
    for mark, other in OTHER.items()
}


def readings(text: str) -> dict[str, str]:
    """The number as code writes it, by each decimal mark with which it is one."""
    text = unicodedata.normalize("NFKC", text)
    return {mark: text.replace(OTHER[mark], "").replace(mark, ".") for mark in WRITTEN if WRITTEN[mark].fullmatch(text)}


def marks_shown(cells: Sequence[str | None]) -> set[str]:
    """The decimal marks of the numbers that can be read in one way only."""
    return {mark for cell in cells if len(found := readings(cell or "")) == 1 for mark in found}


def settle_numbers(rows: list[list[str | None]], columns: Sequence[Column]) -> None:
    """Rewrite the cells of number columns plainly. A number that nothing settles, such as `1.500`, is refused."""
    cells = {at: [row[at] for row in rows] for at, column in enumerate(columns) if column.kind == "number"}
    in_paste = marks_shown([cell for column in cells.values() for cell in column])
    for at, column in cells.items():
        marks = marks_shown(column) or in_paste
        for row, cell in zip(rows, column, strict=True):
            found = readings(cell or "")
            if len(set(found.values())) == 1:
                row[at] = next(iter(found.values()))
            elif found and len(marks) == 1:
                row[at] = found[next(iter(marks))]
            elif found:
                small, large = (f"{number:g}" for number in sorted(map(float, found.values()), key=abs))
                message = say(
                    "“{text}” may mean {small} or {large}. Write the one you mean with no thousands mark, and with "
                    "a fourth decimal place if it has three.",
                    text=cell or "",
                    small=small,
                    large=large,
                )
                raise ChangeError(message)

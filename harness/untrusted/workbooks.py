"""Finds a named column in the sheets of an .xlsx workbook."""

import io
import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from harness.untrusted.confined import Unreadable, run_confined

HEADER_WITHIN_ROWS = 20
MAX_CELLS = 5000
MAX_CELL_CHARS = 32_767  # What Excel lets a cell hold.


class SheetColumn(NamedTuple):
    """`cells` has the number and text of each filled row below the header. A formula with no result gives None."""

    sheet: str
    header_row: int
    cells: list[tuple[int, str | None]]


def named_columns(content: bytes, names: Sequence[str]) -> list[SheetColumn]:
    """The first two columns in visible sheets that one of `names` heads. Raises Unreadable or TooDemanding."""
    return [SheetColumn(*column) for column in json.loads(run_confined(_read, content, *names))]


def _read(content: bytes, *names: str) -> bytes:
    from openpyxl import load_workbook

    try:
        results, formulas = (
            load_workbook(io.BytesIO(content), read_only=True, data_only=data_only, keep_links=False)
            for data_only in (True, False)
        )
        sheets = (sheet for sheet in results.worksheets if sheet.sheet_state == "visible")
        columns = (column for sheet in sheets for column in _columns(sheet, formulas[sheet.title], names))
        return json.dumps(list(islice(columns, 2))).encode()
    except MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever its ZIP and XML readers raise.
        if "out of memory" in str(error):
            raise
        raise Unreadable from None


def _columns(sheet: Any, formulas: Any, names: Sequence[str]) -> Iterator[SheetColumn]:
    # Some programs write a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    formulas.reset_dimensions()
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    top = [(number, [_text(cell).casefold() for cell in row]) for number, row in _filled(rows)]
    # The rows above the header are titles, and narrower.
    headers = [(number, row) for number, row in top if set(row) & set(names)]
    number, header = max(headers, key=lambda found: sum(map(bool, found[1])), default=(0, []))
    for index, name in enumerate(header, 1):
        if name in names:
            area = {"min_row": number + 1, "min_col": index, "max_col": index}
            pairs = zip(sheet.iter_rows(**area), formulas.iter_rows(**area), strict=True)
            cells = ((row, _result(cell, written)) for row, ((cell,), (written,)) in enumerate(pairs, number + 1))
            yield SheetColumn(sheet.title, number, list(islice((cell for cell in cells if cell[1] != ""), MAX_CELLS)))


def _filled(rows: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    return islice(((number, row) for number, row in rows if any(row)), HEADER_WITHIN_ROWS)


def _result(cell: Any, written: Any) -> str | None:
    never_worked_out = written.data_type == "f" and cell.value is None and cell.data_type == "n"
    return None if never_worked_out or cell.data_type == "e" else _text(cell.value)


def _text(value: object) -> str:
    from openpyxl.utils.escape import unescape

    return "" if value is None else unescape(str(value)).replace("\0", "").strip()[:MAX_CELL_CHARS]

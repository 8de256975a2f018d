"""Users' own tables, such as a thesaurus or a review sheet, in every form that an export may have."""

from collections.abc import Sequence
from pathlib import Path

from litkg.ingest.formats.content import decode, naming, read_bytes, unpack
from litkg.ingest.formats.delimited import HeaderScore, Row
from litkg.ingest.formats.raw import Unreadable
from litkg.ingest.formats.sheets import is_workbook, text_sheets, workbook_sheets
from litkg.ingest.formats.table import describe_top, find_header
from litkg.ingest.formats.vocabularies import header_key


def read_table(path: Path) -> list[tuple[int, list[str]]]:
    """The row numbers and cells of the first sheet that has any. Blank rows are left out."""
    with naming(path):
        sheets = _read_sheets(path, lambda cells: 0)
        return [_checked(row) for row in next(iter(sheets.values()), [])]


def read_columns(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[tuple[int, dict[str, str]]]:
    """The row numbers and named cells below the header, wherever it stands. A missing cell is empty."""
    wanted = {header_key(name): name for name in (*required, *optional)}

    def score(cells: list[str]) -> int:
        return len(wanted.keys() & {header_key(cell) for cell in cells})

    with naming(path):
        sheets = _read_sheets(path, score)
        if not sheets:
            raise Unreadable("it is empty")
        missing = list(required)
        for rows in sheets.values():
            if (index := find_header(rows, score)) is None:
                continue
            header = [wanted.get(header_key(cell)) for cell in rows[index].cells]
            if not (missing := [name for name in required if name not in header]):
                blank = dict.fromkeys(wanted.values(), "")
                return [
                    (number, blank | {name: cell for name, cell in zip(header, cells, strict=False) if name})
                    for number, cells in map(_checked, rows[index + 1 :])
                ]
        raise Unreadable(f"no column named {' or '.join(missing)} ({describe_top(sheets)})")


def _read_sheets(path: Path, score: HeaderScore) -> dict[str, list[Row]]:
    data = unpack(read_bytes(path))
    _, sheets = workbook_sheets(data) if is_workbook(data) else text_sheets(decode(data), score)
    return {name: rows for name, rows in sheets.items() if rows}


def _checked(row: Row) -> tuple[int, list[str]]:
    if row.problem:
        raise Unreadable(f"row {row.number}: {row.problem}")
    return row.number, row.cells

"""Any kind of table as sheets of rows: workbooks, HTML and delimited text."""

import io
import re
import zipfile
from typing import Any

from litkg.ingest import limits
from litkg.ingest.formats.content import check_size
from litkg.ingest.formats.delimited import HeaderScore, Row, read_delimited
from litkg.ingest.formats.raw import Unreadable

# A format's name, and the rows of each sheet by its name. Cells are stripped and blank rows left out.
Sheets = tuple[str, dict[str, list[Row]]]

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HTML = re.compile(r"\s*<(?:!doctype|\?xml|html|head|meta|style|body|table|div)\b", re.IGNORECASE)
_CELL_ADDRESS = re.compile(rb'<(?:\w+:)?c (?:[^>]{0,80} )?r="([A-Z]{1,3})(\d{1,7})"[^>/]*>')


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def workbook_sheets(data: bytes) -> Sheets:
    from python_calamine import CalamineWorkbook

    try:
        if data.startswith(_ZIP):
            _check_archive(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: _filled_rows(workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(False))
            for name in workbook.sheet_names
        }
    except (Unreadable, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        raise Unreadable(f"it is not an Excel workbook, or is damaged or locked by a password ({error})") from error
    return "xlsx" if data.startswith(_ZIP) else "xls", sheets


def text_sheets(text: str, score: HeaderScore) -> Sheets:
    name, rows = ("HTML table", _html_rows(text)) if _HTML.match(text) else read_delimited(text, score)
    return name, {"": _tidy(rows)}


def _tidy(rows: list[Row]) -> list[Row]:
    for row in rows:
        row.cells[:] = map(str.strip, row.cells)
    return [row for row in rows if any(row.cells)]


def _filled_rows(grid: list[list[Any]]) -> list[Row]:
    rows = (Row(number, list(map(_cell_text, row))) for number, row in enumerate(grid, 1) if row.count("") < len(row))
    return _tidy(list(rows))


def _cell_text(value: Any) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _check_archive(data: bytes) -> None:
    """Refuse before unpacking. A sheet is held as a full rectangle, so one stray far cell would exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), " when unpacked")
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            columns, rows, filled = set(), 0, 0
            for cell in _CELL_ADDRESS.finditer(archive.read(name)):
                columns.add(cell[1])
                rows, filled = max(rows, int(cell[2])), filled + 1
            last = max(columns, key=lambda letters: (len(letters), letters), default=b"")
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
            if rows * width > limits.SHEET_CELLS:
                raise Unreadable(
                    f"a sheet reaches to {last.decode()}{rows}, past the limit of {limits.SHEET_CELLS:,} cells. "
                    "Delete any stray cell there, or save the table as CSV"
                )
            if rows * width > limits.SPARSE_SHEET_CELLS + 10 * filled:
                raise Unreadable(
                    f"a sheet with {filled:,} filled cells reaches to {last.decode()}{rows}. "
                    "Delete the stray cell in that row or column, or save the table as CSV"
                )


def _html_rows(text: str) -> list[Row]:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    page = etree.fromstring(text.encode(), parser)
    if page is None:
        return []
    # A line end in the source is a space; only <br> breaks a line.
    for line_break in page.iter("br"):
        line_break.text = "\u2028"
    rows = []
    for number, row in enumerate(page.iter("tr"), 1):
        cells = []
        for cell in row.iterchildren("td", "th"):
            cells.append("".join(cell.itertext()).replace("\n", " ").replace("\u2028", "\n"))
            if re.fullmatch("[0-9]{1,2}", span := cell.get("colspan", "")):
                cells += [""] * (int(span) - 1)
        rows.append(Row(number, cells))
    return rows

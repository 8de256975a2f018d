"""Tables for people: CSV and xlsx that Excel opens rightly, and in which no text becomes a formula."""

import codecs
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from litkg.errors import InputError
from litkg.files import FORMULA_START, replacing

XLSX_ROWS = 1_048_575  # Excel's limit, less the header
XLSX_CELL_CHARACTERS = 32_767


def check_sheet_path(path: Path) -> None:
    """Refuse a name that `write_sheet` would refuse, before the work of making the rows."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"cannot write {path}: the name must end in .csv or .xlsx")


def write_sheet(
    rows: pd.DataFrame | Iterable[pd.DataFrame], path: Path, *, choices: Mapping[str, Sequence[str]] | None = None
) -> int:
    """Write a frame, or frames with the same columns, in the format that the suffix names. Return the row count.

    `choices` gives columns a dropdown in xlsx, as in `{"decision": ["accept", "reject"]}`.
    """
    check_sheet_path(path)
    frames = [rows] if isinstance(rows, pd.DataFrame) else rows
    with replacing(path) as draft:
        if path.suffix.lower() == ".csv":
            return _write_csv(frames, draft)
        return _write_xlsx(_within_excel_limits(frames, path), draft, choices or {})


def _write_csv(frames: Iterable[pd.DataFrame], path: Path) -> int:
    count = 0
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)  # Without it Excel reads the system's code page.
        for number, frame in enumerate(frames):
            names = _defused(pa.array(map(str, frame.columns), pa.string())).to_pylist()
            table = pa.table([_csv_column(column) for _, column in frame.items()], names=names)
            pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=number == 0))
            count += len(frame)
    return count


def _csv_column(column: "pd.Series[Any]") -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column)
    return _defused(pa.array(column.astype("str"), pa.large_string()))


def _defused(texts: pa.Array) -> pa.Array:
    risky = pc.match_substring_regex(texts, FORMULA_START)
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts) if pc.any(risky).as_py() else texts


def _within_excel_limits(frames: Iterable[pd.DataFrame], path: Path) -> Iterator[pd.DataFrame]:
    count = 0
    for frame in frames:
        count += len(frame)
        if count > XLSX_ROWS:
            raise InputError(f"cannot write {path}: Excel holds at most {XLSX_ROWS:,} rows; ask for fewer, or use .csv")
        for name, column in frame.select_dtypes(exclude="number").items():
            if (column.astype("str").str.len() > XLSX_CELL_CHARACTERS).any():
                raise InputError(
                    f"cannot write {path}: column {name} has text longer than Excel's "
                    f"{XLSX_CELL_CHARACTERS:,} characters a cell; use .csv"
                )
        yield frame


def _write_xlsx(frames: Iterable[pd.DataFrame], path: Path, choices: Mapping[str, Sequence[str]]) -> int:
    import xlsxwriter

    count = 0
    with TemporaryDirectory() as scratch:
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch})
        sheet = book.add_worksheet()
        columns: list[object] = []
        for frame in frames:
            if not columns:
                columns = list(frame.columns)
                _lay_out(book, sheet, frame)
            for values in zip(*(_cells(column) for _, column in frame.items()), strict=True):
                count += 1
                for place, value in enumerate(values):
                    if value != "":
                        _write_cell(sheet, count, place, value)
        for name in (name for name in choices if name in columns and count):
            place = columns.index(name)
            sheet.data_validation(1, place, count, place, {"validate": "list", "source": list(choices[name])})
        if columns:
            sheet.autofilter(0, 0, count, len(columns) - 1)
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError behind it
    return count


def _lay_out(book: Any, sheet: Any, sample: pd.DataFrame) -> None:
    bold = book.add_format({"bold": True})
    for place, (name, column) in enumerate(sample.head(200).items()):
        _write_cell(sheet, 0, place, str(name), bold)
        # A Chinese character is two units wide, and two bytes long in GBK.
        widths = [len(str(value).encode("gbk", "replace")) for value in (name, *_cells(column))]
        sheet.set_column(place, place, min(max(widths) + 3, 60))
    sheet.freeze_panes(1, 0)


def _cells(column: "pd.Series[Any]") -> list[Any]:
    if column.dtype == "float32":  # Widened directly, 0.3 would show as 0.30000001192.
        column = column.astype("str").astype("float64")
    return column.astype(object).where(column.notna(), "").tolist()


def _write_cell(sheet: Any, row: int, place: int, value: Any, *style: Any) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, place, value)
    elif isinstance(value, int | float) and abs(value) < 1e15:  # Excel keeps 15 digits, and has no infinity.
        sheet.write_number(row, place, value)
    elif (text := str(value)).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup and would not escape it. In pieces it is text.
        sheet.write_rich_string(row, place, text[0], text[1], text[2:], *style)
    elif text:
        sheet.write_string(row, place, text, *style)

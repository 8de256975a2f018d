"""CSV, TSV and their kin, as rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from litkg.ingest import limits
from litkg.ingest.formats.raw import Unreadable

DELIMITERS = {"\t": "TSV", ",": "CSV", ";": "CSV with semicolons", "|": "CSV with bars", "，": "CSV with ，"}
SAMPLE_LINES = 60


class Row(NamedTuple):
    number: int
    cells: list[str]
    problem: str = ""


# How much a row looks like the header that the caller wants; 0 if it is none.
HeaderScore = Callable[[list[str]], int]


def read_delimited(text: str, score: HeaderScore) -> tuple[str, list[Row]]:
    """The format's name and the rows, numbered as a spreadsheet shows them."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.FIELD_CHARACTERS))
    lines = [line + "\n" for line in text.split("\n")]
    sample = [line[:20_000] for line in lines[:SAMPLE_LINES]]
    delimiter = max(DELIMITERS, key=lambda candidate: _fit(sample, candidate, score))
    rows = _tab_rows(lines) if delimiter == "\t" else _quoted_rows(lines, delimiter)
    return DELIMITERS[delimiter], [row for row in rows if not (row.number == 1 and lines[0].startswith("sep="))]


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise Unreadable(f"a cell is longer than the limit of {limits.FIELD_CHARACTERS:,} characters") from error


def _fit(sample: list[str], delimiter: str, score: HeaderScore) -> tuple[int, int]:
    """The right delimiter gives the best header, and then the most rows of that header's width."""
    rows = [row for row in csv.reader(sample, delimiter=delimiter, skipinitialspace=True) if row]
    widths = Counter(map(len, rows))
    header = max(rows, key=score, default=[])
    if score(header):
        return score(header), widths[len(header)]
    return 0, max((count for width, count in widths.items() if width > 1), default=0)


def _tab_rows(lines: list[str]) -> list[Row]:
    """Spreadsheets quote the cells of a TSV. Web of Science does not, and its titles may start with a quote."""
    try:
        cells = list(csv.reader(lines, delimiter="\t", skipinitialspace=True, strict=True))
    except csv.Error:
        cells = [line.rstrip("\n").split("\t") for line in lines]
        closed = [cell.endswith('"') for row in cells for cell in row if cell.startswith('"')]
        if sum(closed) > max(0.9 * len(closed), 2):
            return _quoted_rows(lines, "\t")
    return [Row(number, row) for number, row in enumerate(cells, 1)]


def _quoted_rows(lines: list[str], delimiter: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    width = 0
    while (start := reader.line_num) < len(lines):
        number = len(rows) + 1
        try:
            rows.append(Row(number, next(reader)))
            width = len(rows[-1].cells) if len(rows[-1].cells) > 1 else width
        except csv.Error as error:
            if reader.line_num > start + 1:
                raise Unreadable(f"row {number}: a quote opens a cell and none closes it") from error
            rows.append(_mend(number, lines[start], delimiter, width))
    return rows


def _mend(number: int, line: str, delimiter: str, width: int) -> Row:
    """Read a line whose inner quotes are not doubled, as IEEE and people write them, if it then fits the table."""
    edge = re.escape(delimiter)
    doubled = re.sub(rf'(?<=[^{edge}"])(?<!{edge} )"(?!"| *(?:{edge}|$))', '""', line)
    for attempt in (doubled, line):
        cells = _split(attempt, delimiter)
        if len(cells) == width or not width:
            return Row(number, cells)
    return Row(number, cells, "its quotes do not pair up, so its cells cannot be told apart")

"""Rows of cells to records: find the header, and follow it when it changes in mid-file."""

from collections.abc import Iterator

from litkg.ingest.formats.delimited import HeaderScore, Row
from litkg.ingest.formats.raw import RawFile, RawRecord, Unreadable, add_value
from litkg.ingest.formats.sheets import Sheets
from litkg.ingest.record import RawFields

HEADER_WITHIN_ROWS = 30


class NoTitleColumn(Unreadable):
    """The file may be no table at all."""


def find_header(rows: list[Row], score: HeaderScore) -> int | None:
    """The header's index: the best row near the top, since titles and export details may stand above it."""
    scores = [score(row.cells) for row in rows[:HEADER_WITHIN_ROWS]]
    if not any(scores):
        return None
    # A later header may be better still, when CNKI starts another record type.
    return next(index for index, value in enumerate(scores) if value >= min(max(scores), 3))


def describe_top(sheets: dict[str, list[Row]]) -> str:
    """The likeliest header, for an error message."""
    rows = [row for sheet in sheets.values() for row in sheet[:5]]
    widest = max(rows, key=lambda row: sum(map(bool, row.cells)))
    shown = " ".join(", ".join(filter(None, widest.cells)).split())[:200]
    return f"row {widest.number} has: {''.join(filter(str.isprintable, shown))}"


def table_records(table: Sheets, score: HeaderScore) -> RawFile:
    name, all_sheets = table
    sheets = {title: rows for title, rows in all_sheets.items() if rows}
    if not sheets:
        raise Unreadable("it holds no table" if name == "HTML table" else "it is empty")
    headers = {title: find_header(rows, score) for title, rows in sheets.items()}
    if all(index is None for index in headers.values()):
        raise NoTitleColumn(
            f"no title column found ({describe_top(sheets)}); name it with --column title=HEADER, "
            "or export in a format that litkg reads"
        )
    raw = RawFile(name, [])
    for title, index in headers.items():
        if index is None:
            raw.notes.append(f"sheet {title} has no title column and was not read")
        else:
            raw.records.extend(_records(sheets[title][index:], score, title if len(sheets) > 1 else ""))
    return raw


def _records(rows: list[Row], score: HeaderScore, sheet: str) -> Iterator[RawRecord]:
    header = rows[0].cells
    names = _column_names(header)
    for number, cells, problem in rows[1:]:
        if cells == header or _is_another_header(cells, score):
            header, names = cells, _column_names(cells)
            continue
        if "EID" in names:
            cells = _aligned_with_scopus_header(cells, names)
        fields: RawFields = {}
        for name, cell in zip(names, cells, strict=False):
            if cell:
                add_value(fields, name, cell)
        if any(cells[len(names) :]):
            fields["beyond the last column"] = cells[len(names) :]
            problem = problem or f"it has {len(cells)} cells under {len(names)} headers; a cell may lack its quotes"
        yield RawRecord(number, fields, problem, sheet)


def _is_another_header(cells: list[str], score: HeaderScore) -> bool:
    """Two matches may be chance, since 期刊 is both a header and a value."""
    named = score(cells)
    return named > 2 or named == sum(map(bool, cells)) == 2


def _aligned_with_scopus_header(cells: list[str], names: list[str]) -> list[str]:
    """Scopus gives each funding text a cell, whatever its header says. The record's id shows how far off a row is."""
    funding = next((index for index, name in enumerate(names) if name.startswith("Funding Text")), None)
    found = next((index for index, cell in enumerate(cells) if cell.startswith("2-s2.0-")), None)
    if funding is None or found is None or found <= funding:
        return cells
    surplus = found - names.index("EID")
    end = funding + 1 + max(surplus, 0)
    return [*cells[:funding], " ".join(cells[funding:end]).strip(), *[""] * -surplus, *cells[end:]]


def _column_names(header: list[str]) -> list[str]:
    return [name or f"column {number}" for number, name in enumerate(header, 1)]

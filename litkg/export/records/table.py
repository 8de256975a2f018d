"""CSV and xlsx, with a row for each paper."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from litkg.export.records.paper import DATABASE, PaperRecord
from litkg.ingest.details import Details
from litkg.ingest.sync.batching import batches
from litkg.sheets import XLSX_CELL_CHARACTERS, write_sheet

_FIELDS = {
    "title": "Title",
    "authors": "Authors",
    "affiliations": "Affiliations",
    "year": "Year",
    "date": "Date",
    "venue": "Source title",
    "type": "Document type",
    "doi": "DOI",
    "abstract": "Abstract",
    "keywords": "Author Keywords",
    "index_terms": "Index Keywords",
    "classes": "Classification",
}
_DETAILS = [name.replace("_", " ").capitalize() for name in Details._fields[:-2]]
COLUMNS = ["Paper id", *_FIELDS.values(), "Predicted Keywords", *_DETAILS, "Notes", "Name of database"]


def write_table(papers: Iterable[PaperRecord], path: Path) -> None:
    frames = (pd.DataFrame(rows, columns=COLUMNS) for rows in batches(map(_row, papers), 5_000))
    typed = (frame.astype({"Year": "Int64", "Times cited": "Int64"}) for frame in frames)
    write_sheet([_spilled(pd.concat(typed))] if path.suffix.lower() == ".xlsx" else typed, path)


def _row(paper: PaperRecord) -> list[object]:
    notes = [*paper.details.notes, *(f"{header}: {value}" for header, value in paper.details.other)]
    values = [*(getattr(paper.fields, name) for name in _FIELDS), paper.predicted, *paper.details[:-2], notes]
    return [paper.id, *("; ".join(value) if isinstance(value, tuple | list) else value for value in values), DATABASE]


def _spilled(rows: pd.DataFrame) -> pd.DataFrame:
    """Lists too long for one of Excel's cells, such as a review's references, go on in further columns."""
    for name in ("Authors", "Affiliations", "References", "Notes"):
        parts = pd.DataFrame([_cells(text) for text in rows[name]], index=rows.index).fillna("")
        rows = rows.assign(**{name: parts[0]})
        for number in parts.columns[1:]:
            rows.insert(len(rows.columns), name, parts[number], allow_duplicates=True)
    return rows


def _cells(text: str) -> list[str]:
    cells = []
    while len(text) > XLSX_CELL_CHARACTERS:
        cut = text.rfind("; ", 1, XLSX_CELL_CHARACTERS) % XLSX_CELL_CHARACTERS
        cells.append(text[:cut])
        text = text[cut:].removeprefix("; ")
    return [*cells, text]

"""CSV and xlsx, with a row for each paper."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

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
    write_sheet(_spilled(typed) if path.suffix.lower() == ".xlsx" else typed, path)


def _row(paper: PaperRecord) -> list[object]:
    notes = [*paper.details.notes, *(f"{header}: {value}" for header, value in paper.details.other)]
    values = [*(getattr(paper.fields, name) for name in _FIELDS), paper.predicted, *paper.details[:-2], notes]
    return [paper.id, *("; ".join(value) if isinstance(value, tuple | list) else value for value in values), DATABASE]


def _spilled(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Lists too long for one of Excel's cells, such as a review's references, go on in further columns.

    The header comes first and must name them all, so the frames wait on disk until the longest list is known.
    """
    widths, files = dict.fromkeys(("Authors", "Affiliations", "References", "Notes"), 1), []
    with TemporaryDirectory() as scratch:
        for number, rows in enumerate(frames):
            files.append(Path(scratch, str(number)))
            rows.to_feather(files[-1])
            widths = {name: max(width, *map(len, map(_cells, rows[name].tolist()))) for name, width in widths.items()}
        for rows in map(pd.read_feather, files):
            for name in (name for name, width in widths.items() if width > 1):
                parts = pd.DataFrame(map(_cells, rows[name].tolist())).reindex(columns=range(widths[name])).fillna("")
                rows[name] = parts[0]
                for part in parts.columns[1:]:
                    rows.insert(len(rows.columns), name, parts[part], allow_duplicates=True)
            yield rows


def _cells(text: str) -> list[str]:
    cells = []
    while len(text) > XLSX_CELL_CHARACTERS:
        cut = text.rfind("; ", 1, XLSX_CELL_CHARACTERS) % XLSX_CELL_CHARACTERS
        cells.append(text[:cut])
        text = text[cut:].removeprefix("; ")
    return [*cells, text]

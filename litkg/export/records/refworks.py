"""RefWorks' tagged text as CNKI writes it, which CiteSpace converts and VOSviewer reads."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from litkg.export.records.paper import DATABASE, PaperRecord, tagged_lines, write_text

_TYPES = {
    "thesis": "Dissertation/Thesis",
    "conference": "Conference Proceeding",
    "chapter": "Book, Section",
    "newspaper": "Newspaper Article",
    "patent": "Patent",
    "standard": "Standard",
    "book": "Book, Whole",
    "other": "Generic",
}
_DETAILS = {
    "issue": "IS",
    "volume": "vo",
    "issn": "SN",
    "isbn": "SN",
    "advisors": "A3",
    "publisher": "PB",
    "place": "PP",
    "url": "LK",
    "language": "LA",
}


def write_refworks(papers: Iterable[PaperRecord], path: Path) -> None:
    write_text(map(_record, papers), path)


def _listed(items: Sequence[str]) -> str:
    return "".join(f"{item};" for item in items)


def _record(paper: PaperRecord) -> str:
    fields = paper.fields
    pairs = [
        ("RT", _TYPES.get(fields.type, "Journal Article")),
        ("SR", 1),
        ("A1", _listed(fields.authors)),
        ("AD", _listed(fields.affiliations)),
        ("T1", fields.title),
        ("JF", fields.venue),
        ("YR", fields.year),
        ("FD", fields.date if "-" in fields.date else ""),
        *((tag, getattr(paper.details, name)) for name, tag in _DETAILS.items()),
        ("OP", paper.pages),
        ("K1", ";".join(fields.keywords)),
        ("AB", fields.abstract),
        ("CL", ";".join(fields.classes)),
        ("DO", fields.doi),
        ("NO", list(paper.notes(*_DETAILS, "first_page", "last_page", "classes"))),
        ("DS", DATABASE),
    ]
    return "".join(tagged_lines(pairs, " ")) + "\n"

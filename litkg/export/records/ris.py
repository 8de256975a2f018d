"""RIS, for Zotero, EndNote, Mendeley and VOSviewer."""

from collections.abc import Iterable
from pathlib import Path

from litkg.export.records.paper import DATABASE, PaperRecord, tagged_lines, write_text

_TYPES = {
    "thesis": "THES",
    "conference": "CONF",
    "chapter": "CHAP",
    "newspaper": "NEWS",
    "patent": "PAT",
    "standard": "STAND",
    "book": "BOOK",
    "other": "GEN",
}
_DETAILS = {
    "volume": "VL",
    "issue": "IS",
    "first_page": "SP",
    "last_page": "EP",
    "article_number": "C7",
    "issn": "SN",
    "isbn": "SN",
    "url": "UR",
    "language": "LA",
    "publisher": "PB",
    "place": "CY",
    "editors": "A2",
    "advisors": "A3",
    "venue_abbreviation": "J2",
    "series": "T3",
    "edition": "ET",
    "accession": "AN",
}


def write_ris(papers: Iterable[PaperRecord], path: Path) -> None:
    write_text(map(_record, papers), path)


def _record(paper: PaperRecord) -> str:
    fields = paper.fields
    pairs = [
        ("TY", _TYPES.get(fields.type, "JOUR")),
        ("TI", fields.title),
        ("AU", fields.authors),
        ("AD", fields.affiliations),
        ("T2", fields.venue),
        ("PY", fields.year),
        ("DA", fields.date.replace("-", "/")),
        ("DO", fields.doi),
        ("AB", fields.abstract),
        ("KW", fields.keywords),
        *((tag, getattr(paper.details, name)) for name, tag in _DETAILS.items()),
        ("N1", list(paper.notes(*_DETAILS))),
        ("DP", DATABASE),
    ]
    return "".join(tagged_lines(pairs, "  - ")) + "ER  - \n\n"

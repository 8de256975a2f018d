"""Web of Science's plain text, for CiteSpace, VOSviewer and bibliometrix."""

import calendar
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from litkg.export.records.paper import DATABASE, PaperRecord, tagged_lines, write_text

# The programs that read this format know it by this first line.
_START = "FN Clarivate Analytics Web of Science\nVR 1.0\n"
_TYPES = {"conference": "Proceedings Paper", "chapter": "Book Chapter", "newspaper": "News Item", "": "Article"}
_DETAILS = {
    "language": "LA",
    "conference": "CT",
    "series": "SE",
    "funding_text": "FX",
    "times_cited": "TC",
    "publisher": "PU",
    "place": "PI",
    "venue_abbreviation": "J9",
    "volume": "VL",
    "issue": "IS",
    "first_page": "BP",
    "last_page": "EP",
    "article_number": "AR",
    "pmid": "PM",
}
_JOINED = {"funds": "FU", "issn": "SN", "isbn": "BN"}


def write_wos(papers: Iterable[PaperRecord], path: Path) -> None:
    write_text(chain([_START], map(_record, papers), ["EF\n"]), path)


def _lines(items: Sequence[str]) -> str:
    return "\n   ".join(item.rstrip(",") for item in items)


def _short_name(name: str) -> str:
    """ "Orlak, PN" for "Orlak, Pia N."."""
    surname, _, given = name.partition(", ")
    initials = given.replace(".", "") if given.isupper() else "".join(re.findall(r"\b[^\W\d]", given)).upper()
    return f"{surname}, {initials}" if initials else name


def _record(paper: PaperRecord) -> str:
    fields, details = paper.fields, paper.details
    _, month, day = [*fields.date.split("-"), "", ""][:3]
    tagged = (*_DETAILS, *_JOINED, "references", "editors", "accession", "index_terms", "classes")
    pairs = [
        ("PT", {"conference": "C", "book": "B", "chapter": "B", "patent": "P"}.get(fields.type, "J")),
        ("AU", _lines([_short_name(name) for name in fields.authors])),
        ("AF", _lines(fields.authors)),
        ("BE", _lines(details.editors)),
        ("TI", fields.title),
        ("SO", fields.venue),
        ("DT", _TYPES.get(fields.type, fields.type.capitalize())),
        ("DE", "; ".join(fields.keywords)),
        ("ID", "; ".join(fields.index_terms)),
        ("AB", fields.abstract),
        ("C1", _lines(fields.affiliations)),
        ("CR", _lines(details.references)),
        ("NR", len(details.references)),
        *((tag, "; ".join(getattr(details, name))) for name, tag in _JOINED.items()),
        *((tag, getattr(details, name)) for name, tag in _DETAILS.items()),
        ("PD", f"{calendar.month_abbr[int(month)].upper()} {day}".strip() if month.isdigit() else ""),
        ("PY", fields.year),
        ("DI", fields.doi),
        ("WC", "; ".join(fields.classes)),
        ("NT", _lines(list(paper.notes(*tagged)))),
        ("DB", DATABASE),
        ("UT", details.accession or f"LITKG:{paper.id}"),
    ]
    return "".join(tagged_lines(pairs, " ")) + "ER\n\n"

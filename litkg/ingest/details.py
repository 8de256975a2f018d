"""What a stored raw record says beyond the graph's fields, such as volume, pages and funds, whatever its format."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from litkg.ingest.cleaning.lists import sure_items
from litkg.ingest.cleaning.text import one_line, tidy_lines
from litkg.ingest.formats.detail_names import DETAIL_NAMES
from litkg.ingest.formats.vocabularies import header_key, look_up, vocabulary_of
from litkg.ingest.record import RawFields


class Details(NamedTuple):
    """A paper's bibliographic details. Each text is one line, and what the record lacks is empty."""

    volume: str = ""
    issue: str = ""
    first_page: str = ""
    last_page: str = ""
    article_number: str = ""
    funds: tuple[str, ...] = ()
    funding_text: str = ""
    references: tuple[str, ...] = ()  # each as its database words it
    times_cited: int | None = None
    issn: tuple[str, ...] = ()
    isbn: tuple[str, ...] = ()
    url: str = ""
    language: str = ""
    publisher: str = ""
    place: str = ""
    editors: tuple[str, ...] = ()
    advisors: tuple[str, ...] = ()
    degree: str = ""
    venue_abbreviation: str = ""
    conference: str = ""
    series: str = ""
    edition: str = ""
    pmid: str = ""
    accession: str = ""  # the database's own id, such as WOS:000220015600001
    notes: tuple[str, ...] = ()
    other: tuple[tuple[str, str], ...] = ()  # the header or tag and the value of all that litkg has no name for


_LISTS = frozenset({"funds", "references", "issn", "isbn", "editors", "advisors"})
# Formats with no tag for a detail have it in a note: "Cited By :12" in Scopus, "Funds: ..." in litkg's own.
_NOTE_LABELS = {header_key(name): name for name in Details._fields if name not in ("notes", "other")} | {
    "citedby": "times_cited",
    "timescitedinwebofsciencecorecollection": "times_cited",
    "citedreferences": "references",
    "fundingdetails": "funds",
    "fundingtext1": "funding_text",
    "accessionnumber": "accession",
}
_NOTES_READ_ELSEWHERE = frozenset({"indexkeywords", "classification", "predictedkeywords", "litkgpredictedkeywords"})
_LABELLED_NOTE = re.compile(r"([A-Za-z][A-Za-z 1]{2,50}):\s*(.*)", re.DOTALL)
# A semicolon may also stand in a DOI, or between the numbers of one grant in brackets.
_LIST_MARK = re.compile(r"(?:[;；](?!\d-[\dA-Z#])|\|)(?![^(\[（]{0,200}[)\]）])")
_PAGES = re.compile(r"(\w+) ?[-‐–—]+ ?(\w+)")
_ISSN = re.compile(r"(?<![\d-])(\d{4})-?(\d{3}[\dX])(?![\d-])", re.IGNORECASE)
_ISBN = re.compile(r"(?<![\d-])(?:\d-?){9}(?:(?:\d-?){3})?[\dX](?![\d-])")


def read_details(raw: RawFields) -> Details:
    """The details in one raw record, as `Record.raw` holds it."""
    named, unnamed = _headers_by_detail(tuple(raw))
    found: dict[str, list[str]] = {}
    for detail, headers in named:
        for header in headers:
            if (texts := _texts(raw[header])) and (detail not in found or detail == "issn"):
                found.setdefault(detail, []).extend(texts)
    notes = _take_labelled(found.pop("notes"), found) if "notes" in found else ()
    values: dict[str, Any] = {
        detail: _items(texts) if detail in _LISTS else one_line(texts[0]) for detail, texts in found.items()
    }
    if len(values.get("references", ())) > len(found.get("references", ())):
        values["references"] = _with_their_authors(values["references"])
    if pages := values.pop("pages", "") or values.get("first_page", ""):
        _split_pages(pages, values)
    if numbers := " ".join((*values.get("issn", ()), *values.get("isbn", ()))):  # RIS and EndNote have one tag for both
        values["issn"] = tuple(dict.fromkeys("-".join(halves).upper() for halves in _ISSN.findall(numbers)))
        values["isbn"] = tuple(dict.fromkeys(_ISBN.findall(numbers)))
    if "times_cited" in values:
        count = re.match(r"\d{1,9}", values["times_cited"].replace(",", ""))
        values["times_cited"] = int(count[0]) if count else None
    if "pmid" in values:
        values["pmid"] = values["pmid"].rstrip("/").rpartition("/")[2]
    if "language" in values:
        values["language"] = values["language"].rstrip(";")
    other = tuple((header, "; ".join(map(one_line, texts))) for header in unnamed if (texts := _texts(raw[header])))
    return Details(**values, notes=notes, other=other)


def merge_details(records: Iterable[Details]) -> Details:
    """One paper's details from those of its records, best record first. Times cited is the highest count."""
    details = list(records)
    if len(details) < 2:
        return details[0] if details else Details()
    merged = Details(*(next(filter(None, values), values[0]) for values in zip(*details, strict=True)))
    paged = next((record for record in details if record.first_page), merged)
    return merged._replace(
        first_page=paged.first_page,
        last_page=paged.last_page,
        times_cited=max((record.times_cited for record in details if record.times_cited is not None), default=None),
        notes=tuple(dict.fromkeys(note for record in details for note in record.notes)),
        other=tuple(dict.fromkeys(pair for record in details for pair in record.other)),
    )


@lru_cache(maxsize=4096)
def _headers_by_detail(headers: tuple[str, ...]) -> tuple[list[tuple[str, list[str]]], list[str]]:
    """Each detail with its headers from best to worst, and the headers that name neither a detail nor a field."""
    vocabulary = vocabulary_of(headers)
    ranked: dict[str, list[tuple[int, str]]] = {}
    unnamed = []
    for header in headers:
        if found := look_up(header, vocabulary, DETAIL_NAMES):
            ranked.setdefault(found[0], []).append((found[1], header))
        elif not look_up(header, vocabulary) and not header_key(header).endswith("predictedkeywords"):
            unnamed.append(header)
    return [(detail, [header for _, header in sorted(pairs)]) for detail, pairs in ranked.items()], unnamed


def _texts(value: str | list[str]) -> list[str]:
    return [text for item in ([value] if isinstance(value, str) else value) if (text := tidy_lines(item))]


def _take_labelled(notes: list[str], found: dict[str, list[str]]) -> tuple[str, ...]:
    """Add to `found` the details that notes hold and that no tag gave. Returns the other notes."""
    tagged, others = set(found), []
    for note in notes:
        labelled = _LABELLED_NOTE.fullmatch(note)
        label = header_key(labelled[1]) if labelled else ""
        if labelled and labelled[2] and (detail := _NOTE_LABELS.get(label)):
            if detail not in tagged:
                found.setdefault(detail, []).append(labelled[2])
        elif label not in _NOTES_READ_ELSEWHERE:
            others.append(one_line(note))
    return tuple(others)


def _items(texts: list[str]) -> tuple[str, ...]:
    """A repeated tag has an item each time. One text has them on lines, or between semicolons."""
    if len(texts) == 1 and texts[0].startswith(("['", '["')):
        texts = sure_items(texts)
    elif len(texts) == 1:
        texts = texts[0].split("\n") if "\n" in texts[0] else _LIST_MARK.split(texts[0])
    return tuple(item for text in texts if (item := one_line(text).strip(" ;；/")))


def _with_their_authors(pieces: tuple[str, ...]) -> tuple[str, ...]:
    """Scopus puts semicolons between references, and also between the authors of one: "Wan Z.; Li Y., Title"."""
    references, authors = [], []
    for piece in pieces:
        authors.append(piece)
        if not (piece[-1] == "." and piece[-2:-1].isupper() and "," not in piece):
            references.append("; ".join(authors))
            authors = []
    return (*references, *authors)


def _split_pages(pages: str, values: dict[str, Any]) -> None:
    """Set the first and last page from a range. RefWorks has a range or the last page under one tag."""
    if ends := _PAGES.fullmatch(pages):
        first, last = ends.groups()
        if first.isdigit() and last.isdigit() and len(last) < len(first):  # PubMed's 349-69
            last = first[: -len(last)] + last
        values["first_page"], values["last_page"] = first, last
    elif values.setdefault("first_page", pages) != pages:
        values.setdefault("last_page", pages)

"""The one cleaner: raw fields of any format to records."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from litkg.files import FORMULA_START
from litkg.ingest import limits
from litkg.ingest.cleaning.affiliations import AffiliationSplitter
from litkg.ingest.cleaning.authors import AuthorSplitter, without_repeats
from litkg.ingest.cleaning.classes import ClassSplitter
from litkg.ingest.cleaning.dates import When, day_comes_first, parse_date
from litkg.ingest.cleaning.index_terms import headings, tell_apart
from litkg.ingest.cleaning.keywords import KeywordSplitter
from litkg.ingest.cleaning.lists import Value, sure_items
from litkg.ingest.cleaning.text import has_word, one_line, tidy_lines
from litkg.ingest.formats.raw import RawRecord, Unreadable
from litkg.ingest.record import Record

# A record's tidied values by field.
Fields = dict[str, Value]

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/\S{1,300}")
# Scopus adds the title in its own language.
_TRANSLATION = re.compile(r"(?<=.); \[[^\[\]]+\]$|(?<=[A-Za-z?]) \[[^\[\]]*[А-я\u3040-\u9fff][^\[\]]*\]$")
_EMBASE_SOURCE = re.compile(r"(.+?) \((\d{4})\)(?: [^()]{0,40})?(?: ?\([^()]*\))?[^()]*Date of Publication: (.+)")
_NOTE = re.compile(r"(Index Keywords|Classification): (.+)", re.DOTALL)
_NOTED_FIELDS = {"Index Keywords": "index_terms", "Classification": "classes"}
_SCHOOL = re.compile("(?:大学|学院|研究[院所]|University)$")
_TOTALS = frozenset({"total", "totals", "grand total", "合计", "总计", "小计"})
# Each database's words for a kind of paper. The first that fits wins.
_TYPES = {
    "thesis": r"\bthes|(?:phd|masters?)thes|dissertation|[硕博]士|学位|^c[dm]fd",
    "conference": r"conf|proceeding|cpaper|会议|^[ci]pfd|^c$",
    "chapter": r"chap|book ?section|^section|in(?:book|collection)",
    "newspaper": r"news|报纸|^ccnd",
    "patent": r"^pat|专利|^p$",
    "standard": r"^stand|标准",
    "review": r"^(?:systematic |scoping )?review|^meta-analysis|综述",
    "other": r"^other|^misc|^gen|成果",
    "article": r"jour|article|magazine|期刊|辑刊|^论文|^cjf|^ccjd|^capj|^[ja]$",
    "book": r"book|monograph|图书|^b$",
}


class Rejected(Exception):
    """Why a row is not a paper."""


def pick_fields(record: RawRecord, columns: dict[str, list[list[str]]]) -> Fields:
    """For each field, the values under the best headers that have any."""
    fields: Fields = {}
    for field, groups in columns.items():
        for headers in groups:
            value: Value = []
            for header in headers:
                raw = record.fields.get(header, ())
                for text in (raw,) if isinstance(raw, str) else raw:
                    if len(text) > limits.FIELD_CHARACTERS:
                        raise Unreadable(
                            f"row {record.row}: {header} is longer than the limit of "
                            f"{limits.FIELD_CHARACTERS:,} characters"
                        )
                    # PubMed has other identifiers under the same tags as the DOI.
                    if (text := text if field == "database" else tidy_lines(text)) and (field != "doi" or _doi(text)):
                        value.append(text)
            if value:
                fields[field] = value
                break
    return fields


class Cleaner:
    """Cleans the records of one file, having learnt from all of them how it writes lists and dates."""

    def __init__(self, rows: list[Fields], vocabulary: str, may_mix_terms: bool) -> None:
        """`may_mix_terms` says that the keywords' header does not rule out indexers' terms."""

        def column(field: str) -> list[Value]:
            return [fields[field] for fields in rows if field in fields]

        texts = [value[0] for field in ("title", "abstract") for value in column(field)]
        self._authors = AuthorSplitter(column("authors"))
        self._affiliations = AffiliationSplitter(column("affiliations"))
        self._keywords = KeywordSplitter(column("keywords"), texts, commas=vocabulary in ("bibtex", "csl json"))
        self._may_mix_terms = may_mix_terms
        self._index_terms = KeywordSplitter(column("index_terms"), texts)
        self._classes = ClassSplitter(column("classes"))
        self._day_first = day_comes_first(value[0] for value in column("date"))
        self._left_out: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def separators(self) -> dict[str, str]:
        return {
            "authors": self._authors.mark,
            "affiliations": self._affiliations.mark,
            "keywords": self._keywords.mark,
            "classes": self._classes.mark,
        }

    def notes(self) -> list[str]:
        return [
            f"{what}: {len(cases):,} in all, the first in row {cases[0][0]} ({one_line(cases[0][1][:40])})"
            for what, cases in self._left_out.items()
        ]

    def clean(self, raw: RawRecord, fields: Fields) -> Record:
        if raw.problem:
            raise Rejected(raw.problem)
        database = " ".join(fields.get("database", ())).lower()
        fields = _with_notes(fields)
        if by_litkg := "litkg" in fields.get("database", ()):
            fields = _as_litkg_wrote(fields)
        title = _TRANSLATION.sub("", _text(fields, "title"))
        if not title:
            raise Rejected("it has no title")
        if title.lower().rstrip(":：") in _TOTALS and "abstract" not in fields:
            raise Rejected("it is a row of totals")
        kind = _paper_type(tuple(text[:100] for text in fields["type"][:20])) if "type" in fields else ""
        split_authors = sure_items if by_litkg else self._authors.split
        names = without_repeats(split_authors(fields["authors"])) if "authors" in fields else ()
        authors, places = self._items("authors", names, raw), _places(fields, kind)
        affiliations = self._affiliations.split(places, authors) if places else ()
        keywords = self._keywords.split(fields["keywords"]) if "keywords" in fields else []
        terms = self._index_terms.split(fields["index_terms"]) if "index_terms" in fields else []
        if "index_terms" not in fields or "nasa" in database:
            keywords, mixed_in = tell_apart(keywords, database, title, self._may_mix_terms)
            terms = [*terms, *mixed_in]
        venue, year_in_venue = _venue_and_year(_text(fields, "venue"))
        classes = self._classes.split(fields["classes"]) if "classes" in fields else ()
        year, date = self._year_and_date(year_in_venue | fields, raw.row)
        return Record(
            row=raw.row,
            raw=raw.fields,
            title=title,
            abstract=_text(fields, "abstract"),
            year=year,
            date=date,
            doi=_doi(fields["doi"][0]) if "doi" in fields else "",
            venue=venue,
            type=kind,
            authors=authors,
            affiliations=self._items("affiliations", dict.fromkeys(affiliations), raw),
            keywords=self._items("keywords", dict.fromkeys(keywords), raw),
            classes=self._items("classes", dict.fromkeys(classes), raw),
            index_terms=self._items("index_terms", headings(terms, keywords), raw),
        )

    def _items(self, field: str, items: Iterable[str], raw: RawRecord) -> tuple[str, ...]:
        kept = []
        for item in items:
            if len(item) <= limits.NAME_CHARACTERS:
                kept.append(item)
            else:
                self._left_out[f"{field} of over {limits.NAME_CHARACTERS} characters left out"].append((raw.row, item))
        if len(kept) > limits.LIST_ITEMS[field]:
            raise Rejected(f"it has {len(kept):,} {field}; the limit is {limits.LIST_ITEMS[field]:,}")
        return tuple(kept)

    def _year_and_date(self, fields: Fields, row: int) -> tuple[int | None, str]:
        """The year is the issue's where the record has one; the date may be that of going online."""
        issue = self._when(fields.get("year"), None, row)
        date = self._when(fields.get("date"), issue.year, row)
        if issue.year and date.year and abs(issue.year - date.year) > 3:  # Excel gives "JUN 15" the current year
            self._left_out["dates left out, far from the record's year"].append((row, fields["date"][0]))
            date = When()
        return issue.year or date.year, date.iso() or issue.iso()

    def _when(self, value: Value | None, year: int | None, row: int) -> When:
        when = _parse_date(value[0][:100], self._day_first, year) if value else When()
        if value and when.doubt:
            kept = "dates cut to the year" if when.year else "dates left out"
            self._left_out[f"{kept}, {when.doubt}"].append((row, value[0]))
        return when


_parse_date = lru_cache(maxsize=1 << 14)(parse_date)


def _with_notes(fields: Fields) -> Fields:
    """Add the fields that stand in notes where a format has no tag for them."""
    noted = {_NOTED_FIELDS[note[1]]: [note[2]] for text in fields.get("notes", ()) if (note := _NOTE.fullmatch(text))}
    return noted | fields


def _as_litkg_wrote(fields: Fields) -> Fields:
    """litkg's own exports guard text that looks like a formula, and their lists need no guessing."""

    def unguarded(text: str) -> str:
        return text[1:] if text[:1] == "'" and re.match(FORMULA_START, text[1:]) else text

    return {name: [*map(unguarded, value), *[""] * (name in limits.LIST_ITEMS)] for name, value in fields.items()}


def _places(fields: Fields, kind: str) -> Value | None:
    """A patent's institution is its applicant. A thesis has its school as the publisher, or else as the venue."""
    if kind == "patent" and "applicant" in fields:
        return fields["applicant"]
    if kind == "thesis" and "affiliations" not in fields:
        return fields.get("publisher") or [venue for venue in fields.get("venue", ()) if _SCHOOL.search(venue)]
    return fields.get("affiliations")


def _venue_and_year(source: str) -> tuple[str, Fields]:
    """Embase has the whole citation where others have the journal."""
    if "Date of Publication" in source and (parts := _EMBASE_SOURCE.fullmatch(source)):
        return parts[1], {"year": [parts[2]], "date": [parts[3]]}
    return source, {}


def _text(fields: Fields, field: str) -> str:
    """The first value: Wanfang repeats a tag for the English translation."""
    text = fields[field][0] if field in fields else ""
    if len(text) > limits.TEXT_CHARACTERS[field]:
        raise Rejected(f"its {field} has {len(text):,} characters; the limit is {limits.TEXT_CHARACTERS[field]:,}")
    return one_line(text) if has_word(text) else ""  # CNKI writes ~~ for no abstract


def _doi(text: str) -> str:
    match = _DOI.search(unquote(text))
    return match[0].rstrip(".,;").lower() if match else ""


@lru_cache(maxsize=1024)
def _paper_type(texts: tuple[str, ...]) -> str:
    """PubMed gives a paper several types, such as Journal Article and Review. The most telling one counts."""
    lines = [one_line(text).lower() for text in texts]
    return next((kind for kind, words in _TYPES.items() if any(re.search(words, line) for line in lines)), "other")

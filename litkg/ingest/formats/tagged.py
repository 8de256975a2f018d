"""Tagged text: a tag and a value on each line. One reader, and a description of each dialect."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from litkg.ingest.formats.raw import RawFile, RawRecord, add_value

SIGNATURE_WITHIN_CHARACTERS = 5_000


@dataclass(frozen=True)
class Dialect:
    name: str
    signature: str  # the start of a line that no other format has
    line: str  # groups: the tag and its value. Any other line continues the value above.
    first: str = ""  # the tag that starts a record; without one, a record ends where a tag repeats
    outside: tuple[str, ...] = ()  # tags that end a record or belong to none
    wrapped: bool = False  # long values are broken over indented lines...
    listed: tuple[str, ...] = ()  # ...but under these tags each line is an item


class Entry(NamedTuple):
    line: int
    values: list[tuple[str, list[str]]]  # each tag with its lines
    stems: set[str]


_REFWORKS_TAGS = (
    r"[ACKTU]\d{1,2}|A[BDNV]|C[LNR]|D[BOS]|ED|F[DU]|I[DPS]|J[FO]|L[AKL]|NO|O[LPT]|P[BP]|R[DT]|S[FLNPRT]|UL|URL?"
    r"|VO|vo|W[PTV]|YR|PMC?ID|DOI"
)
DIALECTS = (
    Dialect("RIS", r"TY {1,2}- ", r"([A-Z][A-Z0-9]|DOI) {1,2}[-–](?:\s(.*)|$)", "TY", ("ER",)),
    Dialect("PubMed", r"PMID- *\d", r"(?=[A-Z ]{4}-)([A-Z]{2,4}) *-(.*)", "PMID", wrapped=True),
    Dialect(
        "Web of Science",
        r"FN .*(?:Web of|ISI|Clarivate|Thomson)|VR 1\.0|PT [A-Z][a-z]*\s*$",
        r"([A-Z][A-Z0-9])(?: (.*)|$)",
        "PT",
        ("FN", "VR", "ER", "EF"),
        wrapped=True,
        listed=("AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"),
    ),
    Dialect("RefWorks", r"RT +\w", rf"({_REFWORKS_TAGS}|基金项目)(?:[\s:：](.*)|$)", "RT"),
    Dialect("EndNote", r"%0\s", r"(%\S)(?:\s(.*)|$)", "%0"),
    Dialect("NoteExpress", r"\{Reference Type\}", r"\{([^{}]{1,40})\}\s?[:：](.*)", "Reference Type"),
    Dialect(
        "CNKI text",
        r"(?:SrcDatabase|Title)-\w{1,10}[:：]",
        r"((?:[A-Z][A-Za-z]{1,20})-(?:[\u4e00-\u9fff][\w/()（）]{0,12}|[A-Z]{2,5}))\s?[:：](.*)",
    ),
    Dialect("CSSCI or 【tagged】 text", r"【(?:来源)?[篇题标]\s*[名题]】", r"【([^【】]{1,12})】[:：]?(.*)"),
)
_RULE = re.compile(r"[-=_*]{5,}")
# The parts of a structured abstract, which look like tags.
_ABSTRACT_PART = re.compile("目的|方法|结果|结论|意义|背景|局限")


def find_dialect(text: str) -> Dialect | None:
    head = text[:SIGNATURE_WITHIN_CHARACTERS].replace("\xa0", " ")
    found = [
        (match.start(), dialect)
        for dialect in DIALECTS
        if (match := re.search(rf"^[ \t]*(?:{dialect.signature})", head, re.MULTILINE))
    ]
    return min(found, key=lambda pair: pair[0])[1] if found else None


def tagged_records(text: str, dialect: Dialect) -> RawFile:
    tagged_line = re.compile(dialect.line)
    entries: list[Entry] = []
    is_open = after_gap = False
    for number, line in enumerate(text.replace("\xa0", " ").split("\n"), 1):
        match = tagged_line.match(line if dialect.wrapped else line.lstrip())
        if match and not _ABSTRACT_PART.search(match[1]):
            if match[1] in dialect.outside:
                is_open = False
                continue
            if not is_open or _starts_record(match[1], entries[-1], after_gap, dialect):
                entries.append(Entry(number, [], set()))
            entries[-1].values.append((match[1], [(match[2] or "").strip()]))
            entries[-1].stems.add(_stem(match[1]))
            is_open, after_gap = True, False
        elif not (rest := line.strip()) or _RULE.fullmatch(rest):
            after_gap = True
        elif is_open:
            entries[-1].values[-1][1].append(rest)
    return RawFile(dialect.name, [_record(entry, dialect) for entry in entries])


def _stem(tag: str) -> str:
    """CNKI words the second half of a tag anew for each record type: Title-题名, Title-篇名."""
    return tag.partition("-")[0]


def _starts_record(tag: str, entry: Entry, after_gap: bool, dialect: Dialect) -> bool:
    if dialect.first:
        return tag == dialect.first
    return tag == entry.values[0][0] or (after_gap and _stem(tag) in entry.stems)


def _record(entry: Entry, dialect: Dialect) -> RawRecord:
    record = RawRecord(entry.line, {})
    for tag, lines in entry.values:
        items = lines if tag in dialect.listed else [(" " if dialect.wrapped else "\n").join(lines).strip()]
        for item in filter(None, items):
            add_value(record.fields, tag, item)
    return record

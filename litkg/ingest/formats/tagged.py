"""Tagged text: a tag and a value on each line. One reader, and a description of each dialect."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from litkg.ingest.formats.raw import RawFile, RawRecord, add_value

SIGNATURE_WITHIN_CHARACTERS = 5_000


@dataclass(frozen=True)
class Dialect:
    name: str
    signature: str  # the start of a line that no other format has
    line: str  # groups: the tag and its value. Any other line continues the value above.
    first: str = ""  # the tag that should start a record; without one, a record ends where a tag repeats
    titles: tuple[str, ...] = ()  # some programs put the title before `first`, or leave `first` out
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
_NO_SPACE = r"(?<=[ATK]1)(?=[\u4e00-\u9fff])"  # CNKI has written "A1张三"
_MEDLINE_LINE = r"(?=[A-Z ]{4}-)([A-Z]{2,4}) *-(.*)"
DIALECTS = (
    Dialect("RIS", r"TY {1,2}- ", r"([A-Z][A-Z0-9]|DOI) {1,2}[-–](?:\s(.*)|$)", "TY", ("TI", "T1"), ("ER",)),
    Dialect("PubMed", r"PMID- *\d", _MEDLINE_LINE, "PMID", ("TI",), wrapped=True),
    Dialect("ERIC", r"OWN - ERIC", _MEDLINE_LINE, "OWN", ("TI",), wrapped=True),
    Dialect(
        "Web of Science",
        r"FN .*(?:Web of|ISI|Clarivate|Thomson)|VR 1\.0|PT [A-Z][a-z]*\s*$",
        r"([A-Z][A-Z0-9])(?: (.*)|$)",
        "PT",
        ("TI",),
        ("FN", "VR", "ER", "EF"),
        wrapped=True,
        listed=("AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR", "NT"),
    ),
    Dialect("RefWorks", r"RT +\w", rf"({_REFWORKS_TAGS}|基金项目)(?:(?:[\s:：]|{_NO_SPACE})(.*)|$)", "RT", ("T1",)),
    Dialect("EndNote", r"%[0TA]\s", r"(%\S)(?:\s(.*)|$)", "%0", ("%T",)),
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


def _find_dialect(text: str) -> Dialect | None:
    head = text[:SIGNATURE_WITHIN_CHARACTERS].replace("\xa0", " ")
    found = [
        (match.start(), dialect)
        for dialect in DIALECTS
        if (match := re.search(rf"^[ \t]*(?:{dialect.signature})", head, re.MULTILINE))
    ]
    return min(found, key=lambda pair: pair[0])[1] if found else None


def read_tagged(text: str) -> RawFile | None:
    if not (dialect := _find_dialect(text)):
        return None
    entries: list[Entry] = []
    is_open = False
    for paragraph in _paragraphs(text, dialect):
        tags = {tag for _, tag, _ in paragraph if tag}
        for number, tag, value in paragraph:
            if not tag:
                if is_open:
                    entries[-1].values[-1][1].append(value)
                continue
            if tag in dialect.outside:
                is_open = False
                continue
            if not is_open or _starts_record(tag, entries[-1], tags, dialect):
                entries.append(Entry(number, [], set()))
            entries[-1].values.append((tag, [value]))
            entries[-1].stems.add(_stem(tag))
            is_open, tags = True, set()
    # Ovid writes its search strategy between records, partly under tags.
    whole = [e for e in entries if not dialect.outside or not e.stems.isdisjoint((dialect.first, *dialect.titles))]
    return RawFile(dialect.name, [_record(entry, dialect) for entry in whole])


def _paragraphs(text: str, dialect: Dialect) -> Iterator[list[tuple[int, str, str]]]:
    """The lines between blank ones, each as its number, its tag if it has one, and its value."""
    tagged_line, paragraph = re.compile(dialect.line), []
    for number, line in enumerate(text.replace("\xa0", " ").split("\n"), 1):
        match = tagged_line.match(line if dialect.wrapped else line.lstrip())
        if match and not _ABSTRACT_PART.search(match[1]):
            paragraph.append((number, match[1], (match[2] or "").strip()))
        elif (rest := line.strip()) and not _RULE.fullmatch(rest):
            paragraph.append((number, "", rest))
        elif paragraph:
            yield paragraph
            paragraph = []
    yield paragraph


def _stem(tag: str) -> str:
    """CNKI words the second half of a tag anew for each record type: Title-题名, Title-篇名."""
    return tag.partition("-")[0]


def _starts_record(tag: str, entry: Entry, paragraph: set[str], dialect: Dialect) -> bool:
    """`paragraph` has the tags up to the next blank line if a blank line stands before this one, and is else empty."""
    opening, has_title = entry.values[0][0], not entry.stems.isdisjoint(dialect.titles)
    if not dialect.first:
        return tag == opening or (bool(paragraph) and _stem(tag) in entry.stems)
    if tag == dialect.first and (tag in entry.stems or (not has_title and (paragraph or dialect.outside))):
        return True
    # A title may repeat for its translation, so a second one starts a record only where the layout says so.
    brings_title = len(paragraph) > 1 and not paragraph.isdisjoint(dialect.titles) and not dialect.outside
    return (tag == opening and tag in dialect.titles) or (has_title and brings_title)


def _record(entry: Entry, dialect: Dialect) -> RawRecord:
    record = RawRecord(entry.line, {})
    for tag, lines in entry.values:
        if tag in dialect.listed:  # an item goes on where its line ends in a comma
            items = "\n".join(lines).replace(",\n", ", ").split("\n")
        else:
            items = [(" " if dialect.wrapped else "\n").join(lines).strip()]
        for item in filter(None, items):
            add_value(record.fields, tag, item)
    return record

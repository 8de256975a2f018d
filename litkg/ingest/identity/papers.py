"""Which records are one paper, and what they say of it together. Neither depends on the records' order."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from litkg.ingest.cleaning.authors import author_short_key
from litkg.ingest.cleaning.text import has_han
from litkg.ingest.identity.grouping import connected
from litkg.ingest.sync.entries import Entry, Fields, text_key
from litkg.text.spelling import make_id

# A title that more papers than this have, such as "Editorial", is no reason to guess.
COMMON_TITLE = 100
OPENING_LETTERS = 20
_STOCK_TITLE = re.compile(
    r"(?:(?:the|an?|in|authors?|guest|editors?|invited|book|editorial)*"
    r"(?:reply|replies|response|respond|rejoinder|editorial|erratum|corrigendum|correction|retraction|comment(?:ary|s)?"
    r"|letters?|correspondence|discussion|introduction|preface|foreword|conclusions?|reviews?|note|obituary|news)"
    r"(?:to|from|the|editors?|letters?|comments?|issue|special|this)*)|编者按|卷首语|主持人语|前言|更正|勘误|答复|书评"
)


class Profile(NamedTuple):
    """What tells apart papers with one title."""

    authors: tuple[str, ...]
    year: int | None
    doi: str
    venue: str
    opening: str  # of the abstract
    letters: str  # of all authors, sorted: "Raber Jacob" and "Jacob Raber" have the same
    stock_title: bool


def _profile(fields: Fields) -> Profile:
    opening = text_key(fields.abstract[: 4 * OPENING_LETTERS])[:OPENING_LETTERS]
    authors = tuple(map(author_short_key, fields.authors))
    letters = "".join(sorted(text_key("".join(fields.authors))))
    return Profile(
        authors, fields.year, fields.doi, text_key(fields.venue), opening, letters, _is_stock_title(fields.title)
    )


def paper_seed(entry: Entry) -> str:
    """The id of a paper that this record founds. Records with one seed are always one paper."""
    fields = entry.fields
    marks = sorted(set(map(author_short_key, fields.authors))) or ["", *_profile(fields)[2:5]]
    if fields.authors and fields.doi and _is_stock_title(fields.title):
        marks.append(fields.doi)
    return make_id("lkp_", "\n".join(map(str, [entry.title_key, fields.year, *marks])))


def group_papers(entries: Sequence[Entry], seeds: dict[str, str]) -> list[list[Entry]]:
    """The records of each paper. `entries` must hold all that share a title or a DOI with any of them."""
    works = _works_by_doi(entries)
    certain = connected(entries, (filter(None, (seeds[entry.id], works.get(entry.id))) for entry in entries))
    by_title: dict[str, set[int]] = defaultdict(set)
    for index, group in enumerate(certain):
        for entry in group:
            by_title[entry.title_key].add(index)
    fitting: dict[int, set[int]] = {}
    for namesakes in by_title.values():
        for one, other in _fitting_pairs(namesakes, certain):
            fitting.setdefault(one, {one}).add(other)
            fitting.setdefault(other, {other}).add(one)
    # Records that fit two papers which do not fit each other could be either, and stay apart.
    unambiguous = {index: frozenset(own) for index, own in fitting.items() if all(own <= fitting[n] for n in own)}
    papers: dict[object, list[Entry]] = defaultdict(list)
    for index, group in enumerate(certain):
        papers[unambiguous.get(index, index)] += group
    return list(papers.values())


def _is_stock_title(title: str) -> bool:
    """Whether one author may well publish two things under this title in a year, as with "Reply"."""
    return bool(_STOCK_TITLE.fullmatch(text_key(title))) if len(title) < 80 else False


def _works_by_doi(entries: Sequence[Entry]) -> dict[str, str]:
    """By record id, a mark of the work that its DOI stands for. Chapters often carry the DOI of their book."""
    by_doi: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        if entry.fields.doi:
            by_doi[entry.fields.doi][entry.title_key].append(entry)
    works: dict[str, str] = {}
    for doi, by_title in by_doi.items():
        titled = list(by_title.values())
        pairs = combinations(range(len(titled)), 2) if len(titled) <= COMMON_TITLE else ()
        links = [(one, other) for one, other in pairs if _one_work(titled[one], titled[other], len(titled))]
        marks = [[link for link in links if index in link] for index in range(len(titled))]
        for number, work in enumerate(connected(titled, marks) if links else ([own] for own in titled)):
            works |= {entry.id: f"{doi} {number}" for own in work for entry in own}
    return works


def _one_work(ours: list[Entry], theirs: list[Entry], titles: int) -> bool:
    """Whether two of the `titles` under one DOI are versions or translations of each other."""
    from rapidfuzz import fuzz

    one, other = (merge_fields([entry.fields for entry in side]) for side in (ours, theirs))
    first, second = text_key(one.title), text_key(other.title)
    alike = fuzz.partial_ratio(first, second) >= 90
    if "chapter" in (one.type, other.type) and one.type != other.type and "book" in (one.type, other.type):
        return False
    if bool(has_han(first)) != bool(has_han(second)):
        return titles == 2
    surnames = [{author_short_key(name).partition(" ")[0] for name in side.authors} for side in (one, other)]
    if all(surnames) and surnames[0].isdisjoint(surnames[1]) and _profile(one).letters != _profile(other).letters:
        return alike and fuzz.ratio(first, second) >= 95
    return alike or (titles == 2 and "chapter" not in (one.type, other.type))


def _fitting_pairs(namesakes: set[int], groups: list[list[Entry]]) -> Iterator[tuple[int, int]]:
    if not 1 < len(namesakes) <= COMMON_TITLE:
        return
    profiles = {index: {_profile(entry.fields) for entry in groups[index]} for index in namesakes}
    for one, other in combinations(namesakes, 2):
        if _may_be_one(profiles[one], profiles[other]):
            yield one, other


def _may_be_one(ours: set[Profile], theirs: set[Profile]) -> bool:
    """Whether two papers with one title differ only in what one of them lacks."""

    def agree(field: str, same: Callable[[Any, Any], bool] = operator.eq) -> bool:
        one, other = ({value for p in side if (value := getattr(p, field))} for side in (ours, theirs))
        return not one or not other or any(same(a, b) for a in one for b in other)

    pairs = [(a, b) for a in ours for b in theirs]
    if not agree("year"):
        return agree("doi") and agree("venue") and any(_is_online_first(a, b) for a, b in pairs)
    if any(_same_authors(a, b) for a, b in pairs):  # a preprint has another DOI than its article
        return agree("doi") or not any(profile.stock_title for profile in ours)
    # Some databases give only the first few authors, or the start of an abstract.
    return agree("doi") and agree("venue") and agree("authors", _start_alike) and agree("opening", _start_alike)


def _same_authors(one: Profile, other: Profile) -> bool:
    return bool(one.authors) and (set(one.authors) == set(other.authors) or one.letters == other.letters)


def _is_online_first(one: Profile, other: Profile) -> bool:
    """A paper may appear online in one year and in print in the next. Next year's editorial has another text."""
    same_text = one.opening == other.opening and len(one.opening) == OPENING_LETTERS
    return same_text and _same_authors(one, other) and abs((one.year or 0) - (other.year or 0)) == 1


def _start_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    return one[: len(other)] == other[: len(one)]


def merge_fields(records: Sequence[Fields]) -> Fields:
    """One paper from its records: the fullest of each value, and the keywords, affiliations and classes of all."""
    if len(records) == 1:
        return records[0]

    def fullest(field: str) -> str:
        values: list[str] = [getattr(record, field) for record in records]
        return max(values, key=lambda text: (bool(text), not text.isupper(), len(text), text))

    def joined(field: str) -> list[str]:
        return sorted({value for record in records for value in getattr(record, field)})

    dated = max(records, key=lambda record: (len(record.date), record.year or 0, record.date))
    authors = max((tuple(record.authors) for record in records), key=lambda all_: (len(all_), len("".join(all_)), all_))
    return Fields(
        title=fullest("title"),
        abstract=fullest("abstract"),
        doi=fullest("doi"),
        venue=fullest("venue"),
        type=fullest("type"),
        affiliations=joined("affiliations"),
        keywords=joined("keywords"),
        classes=joined("classes"),
        index_terms=joined("index_terms"),
        year=dated.year,
        date=dated.date,
        authors=authors,
    )

"""The authors file: which mentions of a name are one person, where litkg's own guess is wrong."""

from collections.abc import Iterable
from pathlib import Path

from litkg.errors import InputError
from litkg.ingest.cleaning.affiliations import institution_key, parse_affiliation
from litkg.ingest.cleaning.authors import author_key
from litkg.ingest.identity.namesakes import RULED
from litkg.ingest.sync.entries import Fields, text_key

# Plain data, because the graph stores it. The key of a spelling leads to the people who use it, those with signs first.
# A person is a list: the key, the name, and then the signs, which are keys of institutions, titles and DOIs.
People = dict[str, list[list[str]]]


def people_of(path: Path, rows: Iterable[tuple[int, dict[str, str]]]) -> People:
    """Each row is one person, with a name, other spellings, and institutions or papers that set namesakes apart."""
    people: People = {}
    claimed: dict[tuple[str, str], int] = {}
    for row, cells in rows:
        if not (key := author_key(cells["name"])):
            raise InputError(f"{path}, row {row}: the name is empty")
        papers = (paper.lower().rpartition("doi.org/")[2] for paper in _listed(cells["paper"]))
        signs = [*map(institution_key, _listed(cells["institution"])), *map(text_key, papers)]
        for spelling in dict.fromkeys([key, *map(author_key, _listed(cells["alias"]))]):
            for sign in signs or [""]:
                if (earlier := claimed.setdefault((spelling, sign), row)) != row:
                    raise InputError(
                        f"{path}, row {row}: it fits the same mentions as row {earlier}. Give one person one row, "
                        "and set namesakes apart by their institutions or papers"
                    )
            people.setdefault(spelling, []).append([key + RULED + "".join(signs[:1]), cells["name"], *signs])
    return {spelling: sorted(own, key=lambda person: len(person) == 2) for spelling, own in people.items()}


def person_named(written: str, paper: Fields, people: People) -> tuple[str, str]:
    """The key and the name of one of a paper's authors. A row with the paper wins over one with its institution."""
    key = author_key(written)
    if key in people:
        places = {institution_key(name) for text in paper.affiliations for name in parse_affiliation(text).chain}
        for marks in ({text_key(paper.title), text_key(paper.doi)}, places):
            for person, name, *signs in people[key]:
                if marks.intersection(signs) or (not signs and marks is places):
                    return person, name
    return key, written


def _listed(cell: str) -> list[str]:
    return [item for part in cell.replace("；", ";").split(";") if (item := part.strip())]

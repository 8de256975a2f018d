"""Tells indexers' terms from authors' keywords where a database exports both under one tag."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from litkg.text.spelling import keyword_key

# Signs in the lower-case names, ids and links that a record gives of its database.
_ONLY_INDEXERS = re.compile(
    r"embase|cochrane|\bcn-\d|\b(?:eric|nasa|pip|kie)\b|(?:zoorec|bci|biosis|bioabs|cabi|fsta|inspec):"
)
_AUTHORS_OWN = re.compile(r"litkg|notnlm")
_QUALIFIER = (
    "abnormalities|administration|adverse effects|analogs|analysis|anatomy|antagonists|biosynthesis|blood|chemi\\w+"
    "|classification|complications|cytology|deficiency|diagnos\\w+|diet therapy|drug \\w+|economics|education"
    "|enzymology|epidemiology|ethics|ethnology|etiology|genetics|growth|history|immunology|injuries|instrumentation"
    "|isolation|legislation|metabolism|methods|microbiology|mortality|nursing|organization|pathogenicity"
    "|pathology|pharmaco\\w+|physio\\w+|prevention|psychology|radiation effects|radiotherapy|rehabilitation"
    "|secondary|standards|statistics|supply|surgery|therapeutic use|therapy|toxicity|transmission|transplantation"
    "|trends|ultrastructure|virology"
)
# MeSH's "Burns/*epidemiology", Cochrane's "Burns [epidemiology]" and Embase's "burn/ep [Epidemiology]".
_QUALIFIERS = re.compile(rf"(?: ?/ ?(?:\*[a-z]|(?:{_QUALIFIER})\b|[a-z]{{2}} \[)| \[\*?(?:{_QUALIFIER})\b).*")
# Headings that indexers put on every fitting paper, and authors hardly ever.
_MESH_CHECK_TAGS = frozenset({"Humans", "Animals", "Female", "Male", "Middle Aged", "Young Adult", "Aged, 80 and over"})
_EMTREE_CHECK_TAGS = frozenset({"article", "priority journal", "controlled study", "human", "humans", "nonhuman"})
_MOST_KEYWORDS_PLUS = 10


def tell_apart(terms: list[str], database: str, title: str, may_be_mixed: bool) -> tuple[list[str], list[str]]:
    """A record's authors' keywords, and its indexers' terms. `terms` must be in the record's own order."""
    if not terms or (_AUTHORS_OWN.search(database) and "nasa" not in database):
        return terms, []
    if "scopus" in database and may_be_mixed:
        own = _before_scopus_terms(terms)
    elif _ONLY_INDEXERS.search(database):
        own = 0
    elif not may_be_mixed:
        own = len(terms)
    elif "wos:" in database or "citation index" in database:
        own = _before_keywords_plus(terms, title)
    else:
        mesh = _mesh_headings(terms)
        return [term for term in terms if term not in mesh], mesh
    return terms[:own], terms[own:]


def headings(terms: Iterable[str], keywords: Sequence[str]) -> list[str]:
    """Indexers' terms without their qualifiers, each once, less those that the authors gave too."""
    found = {keyword_key(heading): heading for term in terms if (heading := _QUALIFIERS.sub("", term).strip("* "))}
    given = set(map(keyword_key, keywords)) if found else set()
    return [heading for key, heading in found.items() if key not in given]


def _in_order(before: str, after: str) -> bool:
    """Whether two terms are in alphabetical order, by any of the ways in which databases sort punctuation."""
    one, other = before.casefold(), after.casefold()
    return one != other and any(re.sub(marks, "", one) <= re.sub(marks, "", other) for marks in ("$^", "[-']", r"\W"))


def _before_scopus_terms(terms: list[str]) -> int:
    """Scopus lists the authors' keywords in alphabetical order, and then each group of index terms likewise."""
    own = next((place for place, pair in enumerate(pairwise(terms), 1) if not _in_order(*pair)), len(terms))
    first = {term.casefold() for term in terms[:own]}
    return 0 if len(first & _EMTREE_CHECK_TAGS) > 1 or "Humans" in terms[:own] else own


def _before_keywords_plus(terms: list[str], title: str) -> int:
    """Web of Science puts Keywords Plus last, in capitals. An acronym from the title is still the authors'."""
    own = len(terms)
    while own and terms[own - 1].isupper() and len(terms) - own < _MOST_KEYWORDS_PLUS:
        own -= 1
    while 0 < own < len(terms) and terms[own] in title and not title.isupper():
        own += 1
    return own


def _mesh_headings(terms: list[str]) -> list[str]:
    """MeSH headings stand together, capitalised and sorted. A qualifier or a check tag shows where."""
    sure = [place for place, term in enumerate(terms) if term in _MESH_CHECK_TAGS or _QUALIFIERS.search(term)]
    if len(sure) < 2 and not {"Humans", "Animals"} & set(terms):
        return []

    def is_capitalised(term: str) -> bool:
        return all(word[0].isupper() for word in re.findall(r"(?<![\w'-])[A-Za-z]{5,}|^[A-Za-z]", term))

    first, last = sure[0], sure[-1]
    while first and is_capitalised(terms[first - 1]) and _in_order(terms[first - 1], terms[first]):
        first -= 1
    while last + 1 < len(terms) and is_capitalised(terms[last + 1]) and _in_order(terms[last], terms[last + 1]):
        last += 1
    return [
        term for place, term in enumerate(terms) if first <= place <= last and (place in sure or term[:1].isupper())
    ]

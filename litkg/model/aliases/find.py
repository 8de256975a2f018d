"""Finds the other names of institutions: 福建师大 for 福建师范大学, or a name's initials."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import row_lengths
from litkg.model.data.corpus import Corpus
from litkg.model.lexicon.meanings import row_products
from litkg.model.synonyms.groups import Groups, Link

COLUMNS = ["institution_id", "institution", "alias_id", "alias"]
_REASONS = {
    "short": {"en": "“{}” is short for “{}”", "zh": "“{}”是“{}”的简称"},
    "initials": {
        "en": "“{}” is the initials of “{}”, and they share authors",
        "zh": "“{}”是“{}”的缩写，且有共同的作者",
    },
}
# How Chinese names are shortened, whoever they belong to.
_SHORTER = [
    (re.compile(long), short)
    for long, short in {
        "(?<=..)(师)范(大)学|(?<=..)(交)通(大)学|(?<=..)([农工林医])[业科](大)学": "",
        "(?<=..)(科)学?技术?(大)学|(?<=..)(财)经(大)学": "",
        "(?<=..)师范学院": "师院",
        "(?<=..)师范(?:高等)?专科学校": "师专",
        "社会科学院": "社科院",
        "农业科学院": "农科院",
        "电力科学研究院": "电科院",
        "(?<=..)(?:省|市)(?=..)": "",
    }.items()
]
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "de", "at", "in"})


def find_aliases(corpus: Corpus, rejected: Collection[tuple[str, str]], language: str) -> pd.DataFrame:
    """Link each other name of an institution to its commonest name.

    Gives the columns institution_id, institution, alias_id, alias, score and why. The two institutions of a pair of
    ids in `rejected` never share a group. A short name that would fit two institutions is linked to neither.
    """
    names = corpus.institutions["name"].tolist()
    papers = np.bincount(corpus.at_institution.indices, minlength=len(names))
    groups, meanings = Groups(corpus.institutions, papers, rejected), defaultdict(list)
    for row, name in enumerate(names):
        for short, reason in _short_forms(name):
            meanings[short].append((row, reason))
    pairs = [(row, *meanings[name][0]) for row, name in enumerate(names) if len(meanings.get(name, ())) == 1]
    shorts, longs = (np.array([pair[side] for pair in pairs], np.int64) for side in (0, 1))
    authors = csr_array(corpus.at_institution.T @ corpus.by_author)
    has_shared = (row_products(authors, shorts, authors, longs) > 0) & (row_lengths(authors)[shorts] > 0)
    groups.join(
        Link(
            short, long, 0.9 if reason == "short" else 0.7, _REASONS[reason][language].format(names[short], names[long])
        )
        for (short, long, reason), shared in zip(pairs, has_shared, strict=True)
        if reason == "short" or shared
    )
    return groups.stars(COLUMNS)


def _short_forms(name: str) -> Iterator[tuple[str, str]]:
    if name.isascii():
        words = [word for word in re.findall(r"[A-Za-z]+", name) if word.lower() not in _SMALL_WORDS]
        if len(words) > 2:
            yield "".join(word[0] for word in words).upper(), "initials"
        return
    for long, short in _SHORTER:
        if found := long.search(name):
            yield (
                name[: found.start()] + (short or "".join(filter(None, found.groups()))) + name[found.end() :],
                "short",
            )

"""Abbreviations and translations, from brackets in keywords and in the papers' text.

An abbreviation may have two meanings, as MI has. It is linked to one of them at most, so it never joins the two.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz import fuzz

from litkg.arrays import Ints, entries
from litkg.model.lexicon.lexicon import Lexicon
from litkg.model.lexicon.names import HAS_HAN, Name, spells
from litkg.model.synonyms.wording import Pair

_OWN_PAPER = 4  # votes of a paper that has the abbreviation itself as a keyword, against 1 of any other
_CLEAR_MAJORITY = 0.6
_SIMILAR = 80  # percent of two long forms


def long_forms(names: Sequence[Name], keywords: list[int]) -> Iterator[Pair]:
    """Keywords with one abbreviation in brackets, and nearly the same words. `keywords` are listed commonest first."""
    by_short, usual = defaultdict[str, list[int]](list), dict[str, str]()
    for keyword in keywords:
        words, short, _ = name = names[keyword]
        # A slip such as "wavelet transform (DWT)" would join two meanings, one by its words and one by its letters.
        fits = short and usual.setdefault(name.key, short) == short
        if fits and (spells(short, words) or HAS_HAN.search(name.key)):
            for other in by_short[short][:5]:
                if fuzz.ratio(names[keyword].key, names[other].key) >= _SIMILAR:
                    yield Pair(keyword, other, "same abbreviation")
            by_short[short].append(keyword)


def abbreviations(lexicon: Lexicon, names: Sequence[Name], centres: Ints) -> Iterator[Pair]:
    """Each abbreviation or foreign name, with the meaning that a clear majority of its definitions give it."""
    by_key = {name.key: keyword for keyword, name in enumerate(names)}
    votes: defaultdict[tuple[int, bool], Counter[int]] = defaultdict(Counter)  # apart for Chinese long forms
    on_own_papers = set()

    def vote(short: int, long: int, weight: int) -> None:
        votes[centres[short], bool(HAS_HAN.search(names[long].key))][centres[long]] += weight
        if weight > 1:
            on_own_papers.add((centres[short], centres[long]))

    for keyword, name in enumerate(names):
        if name.short in by_key:
            vote(by_key[name.short], keyword, 2 * int(lexicon.papers[keyword]))
    papers, outside, inside = lexicon.glosses.to_numpy().T
    own = entries(lexicon.given, papers, inside) + entries(lexicon.given, papers, outside)
    for before, gloss, weight in zip(outside.tolist(), inside.tolist(), np.where(own, _OWN_PAPER, 1), strict=True):
        for short, long in ((gloss, before), (before, gloss)):
            if _may_stand_for(names[short], names[long]):
                vote(short, long, int(weight))
                break
    for (short, chinese), own_votes in votes.items():
        long, count = max(own_votes.items(), key=lambda item: (item[1], names[item[0]].key))
        if long == short or count < _CLEAR_MAJORITY * own_votes.total():
            continue
        one, other = names[short], names[long]
        # A short Chinese keyword before a bracket may be only the end of the name that the bracket explains.
        parts = len(one.key) if one.proper and len(one.words) == 1 else len(one.words)
        if chinese and len(other.words) < max(1.5 * parts, 3) and count < 3 * _OWN_PAPER:
            continue
        if chinese and len(one.words) > 1 and not (one.proper or HAS_HAN.search(one.key)):
            yield Pair(short, long, "translation")
        else:
            yield Pair(short, long, "abbreviation" if (short, long) in on_own_papers else "gloss")
    defined = {short for short, _ in votes}
    yield from _initials(lexicon, names, centres, {key: k for key, k in by_key.items() if centres[k] not in defined})


def _may_stand_for(short: Name, long: Name) -> bool:
    if HAS_HAN.search(long.key):
        return not HAS_HAN.search(short.key)
    is_short = len(short.key) <= 8 and len(short.words) <= 2 and len(long.key) >= 2 * len(short.key)
    return is_short and spells(short.key, long.words) and (len(long.words) > 1 or len(short.key) <= 4)


def _initials(lexicon: Lexicon, names: Sequence[Name], centres: Ints, undefined: dict[str, int]) -> Iterator[Pair]:
    written = lexicon.keywords["name"].tolist()
    for keyword in np.flatnonzero(lexicon.papers > 1).tolist():
        words = names[keyword].words
        short = undefined.get("".join(word[0] for word in words)) if len(words) > 2 else None
        if short is not None and written[short].isupper() and centres[short] != centres[keyword]:
            yield Pair(centres[short], centres[keyword], "initials")

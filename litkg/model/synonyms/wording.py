"""Pairs of keywords whose wording suggests one meaning. Their papers then decide (`evidence`)."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from litkg.model.lexicon.matching import stems_of
from litkg.model.lexicon.names import HAS_HAN, Name, Words, words_of
from litkg.text.wordlists import word_list

_LARGEST_FAMILY = 40  # names that differ in one place; more than that share only a general word
_COMMON = 3  # papers, below which nothing but the wording could tell a synonym from a neighbour
_SMALL_WORDS = frozenset(words_of("of the and for in 的 与 和"))
_RESEARCH = words_of("研究")  # general at the start of a name too
_NEGATING = re.compile("non|un|in|im|anti|de|dis|a|pre|post|re|非|无|不|反|负|逆|抗|去")
_NUMBERED = re.compile(r".*\d|[ivx]+$|[一二三四五六七八九十单双多两]$")


class Pair(NamedTuple):
    first: int  # the rarer keyword
    second: int
    kind: str  # how their names differ: a key of `evidence.PRIORS`


class Wording:
    """The keywords' names. Methods take keywords that are listed commonest first."""

    def __init__(self, names: Sequence[Name], papers: Sequence[int]) -> None:
        self._names, self._papers = names, papers
        words = list({word for name in names for word in name.words})
        self._stems = dict(zip(words, stems_of(words), strict=True))
        self._endings = {words_of(word) for word in word_list("general_endings")}
        same = [line.split() for line in word_list("interchangeable")]
        self._usual = {word: line[0] for line in same for word in line}
        self._swappable = re.compile("|".join(sorted(self._usual, key=len, reverse=True)))

    def pairs(self, keywords: list[int]) -> Iterator[Pair]:
        yield from self._sharing(keywords, "form", self._stemmed)
        yield from self._sharing(keywords, "order", self._bag)
        yield from self._sharing(keywords, "usual swap", self._in_usual_words)
        yield from self._endings_added(keywords)
        common = [keyword for keyword in keywords if self._papers[keyword] >= _COMMON]
        yield from self._swaps(common)
        yield from self._insertions(keywords, set(common))

    def _sharing(self, keywords: Iterable[int], kind: str, key: Callable[[Words], Hashable]) -> Iterator[Pair]:
        commonest: dict[Hashable, int] = {}
        for keyword in keywords:
            if (other := commonest.setdefault(key(self._names[keyword].words), keyword)) != keyword:
                one, usual = (self._names[each].words for each in (keyword, other))
                # "Innovation policy" is not "policy innovation", and "urban" is not "urbanism".
                doubtful = _SMALL_WORDS.isdisjoint((*one, *usual)) if kind == "order" else _is_short(one)
                yield Pair(keyword, other, f"doubtful {kind}" if doubtful else kind)

    def _stemmed(self, words: Words) -> Hashable:
        return "".join(self._stems[word] for word in words)

    def _bag(self, words: Words) -> Hashable:
        """Chinese words are taken to be two characters long."""
        content = [word for word in words if word not in _SMALL_WORDS]
        if len(content) % 2 == 0 and all(len(word) == 1 for word in content):
            content = [one + other for one, other in zip(content[::2], content[1::2], strict=True)]
        return tuple(sorted(content))

    def _in_usual_words(self, words: Words) -> Hashable:
        return self._swappable.sub(lambda word: self._usual[word[0]], "".join(words))

    def _core(self, words: Words) -> Words:
        for size in (3, 2, 1):
            rest = words[:-size]
            if words[-size:] in self._endings and len("".join(rest)) > 1:
                return self._core(rest)
        return words[2:] if words[:2] == _RESEARCH and len(words) > 3 else words

    def _endings_added(self, keywords: list[int]) -> Iterator[Pair]:
        """Names that differ in general words at their ends. Each is paired with the commonest three."""
        families = defaultdict[Hashable, list[int]](list)
        for keyword in keywords:
            words = self._names[keyword].words
            core = self._core(words)
            family = families[self._in_usual_words(core)]
            for other in family[:3]:
                yield Pair(keyword, other, "doubtful ending" if self._is_plain_word(core, other) else "ending")
            family.append(keyword)

    def _is_plain_word(self, core: Words, keyword: int) -> bool:
        """An ending changes a plain word, as in "action research". It does not change a name, such as SWOT."""
        return _is_short(core) and not self._names[keyword].proper

    def _swaps(self, keywords: list[int]) -> Iterator[Pair]:
        """Names that differ in one English word, or in one or two Chinese characters."""
        families = defaultdict(list)
        for keyword in keywords:
            words = self._names[keyword].words
            for size in (1, 2) if len(words) > 3 and HAS_HAN.match(words[0]) else (1,):
                for at in range(len(words) - size + 1):
                    rest = (words[:at], words[at + size :]) if len(words) > 1 else words[0][:7]
                    families[rest].append((keyword, "".join(words[at : at + size]), size))
        for rest, family in families.items():
            for (other, old, size), (keyword, new, _) in combinations(family[:_LARGEST_FAMILY], 2):
                if _contrast(old, new) or (size == 2 and (old[0] == new[0] or old[-1] == new[-1])):
                    continue
                is_form = Prefix.similarity(old, new) >= max(6, 0.7 * min(len(old), len(new)))
                is_short = isinstance(rest, str) or len("".join((*rest[0], *rest[1]))) < 2
                if is_form or not is_short:
                    kind = "near form" if is_form else "character" if len(old) == len(new) == 1 else "swap"
                    yield Pair(keyword, other, kind)

    def _insertions(self, keywords: list[int], common: set[int]) -> Iterator[Pair]:
        """Names of which one is the other with a little more, as 高职教育 and 高等职业教育."""
        by_words = {self._names[keyword].words: keyword for keyword in reversed(keywords)}
        for keyword in filter(common.__contains__, keywords):
            words = self._names[keyword].words
            chinese = bool(HAS_HAN.search("".join(words)))
            for size in (1, 2, 3) if chinese and len(words) < 10 else (1,):
                for places in combinations(range(len(words)), size):
                    rest = tuple(word for place, word in enumerate(words) if place not in places)
                    added = "".join(words[place] for place in places)
                    kind = by_words.get(rest) in common and not _contrast(added, "") and _insertion(words, places, rest)
                    if kind:
                        rarer, commoner = sorted((keyword, by_words[rest]), key=lambda each: self._papers[each])
                        yield Pair(rarer, commoner, kind)


def _is_short(words: Words) -> bool:
    """One English word, or two Chinese characters."""
    return len(words) < 2 or len("".join(words)) < 3


def _insertion(words: Words, places: tuple[int, ...], rest: Words) -> str:
    """The kind of pair that a name makes with the `rest` that is left without these places, if any."""
    if places[-1] - places[0] >= len(places):  # a contraction keeps the first character of each word
        return "contraction" if all(place % 2 for place in places) and len(words) % 2 == 0 else ""
    if _is_short(rest):
        return ""
    if not places[0]:
        return "prefix"
    return "suffix" if places[-1] == len(words) - 1 else "infix"


def _contrast(one: str, other: str) -> bool:
    """Whether two words tell things apart: by a number, or as a word and its negation."""
    short, long = sorted((one, other), key=len)
    negated = long.endswith(short) and _NEGATING.fullmatch(long.removesuffix(short))
    return bool(negated or _NUMBERED.match(one) or _NUMBERED.match(other))

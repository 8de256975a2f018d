"""Which predicted keywords tell a reader something new and sound about a paper."""

import re

import numpy as np
import pandas as pd

from litkg.arrays import Flags, entry_rows
from litkg.model.lexicon.matching import stems_of
from litkg.model.lexicon.meanings import Meanings
from litkg.model.lexicon.names import HAS_HAN, parse
from litkg.text.spelling import keyword_key
from litkg.text.wordlists import EMPTY_WORDS, word_list

# A phrase that at most one paper has as a keyword may be a fragment, or say nothing. It needs a higher probability.
_RARE_PHRASE, _NEW_SHORT_PHRASE = 0.3, 0.5
_ESTABLISHED = 10  # papers, from which general words are a term of the field, as "factor analysis" may be
_GENERAL_WORD = "|".join(map(keyword_key, [*EMPTY_WORDS, *word_list("vague_words")]))
_SAYS_NOTHING = re.compile(f"(?:{_GENERAL_WORD})+|.*以来")


def worth_publishing(meanings: Meanings, predictions: pd.DataFrame) -> Flags:
    """For each row, whether it is the likeliest name of a thing that the paper has no keyword for."""
    lexicon, marks = meanings.lexicon, _Marks(meanings)
    papers = lexicon.corpus.papers["id"].to_numpy(object)[entry_rows(lexicon.given)]
    own = zip(papers, meanings.ids[lexicon.given.indices], meanings.names[lexicon.given.indices], strict=True)
    taken = {(paper, mark) for paper, keyword, name in own for mark in marks.of(keyword, name)}
    rows = list(zip(*(predictions[column].tolist() for column in ("paper_id", "keyword_id", "keyword")), strict=True))
    chances, worth = predictions["probability"].to_numpy(), _is_sound(meanings, predictions)
    for row in np.flatnonzero(worth)[np.argsort(-chances[worth], kind="stable")].tolist():
        paper, keyword, name = rows[row]
        names = {(paper, mark) for mark in marks.of(keyword, name)}
        worth[row] = taken.isdisjoint(names)
        taken |= names
    return worth


def _is_sound(meanings: Meanings, predictions: pd.DataFrame) -> Flags:
    which, names = pd.factorize(predictions["keyword"])
    short = np.array([len(name) <= 2 and bool(HAS_HAN.search(name)) for name in names], bool)[which]
    empty = np.array([bool(_SAYS_NOTHING.fullmatch(keyword_key(name))) for name in names], bool)[which]
    papers = np.append(meanings.papers, 0)[meanings.numbers(predictions["keyword_id"])]
    least = np.where(papers > 1, 0, np.where(short & (papers == 0), _NEW_SHORT_PHRASE, _RARE_PHRASE))
    return np.array(~(empty & (papers < _ESTABLISHED)) & (predictions["probability"].to_numpy() >= least))


class _Marks:
    """Two names of one thing share a mark: their meaning, the stems of their words, or an abbreviation."""

    def __init__(self, meanings: Meanings) -> None:
        self._centres = dict(zip(meanings.ids, meanings.ids[meanings.centres], strict=True))
        self._known: dict[str, set[str]] = {}

    def of(self, keyword: str, name: str) -> set[str]:
        if keyword not in self._known:
            parsed = parse(name)
            words = stems_of(list(parsed.words))
            initials = "".join(word[0] for word in parsed.words) if len(words) > 2 and name.isascii() else ""
            self._known[keyword] = {self._centres.get(keyword, keyword), "".join(words), parsed.short, initials} - {""}
        return self._known[keyword]

"""Keywords with their synonyms taken together."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import Flags, Ints, at, entry_rows, sparse, with_values
from litkg.model.data.corpus import Corpus
from litkg.text.spelling import keyword_key
from litkg.text.wordlists import EMPTY_WORDS, FUNCTION_WORDS


@dataclass(frozen=True)
class Meanings:
    """A meaning is a keyword with its synonyms. It has the number of its commonest keyword, the centre."""

    keywords: pd.DataFrame  # id, name, key
    centres: Ints  # the meaning of each keyword
    given: csr_array  # papers x keywords: 1 at the centre where the paper has any keyword of the meaning

    @classmethod
    def of(cls, corpus: Corpus, synonyms: pd.DataFrame) -> "Meanings":
        """`synonyms` has the columns keyword_id and synonym_id, as `find_synonyms` gives them."""
        ids, links = pd.Index(corpus.keywords["id"]), corpus.has_keyword
        members, targets = (ids.get_indexer(pd.Index(synonyms[column])) for column in ("keyword_id", "synonym_id"))
        known, centres = (members >= 0) & (targets >= 0), np.arange(len(ids))
        centres[members[known]] = targets[known]
        given = sparse(entry_rows(links), centres[links.indices], links.shape)
        return cls(corpus.keywords, centres, with_values(given, given.data > 0))

    def __len__(self) -> int:
        return len(self.centres)

    @cached_property
    def papers(self) -> Ints:
        """How many papers have each meaning. A keyword that is no centre has 0."""
        return np.bincount(self.given.indices, minlength=len(self))

    @cached_property
    def empty(self) -> Flags:
        """The keywords that would fit any paper, such as "analysis", and those of one character."""
        keys = self.keywords["key"]
        listed = keys.isin([keyword_key(word) for word in (*EMPTY_WORDS, *FUNCTION_WORDS)])
        return np.asarray(listed | keys.str.fullmatch(r"[a-z]?|[\d.]+"), bool)

    @cached_property
    def ids(self) -> np.ndarray:
        return self.keywords["id"].to_numpy(object)

    @cached_property
    def names(self) -> np.ndarray:
        return self.keywords["name"].to_numpy(object)

    def numbers(self, ids: Iterable[str]) -> Ints:
        """The meaning of each keyword id, or -1 if the corpus has no such keyword."""
        return at(self.centres, pd.Index(self.keywords["id"]).get_indexer(pd.Index(list(ids), dtype="str")), -1)

    def pairs(self, starts: Iterable[str], ends: Iterable[str]) -> tuple[Ints, Ints]:
        """Links between keyword ids as links between two different meanings. The others are left out."""
        first, second = self.numbers(starts), self.numbers(ends)
        kept = (first >= 0) & (second >= 0) & (first != second)
        return first[kept], second[kept]

"""Keywords with their synonyms taken together."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import (
    Flags,
    Floats,
    Ints,
    at,
    blocks,
    entries_under,
    entry_rows,
    places,
    row_lengths,
    row_sums,
    sparse,
    with_entries,
    with_values,
)
from litkg.model.data.corpus import draws
from litkg.model.lexicon.lexicon import Lexicon

_MOST_PAPERS = 40  # of one meaning, to compare it with another; more would hardly change its profile
_PAIRS_AT_ONCE = 8192


def row_products(left: csr_array, rows: Ints, right: csr_array, others: Ints) -> Floats:
    """The dot product of `left[rows[i]]` and `right[others[i]]`. Its cost follows the rows of `right`."""
    products = np.zeros(len(rows), np.float32)
    for pairs in blocks(np.argsort(rows, kind="stable"), _PAIRS_AT_ONCE):
        used, renumbered = np.unique(rows[pairs], return_inverse=True)
        pattern = right[others[pairs]]
        products[pairs] = row_sums(pattern, pattern.data * entries_under(left[used], renumbered, pattern))
    return products


@dataclass(frozen=True)
class Meanings:
    """A meaning is a keyword with its synonyms. It has the number of its commonest keyword, the centre.

    Matrices have a row for each paper and a column for each keyword, and only the centres' columns are filled.
    """

    lexicon: Lexicon
    centres: Ints  # the meaning of each keyword

    @classmethod
    def of(cls, lexicon: Lexicon, synonyms: pd.DataFrame) -> "Meanings":
        """`synonyms` has the columns keyword_id and synonym_id, as `find_synonyms` gives them."""
        ids = pd.Index(lexicon.keywords["id"])
        members, targets = (ids.get_indexer(pd.Index(synonyms[column])) for column in ("keyword_id", "synonym_id"))
        known, centres = (members >= 0) & (targets >= 0), np.arange(len(ids))
        centres[members[known]] = targets[known]
        return cls(lexicon, centres)

    def __len__(self) -> int:
        return len(self.centres)

    @cached_property
    def given(self) -> csr_array:
        links = self.lexicon.given
        given = sparse(entry_rows(links), self.centres[links.indices], links.shape)
        return with_values(given, given.data > 0)

    @cached_property
    def papers(self) -> Ints:
        """How many papers have each meaning."""
        return np.bincount(self.given.indices, minlength=len(self))

    @cached_property
    def of_names(self) -> csr_array:
        """Turns the columns of the lexicon's mentions into those of meanings."""
        names = sparse(self.lexicon.spelt_as, self.centres, (len(self), len(self)))
        return with_values(names, names.data > 0)

    @cached_property
    def ids(self) -> np.ndarray:
        return self.lexicon.keywords["id"].to_numpy(object)

    @cached_property
    def names(self) -> np.ndarray:
        return self.lexicon.keywords["name"].to_numpy(object)

    def numbers(self, ids: "list[str] | pd.Series[str]") -> Ints:
        """The meaning of each keyword id, or -1 if the corpus has no such keyword."""
        return at(self.centres, pd.Index(self.lexicon.keywords["id"]).get_indexer(pd.Index(ids, dtype="str")), -1)

    def pairs(self, starts: Iterable[str], ends: Iterable[str]) -> tuple[Ints, Ints]:
        """Links between keyword ids as links between two different meanings. The others are left out."""
        first, second = self.numbers(list(starts)), self.numbers(list(ends))
        kept = (first >= 0) & (second >= 0) & (first != second)
        return first[kept], second[kept]

    def together(self, first: Ints, second: Ints) -> Floats:
        """For each pair of meanings, how many papers have both."""
        larger, smaller = self._by_size(first, second)
        return row_products(self._papers_of, larger, self._papers_of, smaller)

    def mention_share(self, having: Ints, mentioned: Ints) -> Floats:
        """For each pair of meanings, the share of the first one's papers whose text mentions the second."""
        sample = self._sample
        return row_products(self._mentioning, mentioned, sample, having) / (row_lengths(sample)[having] + 1)

    def likeness(self, first: Ints, second: Ints) -> Floats:
        """How like the other meaning's papers a paper is, over how like those of its own: about 1 for one topic.

        No paper is compared with itself, so the figure does not grow with the number of papers. A rare meaning's
        likeness to itself is drawn towards the commoner one's, and that towards a tight topic's.
        """
        used, pairs = np.unique(np.concatenate(self._by_size(first, second)), return_inverse=True)
        larger, smaller = pairs.reshape(2, -1)
        sample = self._sample[used]
        sums, sizes = csr_array(sample @ self.lexicon.main_terms), row_lengths(sample)
        shared = row_products(sample, larger, sample, smaller)
        across = row_products(sums, larger, sums, smaller) - shared
        across /= np.maximum(sizes[larger] * sizes[smaller] - shared, 1)
        within = (row_sums(sums, sums.data**2) - sizes).clip(0) / np.maximum(sizes * (sizes - 1), 1)
        known = np.maximum(sizes - 1, 0)
        of_larger = (known[larger] * within[larger] + 0.08) / (known[larger] + 1)
        of_smaller = (known[smaller] * within[smaller] + 2 * of_larger) / (known[smaller] + 2)
        return np.asarray(across / np.sqrt(of_larger * of_smaller))

    def in_other_language(self, first: Ints, second: Ints) -> Flags:
        """For each pair of meanings, whether one's papers are mostly Chinese and the other's mostly not."""
        chinese = self.lexicon.corpus.is_chinese @ self.given > self.papers / 2
        return np.asarray(chinese[first] != chinese[second])

    @cached_property
    def _papers_of(self) -> csr_array:
        return csr_array(self.given.T)

    @cached_property
    def _mentioning(self) -> csr_array:
        papers = csr_array(((self.lexicon.in_title + self.lexicon.in_abstract) @ self.of_names).T)
        return with_values(papers, papers.data > 0)

    @cached_property
    def _sample(self) -> csr_array:
        """Some of each meaning's papers, chosen by their ids."""
        papers, chances = self._papers_of, draws(self.lexicon.corpus.papers["id"], "sample")
        usable = with_entries(papers, row_lengths(self.lexicon.main_terms)[papers.indices] > 0)
        return with_entries(usable, places(entry_rows(usable), chances[usable.indices]) < _MOST_PAPERS)

    def _by_size(self, first: Ints, second: Ints) -> tuple[Ints, Ints]:
        swap = self.papers[first] < self.papers[second]
        return np.where(swap, second, first), np.where(swap, first, second)

"""Papers with their text and links, as the model takes them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from litkg.arrays import Flags, Floats, Hashes, Ints, empty, entries, entry_rows, rows_of, stacked, with_entries
from litkg.text.segmentation import Text
from litkg.text.tfidf import Terms


def id_hashes(ids: ArrayLike) -> Hashes:
    return pd.util.hash_array(np.asarray(ids, object), categorize=False)


def draws(ids: "pd.Series[str]", salt: str) -> Floats:
    """A number in [0, 1) for each id that never changes, so that a split is the same from night to night."""
    return np.asarray(id_hashes(salt + ids) / 2.0**64)


def passages_of(papers: Ints) -> Ints:
    """The title and the abstract of each paper, as passages of `Corpus.text`."""
    return np.stack([2 * papers, 2 * papers + 1], axis=1).ravel()


@dataclass(frozen=True)
class Corpus:
    """Every matrix has a row per paper and a column per row of its table."""

    papers: pd.DataFrame  # id, title, year, digest (changes when the paper's text or links do)
    text: Text  # passage 2i is the title of paper i, and 2i + 1 its abstract
    terms: Terms
    term_counts: csr_array  # a row per passage of `text`
    keywords: pd.DataFrame  # id, name, key: those that an author gave or a review accepted
    keyword_text: Text
    has_keyword: csr_array
    accepted: csr_array  # the part of `has_keyword` that came from review
    index_terms: pd.DataFrame  # id, name, key: those that an indexer gave. A term may be among `keywords` too
    has_index_term: csr_array
    rejected: pd.DataFrame  # paper (a row number), keyword (an id)
    authors: pd.DataFrame  # id, surname, given
    by_author: csr_array
    works: pd.DataFrame  # id: all that papers cite
    cites: csr_array
    institutions: pd.DataFrame  # id, name, region, kind, parent (a row number, or -1)
    at_institution: csr_array
    concepts: pd.DataFrame  # id, code, name, parent (a row number, or -1)
    in_class: csr_array
    thesaurus: dict[str, str]

    def __len__(self) -> int:
        return len(self.papers)

    @cached_property
    def vectors(self) -> csr_array:
        """The TF-IDF of each paper's title and abstract, the title counting twice."""
        counts = self.term_counts
        return stacked(
            lambda rows: self.terms.weigh(2 * rows_of(counts, 2 * rows) + rows_of(counts, 2 * rows + 1)),
            np.arange(len(self)),
        )

    @cached_property
    def keyword_terms(self) -> csr_array:
        """The TF-IDF of each keyword's name."""
        return self.terms.vectors(self.keyword_text) if len(self.keyword_text) else empty(0, len(self.terms))

    @cached_property
    def is_accepted(self) -> Flags:
        """For each entry of `has_keyword`, whether it came from review."""
        return entries(self.accepted, entry_rows(self.has_keyword), self.has_keyword.indices) > 0

    @cached_property
    def is_chinese(self) -> Flags:
        """For each paper, whether its title has a Chinese character."""
        titles = self.text.take(2 * np.arange(len(self)))
        return np.bincount(titles.passage[titles.pieces.han[titles.atoms]], minlength=len(titles)) > 0

    def title_vectors(self, papers: Ints) -> csr_array:
        return self.terms.weigh(rows_of(self.term_counts, 2 * papers))

    def part(self, start: int, stop: int) -> "Corpus":
        """A range of the papers, with only their own keywords, index terms, authors and cited works."""
        rows = np.arange(start, min(stop, len(self)))
        keywords, authors = np.unique(self.has_keyword[rows].indices), np.unique(self.by_author[rows].indices)
        index_terms, works = np.unique(self.has_index_term[rows].indices), np.unique(self.cites[rows].indices)
        rejected = self.rejected[self.rejected["paper"].between(start, stop - 1)]
        return replace(
            self,
            papers=self.papers.iloc[rows].reset_index(drop=True),
            text=self.text.take(passages_of(rows)).compact(),
            term_counts=self.term_counts[passages_of(rows)],
            keywords=self.keywords.iloc[keywords].reset_index(drop=True),
            keyword_text=self.keyword_text.take(keywords).compact(),
            has_keyword=self.has_keyword[rows][:, keywords],
            accepted=self.accepted[rows][:, keywords],
            index_terms=self.index_terms.iloc[index_terms].reset_index(drop=True),
            has_index_term=self.has_index_term[rows][:, index_terms],
            rejected=rejected.assign(paper=rejected["paper"] - start),
            authors=self.authors.iloc[authors].reset_index(drop=True),
            by_author=self.by_author[rows][:, authors],
            works=self.works.iloc[works].reset_index(drop=True),
            cites=self.cites[rows][:, works],
            at_institution=self.at_institution[rows],
            in_class=self.in_class[rows],
        )

    def without(self, hidden: Flags) -> "Corpus":
        """The corpus less these entries of `has_keyword`, and less the keywords that only they carried."""
        visible = with_entries(self.has_keyword, ~hidden)
        kept = np.unique(visible.indices)
        smaller = replace(
            self,
            keywords=self.keywords.iloc[kept].reset_index(drop=True),
            keyword_text=self.keyword_text.take(kept),
            has_keyword=visible[:, kept],
            accepted=csr_array(self.accepted.multiply(visible))[:, kept],
        )
        vars(smaller)["vectors"] = self.vectors  # the text is the same, so they need not be made again
        return smaller

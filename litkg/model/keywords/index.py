"""What the visible keyword edges say, counted once so that any paper can be scored against it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from litkg.arrays import (
    Flags,
    Floats,
    Hashes,
    Ints,
    Lookup,
    added,
    blocks,
    empty,
    entries,
    joined,
    row_lengths,
    sparse,
    strongest,
    unit_rows,
)
from litkg.model.data.corpus import Corpus, id_hashes, passages_of
from litkg.model.keywords.respelling import signatures
from litkg.model.keywords.spans import Spans
from litkg.model.keywords.vocabulary import BANNED, Vocabulary
from litkg.model.threads import in_threads

# Bounds that keep the cost per paper constant, however large the graph or its hubs.
_PAPERS_PER_TERM = 256
_TERMS_PER_PAPER = 48
_TERMS_PER_PROFILE = 24
_CLASSES_PER_PROFILE = 6
_KEYWORDS_PER_NODE = 200
NEIGHBOURS = 30


def top_product(left: csr_array, right: csr_array, count: int) -> csr_array:
    """The `count` largest entries of each row of `left @ right`."""
    if not left.nnz or not right.nnz:
        return empty(left.shape[0], right.shape[1])
    return csr_array(sp_matmul_topn(csr_matrix(left), csr_matrix(right), top_n=count))


def linked_nodes(corpus: Corpus) -> dict[str, tuple[pd.DataFrame, csr_array]]:
    """The nodes through which one paper reaches others, each kind with its links to the papers."""
    return {
        "keyword": (corpus.keywords, corpus.has_keyword),
        "author": (corpus.authors, corpus.by_author),
        "institution": (corpus.institutions, corpus.at_institution),
        "class": (corpus.concepts, corpus.in_class),
    }


def search_vectors(vectors: csr_array, keyword_terms: csr_array) -> csr_array:
    """What papers are compared by: the strongest terms of their text and of their keywords."""
    return strongest(unit_rows(added(vectors, 0.5 * unit_rows(keyword_terms))), _TERMS_PER_PAPER)


@dataclass(frozen=True)
class Mentions:
    """How papers mention keywords. The three matrices have the same entries."""

    count: csr_array
    in_title: csr_array
    alone: csr_array  # mentions that are not inside a longer keyword

    @classmethod
    def of(cls, spans: Spans, keywords: int) -> "Mentions":
        known = spans.meanings >= 0
        place = (spans.papers[known], spans.meanings[known], (len(spans.text) // 2, keywords))
        alone = ~spans.inside_keyword
        return cls(
            sparse(*place), *(sparse(*place, flags[known].astype(np.float32)) for flags in (spans.in_title, alone))
        )

    def kinds(self) -> Floats:
        """For each entry, whether it is a mention at all, in the title, on its own, and repeated."""
        return (np.stack([self.count.data, self.in_title.data, self.alone.data, self.count.data - 1]) > 0).astype(
            np.float32
        )

    def take(self, papers: Ints) -> "Mentions":
        return Mentions(self.count[papers], self.in_title[papers], self.alone[papers])


def find_mentions(corpus: Corpus, vocabulary: Vocabulary) -> Mentions:
    def of_block(papers: Ints) -> Mentions:
        return Mentions.of(Spans.mentions(corpus.text.take(passages_of(papers)), vocabulary), len(corpus.keywords))

    parts = in_threads(of_block, list(blocks(np.arange(len(corpus)), 512)))
    return Mentions(*map(joined, zip(*(vars(part).values() for part in parts), strict=True)))


@dataclass(frozen=True)
class Route:
    """The keywords of the papers of each author, institution, class or keyword."""

    nodes: Lookup
    papers: Floats  # how many papers with keywords each node has
    keywords: csr_array  # on how many of them each keyword is


@dataclass(frozen=True)
class Index:
    vocabulary: Vocabulary
    keywords: pd.DataFrame  # id, name
    name_terms: csr_array
    name_signatures: Hashes
    name_lengths: Ints
    banned: Flags  # keywords that are never proposed
    degrees: Floats
    years: Floats  # the mean year of each keyword's papers
    mentioned: Floats  # a row per kind of `Mentions.kinds`: in how many papers with keywords
    linked: Floats  # and how many of those have the keyword
    profiles: csr_array  # the terms typical of each keyword's papers
    term_rates: Floats  # how often a term that is in a paper's text is in its keywords too
    class_profiles: csr_array | None  # the classes that JMOI gives each keyword's papers
    papers: Lookup  # those with keywords
    paper_keywords: csr_array
    postings: csr_array
    routes: dict[str, Route]

    @classmethod
    def of(cls, corpus: Corpus, vocabulary: Vocabulary, class_scores: csr_array | None) -> tuple["Index", Mentions]:
        labelled = np.flatnonzero(row_lengths(corpus.has_keyword))
        links = corpus.has_keyword[labelled]
        by_keyword = csr_array(links.T)
        search, term_rates = _compare_terms(corpus, labelled)
        mentions = find_mentions(corpus, vocabulary)
        seen = mentions.take(labelled)
        right = entries(links, np.repeat(np.arange(len(labelled)), row_lengths(seen.count)), seen.count.indices)
        years = corpus.papers["year"].to_numpy(np.float64, na_value=0)[labelled]
        index = cls(
            vocabulary=vocabulary,
            keywords=corpus.keywords[["id", "name"]],
            name_terms=corpus.keyword_terms,
            name_signatures=signatures(corpus.keyword_text),
            name_lengths=corpus.keyword_text.lengths,
            banned=vocabulary.meaning(corpus.keyword_text.passage_hashes()) == BANNED,
            degrees=row_lengths(by_keyword).astype(np.float32),
            years=(by_keyword @ years) / np.where(by_keyword @ (years > 0) > 0, by_keyword @ (years > 0), np.nan),
            mentioned=_per_keyword(seen, 1),
            linked=_per_keyword(seen, right),
            profiles=unit_rows(top_product(by_keyword, search, _TERMS_PER_PROFILE)),
            term_rates=term_rates,
            class_profiles=None
            if class_scores is None
            else unit_rows(top_product(by_keyword, class_scores[labelled], _CLASSES_PER_PROFILE)),
            papers=Lookup(id_hashes(corpus.papers["id"])[labelled]),
            paper_keywords=links,
            postings=strongest(csr_array(search.T), _PAPERS_PER_TERM),
            routes={
                kind: _route(nodes, edges[labelled], links) for kind, (nodes, edges) in linked_nodes(corpus).items()
            },
        )
        return index, mentions

    @cached_property
    def ids_and_names(self) -> np.ndarray:
        return self.keywords[["id", "name"]].to_numpy(object)

    def neighbours(self, search: csr_array, own_rows: Ints) -> csr_array:
        """The similarity of each paper to its nearest others that have keywords."""
        found = top_product(search, self.postings, NEIGHBOURS + 1)
        found.data[found.indices == np.repeat(own_rows, row_lengths(found))] = 0
        found.eliminate_zeros()
        return strongest(found, NEIGHBOURS)


def _compare_terms(corpus: Corpus, papers: Ints) -> tuple[csr_array, Floats]:
    """The papers' search vectors, and how often each term that is in a paper's text is in its keywords too."""
    vectors, names = corpus.vectors, corpus.keyword_terms

    def of_block(rows: Ints) -> tuple[csr_array, Ints]:
        texts, keywords = vectors[rows], corpus.has_keyword[rows] @ names
        counts = [np.bincount(found.indices, minlength=len(corpus.terms)) for found in (texts, texts * keywords)]
        return search_vectors(texts, keywords), np.array(counts, np.int32)

    searches, counts = zip(*in_threads(of_block, list(blocks(papers, 4096))), strict=True)
    in_text, in_both = np.sum(counts, axis=0)
    return joined(searches), ((in_both + 0.2) / (in_text + 2)).astype(np.float32)


def _per_keyword(mentions: Mentions, weights: Floats | int) -> Floats:
    keywords, size = mentions.count.indices, mentions.count.shape[1]
    return np.stack([np.bincount(keywords, kind * weights, size) for kind in mentions.kinds()]).astype(np.float32)


def _route(nodes: pd.DataFrame, edges: csr_array, links: csr_array) -> Route:
    by_node = csr_array(edges.T)
    keywords = top_product(by_node, links, _KEYWORDS_PER_NODE)
    return Route(Lookup(id_hashes(nodes["id"])), row_lengths(by_node).astype(np.float32), keywords)

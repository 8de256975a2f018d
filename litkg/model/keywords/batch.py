"""A block of papers seen through an index: their spans, their neighbours and the keywords that paths reach."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from litkg.arrays import (
    Flags,
    Floats,
    Hashes,
    Ints,
    entry_rows,
    product,
    rows_of,
    sparse,
    unit_rows,
    with_values,
)
from litkg.model.data.corpus import Corpus, id_hashes, passages_of
from litkg.model.keywords.gnn.network import PaperInputs
from litkg.model.keywords.index import Index, Mentions, linked_nodes, search_vectors
from litkg.model.keywords.respelling import signatures
from litkg.model.keywords.spans import Spans


@dataclass(frozen=True)
class IndexedCorpus:
    """A corpus in the numbering of an index, which need not have seen any of it."""

    corpus: Corpus
    index: Index
    index_rows: Ints  # -1 for a paper that the index did not count
    links: dict[str, csr_array]
    keyword_signatures: Hashes  # of the corpus's own keywords
    class_scores: csr_array | None  # JMOI's

    @classmethod
    def of(cls, corpus: Corpus, index: Index, class_scores: csr_array | None) -> "IndexedCorpus":
        links = {}
        for kind, (nodes, edges) in linked_nodes(corpus).items():
            route = index.routes[kind].nodes
            columns = route(id_hashes(nodes["id"]))[edges.indices] if edges.nnz else edges.indices
            links[kind] = sparse(entry_rows(edges)[columns >= 0], columns[columns >= 0], (len(corpus), len(route)))
        return cls(
            corpus=corpus,
            index=index,
            index_rows=index.papers(id_hashes(corpus.papers["id"])),
            links=links,
            keyword_signatures=signatures(corpus.keyword_text),
            class_scores=class_scores,
        )

    def inputs(self, mentions: Mentions) -> PaperInputs:
        titles = self.corpus.title_vectors(np.arange(len(self.corpus)))
        return PaperInputs(self.corpus.vectors, titles, self.links, mentions, self.index_rows >= 0)


class PaperBatch:
    def __init__(self, papers: IndexedCorpus, rows: Ints) -> None:
        self.papers, self.rows = papers, rows
        self.corpus, self.index = papers.corpus, papers.index
        self.text = self.corpus.text.take(passages_of(rows))
        self.vectors = rows_of(self.corpus.vectors, rows)
        self.links = {kind: rows_of(links, rows) for kind, links in papers.links.items()}
        self.own = rows_of(self.corpus.has_keyword, rows)
        self.own_terms = product(self.own, self.corpus.keyword_terms)
        # The index counted such a paper among the others, so its own share is taken out again.
        self.counted: Flags = papers.index_rows[rows] >= 0

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def spans(self) -> Spans:
        return Spans.with_phrases(self.text, self.index.vocabulary)

    @cached_property
    def mentions(self) -> Mentions:
        return Mentions.of(self.spans, len(self.index.keywords))

    @cached_property
    def inputs(self) -> PaperInputs:
        return PaperInputs(self.vectors, self.corpus.title_vectors(self.rows), self.links, self.mentions, self.counted)

    @cached_property
    def neighbours(self) -> csr_array:
        return self.index.neighbours(search_vectors(self.vectors, self.own_terms), self.papers.index_rows[self.rows])

    @cached_property
    def votes(self) -> csr_array:
        """The share of the neighbours that have each keyword, the nearest counting most."""
        weights = unit_rows(with_values(self.neighbours, self.neighbours.data**2), norm=1)
        return product(weights, self.index.paper_keywords)

    @cached_property
    def paths(self) -> dict[str, csr_array]:
        """For each kind of node, the shares of its other papers with each keyword, summed over the nodes."""
        return {kind: self.along(kind, 1 / (self.other_papers(kind) + 1)) for kind in self.links}

    def other_papers(self, kind: str) -> Floats:
        """For each of the block's links to such a node, how many other papers with keywords the node has."""
        links = self.links[kind]
        return np.maximum(self.index.routes[kind].papers[links.indices] - self.counted[entry_rows(links)], 0)

    def along(self, kind: str, weights: Floats) -> csr_array:
        return product(with_values(self.links[kind], weights), self.index.routes[kind].keywords)

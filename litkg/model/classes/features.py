"""A paper as JMOI sees it: a weighted bag of terms and links, so that any paper has a vector, typed or not."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from litkg.arrays import (
    Hashes,
    Ints,
    Lookup,
    added,
    empty,
    product,
    rows_of,
    sparse,
    unchecked,
    unit_rows,
    used_columns,
)
from litkg.model.data.corpus import Corpus, id_hashes
from litkg.model.nn.rgcn import Adjacency

_KEYWORD_WEIGHT, _LINK_WEIGHT = 0.5, 0.3
_MOST_FEATURES = 1 << 16
_LABELS = {"id": "", "kind": "kind ", "region": "region "}  # what stands before each of an institution's values


def _widened(matrix: csr_array, columns: int) -> csr_array:
    return unchecked(matrix.data, matrix.indices, matrix.indptr, columns)


@dataclass(frozen=True)
class Bags:
    """The bags of a corpus's nodes. A column is named by a hash, which means the same in any corpus."""

    corpus: Corpus
    names: Hashes
    of_keywords: csr_array
    of_institutions: csr_array
    of_authors: csr_array

    @classmethod
    def of(cls, corpus: Corpus) -> "Bags":
        """An institution's bag is itself, its kind and its region. A keyword's is the terms of its name."""
        institutions, terms = corpus.institutions, corpus.terms
        if not len(institutions) and not len(corpus.authors):
            no_bags = empty(0, len(terms))
            return cls(corpus, terms.lookup.hashes, corpus.keyword_terms, no_bags, no_bags)
        values = np.array([institutions[key] for key in _LABELS], object)
        keys, rows = np.nonzero(values != "")
        columns, distinct = pd.factorize(id_hashes(np.array([*_LABELS.values()], object)[keys] + values[keys, rows]))
        names = np.concatenate([terms.lookup.hashes, distinct, id_hashes(corpus.authors["id"])])
        authors = np.arange(len(corpus.authors))
        return cls(
            corpus,
            names,
            _widened(corpus.keyword_terms, len(names)),
            unit_rows(sparse(rows, len(terms) + columns, (len(institutions), len(names)))),
            sparse(authors, len(terms) + len(distinct) + authors, (len(authors), len(names))),
        )

    def of_papers(self, rows: Ints, keywords: bool = True) -> csr_array:
        corpus = self.corpus
        text = _widened(rows_of(corpus.vectors, rows), len(self.names))
        if keywords:
            text = unit_rows(text + _KEYWORD_WEIGHT * unit_rows(corpus.has_keyword[rows] @ self.of_keywords))
        paths = ((corpus.at_institution, self.of_institutions), (corpus.by_author, self.of_authors))
        return added(text, *(_LINK_WEIGHT * unit_rows(links[rows] @ bags) for links, bags in paths if links.nnz))

    def shared_features(self, papers: csr_array) -> Lookup:
        """The commonest columns of those that two of these papers have."""
        counts = np.bincount(papers.indices, minlength=len(self.names))
        commonest = np.argsort(-counts, kind="stable")[:_MOST_FEATURES]
        return Lookup(pd.unique(self.names[commonest[counts[commonest] > 1]]))

    def onto(self, features: Lookup, bags: csr_array) -> csr_array:
        """Some of these bags, with a model's features for columns."""
        bags, used = used_columns(bags)
        found = features(self.names[used])
        return product(bags, sparse(np.flatnonzero(found >= 0), found[found >= 0], (len(used), len(features))))


class BagVectors(nn.Module):
    """An instance's vector is the weighted sum of its features' vectors. `bags` has a row per instance."""

    def __init__(self, bags: csr_array, width: int) -> None:
        super().__init__()
        self.bags = bags
        self.features = nn.Embedding(bags.shape[1], width, sparse=True, _weight=torch.zeros(bags.shape[1], width))

    def forward(self, instances: Tensor) -> Tensor:
        bags, used = used_columns(self.bags[instances.numpy()])
        return Adjacency(bags).aggregate(self.features(torch.from_numpy(used).long()))

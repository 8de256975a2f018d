"""Spreads topics to similar papers, by ridge regression on the latent semantic analysis of their text.

For a topic t and the papers' latent vectors Z, the estimate is Z Zᵀ y_t. It is made twice: from what all
papers seem to be about, less each paper's own share, and from the keywords that authors gave.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from litkg.arrays import Flags, Floats, Ints, scale_rows, sparse

_MOST_TOPICS = 4096  # the commonest; so few dimensions say nothing of a rare one
_NEGLIGIBLE = 0.03


@dataclass(frozen=True)
class SimilarPapers:
    vectors: Floats
    topics: Ints
    weights: Floats  # (rank, topics)
    own_share: csr_array  # (papers, topics): what each paper's own evidence adds to its estimate
    keywords: int

    @classmethod
    def fit(cls, vectors: Floats, about: csr_array, given: csr_array, has_keywords: Flags) -> "SimilarPapers":
        """`vectors` come from `latent_vectors`. `about` and `given` are (papers, keywords), with values from 0 to 1."""
        counts = np.bincount(about.indices, minlength=about.shape[1])
        topics = np.argsort(-counts, kind="stable")[: min(_MOST_TOPICS, np.count_nonzero(counts))]
        # The same regression on the papers with keywords alone: the others' share is taken out of its matrix.
        without = np.eye(vectors.shape[1], dtype=np.float32) - vectors[~has_keywords].T @ vectors[~has_keywords]
        weights = (about[:, topics].T @ vectors).T + np.linalg.solve(without, (given[:, topics].T @ vectors).T)
        leverage = np.square(vectors).sum(axis=1)
        return cls(vectors, topics, weights, scale_rows(about[:, topics], leverage), about.shape[1])

    def __call__(self, papers: Ints) -> csr_array:
        """The sum of both estimates for some papers, as (papers, keywords)."""
        estimates = self.vectors[papers] @ self.weights - self.own_share[papers].toarray()
        rows, columns = np.nonzero(estimates > _NEGLIGIBLE)
        return sparse(rows, self.topics[columns], (len(papers), self.keywords), estimates[rows, columns])

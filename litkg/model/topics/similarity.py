"""Spreads topics to similar papers, by ridge regression on the latent semantic analysis of their text.

For a topic t and the papers' latent vectors Z, the estimate is Z (ZᵀZ + I)⁻¹ Zᵀ y_t. It is made twice: from what all
papers seem to be about, less each paper's own share, and from the keywords that authors gave.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.sparse import csr_array

from litkg.arrays import Flags, Floats, Ints, scale_rows, sparse

_RANK, _SAMPLE = 256, 10_000  # latent dimensions, and the papers from which they are learnt
_MOST_TOPICS = 4096  # the commonest; so few dimensions say nothing of a rare one
_NEGLIGIBLE = 0.03


def latent_vectors(texts: csr_array) -> Floats:
    """For TF-IDF rows of (papers, terms), vectors of (papers, rank) whose columns are about orthonormal."""
    sample = texts[:: -(-texts.shape[0] // _SAMPLE)]
    rank = max(1, min(_RANK, sample.shape[0] // 8))
    terms = sample.T @ np.random.default_rng(0).standard_normal((sample.shape[0], rank), np.float32)
    terms = sample.T @ np.linalg.qr(sample @ terms)[0]
    factor = cholesky((terms.T @ terms).astype(np.float64) + 1e-4 * np.eye(rank), lower=True)
    return np.asarray((texts @ terms) @ solve_triangular(factor, np.eye(rank), lower=True).T.astype(np.float32))


@dataclass(frozen=True)
class SimilarPapers:
    vectors: Floats
    topics: Ints
    weights: Floats  # (rank, topics)
    own_share: csr_array  # (papers, topics): what each paper's own evidence adds to its estimate
    keywords: int

    @classmethod
    def fit(cls, texts: csr_array, about: csr_array, given: csr_array, has_keywords: Flags) -> "SimilarPapers":
        """`about` and `given` are (papers, keywords), with values from 0 to 1."""
        counts = np.bincount(about.indices, minlength=about.shape[1])
        topics = np.argsort(-counts, kind="stable")[: min(_MOST_TOPICS, np.count_nonzero(counts))]
        vectors = latent_vectors(texts)
        labelled, ridge = vectors[has_keywords], np.eye(vectors.shape[1], dtype=np.float32)
        inverse = np.linalg.inv(vectors.T @ vectors + ridge)
        weights = inverse @ (about[:, topics].T @ vectors).T
        weights += np.linalg.solve(labelled.T @ labelled + ridge, (given[:, topics].T @ vectors).T)
        leverage = ((vectors @ inverse) * vectors).sum(axis=1)
        return cls(vectors, topics, weights, scale_rows(about[:, topics], leverage), about.shape[1])

    def __call__(self, papers: Ints) -> csr_array:
        """The sum of both estimates for some papers, as (papers, keywords)."""
        estimates = self.vectors[papers] @ self.weights - self.own_share[papers].toarray()
        rows, columns = np.nonzero(estimates > _NEGLIGIBLE)
        return sparse(rows, self.topics[columns], (len(papers), self.keywords), estimates[rows, columns])

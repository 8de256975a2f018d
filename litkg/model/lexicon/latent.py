"""Latent semantic analysis of the papers' text."""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from litkg.arrays import Floats
from litkg.model.nn.rgcn import Adjacency
from litkg.model.nn.svd import leading_directions

_SAMPLE = 10_000  # the papers from which the dimensions are learnt
# More dimensions serve rare topics better, and a search reads them all. So a small library gets more.
_FEWEST_DIMENSIONS, _MOST_DIMENSIONS, _NUMBERS_IN_ALL = 256, 512, 4_000_000
_MOST_TERMS = 1 << 15  # the commonest; the leading directions hardly touch the others


@torch.no_grad()
def latent_vectors(texts: csr_array) -> Floats:
    """For TF-IDF rows of (papers, terms), vectors Z of (papers, rank).

    They are scaled so that Z Zᵀ y is the ridge regression of any y on them, with a penalty of 1.
    """
    texts = texts[:, np.sort(np.argsort(-np.bincount(texts.indices), kind="stable")[:_MOST_TERMS])]
    sample = texts[:: -(-texts.shape[0] // _SAMPLE)]
    wanted = min(max(_NUMBERS_IN_ALL // texts.shape[0], _FEWEST_DIMENSIONS), _MOST_DIMENSIONS)
    rank, edges = max(1, min(wanted, sample.shape[0] // 5)), Adjacency(sample)
    mixtures = torch.randn(sample.shape[0], rank, generator=torch.Generator().manual_seed(0))
    terms = leading_directions(edges, edges.transposed.aggregate(mixtures), steps=1)
    vectors = Adjacency(texts).aggregate(_whitened(terms, 1e-3))
    return np.ascontiguousarray(_whitened(vectors, 1).numpy())


def _whitened(rows: Tensor, ridge: float) -> Tensor:
    factor = torch.linalg.cholesky((rows.T @ rows).double() + ridge * torch.eye(rows.shape[1]))
    whitened: Tensor = rows @ torch.linalg.inv(factor).T.float()
    return whitened

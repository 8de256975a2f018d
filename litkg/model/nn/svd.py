"""The leading singular directions of a sparse matrix, by randomised power iteration (Halko et al., 2011)."""

import torch
from torch import Tensor

from litkg.model.nn.rgcn import Adjacency


def leading_directions(matrix: Adjacency, start: Tensor, steps: int) -> Tensor:
    """From random vectors of (columns, width), ones that span about the same as the leading right singular vectors."""
    # Not torch.svd_lowrank: only the span is needed, and `Adjacency` has the fast sparse product.
    for _ in range(steps):
        start = matrix.transposed.aggregate(torch.linalg.qr(matrix.aggregate(start)).Q)
    return start

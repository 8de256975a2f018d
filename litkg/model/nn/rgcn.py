"""The relational graph convolution of Schlichtkrull et al. (2018), equation 2.

    h'_i = W_0 h_i + b + Σ_r Σ_{j ∈ N_r(i)} c_ijr W_r h_j

Each relation multiplies either its sources or their sums, whichever are fewer: one product per node, not one per edge.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor, nn
from torch.nn.functional import embedding_bag


class Adjacency:
    """The weighted edges of one relation, with a row per destination and a column per source."""

    def __init__(self, matrix: csr_array, device: torch.device | str = "cpu") -> None:
        self._matrix = matrix = matrix.astype(np.float32, copy=False)
        self._device = device
        self._sources, self._offsets, self._weights = (
            torch.as_tensor(array, device=device) for array in (matrix.indices, matrix.indptr, matrix.data)
        )

    @cached_property
    def transposed(self) -> "Adjacency":
        return Adjacency(csr_array(self._matrix.T), self._device)

    def aggregate(self, features: Tensor) -> Tensor:
        """The weighted sum of each destination's sources."""
        summed: Tensor = _Aggregate.apply(features, self)
        return summed

    def _sum(self, features: Tensor) -> Tensor:
        return embedding_bag(
            self._sources,
            features.detach().contiguous(),
            self._offsets,
            mode="sum",
            per_sample_weights=self._weights.to(features.dtype),
            include_last_offset=True,
        )


class _Aggregate(torch.autograd.Function):
    """The gradient is the same sum over the reversed edges, several times faster than embedding_bag's own."""

    @staticmethod
    def forward(ctx: Any, features: Tensor, adjacency: Adjacency) -> Tensor:
        ctx.adjacency = adjacency
        return adjacency._sum(features)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.adjacency.transposed._sum(gradients[0]), None


class RGCNLayer(nn.Module):
    """One convolution into one set of destination nodes, with a full weight matrix per relation."""

    def __init__(self, relations: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.relation_weights = nn.Parameter(torch.empty(relations, inputs, outputs))
        self.self_weight = nn.Parameter(torch.empty(inputs, outputs))
        self.bias = nn.Parameter(torch.zeros(outputs))
        for weight in (*self.relation_weights.data, self.self_weight.data):
            nn.init.xavier_uniform_(weight)

    def forward(self, destinations: Tensor, neighbours: Sequence[tuple[Adjacency, Tensor]]) -> Tensor:
        """`neighbours` holds, for each relation, its edges and the features of its sources."""
        output = torch.addmm(self.bias, destinations, self.self_weight)
        for weight, (adjacency, sources) in zip(self.relation_weights, neighbours, strict=True):
            if len(sources) < len(destinations):
                output += adjacency.aggregate(sources @ weight)
            else:
                # Autocast leaves an operation in place alone, so the operands follow the output's type.
                output.addmm_(adjacency.aggregate(sources).to(output.dtype), weight.to(output.dtype))
        return output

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

from litkg.model.nn.typed_edges import Bags


class Adjacency:
    """The weighted edges of one relation, with a row per destination and a column per source."""

    def __init__(self, matrix: csr_array, device: torch.device | str = "cpu") -> None:
        self._matrix = matrix = matrix.astype(np.float32, copy=False)
        self._device, self.is_empty = device, not matrix.nnz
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
    """One convolution into one set of destination nodes.

    Each relation has a full matrix W_r, or a `diagonal` one: the block-diagonal form (equation 4) with blocks of one.
    A diagonal layer has no bias, and its W_0 is the identity.
    """

    def __init__(self, relations: int, inputs: int, outputs: int, diagonal: bool = False) -> None:
        super().__init__()
        self.diagonal = diagonal
        self.relation_weights = nn.Parameter(torch.ones(relations, inputs, *[outputs] * (not diagonal)))
        if not diagonal:
            self.self_weight = nn.Parameter(torch.empty(inputs, outputs))
            self.bias = nn.Parameter(torch.zeros(outputs))
            for weight in (*self.relation_weights.data, self.self_weight.data):
                nn.init.xavier_uniform_(weight)

    @torch.no_grad()
    def start_as_sum(self, share: float) -> None:
        """Set the weights so that a node keeps its own features, and adds this share of each relation's."""
        if self.diagonal:
            self.relation_weights.fill_(share)
        else:
            self.self_weight.copy_(torch.eye(len(self.self_weight)))
            self.relation_weights.copy_(share * self.self_weight)

    def forward(self, destinations: Tensor, neighbours: Sequence[tuple[Adjacency, Tensor] | None] | Bags) -> Tensor:
        """`neighbours` holds, for each relation, its edges and the features of its sources, or None if it has none.

        A diagonal layer also takes the edges of all relations among the destinations as `Bags`, which is far faster
        where there are hundreds of relations.
        """
        if isinstance(neighbours, Bags):
            return neighbours.convolve(destinations, self.relation_weights)
        output = destinations.clone() if self.diagonal else torch.addmm(self.bias, destinations, self.self_weight)
        for weight, neighbour in zip(self.relation_weights, neighbours, strict=True):
            if neighbour is None or neighbour[0].is_empty:
                continue
            adjacency, sources = neighbour
            if self.diagonal:
                output += adjacency.aggregate(sources) * weight
            elif len(sources) < len(destinations):
                output += adjacency.aggregate(sources @ weight)
            else:
                # Autocast leaves an operation in place alone, so the operands follow the output's type.
                output.addmm_(adjacency.aggregate(sources).to(output.dtype), weight.to(output.dtype))
        return output

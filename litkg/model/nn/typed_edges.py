"""The edges of a graph with hundreds of relations, in the form in which a diagonal R-GCN layer convolves them fast.

Messages are summed per (relation, node) before they are weighted, a cache-sized block at a time, so no array ever has
a row per edge.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

BAGS_PER_BLOCK = 512


@dataclass(frozen=True)
class _Side:
    """Edges in runs that share a relation and a receiving node."""

    senders: Tensor  # per edge
    norms: Tensor  # per edge
    starts: Tensor  # per bag, and the end of the last
    receivers: Tensor  # per bag
    relations: Tensor  # per bag

    @classmethod
    def of_sorted(cls, senders: Tensor, relations: Tensor, receivers: Tensor, norms: Tensor) -> "_Side":
        opens = torch.ones(len(senders) + 1, dtype=torch.bool, device=senders.device)
        opens[1:-1] = (relations[1:] != relations[:-1]) | (receivers[1:] != receivers[:-1])
        starts = opens.nonzero().squeeze(1)
        return cls(senders, norms, starts, receivers[starts[:-1]], relations[starts[:-1]])

    def sums(self, rows: Tensor) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Block by block: each bag's weighted sum of `rows`, its receiver and its relation."""
        for first in range(0, len(self.receivers), BAGS_PER_BLOCK):
            bags = slice(first, first + BAGS_PER_BLOCK)
            starts = self.starts[first : first + BAGS_PER_BLOCK + 1]
            edges = slice(int(starts[0]), int(starts[-1]))
            sums = embedding_bag(
                self.senders[edges], rows, starts[:-1] - edges.start, mode="sum", per_sample_weights=self.norms[edges]
            )
            yield sums, self.receivers[bags], self.relations[bags]


@dataclass(frozen=True)
class Bags:
    """Edges grouped by receiver for the forward pass, and by sender for the backward one."""

    by_receiver: _Side
    by_sender: _Side

    def convolve(self, rows: Tensor, weights: Tensor) -> Tensor:
        """h'_v = h_v + Σ_r Σ_{u ∈ N_r(v)} c_uv · w_r ⊙ h_u, with a row of `weights` for each relation."""
        output: Tensor = _Messages.apply(rows, weights, self.by_receiver, self.by_sender)
        return output


class MessageGraph:
    """Typed edges, sorted once in each direction, so that a training step can leave some out without sorting again."""

    def __init__(self, senders: Tensor, relations: Tensor, receivers: Tensor, nodes: int) -> None:
        self.nodes = nodes
        self._orders = []
        kinds = int(relations.max()) + 1 if len(relations) else 1
        for source, target in ((senders, receivers), (receivers, senders)):
            order = torch.argsort(target * kinds + relations)
            self._orders.append((order, source[order], relations[order], target[order]))

    def bags(self, keep: Tensor | None = None) -> Bags:
        """The kept edges, grouped by receiver and by sender, with c_uv = 1 / √(edges out of u · edges into v)."""
        sides = []
        for order, *columns in self._orders:
            if keep is not None:
                kept = keep.index_select(0, order).nonzero().squeeze(1)
                columns = [column.index_select(0, kept) for column in columns]
            sides.append(columns)
        into, out_of = (torch.bincount(targets, minlength=self.nodes).float().rsqrt() for *_, targets in sides)
        forward, backward = (
            _Side.of_sorted(sources, relations, targets, far.index_select(0, sources) * near.index_select(0, targets))
            for (sources, relations, targets), far, near in zip(sides, (out_of, into), (into, out_of), strict=True)
        )
        return Bags(forward, backward)


class _Messages(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, weights: Tensor, by_receiver: _Side, by_sender: _Side) -> Tensor:
        context.save_for_backward(rows, weights)
        context.by_sender = by_sender
        rows, output = rows.detach(), rows.clone()  # detached, embedding_bag keeps nothing for a backward of its own
        for sums, receivers, relations in by_receiver.sums(rows):
            output.index_add_(0, receivers, sums.mul_(weights.index_select(0, relations)))
        return output

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None, None]:
        rows, weights = context.saved_tensors
        gradient = gradient.contiguous()
        of_rows, of_weights = gradient.clone(), torch.zeros_like(weights)
        for sums, senders, relations in context.by_sender.sums(gradient):
            of_weights.index_add_(0, relations, rows.index_select(0, senders).mul_(sums))
            of_rows.index_add_(0, senders, sums.mul_(weights.index_select(0, relations)))
        return of_rows, of_weights, None, None

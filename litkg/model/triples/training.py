"""An R-GCN over learned node vectors with a DistMult or COS-DistMult decoder, and its training."""

import math
from collections.abc import Callable, Iterator
from typing import Literal

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, elu

from litkg.model.nn.decoders import decoder_named
from litkg.model.nn.rgcn import RGCNLayer
from litkg.model.nn.typed_edges import MessageGraph
from litkg.model.options import Count, Options, Rate, Share
from litkg.model.triples.ranking import with_inverses

QUERIES_PER_CHUNK = 512
# Elsewhere bfloat16 is emulated, and many times slower than float32.
_HAS_BFLOAT16 = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


class TripleOptions(Options):
    decoder: Literal["cos-distmult", "distmult"] = "cos-distmult"
    shift: float = Field(default=12, ge=0)  # of COS-DistMult's cosine
    layers: int = Field(default=1, ge=0, le=4)
    width: Count = 192
    epochs: Count = 10
    batch: Count = 8192
    least_steps: Count = 4  # in an epoch, so that a small graph still has triples that pass messages
    uniform_negatives: Count = 384
    edge_dropout: Share = 0.5
    learning_rate: Rate = 0.1
    cubic_penalty: float = Field(default=0.02, ge=0)
    bfloat16: bool = _HAS_BFLOAT16
    seed: int = 0


class TripleModel(nn.Module):
    """Each relation has an inverse of its own, in the layers and in the decoder."""

    def __init__(self, triples: Tensor, nodes: int, relations: int, options: TripleOptions) -> None:
        super().__init__()
        self.options = options
        self.edges = with_inverses(triples, relations)
        self.graph = MessageGraph(self.edges[:, 0], self.edges[:, 1], self.edges[:, 2], nodes)
        self.decoder = decoder_named(options.decoder, options.shift)
        self.generator = torch.Generator().manual_seed(options.seed)
        self.nodes = nn.Parameter(0.1 * torch.randn(nodes, options.width, generator=self.generator))
        self.relations = nn.Parameter(0.5 * torch.ones(2 * relations, options.width))
        self.layers = nn.ModuleList(
            RGCNLayer(2 * relations, options.width, options.width, diagonal=True) for _ in range(options.layers)
        )

    def encode(self, keep: Tensor | None = None) -> Tensor:
        """Every node's vector. `keep` says which triples pass messages, in both directions."""
        vectors: Tensor = self.nodes
        bags = self.graph.bags(None if keep is None else keep.repeat(2))
        for depth, layer in enumerate(self.layers):
            vectors = layer(elu(vectors) if depth else vectors, bags)
        return vectors

    @torch.no_grad()
    def scorer(self) -> Callable[[Tensor, Tensor], Tensor]:
        """Scores of (heads, relations) with every tail, from the weights as they are now."""
        vectors, weights = self.encode().detach(), self.relations.detach().clone()
        return lambda heads, relations: self.decoder.all_pairs(vectors[heads], weights[relations], vectors)


def train(model: TripleModel) -> Iterator[float]:
    """Train for the options' epochs, and yield the mean loss after each.

    A step predicts a batch of triples in both directions, and they pass no message in that step.
    """
    options, generator = model.options, model.generator
    triples = len(model.edges) // 2
    steps = min(triples, max(math.ceil(triples / options.batch), options.least_steps))
    optimiser = torch.optim.Adam(model.parameters(), options.learning_rate, betas=(0.8, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.02, steps * options.epochs)
    shares = _tail_shares(model.edges, len(model.relations), len(model.nodes))
    node_shares, relation_shares = (
        torch.bincount(model.edges[:, column], minlength=len(table)) / len(model.edges)
        for column, table in enumerate((model.nodes, model.relations))
    )
    for _ in range(options.epochs):
        total = 0.0
        for batch in torch.randperm(triples, generator=generator).tensor_split(steps):
            keep = torch.rand(triples, generator=generator) >= options.edge_dropout
            vectors = model.encode(keep.index_fill_(0, batch, False))
            leaf = vectors.detach()
            optimiser.zero_grad()
            # The weighted N3 penalty (Lacroix et al., 2018), by its gradient: 3 x |x| times how often x is used.
            penalty = 3 * options.cubic_penalty
            leaf.grad = leaf.abs().mul_(leaf).mul_(2 * penalty * node_shares[:, None])
            weights = model.relations.detach()
            model.relations.grad = weights.abs() * weights * penalty * relation_shares[:, None]
            total += _decoder_gradients(model, leaf, model.edges[torch.cat([batch, batch + triples])], shares)
            torch.autograd.backward(vectors, leaf.grad)
            optimiser.step()
            schedule.step()
        yield total / steps


def _tail_shares(edges: Tensor, relations: int, nodes: int) -> Tensor:
    """p(tail | relation), a row per relation."""
    counts = torch.bincount(edges[:, 1] * nodes + edges[:, 2], minlength=relations * nodes).view(relations, nodes)
    return counts / counts.sum(1, keepdim=True).clamp(min=1)


def _decoder_gradients(model: TripleModel, vectors: Tensor, queries: Tensor, shares: Tensor) -> float:
    """Add the gradient of a sampled softmax to `vectors.grad` and the relations', and return its loss.

    Queries go in chunks sorted by relation. A chunk's candidates are its own tails, which are hard negatives of the
    right type, some uniform draws, and each head itself, which both decoders favour.
    Scores are corrected for the chance of being a candidate.
    """
    options, total = model.options, 0.0
    assert vectors.grad is not None
    dtype = torch.bfloat16 if options.bfloat16 else torch.float32
    for chunk in torch.split(queries[queries[:, 1].argsort()], QUERIES_PER_CHUNK):
        heads, relations, tails = chunk.T
        drawn = torch.randint(len(vectors), (options.uniform_negatives,), generator=model.generator)
        candidates, places = torch.unique(torch.cat([tails, drawn]), return_inverse=True)
        kinds, counts = torch.unique_consecutive(relations, return_counts=True)
        expected = counts.float() @ shares[kinds[:, None], candidates] + len(drawn) / len(vectors)
        log_chance = torch.log(-torch.expm1(-expected)).to(dtype)
        used = torch.cat([heads, candidates])
        rows = vectors.index_select(0, used).requires_grad_()
        head_rows, tail_rows = torch.split(rows.to(dtype), [len(heads), len(candidates)])
        weights = model.relations.index_select(0, relations).to(dtype)
        scores = model.decoder.all_pairs(head_rows, weights, tail_rows) - log_chance
        own = places[: len(tails)]
        scores.index_put_((torch.arange(len(own)), own), log_chance[own], accumulate=True)  # the answer is always there
        itself = model.decoder.pairs(head_rows, weights, head_rows).masked_fill(heads == tails, -torch.inf)
        scores = torch.cat([scores, itself[:, None]], dim=1)
        loss = cross_entropy(scores, own, reduction="none").float().sum() / len(queries)
        torch.autograd.backward(loss)
        assert rows.grad is not None
        vectors.grad.index_add_(0, used, rows.grad)
        total += loss.item()
    return total

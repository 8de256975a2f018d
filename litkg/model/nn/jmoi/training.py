"""Training on all four kinds of triple at once (11-14)."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from litkg.model.nn.jmoi.equations import margin_loss
from litkg.model.nn.jmoi.graph import Kind, TwoViews
from litkg.model.nn.jmoi.network import ConceptSpace, TwoViewModel
from litkg.model.nn.optimisers import RowAdagrad


@dataclass(frozen=True)
class Term:
    """One kind's part of the loss (14)."""

    margin: float  # γ
    batch: int
    other_heads: int  # negatives, drawn uniformly and shared by the batch
    other_tails: int
    weight: float = 1.0  # β


@dataclass(frozen=True)
class TrainingPlan:
    terms: Mapping[Kind, Term]
    steps: int
    learning_rate: float  # of concepts, radii and relations
    instance_learning_rate: float  # of the sparse table
    attention_learning_rate: float
    adversarial: float = 1.0  # α; 0 is uniform
    entailed_share: float = 0.1  # of isA triples, trained with one of the concept's lineage in its place


class Objective:
    """Draws batches and negatives from torch's global generator."""

    def __init__(self, graph: TwoViews, plan: TrainingPlan) -> None:
        self.graph, self.plan = graph, plan
        self._kinds = [kind for kind in plan.terms if len(graph.triples[kind])]
        self._answers = {kind: graph.answers(kind, transitive=plan.entailed_share > 0) for kind in self._kinds}
        self._batches = {kind: _batches(graph.triples[kind], plan.terms[kind].batch) for kind in self._kinds}
        self._lineage_starts = torch.from_numpy(graph.lineage.indptr).long()
        self._lineage = torch.from_numpy(graph.lineage.indices).long()

    def __call__(self, model: TwoViewModel) -> Tensor:
        """L = β₁ L_I + β₂ L_C + L_R (14), on the next batch of each kind."""
        return torch.stack([self.plan.terms[kind].weight * self._loss(model, kind) for kind in self._kinds]).sum()

    def positives(self, kind: Kind) -> Tensor:
        triples = next(self._batches[kind])
        if kind.is_a:
            rows = (torch.rand(len(triples)) < self.plan.entailed_share).nonzero().squeeze(1)
            starts, ends = (self._lineage_starts[triples[rows, 2] + step] for step in (0, 1))
            triples[rows, 2] = self._lineage[starts + torch.randint(1 << 30, starts.shape) % (ends - starts)]
        return triples

    def _loss(self, model: TwoViewModel, kind: Kind) -> Tensor:
        term, triples = self.plan.terms[kind], self.positives(kind)
        heads, tails = map(_drawn, self.graph.ends(kind), (term.other_heads, term.other_tails))
        true_heads, true_tails = self._answers[kind]
        costs = model.costs(kind, triples, heads, tails)
        sides = [
            (costs.other_heads, true_heads, triples[:, 2], heads),
            (costs.other_tails, true_tails, triples[:, 0], tails),
        ]
        losses = [
            margin_loss(costs.own, others, true.among(kept, triples[:, 1], drawn), term.margin, self.plan.adversarial)
            for others, true, kept, drawn in sides
            if len(drawn)
        ]
        return torch.stack(losses).mean()


def _drawn(nodes: int, count: int) -> Tensor:
    return torch.arange(nodes) if count >= nodes else torch.unique(torch.randint(nodes, (count,)))


def _batches(triples: Tensor, size: int) -> Iterator[Tensor]:
    while True:
        for rows in torch.randperm(len(triples)).tensor_split(max(1, round(len(triples) / size))):
            yield triples[rows]


def _rate(module: nn.Module, weight: Tensor, plan: TrainingPlan) -> float:
    if isinstance(module, nn.Embedding) and module.sparse:
        return plan.instance_learning_rate
    return plan.attention_learning_rate if isinstance(module, ConceptSpace) and weight.ndim == 2 else plan.learning_rate


def train(model: TwoViewModel, graph: TwoViews, plan: TrainingPlan) -> None:
    """The learning rates fall linearly to zero."""
    objective = Objective(graph, plan)
    weights = [(module, weight) for module in model.modules() for weight in module.parameters(recurse=False)]
    optimisers = [
        (weight, RowAdagrad(weight, 1e-20), _rate(module, weight, plan)) for module, weight in weights if len(weight)
    ]
    for step in range(plan.steps):
        model.zero_grad()
        torch.autograd.backward(objective(model))
        for weight, optimiser, rate in optimisers:
            if (gradient := weight.grad) is not None and gradient.is_sparse:
                optimiser.step(gradient._indices()[0], gradient._values(), rate * (1 - step / plan.steps))
            elif gradient is not None:
                optimiser.step(torch.arange(len(weight)), gradient, rate * (1 - step / plan.steps))

"""JMOI's scores and losses, as functions of vectors."""

import math

import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.linalg import multi_dot

from litkg.model.nn.jmoi.graph import triples_of


def attend(instances: Tensor, concepts: Tensor, to_query: Tensor, to_key: Tensor, to_value: Tensor) -> Tensor:
    """Each instance's place in the concept space: Softmax(Q Kᵀ / √d_k) V over all concepts (1-5)."""
    # multi_dot takes the cheapest order: for a few instances it never forms K or V.
    weights = multi_dot([instances, to_query / math.sqrt(to_key.shape[1]), to_key.T, concepts.T]).softmax(1)
    places: Tensor = multi_dot([weights, concepts, to_value])
    return places


def distances(rows: Tensor, columns: Tensor) -> Tensor:
    """‖a - b‖₂ of every pair, by one product. The floor keeps the gradient finite where two points meet."""
    squares = torch.addmm(columns.square().sum(1), rows, columns.T, alpha=-2).add_(rows.square().sum(1, keepdim=True))
    return squares.clamp(min=1e-8).sqrt()


def instance_of(places: Tensor, concepts: Tensor, radii: Tensor) -> Tensor:
    """‖m - Selfatt(n)‖₂ - δ (6), with a row per instance and a column per concept."""
    return distances(places, concepts) - radii


def subclass_of(children: Tensor, parents: Tensor) -> Tensor:
    """Σ_k [parent_k² - child_k²]₊ (7). The arguments broadcast."""
    return (parents.square() - children.square()).relu().sum(-1)


def translation(heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
    """‖h + r - t‖₂ (10), row by row."""
    return (heads + relations - tails).norm(dim=-1)  # type: ignore[no-any-return]


def inherited(costs: Tensor, lineage: csr_array) -> Tensor:
    """Costs with a column per concept, each lowered to the least of its descendants': (8) and (9) in prediction."""
    descendants, _, ancestors = triples_of(lineage).T
    return costs.scatter_reduce(1, ancestors.expand(len(costs), -1), costs[:, descendants], "amin")


def margin_loss(own: Tensor, others: Tensor, true: Tensor, margin: float, adversarial: float) -> Tensor:
    """[γ + F(triple) - F(negative)]₊ (11-13), averaged over the triples and each one's negatives.

    `others` has a row of corrupted triples for each of `own`; those marked `true` are no negatives. A negative's
    weight is softmax(-α F) (Sun et al., 2019), so an `adversarial` α of 0 is uniform sampling.
    """
    with torch.no_grad():
        weights = (others * -adversarial).masked_fill_(true, -torch.inf).softmax(1).nan_to_num_(0.0)
        weights.mul_(others < own[:, None] + margin)  # the hinge, so that the gradient needs one pass
    return (weights.sum(1) @ (own + margin) - (weights * others).sum()) / len(own)

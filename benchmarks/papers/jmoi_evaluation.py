"""Filtered link prediction, and triple classification with thresholds from validation."""

import torch
from scipy.sparse import csr_array
from torch import Tensor

from litkg.model.nn.jmoi.equations import inherited
from litkg.model.nn.jmoi.graph import Kind, TwoViews
from litkg.model.nn.jmoi.network import TwoViewModel
from litkg.model.triples.ranking import tail_ranks

_TRIPLES_PER_BLOCK = 256
_MOST_DRAWS = 200


def link_ranks(model: TwoViewModel, known: TwoViews, kind: Kind, triples: Tensor) -> Tensor:
    """A row per triple: the filtered ranks of its head and of its tail."""
    true_heads, true_tails = known.answers(kind, transitive=True)
    every_head, every_tail = map(torch.arange, known.ends(kind))

    def head_scores(tails: Tensor, relations: Tensor) -> Tensor:
        asked = torch.stack([torch.zeros_like(tails), relations, tails], dim=1)
        return model.costs(kind, asked, heads=every_head).other_heads.neg_()

    def tail_scores(heads: Tensor, relations: Tensor) -> Tensor:
        asked = torch.stack([heads, relations, torch.zeros_like(heads)], dim=1)
        return model.costs(kind, asked, tails=every_tail).other_tails.neg_()

    sides = tail_ranks(head_scores, triples.flip(1), true_heads), tail_ranks(tail_scores, triples, true_tails)
    return torch.stack(sides, dim=1)


def corrupted(known: TwoViews, kind: Kind, triples: Tensor) -> Tensor:
    """A false triple for each true one, with another head or tail. Entailed triples count as true."""
    truth, ends = known.answers(kind, transitive=True)[1], torch.tensor(known.ends(kind))
    false = triples.clone()
    for _ in range(_MOST_DRAWS):
        rows = truth.holds(false).nonzero().squeeze(1)
        if not len(rows):
            return false
        sides = torch.randint(2, rows.shape)
        false[rows] = triples[rows]
        false[rows, 2 * sides] = torch.randint(1 << 30, rows.shape) % ends[sides]
    raise ValueError("some triples stay true whatever is put in them")


@torch.no_grad()
def triple_costs(model: TwoViewModel, kind: Kind, triples: Tensor, lineage: csr_array | None = None) -> Tensor:
    """With a lineage, an isA triple costs no more than the same triple with any descendant of its concept."""
    if lineage is None or not kind.is_a:
        return model.costs(kind, triples).own
    concepts = torch.arange(lineage.shape[0])
    return torch.cat(
        [
            inherited(model.costs(kind, block, tails=concepts).other_tails, lineage).gather(1, block[:, 2:]).squeeze(1)
            for block in torch.split(triples, _TRIPLES_PER_BLOCK)
        ]
    )


def best_threshold(costs: Tensor, true: Tensor) -> float:
    """The cost below which calling triples true is most often right, midway between two costs that occur."""
    levels, places = torch.unique(costs.double(), return_inverse=True)
    gains = torch.bincount(places, weights=true.double() * 2 - 1).cumsum(0)
    cuts = torch.cat([levels[:1] - 1, (levels[:-1] + levels[1:]) / 2, levels[-1:] + 1])
    return float(cuts[torch.cat([torch.zeros(1), gains]).argmax()])


def thresholds(costs: Tensor, true: Tensor, relations: Tensor, count: int) -> Tensor:
    """A threshold for each of `count` relations. One that validation lacks takes that of all relations together."""
    found = torch.full((count,), best_threshold(costs, true), dtype=torch.double)
    for relation in torch.unique(relations):
        found[relation] = best_threshold(costs[relations == relation], true[relations == relation])
    return found


def classification_figures(called: Tensor, true: Tensor) -> dict[str, float]:
    right, claimed, present = int((called & true).sum()), int(called.sum()), int(true.sum())
    return {
        "accuracy": float((called == true).double().mean()),
        "precision": right / max(claimed, 1),
        "recall": right / max(present, 1),
        "F1": 2 * right / max(claimed + present, 1),
    }

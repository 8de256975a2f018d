"""Filtered ranks of triples."""

from collections.abc import Callable

import torch
from torch import Tensor

from litkg.model.nn.jmoi.answers import Answers

QUERIES_PER_BLOCK = 512


def with_inverses(triples: Tensor, relations: int) -> Tensor:
    """The triples, then each again as (tail, relation + `relations`, head): asking for a head is asking for a tail."""
    heads, kinds, tails = triples.T
    return torch.cat([triples, torch.stack([tails, kinds + relations, heads], dim=1)])


@torch.no_grad()
def tail_ranks(score: Callable[[Tensor, Tensor], Tensor], queries: Tensor, answers: Answers) -> Tensor:
    """The rank of each query's tail among all nodes but its other answers. A tie counts half.

    `score(heads, relations)` gives a row per query and a column per node, higher for likelier.
    """
    ranks = []
    for block in torch.split(queries, QUERIES_PER_BLOCK):
        heads, relations, tails = block.T
        scores = score(heads, relations)
        own = scores.gather(1, tails[:, None])
        if not own.isfinite().all():
            raise ValueError("a true triple has no finite score")
        scores[answers.of(heads, relations)] = -torch.inf
        scores.scatter_(1, tails[:, None], -torch.inf)
        # The signs add up to (better - worse), and better + tied + worse is the number of nodes.
        ranks.append(1 + (scores.sub_(own).sign_().sum(1).double() + scores.shape[1]) / 2)
    return torch.cat(ranks)

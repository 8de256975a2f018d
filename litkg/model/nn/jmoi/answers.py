"""The true triples, for keeping them out of the negatives."""

import torch
from torch import Tensor


class Answers:
    """Every true tail of each (head, relation)."""

    def __init__(self, triples: Tensor, nodes: int) -> None:
        self.nodes = nodes
        self._keys = torch.unique(self._key(*triples.T))

    def _key(self, heads: Tensor, relations: Tensor, tails: Tensor | int) -> Tensor:
        return (relations * self.nodes + heads) * self.nodes + tails

    def of(self, heads: Tensor, relations: Tensor) -> tuple[Tensor, Tensor]:
        """The (row, tail) of every answer to these queries."""
        lowest = self._key(heads, relations, 0)
        starts = torch.searchsorted(self._keys, lowest)
        counts = torch.searchsorted(self._keys, lowest + self.nodes) - starts
        rows = torch.repeat_interleave(counts)
        places = torch.arange(len(rows), device=rows.device) + (starts - counts.cumsum(0) + counts)[rows]
        return rows, self._keys[places] % self.nodes

    def among(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        """Which of these distinct tails answer which query: a row per query."""
        queries, places = torch.unique(relations * self.nodes + heads, return_inverse=True)
        rows, answers = self.of(queries % self.nodes, queries // self.nodes)
        columns = torch.full((self.nodes,), len(tails))  # other answers fall in a spare column
        columns[tails] = torch.arange(len(tails))
        found = torch.zeros(len(queries), len(tails) + 1, dtype=torch.bool)
        found[rows, columns[answers]] = True
        return found[:, :-1].index_select(0, places)

    def holds(self, triples: Tensor) -> Tensor:
        """Whether each triple is true."""
        keys = self._key(*triples.T)
        return torch.searchsorted(self._keys, keys, right=True) > torch.searchsorted(self._keys, keys)

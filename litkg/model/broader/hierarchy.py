"""Keeping links between meanings free of cycles, and following them upwards."""

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from litkg.arrays import Flags, Ints, sparse, with_values

_MOST_STEPS = 8


def acyclic(starts: Ints, ends: Ints, size: int) -> Flags:
    """Which links to keep so that there is no cycle. Of the links of a cycle, the last in this order is dropped."""
    _, parts = connected_components(sparse(starts, ends, (size, size)), connection="strong")
    kept, graph = parts[starts] != parts[ends], nx.DiGraph()
    for link in np.flatnonzero(~kept).tolist():
        start, end = int(starts[link]), int(ends[link])
        graph.add_nodes_from((start, end))
        if not nx.has_path(graph, end, start):
            graph.add_edge(start, end)
            kept[link] = True
    return np.asarray(kept)


def ancestors(starts: Ints, ends: Ints, size: int) -> csr_array:
    """A matrix with 1 in row i for each meaning that the links lead up to from i, in a bounded number of steps."""
    reached = step = sparse(starts, ends, (size, size))
    for _ in range(_MOST_STEPS - 1):
        further = reached + reached @ step
        if further.nnz == reached.nnz:
            break
        reached = further
    return with_values(reached, reached.data > 0)

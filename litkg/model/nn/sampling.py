"""Mini-batches of a graph of papers, drawn with DGL's neighbour sampling."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from scipy.sparse import csr_array

from litkg.arrays import Ints, entry_rows, row_lengths
from litkg.model.nn.encoder import PAPER, Block

os.environ["DGLBACKEND"] = "pytorch"  # else DGL prints to stdout and writes to the home folder
import dgl


class NeighbourSampler:
    """`graph` is a whole graph as one block. A paper hears all its neighbours, and other nodes a sample of papers."""

    def __init__(self, graph: Block, target: str, papers_heard: Sequence[int], seed: int) -> None:
        """`target` is the node type whose edges are predicted. `papers_heard` has the sample's size in each layer."""
        edges, sizes = {}, {}
        for receiver, sources in graph.items():
            for sender, links in sources.items():
                edges[_edge_type(sender, receiver)] = _tensor(links.indices), _tensor(entry_rows(links))
                sizes[receiver], sizes[sender] = links.shape
        if target in graph[PAPER]:  # an edge and its reverse get the same id
            edges[_edge_type(PAPER, target)] = edges[_edge_type(target, PAPER)][::-1]
        self._graph, self._target = dgl.heterograph(edges, sizes), target
        fanouts = [{kind: -1 if kind[2] == PAPER else count for kind in edges} for count in papers_heard]
        self._sampler = dgl.dataloading.NeighborSampler(fanouts)
        dgl.seed(seed)

    def sample(self, seeds: Mapping[str, Ints], targets: Ints) -> tuple[dict[str, Ints], list[Block]]:
        """The nodes whose features are needed, the seeds first, and a block for each layer.

        `targets` are entries of the papers' links to the target type. They carry no message in either direction.
        """
        both_ways = (_edge_type(PAPER, self._target), _edge_type(self._target, PAPER))
        excluded = {kind: _tensor(targets) for kind in both_ways if kind in self._graph.canonical_etypes}
        wanted = {kind: _tensor(nodes) for kind, nodes in seeds.items()}
        with _one_thread():
            inputs, _, sampled = self._sampler.sample_blocks(self._graph, wanted, excluded)
        blocks = []
        for layer in sampled:
            block: dict[str, dict[str, csr_array]] = {kind: {} for kind in layer.dsttypes if layer.num_dst_nodes(kind)}
            for sender, name, receiver in (kind for kind in layer.canonical_etypes if kind[2] in block):
                offsets, senders = (part.numpy().astype(np.int32) for part in layer.adj_tensors("csc", name)[:2])
                shape = layer.num_dst_nodes(receiver), layer.num_src_nodes(sender)
                links = csr_array((np.ones(len(senders), np.float32), senders, offsets), shape)
                links.data /= np.repeat(row_lengths(links), row_lengths(links))
                block[receiver][sender] = links
            blocks.append(block)
        return {kind: nodes.numpy() for kind, nodes in inputs.items()}, blocks


@contextmanager
def _one_thread() -> Iterator[None]:
    """On several threads DGL numbers a block's nodes in whichever order they come, so a seed would not repeat."""
    threads = dgl.utils.get_num_threads()
    dgl.utils.set_num_threads(1)
    try:
        yield
    finally:
        dgl.utils.set_num_threads(threads)


def _edge_type(sender: str, receiver: str) -> tuple[str, str, str]:
    return sender, f"{sender} to {receiver}", receiver


def _tensor(numbers: Ints) -> torch.Tensor:
    return torch.from_numpy(numbers.astype(np.int64))

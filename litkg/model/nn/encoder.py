"""An R-GCN over papers and the nodes that they are linked to: several layers, with an activation between them."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

import torch
from scipy.sparse import csr_array
from torch import Tensor, nn

from litkg.arrays import row_lengths, scale_rows, unit_rows
from litkg.model.nn.rgcn import Adjacency, RGCNLayer
from litkg.model.options import EncoderOptions

PAPER = "paper"
# One layer's edges, by the receivers' and then the senders' node type. Each matrix has a row for each receiver, with
# the weights c of its senders. The receivers of a type are the first of its senders.
Block = dict[str, dict[str, csr_array]]

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {"relu": torch.relu, "elu": nn.functional.elu, "tanh": torch.tanh}


def whole_graph(links: Mapping[str, csr_array], least_papers: Mapping[str, int] = {}) -> Block:
    """From the papers' links to each node type. A node with fewer than `least_papers` hears nothing."""
    block = {PAPER: {kind: unit_rows(edges, 1) for kind, edges in links.items()}}
    for kind, edges in links.items():
        papers = csr_array(edges.T)
        sizes = row_lengths(papers)
        block[kind] = {PAPER: scale_rows(papers, (sizes >= least_papers.get(kind, 1)) / sizes.clip(1))}
        block[kind][PAPER].eliminate_zeros()
    return block


class RGCN(nn.Module):
    """h⁽ˡ⁺¹⁾ = σ(layer(h⁽ˡ⁾)) for every node type (Schlichtkrull et al., 2018). The last layer has no activation."""

    def __init__(self, senders: Sequence[str], outputs: Sequence[str], width: int, options: EncoderOptions) -> None:
        """`senders` are the node types that papers hear. The last layer serves only the types in `outputs`."""
        super().__init__()
        self.width, self.depth, self._options = width, options.layers, options
        self._senders = {PAPER: tuple(senders)} | dict.fromkeys(senders, (PAPER,))
        kinds = [*[list(self._senders)] * (options.layers - 1), outputs]
        self.layers = nn.ModuleList(
            nn.ModuleDict({kind: RGCNLayer(len(self._senders[kind]), width, width, options.diagonal) for kind in own})
            for own in kinds
        )
        for depth, own in enumerate(kinds):  # training starts from the similarity of the input features
            for kind in own:
                share = (0.2 if kind == PAPER else 1.0) * (options.deeper_share if depth else 1)
                self._layer(depth, kind).start_as_sum(share)

    def forward(self, features: Mapping[str, Tensor], blocks: Sequence[Block]) -> Mapping[str, Tensor]:
        """The vectors of the last block's receivers. A node type that `features` lacks has none of its own."""
        for depth, block in enumerate(blocks):
            features = self.convolve(depth, features, block)
        return features

    def convolve(self, depth: int, features: Mapping[str, Tensor], block: Block) -> dict[str, Tensor]:
        """One layer, for those of the block's node types that it serves."""
        outputs, device = {}, next(iter(features.values())).device
        for kind in (kind for kind in block if kind in cast(nn.ModuleDict, self.layers[depth])):
            edges = block[kind]
            count = next((links.shape[0] for links in edges.values()), None)
            own = features[kind][:count] if kind in features else torch.zeros(count or 0, self.width, device=device)
            neighbours = [
                (Adjacency(edges[sender], device), features[sender]) if sender in edges and sender in features else None
                for sender in self._senders[kind]
            ]
            summed = self._layer(depth, kind)(own, neighbours)
            outputs[kind] = summed if depth == self.depth - 1 else _ACTIVATIONS[self._options.activation](summed)
        return outputs

    def _layer(self, depth: int, kind: str) -> RGCNLayer:
        return cast(RGCNLayer, cast(nn.ModuleDict, self.layers[depth])[kind])

"""An R-GCN that places papers and institutions in one space, by predicting which institution published a paper."""

from dataclasses import dataclass
from itertools import chain, islice, repeat

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import normalize

from litkg.arrays import Floats, Ints, blocks, entry_rows, ranges, row_lengths, with_entries
from litkg.model.institutions.graph import InstitutionGraph
from litkg.model.nn.decoders import decoder_named
from litkg.model.nn.encoder import PAPER, RGCN, whole_graph
from litkg.model.nn.optimisers import Adam, RowAdagrad
from litkg.model.nn.rgcn import Adjacency
from litkg.model.nn.sampling import NeighbourSampler
from litkg.model.options import EncoderOptions, ModelOptions

_INSTITUTION = "institution"
_SENDERS = ("surname", "ending", _INSTITUTION)
_LENGTH, _PAPERS_HEARD, _MOST_CANDIDATES = 3.0, 16, 1500


@dataclass(frozen=True)
class Placed:
    """Vectors of length 1. A paper's is made without its institutions."""

    papers: Floats
    institutions: Floats

    def similarity(self, left: Floats, rows: Ints, institutions: Ints) -> Floats:
        parts = [
            np.einsum("ij,ij->i", left[rows[part]], self.institutions[institutions[part]])
            for part in blocks(np.arange(len(rows)), 65_536)
        ]
        return np.concatenate([np.zeros(0, np.float32), *parts])


def place(graph: InstitutionGraph, options: ModelOptions) -> Placed:
    """Terms, names and institutions have vectors of their own, and a paper's input features are those of its terms."""
    own, random = options.institutions, np.random.default_rng(options.seed)
    shape = EncoderOptions(layers=own.layers, diagonal=True)
    encoder, decoder = RGCN(_SENDERS, (PAPER, _INSTITUTION), own.width, shape), decoder_named(options.decoder, _LENGTH)
    links = {kind: graph.names[kind] for kind in _SENDERS[:-1]} | {_INSTITUTION: graph.published}
    tables = {kind: torch.zeros(edges.shape[1], own.width) for kind, edges in (links | {PAPER: graph.terms}).items()}
    tables[_INSTITUTION] = torch.from_numpy(random.normal(0, own.width**-0.5, tables[_INSTITUTION].shape)).float()
    relation, sizes = torch.ones(own.width, requires_grad=True), graph.sizes
    dense, sparse = Adam([*encoder.parameters(), relation], 0.02), {k: RowAdagrad(t, 1e-8) for k, t in tables.items()}
    sampler = NeighbourSampler(whole_graph(links), _INSTITUTION, [_PAPERS_HEARD] * own.layers, options.seed)
    common = np.argsort(-sizes, kind="stable")[: min(_MOST_CANDIDATES, np.count_nonzero(sizes))]
    labelled = np.flatnonzero(row_lengths(graph.published))
    epochs = (blocks(random.permutation(labelled), own.batch) for _ in repeat(None, own.epochs))
    for rows in islice(chain.from_iterable(epochs), own.most_steps):
        targets = graph.published[rows]
        candidates, columns = np.unique(np.concatenate([targets.indices, common]), return_inverse=True)
        hidden = ranges(graph.published.indptr[rows], row_lengths(targets))
        nodes, sampled = sampler.sample({PAPER: rows, _INSTITUTION: candidates}, hidden)
        bags = graph.terms[nodes[PAPER]]
        used, renumbered = np.unique(bags.indices, return_inverse=True)
        numbers = {kind: torch.from_numpy(np.asarray(ids, np.int64)) for kind, ids in (nodes | {PAPER: used}).items()}
        rows_of = {kind: tables[kind].index_select(0, ids).requires_grad_() for kind, ids in numbers.items()}
        texts = Adjacency(csr_array((bags.data, renumbered.astype(np.int32), bags.indptr), (bags.shape[0], len(used))))
        encoded = encoder(rows_of | {PAPER: texts.aggregate(rows_of[PAPER])}, sampled)
        scores = decoder.all_pairs(encoded[PAPER], relation, _LENGTH * normalize(encoded[_INSTITUTION]))
        scores = scores + torch.from_numpy(np.log(sizes[candidates], dtype=np.float32))
        torch.autograd.backward(-scores.log_softmax(1)[entry_rows(targets), columns[: targets.nnz]].mean())
        dense.step()
        for kind, leaf in rows_of.items():
            if leaf.grad is not None and len(leaf):
                sparse[kind].step(numbers[kind], leaf.grad, own.rate)
    with torch.no_grad():
        whole = whole_graph(links)
        whole[PAPER][_INSTITUTION] = with_entries(graph.published, np.zeros(graph.published.nnz, bool))
        features: dict[str, Tensor] = tables | {PAPER: Adjacency(graph.terms).aggregate(tables[PAPER])}
        encoded = encoder(features, [whole] * own.layers)
        return Placed((encoded[PAPER] * relation).numpy(), normalize(encoded[_INSTITUTION]).numpy())

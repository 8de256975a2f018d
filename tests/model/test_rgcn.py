"""Both R-GCN layers against DGL's RelGraphConv: outputs, and the gradients of every input and weight."""

import os

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from torch.testing import assert_close

from litkg.arrays import sparse
from litkg.model.nn.encoder import RGCN, whole_graph
from litkg.model.nn.rgcn import Adjacency, RGCNLayer
from litkg.model.nn.sampling import NeighbourSampler
from litkg.model.nn.typed_edges import BAGS_PER_BLOCK, MessageGraph
from litkg.model.options import EncoderOptions

os.environ.setdefault("DGLBACKEND", "pytorch")
import dgl

NODES, WIDTH = 60, 8


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def random_edges(relations, count):
    """With repeated edges, loops, relations that have no edge, and nodes that have none."""
    senders, receivers = torch.randint(NODES - 5, (2, count))
    kinds = torch.randint(max(relations - 1, 1), (count,))
    return [torch.cat([column, column[:10]]) for column in (senders, kinds, receivers)]


def assert_same_with_gradients(ours, theirs, pairs):
    assert_close(ours, theirs, atol=1e-4, rtol=1e-4)
    direction = torch.randn_like(ours)
    mine = torch.autograd.grad(ours, [own for own, _ in pairs], direction)
    expected = torch.autograd.grad(theirs, [other for _, other in pairs], direction)
    for got, wanted in zip(mine, expected, strict=True):
        assert_close(got, wanted.view_as(got), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("relations", [1, 4, 300])
def test_the_full_layer_is_relgraphconv(relations):
    senders, kinds, receivers = random_edges(relations, 900)
    norms, features = torch.rand(len(kinds)), torch.randn(NODES, WIDTH, requires_grad=True)
    layer, reference = RGCNLayer(relations, WIDTH, 5), dgl.nn.RelGraphConv(WIDTH, 5, relations)
    torch.nn.init.normal_(layer.bias)
    pairs = [
        (layer.relation_weights, reference.linear_r.W),
        (layer.self_weight, reference.loop_weight),
        (layer.bias, reference.h_bias),
    ]
    for own, other in pairs:
        other.data.copy_(own.data)
    matrices = [
        sparse(receivers[own].numpy(), senders[own].numpy(), (NODES, NODES), norms[own].numpy())
        for own in (kinds == kind for kind in range(relations))
    ]
    ours = layer(features, [(Adjacency(matrix), features) for matrix in matrices])
    theirs = reference(dgl.graph((senders, receivers), num_nodes=NODES), features, kinds, norms[:, None])
    assert_same_with_gradients(ours, theirs, [(features, features), *pairs])


@pytest.mark.parametrize("sources", [7, 2 * NODES])
def test_sources_may_be_fewer_or_more_than_the_destinations(sources):
    edges = torch.rand(NODES, sources) * (torch.rand(NODES, sources) < 0.2)
    own, others = (torch.randn(count, WIDTH, requires_grad=True) for count in (NODES, sources))
    layer = RGCNLayer(1, WIDTH, 5)
    ours = layer(own, [(Adjacency(csr_array(edges.numpy())), others)])
    dense = own @ layer.self_weight + layer.bias + edges @ others @ layer.relation_weights[0]
    assert_same_with_gradients(ours, dense, [(each, each) for each in (own, others, *layer.parameters())])


def test_the_full_layer_runs_in_mixed_precision():
    features, layer = torch.randn(NODES, WIDTH, requires_grad=True), RGCNLayer(2, WIDTH, 5)
    neighbours = [(Adjacency(csr_array(torch.eye(NODES, count).numpy())), features[:count]) for count in (7, NODES)]
    with torch.autocast("cpu", torch.bfloat16):
        mixed = layer(features, neighbours)
    outputs = mixed.float(), layer(features, neighbours)
    assert mixed.dtype == torch.bfloat16
    assert_close(*outputs, atol=0.1, rtol=0)
    assert_close(*(torch.autograd.grad(each.sum(), features, retain_graph=True) for each in outputs), atol=0.1, rtol=0)


@pytest.mark.parametrize(("relations", "dropped"), [(1, 0), (3, 0.5), (474, 0), (474, 0.5)])
def test_the_diagonal_layer_is_relgraphconv_with_blocks_of_one(relations, dropped):
    edges = random_edges(relations, 6 * BAGS_PER_BLOCK)
    keep = torch.rand(len(edges[0])) >= dropped
    features, layer = torch.randn(NODES, WIDTH, requires_grad=True), RGCNLayer(relations, WIDTH, WIDTH, diagonal=True)
    torch.nn.init.normal_(layer.relation_weights)
    ours = layer(features, MessageGraph(*edges, NODES).bags(keep if dropped else None))

    senders, kinds, receivers = (column[keep] for column in edges)
    graph = dgl.graph((senders, receivers), num_nodes=NODES)
    reference = dgl.nn.RelGraphConv(WIDTH, WIDTH, relations, "bdd", num_bases=WIDTH, bias=False)
    reference.linear_r.W.data.copy_(layer.relation_weights.data)
    reference.loop_weight.data.copy_(torch.eye(WIDTH))
    norms = (graph.out_degrees()[senders] * graph.in_degrees()[receivers]) ** -0.5
    theirs = reference(graph, features, kinds, norms[:, None])
    assert_same_with_gradients(ours, theirs, [(features, features), (layer.relation_weights, reference.linear_r.W)])


def test_with_no_edge_left_the_diagonal_layer_returns_its_input():
    edges, features = random_edges(3, 20), torch.randn(NODES, WIDTH)
    bags = MessageGraph(*edges, NODES).bags(torch.zeros(30, dtype=torch.bool))
    assert_close(RGCNLayer(3, WIDTH, WIDTH, diagonal=True)(features, bags), features)


@pytest.mark.parametrize(("layers", "diagonal"), [(1, False), (2, False), (3, False), (2, True)])
def test_sampled_blocks_encode_as_dense_algebra_on_the_graph_without_the_targets(layers, diagonal):
    random = np.random.default_rng(0)
    dense = {kind: (random.random((NODES, count)) < 0.15).astype(np.float32) for kind, count in (("a", 20), ("b", 9))}
    links = {kind: csr_array(edges) for kind, edges in dense.items()}
    encoder = RGCN(("a", "b"), ("paper", "a"), WIDTH, EncoderOptions(layers=layers, diagonal=diagonal))
    for weight in encoder.parameters():
        torch.nn.init.normal_(weight, std=0.4)
    states = features = {"paper": torch.randn(NODES, WIDTH), "a": torch.randn(20, WIDTH), "b": torch.randn(9, WIDTH)}
    seeds, targets = {"paper": np.array([7, 3, 40]), "a": np.array([5, 0, 11])}, np.arange(0, links["a"].nnz, 2)
    nodes, blocks = NeighbourSampler(whole_graph(links), "a", [NODES] * layers, 0).sample(seeds, targets)
    ours = encoder({kind: features[kind][numbers] for kind, numbers in nodes.items()}, blocks)

    def convolved(layer, own, neighbours):
        total = own if diagonal else own @ layer.self_weight + layer.bias
        for weight, (edges, senders) in zip(layer.relation_weights, neighbours, strict=True):
            means = torch.from_numpy(edges / edges.sum(1, keepdims=True).clip(1)) @ senders
            total = total + (means * weight if diagonal else means @ weight)
        return total

    dense["a"][tuple(side[targets] for side in dense["a"].nonzero())] = 0
    for depth, own in enumerate(encoder.layers):
        states = {kind: torch.nn.functional.elu(rows) if depth else rows for kind, rows in states.items()}
        heard = {kind: [(edges.T, states["paper"])] for kind, edges in dense.items()}
        heard["paper"] = [(edges, states[kind]) for kind, edges in dense.items()]
        states = {kind: convolved(layer, states[kind], heard[kind]) for kind, layer in own.items()}
    for kind, numbers in seeds.items():
        assert_close(ours[kind], states[kind][numbers], atol=1e-4, rtol=1e-4)

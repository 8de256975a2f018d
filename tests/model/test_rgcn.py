"""Both R-GCN layers against DGL's RelGraphConv: outputs, and the gradients of every input and weight."""

import os

import pytest
import torch
from scipy.sparse import csr_array
from torch.testing import assert_close

from benchmarks.triples.layer import BAGS_PER_BLOCK, DiagonalRgcnLayer, MessageGraph
from litkg.arrays import sparse
from litkg.model.nn.rgcn import Adjacency, RGCNLayer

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
    features, layer = torch.randn(NODES, WIDTH, requires_grad=True), DiagonalRgcnLayer(relations, WIDTH)
    torch.nn.init.normal_(layer.weights)
    ours = layer(features, MessageGraph(*edges, NODES).bags(keep if dropped else None))

    senders, kinds, receivers = (column[keep] for column in edges)
    graph = dgl.graph((senders, receivers), num_nodes=NODES)
    reference = dgl.nn.RelGraphConv(WIDTH, WIDTH, relations, "bdd", num_bases=WIDTH, bias=False)
    reference.linear_r.W.data.copy_(layer.weights.data)
    reference.loop_weight.data.copy_(torch.eye(WIDTH))
    norms = (graph.out_degrees()[senders] * graph.in_degrees()[receivers]) ** -0.5
    theirs = reference(graph, features, kinds, norms[:, None])
    assert_same_with_gradients(ours, theirs, [(features, features), (layer.weights, reference.linear_r.W)])


def test_with_no_edge_left_the_diagonal_layer_returns_its_input():
    edges, features = random_edges(3, 20), torch.randn(NODES, WIDTH)
    bags = MessageGraph(*edges, NODES).bags(torch.zeros(30, dtype=torch.bool))
    assert_close(DiagonalRgcnLayer(3, WIDTH)(features, bags), features)

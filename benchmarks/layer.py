"""One R-GCN training step, forward and backward, in litkg, DGL and PyG: the same graph, weights and outputs.

    python -m benchmarks.layer DATA_FOLDER [--corpus en_social] [--width 256] [--rounds 5] [--bfloat16] [--json]

The graph links a corpus's papers to their authors, institutions and keywords, in both directions. Run it in the peers'
environment (benchmarks/peers-requirements.txt).
"""

import argparse
import json
import os
import statistics
from pathlib import Path

import pandas as pd
import torch
from torch_geometric.nn import RGCNConv

from benchmarks.process import seconds
from litkg.arrays import sparse, unit_rows
from litkg.model.nn.rgcn import Adjacency, RGCNLayer

os.environ["DGLBACKEND"] = "pytorch"
import dgl

COLUMNS = {"author": 1, "institution": 3, "keyword": 5}


class Problem:
    """A graph with features, and a weight for each relation and one for the self-loop. Neighbours are averaged."""

    def __init__(self, corpus, width):
        table = pd.read_csv(corpus, dtype=str)
        self.width, self.counts, self.edges = width, {"paper": len(table)}, {}
        for kind, column in COLUMNS.items():
            pairs = table.iloc[:, column].str.split(";").explode().dropna().reset_index().drop_duplicates()
            nodes, names = pd.factorize(pairs.iloc[:, 1])
            ends = torch.tensor(pairs["index"].to_numpy()), torch.tensor(nodes)
            self.counts[kind] = len(names)
            self.edges["paper", f"to {kind}", kind], self.edges[kind, f"from {kind}", "paper"] = ends, ends[::-1]
        self.features = torch.randn(sum(self.counts.values()), width)
        self.weights = torch.randn(len(self.edges), width, width) / width**0.5
        self.loop = torch.randn(width, width) / width**0.5

    def by_kind(self):
        parts = zip(self.counts, self.features.split(list(self.counts.values())), strict=True)
        return {kind: part.clone().requires_grad_() for kind, part in parts}

    def in_one_numbering(self):
        """Sources, destinations, relations and each edge's share of its mean, sorted by relation."""
        starts = dict(zip(self.counts, torch.tensor([0, *self.counts.values()]).cumsum(0), strict=False))
        columns = [
            (starts[a] + sources, starts[b] + targets, torch.full_like(sources, at), 1 / targets.bincount()[targets])
            for at, ((a, _, b), (sources, targets)) in enumerate(self.edges.items())
        ]
        return [torch.cat(column) for column in zip(*columns, strict=True)]


def litkg_layer(problem):
    features, layers = problem.by_kind(), {}
    for kind, count in problem.counts.items():
        own = [at for at, (_, _, target) in enumerate(problem.edges) if target == kind]
        layer = RGCNLayer(len(own), problem.width, problem.width)
        layer.relation_weights.data, layer.self_weight.data = problem.weights[own], problem.loop
        neighbours = [
            (Adjacency(unit_rows(sparse(targets.numpy(), sources.numpy(), (count, problem.counts[a])), 1)), features[a])
            for (a, _, b), (sources, targets) in problem.edges.items()
            if b == kind
        ]
        layers[kind] = layer, neighbours
    weights = [weight for layer, _ in layers.values() for weight in layer.parameters()]
    return lambda: [layer(features[k], edges) for k, (layer, edges) in layers.items()], [*features.values(), *weights]


def dgl_rel_graph_conv(problem):
    sources, targets, relations, norms = problem.in_one_numbering()
    graph, features = dgl.graph((sources, targets), num_nodes=len(problem.features)), problem.features.clone()
    layer = dgl.nn.RelGraphConv(problem.width, problem.width, len(problem.edges))
    layer.linear_r.W.data, layer.loop_weight.data = problem.weights, problem.loop
    inputs = [features.requires_grad_(), *layer.parameters()]
    return lambda: [layer(graph, features, relations, norms[:, None], presorted=True)], inputs


def dgl_hetero_graph_conv(problem):
    graph, features, convolutions = dgl.heterograph(problem.edges, problem.counts), problem.by_kind(), {}
    for (_, name, _), weight in zip(problem.edges, problem.weights, strict=True):
        convolutions[name] = dgl.nn.GraphConv(problem.width, problem.width, norm="right", bias=False)
        convolutions[name].weight.data = weight
    layer, loop = dgl.nn.HeteroGraphConv(convolutions), problem.loop.clone().requires_grad_()

    def forward():
        messages = layer(graph, features)
        return [torch.addmm(messages[kind], features[kind], loop) for kind in features]

    return forward, [*features.values(), loop, *layer.parameters()]


def pyg_rgcn_conv(problem):
    sources, targets, relations, _ = problem.in_one_numbering()
    edges, features = torch.stack([sources, targets]), problem.features.clone().requires_grad_()
    layer = RGCNConv(problem.width, problem.width, len(problem.edges), is_sorted=True)
    layer.weight.data, layer.root.data = problem.weights, problem.loop
    return lambda: [layer(features, edges, relations)], [features, *layer.parameters()]


SYSTEMS = {
    "litkg": litkg_layer,
    "DGL RelGraphConv": dgl_rel_graph_conv,
    "DGL HeteroGraphConv": dgl_hetero_graph_conv,
    "PyG RGCNConv": pyg_rgcn_conv,
}


def measure(forward, inputs, rounds):
    """The outputs, and the median milliseconds of a step after one to warm up."""
    outputs = forward()
    directions = [torch.randn_like(output) for output in outputs]
    torch.autograd.grad(outputs, inputs, directions)
    times = [seconds(lambda: torch.autograd.grad(forward(), inputs, directions)) for _ in range(rounds)]
    return torch.cat(outputs).detach().float(), 1000 * statistics.median(times)


def products_alone(problem, rounds):
    """The milliseconds of the step's matrix products, into memory that is at hand."""
    rows = len(problem.features) + sum(min(problem.counts[a], problem.counts[b]) for a, _, b in problem.edges)
    inputs, outputs = torch.randn(2, rows, problem.width)

    def multiply():
        for weight in (problem.loop, problem.loop.T):
            torch.mm(inputs, weight, out=outputs)
        return inputs.T @ outputs

    return 1000 * statistics.median(seconds(multiply) for _ in range(rounds))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--corpus", default="en_social")
    parser.add_argument("--width", type=int, default=256)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--bfloat16", action="store_true", help="run every system under autocast")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    problem = Problem(arguments.data / "corpora" / f"{arguments.corpus}.csv.xz", arguments.width)
    times, expected = {}, None
    for name, build in SYSTEMS.items():
        forward, inputs = build(problem)
        mixed = torch.autocast("cpu", torch.bfloat16, enabled=arguments.bfloat16)(forward)
        outputs, times[name] = measure(mixed, inputs, arguments.rounds)
        expected = outputs if expected is None else expected
        torch.testing.assert_close(outputs, expected, atol=0.2 if arguments.bfloat16 else 1e-3, rtol=0)
    ratios = {name: each / times["litkg"] for name, each in times.items() if name != "litkg"}
    size = {"nodes": len(problem.features), "edges": sum(len(sources) for sources, _ in problem.edges.values())}
    if arguments.json:
        print(json.dumps(size | {"milliseconds": times, "ratios": ratios}))
        return
    print(f"{size['nodes']:,} nodes, {size['edges']:,} edges, {arguments.width} wide; all outputs agree")
    for name, each in times.items():
        print(f"{name:20} {each:7.0f} ms" + (f"  litkg is {ratios[name]:.1f}x as fast" if name in ratios else ""))
    print(f"litkg's matrix products alone take {products_alone(problem, arguments.rounds):.0f} ms")


if __name__ == "__main__":
    main()

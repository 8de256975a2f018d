from collections import Counter

import networkx as nx

from litkg import api
from litkg.export.subset import Subset
from tests.queries.graph import Graph, small_graph

GRAPH = small_graph()


def test_networkx_reads_back_litkgs_own_graph(loaded, tmp_path):
    summary = api.export_graphml(tmp_path / "graph.graphml", settings=loaded)
    read = nx.read_graphml(summary.path, force_multigraph=True)
    assert {node: (data["node_type"], data["label"]) for node, data in read.nodes(data=True)} == {
        node["id"]: (label, node.get("name") or node["title"]) for label, nodes in GRAPH.nodes.items() for node in nodes
    }
    assert (read.nodes["lkp_00"]["year"], "year" in read.nodes["lkp_03"]) == (2018, False)
    assert Counter((a, b, e["edge_type"], e["predicted"], e["weight"]) for a, b, e in read.edges(data=True)) == Counter(
        (edge["start"], edge["end"], kind, kind.startswith("PREDICTED"), edge.get("probability", edge.get("score", 1)))
        for kind, edges in GRAPH.edges.items()
        for edge in edges
    )
    assert (summary.nodes, summary.edges) == (len(read), read.number_of_edges())


def test_a_subset_has_its_papers_and_no_loose_end(loaded, tmp_path):
    read = nx.read_graphml(
        api.export_graphml(tmp_path / "g.graphml", subset=Subset(years="2018"), settings=loaded).path
    )
    assert all("label" in data for _, data in read.nodes(data=True))
    assert {node for node in read if node.startswith("lkp_")} == {f"lkp_{n:02}" for n in range(0, 40, 4)}


def test_any_title_stays_well_formed(embedded_settings, tmp_path):
    Graph({"Paper": [{"id": "lkp_1", "title": "a\x0b<b> & ]]> 电"}]}, {}).save(embedded_settings)
    path = api.export_graphml(tmp_path / "g.graphml", settings=embedded_settings).path
    assert nx.read_graphml(path).nodes["lkp_1"]["label"] == "a <b> & ]]> 电"

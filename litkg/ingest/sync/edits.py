"""The edges that papers really have, and the edits in Cypher that they show against the ledgers."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from litkg.ingest.sync.changes import far_label
from litkg.ingest.sync.linking import FALLBACK_NAME
from litkg.ingest.sync.provenance import Ledger, Link
from litkg.store.graph import Reader
from litkg.store.schema import EDGES

# One paper's edges: (type, the other node's id) -> the edge's `source`, if it has one.
Edges = dict[tuple[str, str], str | None]

PREDICTED = ("PREDICTED_KEYWORD", "PREDICTED_CLASS")


def read_edges(reader: Reader, papers: Collection[str]) -> dict[str, Edges]:
    found: dict[str, Edges] = defaultdict(dict)
    for kind, edge in EDGES.items():
        if edge.start == "Paper":
            for row in reader.edges(kind, starts=papers):
                found[row["start"]][kind, row["end"]] = row.get("source")
        elif edge.end == "Paper":
            for row in reader.edges(kind, ends=papers):
                found[row["end"]][kind, row["start"]] = None
    return found


def edges_of(links: Iterable[Link]) -> Edges:
    """The edges that links ask for. Of two links for one edge, the first gives the source."""
    edges: Edges = {}
    for kind, source, _origin, claims in links:
        edges.setdefault((kind, claims[0][0]), source)
    return edges


def with_edits(reader: Reader, ledger: Ledger, edges: Edges) -> Ledger:
    """The ledger, with the edges that have been added or deleted since it was written."""
    expected = edges_of(ledger.links)
    added = [link for link in ledger.added if (link.edge, link.target) in edges]
    for (kind, node), source in sorted(edges.items()):
        if kind not in PREDICTED and (kind, node) not in expected:
            name = reader.nodes(far_label(kind), [node], ["name"])[0]["name"] or node
            added.append(Link(kind, source, node, ((node, {FALLBACK_NAME: name}),)))
    deleted = [link[:3] for link in ledger.derived if (link.edge, link.target) not in edges]
    return replace(ledger, added=added, deleted=[*ledger.deleted, *deleted])

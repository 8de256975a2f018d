"""The edges that papers really have, and the edits in Cypher that they show against the ledgers."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from litkg.ingest.sync.changes import far_label
from litkg.ingest.sync.linking import FALLBACK_NAME
from litkg.ingest.sync.provenance import Ledger, Link
from litkg.store.graph import Reader

# One paper's edges: (type, the other node's id) -> the edge's `source`, if it has one.
Edges = dict[tuple[str, str], str | None]


def read_edges(reader: Reader, papers: Collection[str]) -> dict[str, Edges]:
    found: dict[str, Edges] = defaultdict(dict)
    for kind, edge in reader.schema.edges.items():
        if edge.start == "Paper":
            for row in reader.edges(kind, starts=papers):
                found[row["start"]][kind, row["end"]] = row.get("source")
        elif edge.end == "Paper":
            for row in reader.edges(kind, ends=papers):
                found[row["end"]][kind, row["start"]] = row.get("source")
    return found


def edges_of(links: Iterable[Link]) -> Edges:
    """The edges that links ask for. Of two links for one edge the first gives the source, but an indexer's yields."""
    edges: Edges = {}
    for kind, source, _origin, claims in links:
        if edges.get(edge := (kind, claims[0][0]), "indexer") == "indexer":
            edges[edge] = source
    return edges


def with_edits(reader: Reader, ledger: Ledger, edges: Edges) -> Ledger:
    """The ledger, with the edges that have been added or deleted since it was written."""
    expected = edges_of(ledger.links)
    added = [link for link in ledger.added if (link.edge, link.target) in edges]
    for (kind, node), source in sorted(edges.items()):
        if not reader.schema.edges[kind].predicted and (kind, node) not in expected:
            name = reader.nodes(far_label(reader.schema, kind), [node], ["name"])[0]["name"] or node
            added.append(Link(kind, source, node, ((node, {FALLBACK_NAME: name}),)))
    deleted = [link[:3] for link in ledger.derived if (link.edge, link.target) not in edges]
    return replace(ledger, added=added, deleted=[*ledger.deleted, *deleted])


def without_deleted(ledger: Ledger) -> list[Link]:
    """The derived links that nobody has deleted. An author's keyword does not come back as an indexer's."""
    deleted = {(edge, source == "accepted", origin) for edge, source, origin in ledger.deleted}
    return [link for link in ledger.derived if (link.edge, link.source == "accepted", link.origin) not in deleted]

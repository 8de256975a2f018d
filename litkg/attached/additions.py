"""The edges and nodes that litkg adds to the owner's graph. Each such edge has the property `litkg`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from litkg.attached.view import Handle, View
from litkg.existing import ExistingGraph, quoted
from litkg.store.backend import Execute, Row
from litkg.store.schema import OWN_LABELS, STANDARD, VARIABLES, Edge

Pairs = set[tuple[str, str]]

# Facts that the owner's graph lacks: the type that each has there, and the edge and `source` that it has for litkg.
SHOWN_FACTS = {
    "ACCEPTED_KEYWORD": ("HAS_KEYWORD", "accepted"),
    "ACCEPTED_CLASS": ("INSTANCE_OF", "accepted"),
    "ACCEPTED_PUBLISHED": ("PUBLISHED", "accepted"),
    "REJECTED_PUBLISHED": ("REJECTED_PUBLISHED", None),
    "REJECTED_KEYWORD": ("REJECTED_KEYWORD", None),
    "REJECTED_CLASS": ("REJECTED_CLASS", None),
    "LITKG_HAS_KEYWORD": ("HAS_KEYWORD", "author"),  # only where keywords are a property
}
# The edges that runs and reviews write: litkg's name for each, and its type in the owner's graph.
WRITTEN = {kind: kind for kind, edge in STANDARD.edges.items() if edge.predicted} | {
    "BROADER": "ACCEPTED_BROADER",
    "ACCEPTED_PARTNER": "ACCEPTED_PARTNER",
}
ADDED_EDGES = {name: STANDARD.edges[kind] for kind, name in WRITTEN.items()} | {
    name: Edge(STANDARD.edges[kind].start, STANDARD.edges[kind].end) for name, (kind, _) in SHOWN_FACTS.items()
}


class Additions(NamedTuple):
    """Reads and writes them by litkg's ids. A node that the owner has deleted meanwhile is passed over."""

    run: Execute
    graph: ExistingGraph
    view: View

    def edges(self, name: str, properties: Sequence[str]) -> Iterator[tuple[Any, ...]]:
        """Start, end and properties. An end is None if litkg no longer reads that node as one of its kind."""
        edge, values = ADDED_EDGES[name], "".join(f", e.{key}" for key in properties)
        if not self.run(f"MATCH ()-[:{name}]->() RETURN count(*)", {})[1][0][0]:
            return
        found = f"COLLECT {{ MATCH (a)-[e:{name}]->(b) WHERE e.litkg RETURN [elementId(b), b.litkg_id{values}] }}"
        for element, own_id, ends in self.run(f"{self._starts(name)} RETURN elementId(a), a.litkg_id, {found}", {})[1]:
            start = self._id(edge.start, element, own_id)
            yield from ((start, self._id(edge.end, end[0], end[1]), *end[2:]) for end in ends)

    def create_edges(self, name: str, rows: Sequence[Row]) -> None:
        edge = ADDED_EDGES[name]
        handles = self._handles(edge.start, (row["start"] for row in rows))
        handles |= self._handles(edge.end, (row["end"] for row in rows))
        places = {node: place for place, node in enumerate(handles)}
        values = "".join(f", {key}: edge[{place}]" for place, key in enumerate(edge.properties, 2))
        self.run(
            "CALL () { UNWIND range(0, size($nodes) - 1) AS i OPTIONAL MATCH (n) WHERE elementId(n) = $nodes[i][0] "
            "WITH i, CASE toStringOrNull(n[$nodes[i][1]]) WHEN $nodes[i][2] THEN n END AS found ORDER BY i "
            "RETURN collect([found]) AS nodes } "
            "UNWIND $edges AS edge WITH nodes[edge[0]][0] AS a, nodes[edge[1]][0] AS b, edge "
            f"WHERE a IS NOT NULL AND b IS NOT NULL CREATE (a)-[:{name} {{litkg: true{values}}}]->(b)",
            {
                "nodes": list(map(list, handles.values())),
                "edges": [
                    [places[row["start"]], places[row["end"]], *map(row.get, edge.properties)]
                    for row in rows
                    if row["start"] in places and row["end"] in places
                ],
            },
        )

    def delete_edges(self, name: str, nodes: set[str]) -> None:
        """Delete the edges of these nodes, which are papers or else the edges' starts."""
        self._delete_at(name, nodes, None)

    def delete_pairs(self, name: str, pairs: Pairs) -> None:
        near = list(VARIABLES).index(ADDED_EDGES[name].narrow_side)
        self._delete_at(name, {pair[near] for pair in pairs}, pairs)

    def _delete_at(self, name: str, nodes: set[str], pairs: Pairs | None) -> None:
        side = ADDED_EDGES[name].narrow_side
        near, variable = getattr(ADDED_EDGES[name], side), VARIABLES[side]
        own = [node for node in nodes if node not in self.view.handles]
        elements = [e for (label, e), node in self.view.ids.items() if label == near and node in nodes]
        matches = [f"UNWIND $elements AS element MATCH ({variable}) WHERE elementId({variable}) = element"]
        if near in OWN_LABELS:
            matches.append(f"UNWIND $own AS id MATCH ({variable}:{OWN_LABELS[near]} {{litkg_id: id}})")
        for match in matches:
            self._delete(name, match, {"elements": elements, "own": own}, pairs)

    def delete_strays(self, name: str) -> None:
        """Delete the edges at nodes that litkg no longer reads, and at its own nodes that the owner's have replaced."""
        self._delete(name, self._starts(name), {}, set())

    def own_nodes(self, label: str) -> list[Row]:
        rows = self.run(f"MATCH (n:{OWN_LABELS[label]}) RETURN n.litkg_id, n.name, n.code", {})[1]
        return [{"id": node, "name": name, "code": code} for node, name, code in rows]

    def put_nodes(self, label: str, rows: Sequence[Row]) -> dict[str, Handle]:
        """Make or rename litkg's own nodes."""
        keyword, also = self.graph.keyword, ""
        if label == "Keyword" and self.graph.new_keywords and keyword.label and keyword.name:
            also = f", n:{quoted(keyword.label)}, n.{quoted(keyword.name)} = row.name"
        cypher = (
            f"UNWIND $rows AS row MERGE (n:{OWN_LABELS[label]} {{litkg_id: row.id}}) "
            f"SET n.name = row.name, n.code = row.code{also} RETURN row.id, elementId(n)"
        )
        return {node: Handle(element, "litkg_id", node) for node, element in self.run(cypher, {"rows": rows})[1]}

    def delete_unused(self, label: str, ids: Iterable[str]) -> None:
        match = f"UNWIND $ids AS id MATCH (n:{OWN_LABELS[label]} {{litkg_id: id}})"
        self.run(f"{match} WHERE NOT EXISTS {{ (n)--() }} DELETE n", {"ids": list(ids)})

    def _starts(self, name: str) -> str:
        label = ADDED_EDGES[name].start
        parts = {"Paper": self.graph.paper, "Keyword": self.graph.keyword, "Institution": self.graph.institution}
        labels = [getattr(parts[label], "label", None), OWN_LABELS.get(label)]
        return f"MATCH (a:{'|'.join(map(quoted, filter(None, labels)))})"

    def _id(self, label: str, element: str, own_id: str | None) -> str | None:
        return self.view.ids.get((label, element)) or (None if own_id in self.view.handles else own_id)

    def _handles(self, label: str, ids: Iterable[str]) -> dict[str, Handle]:
        """The owner's nodes, and litkg's own for the rest."""
        wanted, nodes = dict.fromkeys(ids), self.view.nodes[label]
        handles = {node: self.view.handles[node] for node in wanted if node in self.view.handles}
        if label not in OWN_LABELS or len(handles) == len(wanted):
            return handles
        others = [node for node in wanted if node not in handles]
        stored = f"UNWIND $ids AS id MATCH (n:{OWN_LABELS[label]} {{litkg_id: id}}) RETURN id, elementId(n)"
        handles |= {node: Handle(element, "litkg_id", node) for node, element in self.run(stored, {"ids": others})[1]}
        return handles | self.put_nodes(label, [nodes[n] for n in others if n in nodes and n not in handles])

    def _delete(self, name: str, match: str, parameters: dict[str, Any], pairs: Pairs | None) -> None:
        edge, values = ADDED_EDGES[name], "elementId(e), elementId(a), a.litkg_id, elementId(b), b.litkg_id"
        rows = self.run(
            f"{match} RETURN COLLECT {{ MATCH (a)-[e:{name}]->(b) WHERE e.litkg RETURN [{values}] }}", parameters
        )
        doomed = [
            row[0]
            for (own,) in rows[1]
            for row in own
            for pair in [(self._id(edge.start, *row[1:3]), self._id(edge.end, *row[3:]))]
            if pairs is None or None in pair or pair in pairs
        ]
        if doomed:
            self.run(
                f"UNWIND $ids AS id MATCH ()-[e:{name}]->() WHERE elementId(e) = id AND e.litkg DELETE e",
                {"ids": doomed},
            )

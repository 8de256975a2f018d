"""The labels, edge types, properties and indexes of the graph. Both stores are set up from one `Schema`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

VARIABLES = {"start": "a", "end": "b"}  # for the ends of an edge in the Cypher below

Type = Literal["STRING", "INT64", "DOUBLE", "STRING[]"]


@dataclass(frozen=True)
class Node:
    prefix: str  # of `id`, which every node has. It tells litkg's nodes from other people's with the same label
    properties: dict[str, Type]
    indexed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Edge:
    start: str
    end: str
    properties: dict[str, Type] = field(default_factory=dict)
    predicted: bool = False
    settled_by: tuple[str, ...] = ()  # the edge types whose presence on the same pair ends this prediction

    @property
    def narrow_side(self) -> Literal["start", "end"]:
        """The end whose nodes have few such edges, and so the one to search from."""
        return "end" if self.end == "Paper" and self.start != "Paper" else "start"

    @property
    def wide_side(self) -> Literal["start", "end"]:
        return "end" if self.narrow_side == "start" else "start"


@dataclass(frozen=True, eq=False)
class Schema:
    """What a graph holds: its nodes by label, and its edges by type."""

    nodes: Mapping[str, Node]
    edges: Mapping[str, Edge]

    @property
    def public_labels(self) -> list[str]:
        """All but those of litkg's bookkeeping."""
        return [label for label in self.nodes if not label.startswith("Litkg")]

    def properties(self, kind: str) -> dict[str, Type]:
        """The types of the properties of a label or an edge type, without `id`."""
        return (self.nodes[kind] if kind in self.nodes else self.edges[kind]).properties

    def owned(self, variable: str, label: str) -> str:
        """The Cypher condition that tells litkg's node from someone else's with the same label."""
        return f"{variable}.id STARTS WITH '{self.nodes[label].prefix}'"

    def own_edges(self, kind: str) -> str:
        """The Cypher that matches litkg's edges of one type, as `(a)-[e]->(b)`. More conditions may follow with AND."""
        start, end = self.edges[kind].start, self.edges[kind].end
        return f"MATCH (a:{start})-[e:{kind}]->(b:{end}) WHERE {self.owned('a', start)} AND {self.owned('b', end)}"

    def edges_from(self, kind: str, side: str, on_neo4j: bool) -> str:
        """Like `own_edges`, but from the node already matched at one side: `a` at the start or `b` at the end."""
        if not on_neo4j:
            return self.own_edges(kind)
        far, label = ("b", self.edges[kind].end) if side == "start" else ("a", self.edges[kind].start)
        # A label in the pattern tempts Neo4j's planner to try every pair of nodes when it believes the label is rare.
        return f"MATCH (a)-[e:{kind}]->(b) WHERE '{label}' IN labels({far}) AND {self.owned(far, label)}"


def _texts(*names: str) -> dict[str, Type]:
    return dict.fromkeys(names, "STRING")


def _predicted(start: str, end: str, strength: str, *settled_by: str) -> Edge:
    return Edge(start, end, {strength: "DOUBLE", **_texts("run", "why")}, predicted=True, settled_by=settled_by)


_ALIASES: dict[str, Type] = {"aliases": "STRING[]"}  # the ids of nodes that were merged into this one

# `tally` is what the source records say of a node. Labels that start with "Litkg" are bookkeeping.
_NODES = {
    "Paper": Node(
        "lkp_",
        {**_texts("title", "abstract", "date", "doi", "venue", "type"), "year": "INT64", **_ALIASES}
        | _texts("authors"),
        ("doi",),
    ),
    "Keyword": Node("lkk_", _texts("name", "tally") | _ALIASES, ("name",)),
    "Author": Node("lka_", _texts("name", "key", "tally") | _ALIASES, ("name", "key")),
    "Institution": Node("lki_", _texts("name", "region", "kind", "tally") | _ALIASES, ("name",)),
    "Concept": Node("lkc_", _texts("code", "name", "tally"), ("code", "name")),
    "LitkgSource": Node(
        "lkf_",
        _texts("digest", "name", "path", "ingested_at", "state", "options", "records", "copies") | {"count": "INT64"},
    ),
    "LitkgRecord": Node("lkr_", _texts("paper", "title_key", "doi", "fields", "raw"), ("title_key", "doi")),
    "LitkgLedger": Node("lkp_", _texts("records", "links", "decisions")),
    "LitkgReview": Node("lkv_", _texts("state", "json"), ("state",)),
    "LitkgState": Node("lks_", _texts("json")),
    "LitkgLease": Node("lkl_", _texts("holder", "who") | {"renewed": "INT64", "seconds": "DOUBLE"}),
}

_EDGES = {
    "PUBLISHED": Edge("Institution", "Paper", _texts("source")),
    "PART_OF": Edge("Institution", "Institution"),
    "WROTE": Edge("Author", "Paper"),
    "HAS_KEYWORD": Edge("Paper", "Keyword", _texts("source")),
    "INSTANCE_OF": Edge("Paper", "Concept", _texts("source")),
    "SUBCLASS_OF": Edge("Concept", "Concept"),
    "BROADER": Edge("Keyword", "Keyword"),
    "PREDICTED_KEYWORD": _predicted("Paper", "Keyword", "probability", "HAS_KEYWORD", "REJECTED_KEYWORD"),
    "PREDICTED_CLASS": _predicted("Paper", "Concept", "probability", "INSTANCE_OF", "REJECTED_CLASS"),
    "PREDICTED_TOPIC": _predicted("Paper", "Keyword", "score", "HAS_KEYWORD", "REJECTED_KEYWORD"),
    "PREDICTED_SYNONYM": _predicted("Keyword", "Keyword", "score"),
    "PREDICTED_BROADER": _predicted("Keyword", "Keyword", "score", "BROADER"),
    "PREDICTED_ALIAS": _predicted("Institution", "Institution", "score"),
    "PREDICTED_PUBLISHED": _predicted("Institution", "Paper", "probability", "PUBLISHED", "REJECTED_PUBLISHED"),
    "PREDICTED_PARTNER": _predicted("Institution", "Institution", "probability", "ACCEPTED_PARTNER"),
    "ACCEPTED_PARTNER": Edge("Institution", "Institution"),
    "REJECTED_PUBLISHED": Edge("Institution", "Paper"),
    "REJECTED_KEYWORD": Edge("Paper", "Keyword"),
    "REJECTED_CLASS": Edge("Paper", "Concept"),
}

STANDARD = Schema(_NODES, _EDGES)

# In someone else's graph: the labels of the nodes that litkg makes where a link needs one that the graph lacks.
OWN_LABELS = {"Keyword": "LitkgKeyword", "Concept": "LitkgConcept", "Institution": "LitkgInstitution"}

"""The labels, edge types and indexes of the graph. Both stores are set up from these tables."""

from dataclasses import dataclass, field
from typing import Literal

FORMAT = 1
VARIABLES = {"start": "a", "end": "b"}  # for the ends of an edge in the Cypher below

Type = Literal["STRING", "INT64", "DOUBLE", "STRING[]"]


@dataclass(frozen=True)
class Node:
    prefix: str  # of `id`, which every node has
    properties: dict[str, Type]
    indexed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Edge:
    start: str
    end: str
    properties: dict[str, Type] = field(default_factory=dict)

    @property
    def narrow_side(self) -> Literal["start", "end"]:
        """The end whose nodes have few such edges, and so the one to search from."""
        return "end" if self.end == "Paper" and self.start != "Paper" else "start"

    @property
    def wide_side(self) -> Literal["start", "end"]:
        return "end" if self.narrow_side == "start" else "start"


def _texts(*names: str) -> dict[str, Type]:
    return dict.fromkeys(names, "STRING")


_ALIASES: dict[str, Type] = {"aliases": "STRING[]"}  # the ids of nodes that were merged into this one

# `tally` is what the source records say of a node. Labels that start with "Litkg" are bookkeeping.
NODES: dict[str, Node] = {
    "Paper": Node(
        "lkp_", {**_texts("title", "abstract", "date", "doi", "venue", "type"), "year": "INT64", **_ALIASES}, ("doi",)
    ),
    "Keyword": Node("lkk_", _texts("name", "tally") | _ALIASES, ("name",)),
    "Author": Node("lka_", _texts("name", "key", "tally") | _ALIASES, ("name", "key")),
    "Institution": Node("lki_", _texts("name", "region", "kind", "tally") | _ALIASES, ("name",)),
    "Concept": Node("lkc_", _texts("code", "name", "tally"), ("code", "name")),
    "LitkgSource": Node(
        "lkf_", _texts("digest", "name", "path", "ingested_at", "state", "options", "records") | {"count": "INT64"}
    ),
    "LitkgRecord": Node("lkr_", _texts("paper", "title_key", "doi", "fields", "raw"), ("title_key", "doi")),
    "LitkgLedger": Node("lkp_", _texts("records", "links", "decisions")),
    "LitkgState": Node("lks_", _texts("json")),
    "LitkgLease": Node("lkl_", _texts("holder", "who") | {"renewed": "INT64", "seconds": "DOUBLE"}),
}

EDGES: dict[str, Edge] = {
    "PUBLISHED": Edge("Institution", "Paper"),
    "PART_OF": Edge("Institution", "Institution"),
    "WROTE": Edge("Author", "Paper"),
    "HAS_KEYWORD": Edge("Paper", "Keyword", {"source": "STRING"}),
    "INSTANCE_OF": Edge("Paper", "Concept"),
    "SUBCLASS_OF": Edge("Concept", "Concept"),
    "PREDICTED_KEYWORD": Edge("Paper", "Keyword", {"probability": "DOUBLE", "run": "STRING", "why": "STRING"}),
    "PREDICTED_CLASS": Edge("Paper", "Concept", {"probability": "DOUBLE", "run": "STRING"}),
    "REJECTED_KEYWORD": Edge("Paper", "Keyword"),
}


def owned(variable: str, label: str) -> str:
    """The Cypher condition that tells litkg's node from someone else's with the same label."""
    return f"{variable}.id STARTS WITH '{NODES[label].prefix}'"


def own_edges(kind: str) -> str:
    """The Cypher that matches litkg's edges of one type, as `(a)-[e]->(b)`. More conditions may follow with AND."""
    edge = EDGES[kind]
    return (
        f"MATCH (a:{edge.start})-[e:{kind}]->(b:{edge.end}) WHERE {owned('a', edge.start)} AND {owned('b', edge.end)}"
    )


def edges_from(kind: str, side: str, on_neo4j: bool) -> str:
    """Like `own_edges`, but from the node that is already matched at one side: `a` at the start or `b` at the end."""
    if not on_neo4j:
        return own_edges(kind)
    far, label = ("b", EDGES[kind].end) if side == "start" else ("a", EDGES[kind].start)
    # A label in the pattern tempts Neo4j's planner to try every pair of nodes when it believes that label to be rare.
    return f"MATCH (a)-[e:{kind}]->(b) WHERE '{label}' IN labels({far}) AND {owned(far, label)}"

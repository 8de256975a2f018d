"""What one transaction writes to the graph."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from litkg.store import Transaction
from litkg.store.backend import Row
from litkg.store.schema import Schema


def _rows() -> dict[str, list[Row]]:
    return defaultdict(list)


@dataclass
class Changes:
    """Rows by label or edge type."""

    new_nodes: dict[str, list[Row]] = field(default_factory=_rows)
    updates: dict[str, list[Row]] = field(default_factory=_rows)
    new_edges: dict[str, list[Row]] = field(default_factory=_rows)
    old_edges: dict[str, list[Row]] = field(default_factory=_rows)
    # Nodes that no record names any more. They go unless they have an edge, or a property of someone else's.
    unclaimed: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # Nodes that were asked to go. Only an edge keeps them.
    removed: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def put(self, label: str, stored: Row | None, wanted: Row) -> bool:
        """Make a node as wanted. Return whether that changes anything."""
        if stored is None:
            self.new_nodes[label].append(wanted)
        elif any(stored[name] != value for name, value in wanted.items()):
            self.updates[label].append(wanted)
        else:
            return False
        return True

    def write(self, tx: Transaction) -> None:
        for kind, rows in self.old_edges.items():
            tx.delete_edges(kind, rows)
        for label, rows in self.updates.items():
            tx.update_nodes(label, rows)
        tx.create_graph(self.new_nodes, self.new_edges)
        for label, ids in self.unclaimed.items():
            _delete_pair_edges(tx, label, ids)
            tx.delete_unused(label, sorted(set(ids) - tx.annotated(label, ids)))
        for label, ids in self.removed.items():
            tx.delete_unused(label, ids)


def _delete_pair_edges(tx: Transaction, label: str, ids: list[str]) -> None:
    """Delete the predicted and accepted links between these nodes and others of their label, such as synonyms,
    and an institution's predicted papers."""
    for kind, edge in tx.schema.edges.items():
        if edge.predicted and edge.start == edge.end == label:
            for each in (kind, *edge.settled_by):
                tx.delete_edges_at(each, "start", ids)
                tx.delete_edges_at(each, "end", ids)
        elif edge.predicted and edge.start == label != "Paper":
            tx.delete_edges_at(kind, "start", ids)


def edge_row(schema: Schema, kind: str, paper: str, other: str) -> Row:
    """The row of an edge between a paper and another node, whichever way the edge points."""
    return {"start": paper, "end": other} if schema.edges[kind].start == "Paper" else {"start": other, "end": paper}


def far_label(schema: Schema, kind: str) -> str:
    """The label at the other end of a paper's edge."""
    edge = schema.edges[kind]
    return edge.end if edge.start == "Paper" else edge.start


def commonest(counts: Mapping[str, int]) -> str:
    """Of equally common spellings, the shortest that is not in capitals."""
    return min(counts, key=lambda value: (-counts[value], value.isupper(), len(value), value))


def keeping_edits(stored: Row | None, before: Mapping[str, Any], after: Mapping[str, Any]) -> Row:
    """The properties `after`, but for those that someone has set to other values than ingest gave them `before`."""
    if stored is None:
        return dict(after)
    return {
        name: value if stored[name] == before.get(name, stored[name]) else stored[name] for name, value in after.items()
    }

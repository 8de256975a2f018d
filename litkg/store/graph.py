"""The one interface to a graph: reads, and writes in transactions. Rows are dicts; edges have `start` and `end`."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeGuard

from litkg.errors import StoreBusy, StoreError, StoreUnavailable
from litkg.settings import Settings
from litkg.store.backend import Backend, Batch, Cursor, Parameters, Result, Row, T, Verbatim, Wanted, as_rows
from litkg.store.home import note_changes, store_name
from litkg.store.lease import Lease, current_writer
from litkg.store.schema import VARIABLES, Schema

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_GATHERED = 5_000  # look-ups in one statement, which bounds the server's memory


class Consecutive(list[str]):
    """Sorted ids that leave hardly any node out. The embedded store reads the whole range, ten times as fast."""


class Reader(ABC):
    """What a store and a transaction can both read. Only `read` sees other people's nodes."""

    kind: str  # "neo4j" or "embedded"
    schema: Schema

    @abstractmethod
    def _ask(self, cypher: str, parameters: Parameters) -> Result: ...

    def read(self, cypher: str, params: Parameters | None = None) -> list[Row]:
        """The rows of one of litkg's own statements, each as a dict by column name."""
        return as_rows(self._ask(cypher, params or {}))

    def fetch(self, cypher: str, params: Parameters | None = None) -> Result:
        """The column names and rows of one of litkg's own statements, such as a named query."""
        return self._ask(cypher, params or {})

    def revision(self) -> tuple[int, str]:
        """How many of litkg's transactions have changed nodes or edges, and a random mark of the last of them."""
        count, mark = self.state("revision") or (0, "")
        return count, mark

    def nodes(self, label: str, ids: Iterable[str] | None = None, properties: Iterable[str] | None = None) -> list[Row]:
        names = dict.fromkeys(["id", *(self.schema.nodes[label].properties if properties is None else properties)])
        values = ", ".join(f"n.`{name}` AS `{name}`" for name in names)
        if ids is None:
            return self.read(f"MATCH (n:{label}) WHERE {self.schema.owned('n', label)} RETURN {values}")
        if self._is_range(ids):
            return self.in_range(f"MATCH (n:{label}) WHERE", "n.id", ids, values)
        match, prefix = f"MATCH (n:{label} {{id: wanted}})", self.schema.nodes[label].prefix
        if self.kind == "neo4j":
            return self.gathered(match, [node for node in dict.fromkeys(ids) if node.startswith(prefix)], names)
        return self._for_each(label, ids, f"{match} RETURN {values}")

    def gathered(self, match: str, wanted: Sequence[str], properties: Collection[str]) -> list[Row]:
        """On Neo4j: the nodes `n` that `match` finds for each `wanted`. They come many to a record, for speed."""
        values = ", ".join(f"n.`{name}`" for name in properties)
        cypher = f"UNWIND $wanted AS wanted {match} RETURN collect([{values}])"
        pages = (wanted[start : start + _GATHERED] for start in range(0, len(wanted), _GATHERED))
        rows = (row for page in pages for row in self._ask(cypher, {"wanted": page})[1][0][0])
        return [dict(zip(properties, row, strict=True)) for row in rows]

    def edges(self, kind: str, starts: Iterable[str] | None = None, ends: Iterable[str] | None = None) -> list[Row]:
        """All edges of a type, or those that leave `starts`, or those that reach `ends`."""
        edge = self.schema.edges[kind]
        values = "a.id AS `start`, b.id AS `end`" + "".join(f", e.`{name}` AS `{name}`" for name in edge.properties)
        side, ids = ("start", starts) if ends is None else ("end", ends)
        if ids is None:
            return self.read(f"{self.schema.own_edges(kind)} RETURN {values}")
        if self._is_range(ids):
            return self.in_range(f"{self.schema.own_edges(kind)} AND", f"{VARIABLES[side]}.id", ids, values)
        return self._for_each(getattr(edge, side), ids, f"{self._edges_at(kind, side, 'wanted')} RETURN {values}")

    def in_range(self, match: str, key: str, ids: Consecutive, values: str) -> list[Row]:
        """The `values` of all that `match` finds whose `key` lies between the first id and the last."""
        return self.read(f"{match} {key} >= $low AND {key} <= $high RETURN {values}", {"low": ids[0], "high": ids[-1]})

    def annotated(self, label: str, ids: Iterable[str]) -> set[str]:
        """Those of the nodes on which someone else has set a property."""
        own = {"id", "_ID", "_LABEL", *self.schema.nodes[label].properties}  # Ladybug adds the two in capitals
        found = (row["n"] for row in self._for_each(label, ids, f"MATCH (n:{label} {{id: wanted}}) RETURN n"))
        return {node["id"] for node in found if any(node[name] is not None for name in node.keys() - own)}

    def state(self, name: str) -> Any:
        """The JSON document stored under a name, or None."""
        found = self.nodes("LitkgState", [self.state_id(name)])
        return json.loads(found[0]["json"]) if found else None

    def state_id(self, name: str) -> str:
        return self.schema.nodes["LitkgState"].prefix + name

    def _is_range(self, ids: Iterable[str]) -> TypeGuard[Consecutive]:
        return isinstance(ids, Consecutive) and self.kind == "embedded"

    def _edges_at(self, kind: str, side: str, node_id: str) -> str:
        node = f"({VARIABLES[side]}:{getattr(self.schema.edges[kind], side)} {{id: {node_id}}})"
        return f"MATCH {node} {self.schema.edges_from(kind, side, self.kind == 'neo4j')}"

    def _for_each(self, label: str, ids: Iterable[str], cypher: str) -> list[Row]:
        prefix = self.schema.nodes[label].prefix
        own = [node for node in dict.fromkeys(ids) if node.startswith(prefix)]
        return self.read(f"UNWIND $ids AS wanted {cypher}", {"ids": own}) if own else []


class Transaction(Reader):
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self.kind = cursor.kind
        self.schema = cursor.schema
        self.changed = False  # whether it may have changed a node or an edge

    def _ask(self, cypher: str, parameters: Parameters) -> Result:
        return self._cursor.run(cypher, parameters)

    def run(self, cypher: str, params: Parameters | None = None) -> list[Row]:
        """Run one of litkg's own statements that changes nodes or edges."""
        self.changed = True
        return self.read(cypher, params)

    def query(self, cypher: str, params: Parameters) -> Result:
        """Run one statement of a user's."""
        self.changed = True
        return self._cursor.run(cypher, params)

    def create_graph(self, nodes: Batch, edges: Batch) -> None:
        """Create nodes whose ids are new, and edges between nodes that then exist. Much faster than one by one."""
        nodes, edges = ({kind: rows for kind, rows in batch.items() if rows} for batch in (nodes, edges))
        self.changed |= bool(nodes or edges)
        self._cursor.create(nodes, edges)

    def create_nodes(self, label: str, rows: Sequence[Row]) -> None:
        self.create_graph({label: rows}, {})

    def create_edges(self, kind: str, rows: Sequence[Row]) -> None:
        self.create_graph({}, {kind: rows})

    def update_nodes(self, label: str, rows: Sequence[Row]) -> None:
        """Set the properties that the rows give, and leave the others."""
        if rows:
            self.changed = True
            self._cursor.update(label, rows)

    def delete_edges(self, kind: str, rows: Sequence[Row]) -> None:
        near, far = self.schema.edges[kind].narrow_side, self.schema.edges[kind].wide_side
        if pairs := [{"near": row[near], "far": row[far]} for row in rows]:
            match = self._edges_at(kind, near, "pair.near")
            self.run(f"UNWIND $pairs AS pair {match} AND {VARIABLES[far]}.id = pair.far DELETE e", {"pairs": pairs})

    def delete_edges_at(self, kind: str, side: str, ids: Iterable[str]) -> None:
        """Delete the edges whose `side`, "start" or "end", is one of these nodes."""
        self._delete(getattr(self.schema.edges[kind], side), ids, f"{self._edges_at(kind, side, 'wanted')} DELETE e")

    def delete_unused(self, label: str, ids: Iterable[str]) -> None:
        """Delete those of the nodes that have no edge at all."""
        self._delete(label, ids, f"MATCH (n:{label} {{id: wanted}}) WHERE NOT EXISTS {{ MATCH (n)--() }} DELETE n")

    def set_state(self, name: str, value: Any) -> None:
        self._ask(
            "MERGE (n:LitkgState {id: $id}) SET n.json = $json",
            {"id": self.state_id(name), "json": json.dumps(value, ensure_ascii=False)},
        )

    def _delete(self, label: str, ids: Iterable[str], cypher: str) -> None:
        wanted = list(ids)
        self.changed |= bool(wanted)
        self._for_each(label, wanted, cypher)


class Store(Reader):
    """A graph, as `open_store` gives it."""

    def __init__(self, backend: Backend, settings: Settings) -> None:
        self.backend = backend
        self.kind = backend.kind
        self.schema = backend.schema
        self.name = store_name(settings)
        self.home = settings.home.resolve()
        self._settings = settings
        self.graph_id = ""
        self.lease: Lease | None = None

    def _ask(self, cypher: str, parameters: Parameters) -> Result:
        return self.backend.read(cypher, parameters)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """Do `work` in one transaction, all or nothing. It may be called again after a passing failure."""
        lease = self.lease
        if lease is None:
            raise StoreError("the store was opened for reading only")

        def checked(cursor: Cursor) -> tuple[T, int]:
            tx = self._transaction(cursor)
            result = work(tx)
            changes = tx.revision()[0] + 1 if tx.changed else 0
            if changes:
                tx.set_state("revision", (changes, secrets.token_hex(8)))
            # Last, so that a long or stalled transaction does not hold the lease's lock.
            lease.check(cursor)
            return result, changes

        try:
            result, changes = self.backend.write(checked, lease.holder)
        except StoreError as error:
            if not isinstance(error, StoreUnavailable | StoreBusy):
                # A successor ends this writer's transactions, which Neo4j reports in its own words.
                lease.confirm(self._ask)
            raise
        if changes and self.kind == "embedded":
            note_changes(self.home, changes)
        return result

    def write_aside(self, work: Callable[[Transaction], T]) -> T:
        """A transaction on the review journal, which needs no lease because it changes no paper or link."""
        return self.backend.write(lambda cursor: work(Transaction(cursor)), "")

    def query(self, cypher: str, params: Parameters | None = None, write: bool = False) -> tuple[list[str], list[Any]]:
        """One statement of a user's, as column names and rows."""
        given, cypher = params or {}, Verbatim(cypher)
        columns, rows = self.write(lambda tx: tx.query(cypher, given)) if write else self._ask(cypher, given)
        return columns, [list(row) for row in rows]

    def tables(self, nodes: Wanted, edges: Wanted) -> dict[str, "pd.DataFrame"]:
        """All nodes and edges of some kinds, with the properties asked for. Much faster than `nodes` and `edges`."""
        return {kind: table.to_pandas() for kind, table in self.arrow_tables(nodes, edges).items()}

    def arrow_tables(self, nodes: Wanted, edges: Wanted) -> dict[str, "pa.Table"]:
        return self.backend.read_tables(nodes, edges)

    def citations(self) -> list[tuple[str, str]]:
        """Papers with the works that they cite. Only an attached graph has any."""
        return []

    def look_again(self) -> None:
        """Forget what was read of an attached graph, since its owner may have changed it."""

    def note_seen(self) -> None:
        """Remember the facts as they are, for `changed_by_others`."""
        if digest := self._digest():
            self.write(lambda tx: tx.set_state("seen", digest))

    def changed_by_others(self) -> bool:
        """Whether the facts differ from those last seen. litkg's own changes show in `revision`."""
        return bool(self._digest() != self.state("seen"))

    def _digest(self) -> str | None:
        if self.kind == "embedded":  # only litkg opens it
            return None
        from litkg.store.facts import content_digest

        return content_digest(self)

    def prediction_totals(self) -> list[Row]:
        """Figures that change when someone else deletes, adds or edits predicted edges on a server."""
        strength = "toInteger(1000000 * toFloatOrNull(coalesce(e.probability, e.score)))"
        kinds = [kind for kind, edge in self.schema.edges.items() if edge.predicted and self.kind == "neo4j"]
        return [self.read(f"MATCH ()-[e:{kind}]->() RETURN count(e), sum({strength})")[0] for kind in kinds]

    def for_named_queries(self) -> "Store":
        """The store that has litkg's own labels and ids, which an attached graph lacks."""
        return self

    def with_backend(self, backend: Backend) -> "Store":
        """A store for reading, under this one's name."""
        return Store(backend, self._settings)

    def _transaction(self, cursor: Cursor) -> Transaction:
        return Transaction(cursor)

    def counts(self) -> dict[str, int]:
        """How many nodes and edges litkg has of each kind, without its bookkeeping."""
        public = self.schema.public_labels
        matches = {label: f"MATCH (n:{label}) WHERE {self.schema.owned('n', label)}" for label in public}
        matches |= {
            kind: self.schema.own_edges(kind)
            for kind, edge in self.schema.edges.items()
            if edge.start in public and edge.end in public
        }
        return {kind: self.read(f"{match} RETURN count(*) AS n")[0]["n"] for kind, match in matches.items()}

    def answers(self) -> bool:
        """After a failed write: whether the store is there, so that the fault lay with what was written."""
        try:
            return bool(self.state("graph"))
        except StoreError:
            return False

    def writer(self) -> str | None:
        """Who holds the writer's lease, if anyone alive does."""
        return current_writer(self.backend, self.home)

"""A store whose facts are the owner's nodes and edges. To the rest of litkg it looks like any other."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import orjson

from litkg.settings import Settings
from litkg.store.backend import Backend, Batch, Cursor, Row, Wanted
from litkg.store.graph import Store, Transaction

if TYPE_CHECKING:
    import pyarrow as pa

    from litkg.attached.additions import Additions
    from litkg.attached.reading import OwnersGraph
    from litkg.attached.view import View


@dataclass
class _Kept:
    owners: "OwnersGraph | None" = None
    view: "View | None" = None


class AttachedStore(Store):
    """The owner's graph is read when first needed, and kept until `look_again`. A search never loads that code."""

    def __init__(self, backend: Backend, settings: Settings) -> None:
        super().__init__(backend, settings)
        assert settings.existing
        self.graph = settings.existing
        self._kept = _Kept()  # shared with the copies that the stages of a flow get

    @property
    def owners(self) -> "OwnersGraph":
        from litkg.attached.reading import read_owners_graph

        self._kept.owners = self._kept.owners or read_owners_graph(self.fetch, self.graph)
        return self._kept.owners

    @property
    def view(self) -> "View":
        from litkg.attached.view import View
        from litkg.ingest.rules.stored import stored_rules
        from litkg.ingest.sync.linking import Linker
        from litkg.ingest.sync.provenance import ledger_from_row

        if self._kept.view is None:
            ledgers = map(ledger_from_row, self.nodes("LitkgLedger"))
            self._kept.view = View.of(self.owners, self.graph, Linker(stored_rules(self)), ledgers)
        return self._kept.view

    def look_again(self) -> None:
        self._kept.owners = self._kept.view = None

    def forget_view(self) -> None:
        """After a change of rules or decisions."""
        self._kept.view = None

    def note_seen(self) -> None:
        """Nothing to do: `take_stock` notes what it has seen."""

    def _digest(self) -> str:
        ledgers = sorted((row["id"], row["decisions"]) for row in self.nodes("LitkgLedger"))
        content = [self.owners, self.graph.model_dump(), self.state("rules"), ledgers]
        return hashlib.blake2b(orjson.dumps(content, option=orjson.OPT_SORT_KEYS), digest_size=16).hexdigest()

    def mark_seen(self) -> None:
        super().note_seen()

    def additions(self, tx: Transaction | None = None) -> "Additions":
        from litkg.attached.additions import Additions

        return Additions(tx.query if tx else self.fetch, self.graph, self.view)

    def nodes(self, label: str, ids: Iterable[str] | None = None, properties: Iterable[str] | None = None) -> list[Row]:
        if label.startswith("Litkg"):
            return super().nodes(label, ids, properties)
        found = self.view.nodes[label]
        if label == "Keyword":  # those that only predictions need
            found = {row["id"]: row for row in self.additions().own_nodes(label)} | found
        names = ["id", *(self.schema.nodes[label].properties if properties is None else properties)]
        rows = found.values() if ids is None else (found[node] for node in dict.fromkeys(ids) if node in found)
        return [{name: row.get(name) for name in names} for row in rows]

    def edges(self, kind: str, starts: Iterable[str] | None = None, ends: Iterable[str] | None = None) -> list[Row]:
        names = ["start", "end", *self.schema.edges[kind].properties]
        rows = self._edge_rows(kind, names[2:])
        for place, ids in enumerate((starts, ends)):
            if ids is not None:
                wanted = set(ids)
                rows = [row for row in rows if row[place] in wanted]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def arrow_tables(self, nodes: Wanted, edges: Wanted) -> dict[str, "pa.Table"]:
        import pyarrow as pa

        from litkg.store.tables import arrow_schema, from_rows

        tables = {
            label: from_rows(self.schema, label, self.nodes(label, None, names), ["id", *names])
            for label, names in nodes.items()
        }
        for kind, names in edges.items():
            rows, layout = self._edge_rows(kind, names), arrow_schema(self.schema, kind, ["start", "end", *names])
            tables[kind] = pa.table(list(zip(*rows, strict=True)), schema=layout) if rows else layout.empty_table()
        return tables

    def citations(self) -> list[tuple[str, str]]:
        return sorted(self.view.edges["CITES"])

    def counts(self) -> dict[str, int]:
        return {label: len(self.nodes(label, None, [])) for label in self.schema.public_labels} | {
            kind: len(self._edge_rows(kind, [])) for kind in self.schema.edges
        }

    def for_named_queries(self) -> Store:
        from litkg.attached.query_index import open_query_index

        return open_query_index(self)

    def _edge_rows(self, kind: str, properties: Sequence[str]) -> list[tuple[Any, ...]]:
        from litkg.attached.additions import WRITTEN

        if kind in WRITTEN:
            return [row for row in self.additions().edges(WRITTEN[kind], properties) if row[0] and row[1]]
        return [(*pair, source) if properties else pair for pair, source in self.view.edges[kind].items()]

    def _transaction(self, cursor: Cursor) -> Transaction:
        return _AttachedTransaction(cursor, self)


class _AttachedTransaction(Transaction):
    """Turns what publishing and review write into litkg's additions. It has no way to change what the owner has."""

    def __init__(self, cursor: Cursor, store: AttachedStore) -> None:
        super().__init__(cursor)
        self._store = store

    def create_graph(self, nodes: Batch, edges: Batch) -> None:
        from litkg.attached.additions import WRITTEN

        for label, rows in nodes.items():
            self.update_nodes(label, rows)
        for kind in filter(edges.get, edges):
            self._store.additions(self).create_edges(WRITTEN[kind], edges[kind])

    def update_nodes(self, label: str, rows: Sequence[Row]) -> None:
        if label.startswith("Litkg"):
            self.run(f"UNWIND $rows AS row MERGE (n:{label} {{id: row.id}}) SET n += row", {"rows": rows})
        else:
            self._store.additions(self).put_nodes(label, rows)

    def delete_edges(self, kind: str, rows: Sequence[Row]) -> None:
        from litkg.attached.additions import WRITTEN

        if pairs := {(row["start"], row["end"]) for row in rows}:
            self._store.additions(self).delete_pairs(WRITTEN[kind], pairs)

    def delete_edges_at(self, kind: str, side: str, ids: Iterable[str]) -> None:
        from litkg.attached.additions import WRITTEN

        assert side == self.schema.edges[kind].narrow_side
        if starts := set(ids):
            self._store.additions(self).delete_edges(WRITTEN[kind], starts)

    def delete_unused(self, label: str, ids: Iterable[str]) -> None:
        self._store.additions(self).delete_unused(label, ids)

    def annotated(self, label: str, ids: Iterable[str]) -> set[str]:
        return set()

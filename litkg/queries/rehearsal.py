"""Trying predicted edges out where no user of the graph sees them."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from litkg.queries.timing import Ask
from litkg.store.backend import Cursor, Parameters, Result, Row
from litkg.store.graph import Store, Transaction

_TRIAL = "LITKG_TRIAL"


class _Finished(Exception):
    """Ends a transaction without a commit."""


def rehearse(store: Store, edges: Sequence[Row], sizes: Sequence[int], measure: Callable[[int, Ask], None]) -> None:
    """For each of the rising `sizes`, call `measure` on the facts with the first so many of `edges` as predictions."""
    steps = [(size, edges[start:size]) for start, size in zip([0, *sizes], sizes, strict=False)]
    (_in_transaction if store.kind == "neo4j" else _in_copy)(store, steps, measure)


def _in_transaction(store: Store, steps: list[tuple[int, Sequence[Row]]], measure: Callable[[int, Ask], None]) -> None:
    """Never committed, so a crash leaves nothing either. A type of their own keeps the published edges out of it."""

    def work(cursor: Cursor) -> None:
        def ask(cypher: str, parameters: Parameters) -> Result:
            return cursor.run(cypher.replace("PREDICTED_KEYWORD", _TRIAL), parameters)

        for size, rows in steps:
            cursor.run(
                "UNWIND $rows AS row MATCH (p:Paper {id: row.start}) MATCH (k:Keyword {id: row.end}) "
                f"CREATE (p)-[:{_TRIAL} {{probability: row.probability, run: row.run, why: row.why}}]->(k)",
                {"rows": rows},
            )
            measure(size, ask)
        raise _Finished

    with suppress(_Finished):
        store.backend.write(work, store.lease.holder if store.lease else "")


def _in_copy(store: Store, steps: list[tuple[int, Sequence[Row]]], measure: Callable[[int, Ask], None]) -> None:
    """An open transaction would keep every other process from the embedded file, so a scratch copy takes the edges."""
    from litkg.store.embedded import EmbeddedBackend

    schema = store.schema
    edges = {kind: list(edge.properties) for kind, edge in schema.edges.items() if kind != "PREDICTED_KEYWORD"}
    nodes = {label: list(schema.properties(label)) for label in schema.public_labels}
    rows = {kind: table.to_pylist() for kind, table in store.backend.read_tables(nodes, edges).items()}
    with TemporaryDirectory(prefix="litkg-") as folder, closing(EmbeddedBackend(Path(folder, "graph"))) as copy:

        def add(new_nodes: dict[str, Sequence[Row]], new_edges: dict[str, Sequence[Row]]) -> None:
            copy.write(lambda cursor: Transaction(cursor).create_graph(new_nodes, new_edges), "")

        copy.set_up()
        add({label: rows[label] for label in nodes}, {kind: rows[kind] for kind in edges})
        for size, predicted in steps:
            add({}, {"PREDICTED_KEYWORD": predicted})
            measure(size, copy.read)

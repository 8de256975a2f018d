"""A graph as Parquet tables in a zip file, which belongs to no database: one table for each label and edge type."""

from collections.abc import Iterator
from functools import partial
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.parquet as pq

from litkg.store.backend import Row
from litkg.store.graph import Store, Transaction

# What one transaction takes: it must fit in a Neo4j heap of 512 MB.
_BATCH = {"neo4j": (20_000, 8 << 20), "embedded": (200_000, 128 << 20)}  # rows and bytes
_OF_ONE_STORE = ("LitkgLease", "LitkgState")
_PROGRESS = "restore"


def write_graph(store: Store, archive: ZipFile) -> dict[str, int]:
    """Write all of litkg's nodes and edges. Return the number of rows of each table."""
    counts, schema = {}, store.schema
    for kind in (*schema.nodes, *schema.edges):
        if kind != "LitkgLease":
            wanted = {kind: list(schema.properties(kind))}
            table = store.backend.read_tables(*((wanted, {}) if kind in schema.nodes else ({}, wanted)))[kind]
            with archive.open(f"graph/{kind}.parquet", "w", force_zip64=True) as file:
                pq.write_table(table, file, compression="zstd")
            counts[kind] = len(table)
    return counts


def is_empty(store: Store) -> bool:
    labels = [label for label in store.schema.nodes if label not in _OF_ONE_STORE]
    matches = (f"MATCH (n:{label}) WHERE {store.schema.owned('n', label)}" for label in labels)
    return not any(store.read(f"{match} RETURN n.id LIMIT 1") for match in matches)


def read_graph(store: Store, archive: ZipFile) -> None:
    """Put the archive's graph into the store. After a kill, the same call goes on from the last transaction."""
    done = store.state(_PROGRESS) or 0

    def put(tx: Transaction, number: int, kind: str, rows: list[Row]) -> None:
        (tx.create_nodes if kind in tx.schema.nodes else tx.create_edges)(kind, rows)
        tx.set_state(_PROGRESS, number)

    for number, (kind, batch) in enumerate(_batches(store, archive), 1):
        if number > done:
            store.write(partial(put, number=number, kind=kind, rows=batch.to_pylist()))
    states = _table(archive, "LitkgState").to_pylist()

    def finish(tx: Transaction) -> None:
        tx.read("MATCH (n:LitkgState) WHERE n.id = $id DELETE n", {"id": tx.state_id(_PROGRESS)})
        known = {row["id"] for row in tx.nodes("LitkgState", None, [])}
        own = [row for row in states if row["id"] != tx.state_id("revision")]
        tx.update_nodes("LitkgState", [row for row in own if row["id"] in known])
        tx.create_nodes("LitkgState", [row for row in own if row["id"] not in known])

    store.write(finish)


def _table(archive: ZipFile, kind: str) -> pa.Table:
    return pq.read_table(pa.BufferReader(archive.read(f"graph/{kind}.parquet")))


def _batches(store: Store, archive: ZipFile) -> Iterator[tuple[str, pa.RecordBatch]]:
    most_rows, most_bytes = _BATCH[store.kind]
    for kind in (*store.schema.nodes, *store.schema.edges):
        if kind not in _OF_ONE_STORE and f"graph/{kind}.parquet" in archive.namelist():
            table = _table(archive, kind)
            rows = min(most_rows, 1 + len(table) * most_bytes // max(table.nbytes, 1))
            yield from ((kind, batch) for batch in table.to_batches(rows))

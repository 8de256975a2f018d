"""Reading the facts of a graph, and telling whether they have changed."""

import hashlib
import json
from typing import Literal

import orjson
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from litkg.facts import COLUMNS, LEAST_PAPERS, Facts
from litkg.store.graph import Store
from litkg.store.schema import Edge

_NODES = {"papers": "Paper", "keywords": "Keyword", "institutions": "Institution", "concepts": "Concept"}
_EDGES = {name: name.upper() for name in COLUMNS if name not in _NODES}
_BOOKKEEPING = ("tally", "aliases", "key")


def read_facts(store: Store, learn_index_terms: bool | Literal["auto"] = False) -> Facts:
    """`learn_index_terms` makes the indexers' terms count as the authors'; "auto" where there is little else."""
    tables = store.arrow_tables(
        {label: COLUMNS[name][1:] for name, label in _NODES.items()} | {"Author": ["name"]},
        {kind: COLUMNS[name][2:] for name, kind in _EDGES.items()},
    )
    has_keyword = tables["HAS_KEYWORD"]
    # An edge that someone added in Cypher without a source counts as the author's.
    tables["HAS_KEYWORD"] = has_keyword.set_column(2, "source", has_keyword["source"].fill_null("author"))
    for kind in _EDGES.values():
        tables[kind] = _between_known_nodes(tables[kind], store.schema.edges[kind], tables)
    tables["Keyword"] = _among(tables["Keyword"], "id", tables["HAS_KEYWORD"]["end"])
    frames = {name: _frame(tables[label], COLUMNS[name], keys=1) for name, label in _NODES.items()}
    frames |= {name: _frame(tables[kind], COLUMNS[name], keys=2) for name, kind in _EDGES.items()}
    edges = frames["has_keyword"]
    indexed = edges["source"] == "indexer"
    if learn_index_terms == "auto":
        learn_index_terms = edges["paper"][~indexed].nunique() < LEAST_PAPERS <= edges["paper"].nunique()
    if learn_index_terms:
        frames["has_keyword"] = edges.assign(source=edges["source"].mask(indexed, "author"))
    cites = pd.DataFrame(store.citations(), columns=["paper", "work"], dtype="str")
    frames["authors"] = _frame(tables["Author"], ["id", "name"], keys=1)
    return Facts(**frames, cites=cites, thesaurus=store.state("thesaurus") or {})


def fingerprint(facts: Facts) -> str:
    """Equal for equal facts, on any store and with any version of a library."""
    digest = hashlib.blake2b(json.dumps(facts.thesaurus, sort_keys=True).encode(), digest_size=16)
    for table in [*COLUMNS, *["cites"] * bool(len(facts.cites))]:
        for name, column in getattr(facts, table).items():
            digest.update("\x1f".join([f"\x1e{table}.{name}", *column.astype("string").fillna("").tolist()]).encode())
    return digest.hexdigest()


def content_digest(store: Store) -> str:
    """Of all that files, reviews and people have put into the graph, in any order. Publishing leaves it alone."""
    schema, digest = store.schema, hashlib.blake2b(digest_size=16)
    nodes = {label: [n for n in schema.properties(label) if n not in _BOOKKEEPING] for label in schema.public_labels}
    edges = {kind: list(edge.properties) for kind, edge in schema.edges.items() if not edge.predicted}
    tables = store.arrow_tables(nodes, edges)
    tables["Keyword"] = _among(tables["Keyword"], "id", tables["HAS_KEYWORD"]["end"])
    for _, table in sorted(tables.items()):
        for column in table.sort_by([(name, "ascending") for name in table.column_names[:2]]).columns:
            digest.update(orjson.dumps(column.to_pylist()))
    return digest.hexdigest()


def _among(table: pa.Table, column: str, ids: pa.ChunkedArray) -> pa.Table:
    return table.filter(pc.is_in(table[column], value_set=ids.unique()))


def _between_known_nodes(table: pa.Table, edge: Edge, tables: dict[str, pa.Table]) -> pa.Table:
    """A read beside a writer is no snapshot on Neo4j, so an edge may have arrived after its node's table."""
    for side, label in (("start", edge.start), ("end", edge.end)):
        if label in tables:
            table = _among(table, side, tables[label]["id"])
    return table


def _frame(table: pa.Table, columns: list[str], keys: int) -> pd.DataFrame:
    """Sorted, with one row for each value of the first `keys` columns. Of two sources, "author" is kept."""
    table = table.rename_columns(columns)
    order = [(name, "ascending") for name in columns[:keys]] + [("source", "descending")] * ("source" in columns)
    frame: pd.DataFrame = table.sort_by(order).to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    texts = [name for name in columns[keys:] if name != "year"]
    return frame.fillna(dict.fromkeys(texts, "")).drop_duplicates(columns[:keys], ignore_index=True)

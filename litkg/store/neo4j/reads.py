"""Bulk reads on Neo4j. A page of rows travels as one record, because the driver's cost is mostly per record."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa

from litkg.store.backend import Run, Wanted
from litkg.store.schema import EDGES, NODES, VARIABLES, edges_from
from litkg.store.tables import arrow_schema

PAGE = 10_000  # nodes; it bounds the server's memory
_PAGES_AT_ONCE = 2  # the server gathers one while the driver unpacks another
# Someone may have stored a year as text, or a title as a number.
_AS_TYPE = {"STRING": "toStringOrNull({})", "INT64": "toIntegerOrNull({})", "DOUBLE": "toFloatOrNull({})"}


class _Scan(NamedTuple):
    """Values of each of litkg's nodes of a label, and of what `expand` matches from it."""

    node: str
    label: str
    expand: str
    values: list[str]


def read_tables(read: Run, nodes: Wanted, edges: Wanted) -> dict[str, pa.Table]:
    count = cache(partial(_count, read))
    schemas = {label: arrow_schema(label, ["id", *names]) for label, names in nodes.items()}
    scans = {label: _Scan("n", label, "", ["n.id", *_values("n", label, names)]) for label, names in nodes.items()}
    for kind, names in edges.items():
        side, schemas[kind] = EDGES[kind].narrow_side, arrow_schema(kind, ["start", "end", *names])
        if count(f"()-[:{kind}]->()"):
            expand, values = edges_from(kind, side, on_neo4j=True), ["a.id", "b.id", *_values("e", kind, names)]
            scans[kind] = _Scan(VARIABLES[side], getattr(EDGES[kind], side), expand, values)
    pages = [(kind, ids) for kind, scan in scans.items() for ids in _id_ranges(scan.label, count(f"(:{scan.label})"))]
    parts = {kind: [schema.empty_table()] for kind, schema in schemas.items()}
    with ThreadPoolExecutor(_PAGES_AT_ONCE) as pool:
        found = pool.map(lambda page: _read_page(read, scans[page[0]], page[1], schemas[page[0]]), pages)
        for (kind, _), table in zip(pages, found, strict=True):
            parts[kind].append(table)
    return {kind: pa.concat_tables(tables) for kind, tables in parts.items()}


def _values(variable: str, kind: str, names: Sequence[str]) -> list[str]:
    types = (NODES[kind] if kind in NODES else EDGES[kind]).properties
    return [_AS_TYPE.get(types[name], "{}").format(f"{variable}.{name}") for name in names]


def _count(read: Run, pattern: str) -> int:
    return int(read(f"MATCH {pattern} RETURN count(*)", {})[1][0][0])


def _read_page(read: Run, scan: _Scan, ids: tuple[str, str], schema: pa.Schema) -> pa.Table:
    node, label, expand, values = scan
    page = f"MATCH ({node}:{label}) WHERE $low <= {node}.id < $high WITH {node} SKIP 0"  # SKIP: start from the page
    rows = read(f"{page} {expand} RETURN collect([{', '.join(values)}])", {"low": ids[0], "high": ids[1]})[1][0][0]
    return pa.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()


def _id_ranges(label: str, nodes: int) -> Iterator[tuple[str, str]]:
    """Ranges that cover all of litkg's ids for a label. They are about equally full, because ids end in a hash."""
    prefix, pages = NODES[label].prefix, nodes // PAGE + 1
    cuts = (f"{prefix}{page * 16**6 // pages:06x}" for page in range(1, pages))
    return pairwise([prefix, *cuts, prefix[:-1] + chr(ord(prefix[-1]) + 1)])

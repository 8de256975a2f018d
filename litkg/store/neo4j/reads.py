"""Bulk reads on Neo4j. A page of rows travels as one record, because the driver's cost is mostly per record."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import pyarrow as pa

from litkg.store.backend import Execute, Wanted
from litkg.store.schema import VARIABLES, Schema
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


def read_tables(read: Execute, schema: Schema, nodes: Wanted, edges: Wanted) -> dict[str, pa.Table]:
    count = cache(partial(_count, read))
    layouts = {label: arrow_schema(schema, label, ["id", *names]) for label, names in nodes.items()}
    scans = {
        label: _Scan("n", label, "", ["n.id", *_values(schema, "n", label, names)]) for label, names in nodes.items()
    }
    for kind, names in edges.items():
        side, layouts[kind] = schema.edges[kind].narrow_side, arrow_schema(schema, kind, ["start", "end", *names])
        if count(f"()-[:{kind}]->()"):
            expand, values = (
                schema.edges_from(kind, side, on_neo4j=True),
                ["a.id", "b.id", *_values(schema, "e", kind, names)],
            )
            scans[kind] = _Scan(VARIABLES[side], getattr(schema.edges[kind], side), expand, values)
    pages = [
        (kind, ids)
        for kind, scan in scans.items()
        for ids in _id_ranges(schema.nodes[scan.label].prefix, count(f"(:{scan.label})"))
    ]
    parts = {kind: [layout.empty_table()] for kind, layout in layouts.items()}
    with ThreadPoolExecutor(_PAGES_AT_ONCE) as pool:
        found = pool.map(lambda page: _read_page(read, scans[page[0]], page[1], layouts[page[0]]), pages)
        for (kind, _), table in zip(pages, found, strict=True):
            parts[kind].append(table)
    return {kind: pa.concat_tables(tables) for kind, tables in parts.items()}


def _values(schema: Schema, variable: str, kind: str, names: Sequence[str]) -> list[str]:
    types = schema.properties(kind)
    return [_AS_TYPE.get(types[name], "{}").format(f"{variable}.{name}") for name in names]


def _count(read: Execute, pattern: str) -> int:
    return int(read(f"MATCH {pattern} RETURN count(*)", {})[1][0][0])


def _read_page(read: Execute, scan: _Scan, ids: tuple[str, str], layout: pa.Schema) -> pa.Table:
    node, label, expand, values = scan
    page = f"MATCH ({node}:{label}) WHERE $low <= {node}.id < $high WITH {node} SKIP 0"  # SKIP: start from the page
    rows = read(f"{page} {expand} RETURN collect([{', '.join(values)}])", {"low": ids[0], "high": ids[1]})[1][0][0]
    return pa.table(list(zip(*rows, strict=True)), schema=layout) if rows else layout.empty_table()


def _id_ranges(prefix: str, nodes: int) -> Iterator[tuple[str, str]]:
    """Ranges that cover all ids with a prefix. They are about equally full, because ids end in a hash."""
    pages = nodes // PAGE + 1
    cuts = (f"{prefix}{page * 16**6 // pages:06x}" for page in range(1, pages))
    return pairwise([prefix, *cuts, prefix + chr(0x10FFFF)])

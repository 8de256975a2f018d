"""Arrow tables typed by the schema, so that an empty or all-null column keeps its type."""

from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

from litkg.store.schema import Schema, Type

_ARROW: dict[Type, Any] = {
    "STRING": pa.string(),
    "INT64": pa.int64(),
    "DOUBLE": pa.float64(),
    "STRING[]": pa.list_(pa.string()),
}


def arrow_schema(schema: Schema, kind: str, columns: Iterable[str]) -> pa.Schema:
    """The types of some columns of a label or an edge type."""
    types = schema.properties(kind)
    return pa.schema((name, _ARROW["STRING" if name in ("id", "start", "end") else types[name]]) for name in columns)


def from_rows(schema: Schema, kind: str, rows: Sequence[dict[str, Any]], columns: Iterable[str]) -> pa.Table:
    return pa.Table.from_pylist(list(rows), schema=arrow_schema(schema, kind, columns))

"""What the two drivers return, as the same JSON values."""

import json
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

_LADYBUG_INTERNALS = ("_ID", "_SRC", "_DST", "_LABEL")


def plain(value: Any) -> Any:
    """A node or an edge becomes its properties and `_label`, a path its nodes and edges in turn, a date ISO text."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, bytes | bytearray):
        return value.hex()
    if hasattr(value, "relationships"):
        return _path(value.nodes, value.relationships)
    if hasattr(value, "element_id"):
        return _entity(":".join(sorted(value.labels)) if hasattr(value, "labels") else value.type, value)
    if isinstance(value, Mapping):
        if "_RELS" in value:
            return _path(value["_NODES"], value["_RELS"])
        if "_LABEL" in value:
            return _entity(value["_LABEL"], value)
        return {str(key): plain(item) for key, item in value.items()}
    for method in ("iso_format", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    return [plain(item) for item in value] if isinstance(value, list | tuple) else str(value)


def _entity(label: str, properties: Any) -> dict[str, Any]:
    kept = {key: item for key, item in properties.items() if item is not None and key not in _LADYBUG_INTERNALS}
    return {"_label": label, **plain(kept)}


def _path(nodes: Any, edges: Any) -> list[Any]:
    if len(nodes) < len(edges):  # Ladybug's value of a variable-length edge, which Neo4j gives as a list of edges
        return [plain(edge) for edge in edges]
    return [plain(part) for step in zip(nodes, [*edges, None], strict=False) for part in step if part is not None]


def cypher_literal(value: Any) -> str:
    """Cypher for a JSON value whose keys are plain names. Cypher reads JSON's strings and lists, but not its keys."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {cypher_literal(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)

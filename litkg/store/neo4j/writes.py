"""Bulk writes on Neo4j. Values travel as columns, which cost far less to pack than rows."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from litkg.errors import StoreError
from litkg.store.backend import MISSING_END, Batch, Execute, Row
from litkg.store.schema import Schema


class _Statement:
    """Subqueries that run one after another, each over the positions `i` of its own columns."""

    def __init__(self) -> None:
        self.steps: list[str] = []
        self.parameters: dict[str, list[Any]] = {}

    def add(self, name: str, columns: dict[str, list[Any]], cypher: str, imports: Iterable[str] = ()) -> None:
        self.parameters |= {f"{name}_{column}": values for column, values in columns.items()}
        positions = f"UNWIND range(0, size($all.{name}_{next(iter(columns))}) - 1) AS i"
        self.steps.append(f"CALL ({', '.join(imports)}) {{ {positions} {cypher} }}")


def _columns(rows: Sequence[Row], names: Iterable[str]) -> dict[str, list[Any]]:
    return {name: [row.get(name) for row in rows] for name in names}


def _property_map(step: str, names: Iterable[str]) -> str:
    return "{" + ", ".join(f"{name}: $all.{step}_{name}[i]" for name in names) + "}"


def create(run: Execute, schema: Schema, nodes: Batch, edges: Batch) -> None:
    """One statement lists the new nodes and the old ones that gain an edge, and edges name their ends by position.

    So an old node costs one index look-up and a new one none, where a MATCH for each edge would cost two an edge.
    """
    # In order, so that the server finds the statement's plan in its cache and the indexes grow page by page.
    nodes = {label: sorted(nodes[label], key=itemgetter("id")) for label in sorted(nodes)}
    edges = dict(sorted(edges.items()))
    ends: dict[str, dict[str, None]] = {}
    for kind, rows in edges.items():
        for side in ("start", "end"):
            ends.setdefault(getattr(schema.edges[kind], side), {}).update(dict.fromkeys(row[side] for row in rows))
    statement = _Statement()
    places = {label: _list_nodes(statement, schema, label, nodes.get(label, []), ids) for label, ids in ends.items()}
    for kind, rows in edges.items():
        edge = schema.edges[kind]
        columns = {side: [places[getattr(edge, side)][row[side]] for row in rows] for side in ("start", "end")}
        statement.add(
            kind,
            columns | _columns(rows, edge.properties),
            f"WITH i, all_{edge.start}[$all.{kind}_start[i]] AS a, all_{edge.end}[$all.{kind}_end[i]] AS b "
            f"CREATE (a)-[:{kind} {_property_map(kind, edge.properties)}]->(b)",
            dict.fromkeys([f"all_{edge.start}", f"all_{edge.end}"]),
        )
    for label in (label for label in nodes if label not in ends):
        names = ["id", *schema.nodes[label].properties]
        statement.add(label, _columns(nodes[label], names), f"CREATE (:{label} {_property_map(label, names)})")
    # Planning this is slow. A growing graph, or a list parameter of another size, would plan it again.
    cypher = f"CYPHER replan=skip {' '.join(statement.steps)} RETURN true"
    if statement.steps and not run(cypher, {"all": statement.parameters})[1]:
        raise StoreError(MISSING_END)


def _list_nodes(
    statement: _Statement, schema: Schema, label: str, new: Sequence[Row], ends: Iterable[str]
) -> dict[str, int]:
    """Add the steps that make the list `all_<label>`. Return each node's position in it."""
    new_ids = [row["id"] for row in new]
    known = set(new_ids)
    old_ids = [node for node in ends if node not in known]
    names = ["id", *schema.nodes[label].properties]
    in_order = "WITH n ORDER BY i RETURN collect(n)"
    find = f"MATCH (n:{label} {{id: $all.old_{label}_id[i]}}) USING INDEX n:{label}(id)"
    statement.add(f"old_{label}", {"id": old_ids}, f"{find} {in_order} AS old_{label}")
    statement.add(
        label, _columns(new, names), f"CREATE (n:{label} {_property_map(label, names)}) {in_order} AS new_{label}"
    )
    # A missing node would shift the positions, so it ends the statement without a row.
    statement.steps.append(
        f"WITH *, old_{label} + new_{label} AS all_{label} WHERE size(old_{label}) = size($all.old_{label}_id)"
    )
    return {node: place for place, node in enumerate(old_ids + new_ids)}

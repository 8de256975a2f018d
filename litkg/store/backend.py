"""What a database must give. Everything else is Cypher that both stores accept."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from litkg.store.schema import Schema

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")
Row = dict[str, Any]
Parameters = Mapping[str, Any]
Result = tuple[list[str], Sequence[Sequence[Any]]]  # column names and rows
Execute = Callable[[str, Parameters], Result]
Batch = Mapping[str, Sequence[Row]]  # rows by label or edge type
Wanted = Mapping[str, Sequence[str]]  # property names by label or edge type

MISSING_END = "a new edge names a node that is not in the graph"


class Verbatim(str):
    """Cypher that a user wrote, whose labels mean what they say."""


class Cursor(Protocol):
    """An open write transaction."""

    kind: str
    schema: Schema

    def run(self, cypher: str, parameters: Parameters) -> Result: ...

    def create(self, nodes: Batch, edges: Batch) -> None: ...

    def update(self, label: str, rows: Sequence[Row]) -> None: ...


class Backend(Protocol):
    kind: str  # "neo4j" or "embedded"
    schema: Schema
    now: str  # Cypher for the database's clock in milliseconds, so that machines need not agree on the time

    def is_set_up(self) -> bool: ...

    def set_up(self) -> None:
        """Add the tables, columns, constraints and indexes that the schema has and the database lacks."""

    def found_graph(self) -> None:
        """Before the first `set_up`: refuse a database in which a new graph would collide with other people's."""

    def take_down(self) -> None:
        """Remove the graph's state, its lease and the constraints and indexes that `set_up` added."""

    def spelt(self, cypher: str) -> str:
        """One of litkg's own statements, with the labels that this graph has."""

    def read(self, cypher: str, parameters: Parameters) -> Result: ...

    def read_tables(self, nodes: Wanted, edges: Wanted) -> dict[str, "pa.Table"]:
        """All of litkg's nodes (with `id`) and edges (with `start` and `end`) of some kinds, in no order."""

    def write(self, work: Callable[[Cursor], T], holder: str) -> T: ...

    def evict(self, holder: str) -> None:
        """End the transactions that a former holder of the lease has left open."""

    def close(self) -> None: ...


def as_rows(result: Result) -> list[Row]:
    columns, rows = result
    return [dict(zip(columns, row, strict=False)) for row in rows]


def one_line(message: object) -> str:
    return " ".join(str(message).split())

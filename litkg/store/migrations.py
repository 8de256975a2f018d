"""Bringing a graph of an older format up to this litkg's.

A migration only adds, and can be repeated. The new format is noted last, so after a kill the next command starts again.
"""

from litkg import versions
from litkg.store.graph import Store


def is_outdated(graph: dict[str, int]) -> bool:
    """Whether the graph that this `graph` state describes needs a migration."""
    return graph["format"] < versions.GRAPH.version


def make_readable(store: Store) -> None:
    """Let queries name what the new format adds. This needs no lease, and writes nothing to Neo4j.

    Neo4j reads an unknown type or property as absent. The embedded store refuses it until it has the table or column.
    """
    if store.kind == "embedded":
        store.backend.set_up()


def migrate(store: Store) -> None:
    """With the writer's lease: finish the migration, after which an older litkg refuses the graph."""
    store.backend.set_up()
    store.write(lambda tx: tx.set_state("graph", tx.state("graph") | {"format": versions.GRAPH.version}))

"""Opening the store that the settings name."""

import copy
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from typing import Any

from litkg import versions
from litkg.errors import InputError, StoreError
from litkg.settings import Settings
from litkg.store.backend import Backend
from litkg.store.graph import Store
from litkg.store.home import (
    NoGraph,
    check_home,
    embedded_path,
    lost_changes,
    note_changes,
    noted_changes,
    remember,
    store_name,
)
from litkg.store.lease import Lease
from litkg.store.migrations import is_outdated, make_readable, migrate

# The store whose lease the calling code holds, so that the stages of a flow share it.
_writing: ContextVar[Store | None] = ContextVar("writing", default=None)


@contextmanager
def open_store(
    settings: Settings,
    write: bool = False,
    create: bool = False,
    backend: Backend | None = None,
    kind: type[Store] = Store,
    brief: bool = False,
) -> Iterator[Store]:
    """Open the graph. `write` holds the writer's lease until the block ends; `create` starts a graph if none exists.

    A `backend` from `connect` is used and left open. Without one, the connection lasts as long as the block.
    """
    name, home = store_name(settings), settings.home.resolve()
    outer = _writing.get()
    if outer and (outer.name, outer.home) == (name, home):
        inner = copy.copy(outer)
        inner.lease = outer.lease if write else None
        yield inner
        return
    with ExitStack() as stack:
        store = kind(backend or stack.enter_context(closing(connect(settings))), settings)
        graph = store.state("graph") if store.backend.is_set_up() else None
        check_home(settings, graph and graph["id"])
        if graph is None:
            if not create:
                raise NoGraph(f"there is no graph yet ({name}): start with {_first_step(settings)}")
            graph = _start_graph(store, settings)
        if graph.get("attached") and not settings.existing:
            raise NoGraph(f"litkg is attached to the graph in {name}: use the litkg.toml that has its [existing]")
        if settings.existing and not graph.get("attached"):
            raise StoreError(f"{name} has a graph that litkg made from files, so take [existing] out of the settings")
        versions.GRAPH.check(graph["format"], f"the graph ({name})")
        if graph.get("restoring"):
            raise StoreError(
                f"the graph ({name}) is only partly restored: `litkg restore` with the same file finishes it"
            )
        if store.kind == "embedded" and (lost := noted_changes(home) - store.revision()[0]) > 0:
            raise lost_changes(settings, lost)
        store.graph_id = graph["id"]
        if write or home.is_dir():  # a mere query leaves no folder behind
            remember(settings, store.graph_id)
        if is_outdated(graph):
            make_readable(store)
        if write:
            store.lease = stack.enter_context(Lease(store.backend, home, settings.lease_seconds, brief))
            if is_outdated(graph):
                migrate(store)
            _writing.set(store)
            stack.callback(_writing.set, outer)
        yield store


@contextmanager
def open_for_restore(settings: Settings, graph_id: str) -> Iterator[Store]:
    """The store, with or without a graph, under the writer's lease. The home is to belong to the graph of this id."""
    with closing(connect(settings)) as backend:
        store = Store(backend, settings)
        graph = store.state("graph") if backend.is_set_up() else None
        check_home(settings, graph["id"] if graph and not graph.get("restoring") else graph_id)
        backend.found_graph()
        backend.set_up()
        with Lease(backend, store.home, settings.lease_seconds) as store.lease:
            yield store
        remember(settings, graph_id, anew=True)


def connect(settings: Settings) -> Backend:
    if settings.neo4j_uri:
        from litkg.store.neo4j.backend import ServerBackend

        return ServerBackend(settings)
    if settings.existing:
        raise InputError("[existing] describes a graph in Neo4j: set NEO4J_URI and NEO4J_PASSWORD")
    from litkg.store.embedded import embedded_backend

    return embedded_backend(embedded_path(settings))


def _first_step(settings: Settings) -> str:
    if settings.existing:
        return "`litkg enrich`"
    own_graph = ", or for a graph of your own with `litkg attach`" if settings.neo4j_uri else ""
    return f"`litkg enrich FILE` or `litkg ingest FILE`{own_graph}"


def _start_graph(store: Store, settings: Settings) -> dict[str, Any]:
    store.backend.found_graph()
    store.backend.set_up()
    founder = copy.copy(store)
    with Lease(store.backend, store.home, settings.lease_seconds) as founder.lease:
        new = {"id": str(uuid.uuid4()), "format": versions.GRAPH.version}
        graph = store.state("graph") or new | ({"attached": True} if settings.existing else {})
        founder.write(lambda tx: tx.set_state("graph", graph))
        if store.kind == "embedded":
            note_changes(store.home, store.revision()[0])
    return graph

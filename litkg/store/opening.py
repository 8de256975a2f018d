"""Opening the store that the settings name."""

import copy
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar

from litkg.errors import StoreError
from litkg.settings import Settings
from litkg.store.backend import Backend
from litkg.store.graph import Store
from litkg.store.home import NoGraph, check_home, embedded_path, remember, store_name
from litkg.store.lease import Lease
from litkg.store.schema import FORMAT

# The store whose lease the calling code holds, so that the stages of a flow share it.
_writing: ContextVar[Store | None] = ContextVar("writing", default=None)


@contextmanager
def open_store(
    settings: Settings, write: bool = False, create: bool = False, backend: Backend | None = None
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
        store = Store(backend or stack.enter_context(closing(connect(settings))), name, home)
        graph_id = _graph_id(store)
        check_home(settings, graph_id)
        if graph_id is None:
            if not create:
                raise NoGraph(f"there is no graph yet ({name}): start with `litkg enrich FILE` or `litkg ingest FILE`")
            graph_id = _start_graph(store, settings.lease_seconds)
        store.graph_id = graph_id
        if write or home.is_dir():  # a mere query leaves no folder behind
            remember(settings, graph_id)
        if write:
            store.lease = stack.enter_context(Lease(store.backend, home, settings.lease_seconds))
            _writing.set(store)
            stack.callback(_writing.set, outer)
        yield store


def connect(settings: Settings) -> Backend:
    if settings.neo4j_uri:
        from litkg.store.neo4j.backend import ServerBackend

        return ServerBackend(settings)
    from litkg.store.embedded import embedded_backend

    return embedded_backend(embedded_path(settings))


def _graph_id(store: Store) -> str | None:
    graph = store.state("graph") if store.backend.has_schema() else None
    if graph and graph["format"] > FORMAT:
        raise StoreError(
            f"the graph ({store.name}) has format {graph['format']}, and this litkg reads up to {FORMAT}: upgrade litkg"
        )
    return str(graph["id"]) if graph else None


def _start_graph(store: Store, lease_seconds: float) -> str:
    store.backend.set_up()
    founder = copy.copy(store)
    with Lease(store.backend, store.home, lease_seconds) as founder.lease:
        graph = store.state("graph") or {"id": str(uuid.uuid4()), "format": FORMAT}
        founder.write(lambda tx: tx.set_state("graph", graph))
    return str(graph["id"])

"""`Library`: one graph with its runs, and a method for each command."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, cast, overload

from litkg import commands
from litkg.attached.store import AttachedStore
from litkg.settings import Settings
from litkg.store import Store, open_store
from litkg.store.backend import Backend
from litkg.store.opening import connect

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")


class Command(Generic[P, R]):
    """A method whose body is imported when it is first used, so that a query never loads what training needs."""

    def __init__(self, body: Callable[[], Callable[Concatenate["Library", P], R]]) -> None:
        self.body = body

    @overload
    def __get__(self, library: None, _: type) -> Self: ...
    @overload
    def __get__(self, library: "Library", _: type) -> Callable[P, R]: ...
    def __get__(self, library: "Library | None", _: type) -> Self | Callable[P, R]:
        return self if library is None else MethodType(self.body(), library)


class Library:
    """A graph, its runs and its settings. It keeps the connection and the published model between calls.

    Give it `Settings`, or their keys as in `Library(home="library")`. Several threads may share one: reads go on side
    by side, and writes take turns. Close it when done, or use it in a `with` block.
    """

    def __init__(self, settings: Settings | None = None, **keys: Any) -> None:
        if settings and keys:
            raise TypeError("give a Library either Settings or their keys, not both")
        self.settings = settings or Settings(**keys)
        self._kind_of_store = AttachedStore if self.settings.existing else Store
        self._backend: Backend | None = None
        self._kept: dict[str, tuple[object, object]] = {}
        self._connecting, self._keeping, self._writing = threading.Lock(), threading.RLock(), threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the connection and the model. A later call opens them again."""
        with self._connecting:
            backend, self._backend, self._kept = self._backend, None, {}
        if backend:
            backend.close()

    @contextmanager
    def store(self, write: bool = False, create: bool = False, brief: bool = False) -> Iterator[Store]:
        """The graph. `write` holds the writer's lease until the block ends; `create` starts a graph if none exists.

        Other writers wait for a `brief` lease, instead of failing.
        """
        opening = open_store(self.settings, write, create, self._connected(), self._kind_of_store, brief)
        with self._writing if write else nullcontext(), opening as store:
            yield store

    def database(self) -> Store:
        """For reading the database as it is, whether or not it holds a graph of litkg's."""
        return Store(self._connected(), self.settings)

    def _connected(self) -> Backend:
        with self._connecting:
            self._backend = self._backend or connect(self.settings)
            return self._backend

    def kept(self, name: str, version: object, load: Callable[[], T]) -> T:
        """What `load` gave for this name, which is loaded again only when `version` changes."""
        with self._keeping:
            if name not in self._kept or self._kept[name][0] != version:
                self._kept[name] = version, load()
            return cast(T, self._kept[name][1])

    attach = Command(lambda: commands.attach.attach)
    detach = Command(lambda: commands.attach.detach)
    ingest = Command(lambda: commands.ingest.ingest)
    ingest_inbox = Command(lambda: commands.inbox.ingest_inbox)
    remove = Command(lambda: commands.ingest.remove)
    stored_files = Command(lambda: commands.ingest.stored_files)
    export = Command(lambda: commands.export.export)
    export_graphml = Command(lambda: commands.report.export_graphml)
    export_records = Command(lambda: commands.records.export_records)
    backup = Command(lambda: commands.backup.backup)
    restore = Command(lambda: commands.backup.restore)
    search = Command(lambda: commands.search.search)
    train = Command(lambda: commands.train.train)
    evaluate = Command(lambda: commands.train.evaluate)
    rescore = Command(lambda: commands.train.rescore)
    predict = Command(lambda: commands.predict.predict)
    suggest = Command(lambda: commands.suggest.suggest)
    suggest_many = Command(lambda: commands.suggest.suggest_many)
    suggest_file = Command(lambda: commands.suggest.suggest_file)
    publish = Command(lambda: commands.publish.publish)
    unpublish = Command(lambda: commands.publish.unpublish)
    rollback = Command(lambda: commands.publish.rollback)
    runs = Command(lambda: commands.publish.runs)
    review = Command(lambda: commands.review.review)
    apply_decisions = Command(lambda: commands.review.apply_decisions)
    export_thesaurus = Command(lambda: commands.review.export_thesaurus)
    query = Command(lambda: commands.query.query)
    query_text = Command(lambda: commands.query.query_text)
    latency = Command(lambda: commands.latency.latency)
    latency_sweep = Command(lambda: commands.latency.latency_sweep)
    report = Command(lambda: commands.report.report)
    status = Command(lambda: commands.status.status)

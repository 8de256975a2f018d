"""The embedded store: Ladybug, in one file that one process at a time has open."""

import logging
import re
import shutil
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import ladybug
import psutil
from filelock import FileLock, Timeout

from litkg.errors import StoreBusy, StoreError
from litkg.store.backend import MISSING_END, Batch, Cursor, Parameters, Result, Row, T, Wanted, one_line
from litkg.store.schema import STANDARD, Schema

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger(__name__)

IDLE_SECONDS, TURN_SECONDS = 1.0, 2.0
WAIT_SECONDS = 600
MIN_COMMIT_SECONDS = 2.0  # between checkpoints
_SORT_SECONDS = 13e-9  # times the square of a node's new edges: what a second such commit takes
MIN_FREE_BYTES = 1 << 22
_GROWTH = 6  # bytes on disk for a byte of new rows, in the log and then in the file
# Ladybug reserves address space for its largest size, by default 8 TB, which containers often refuse.
MAX_BYTES = 1 << 38


def _memory_limits() -> dict[str, Any]:
    """Under `ulimit -v`, the address space that Ladybug reserves must leave room for everything else."""
    limit, _ = psutil.Process().rlimit(psutil.RLIMIT_AS) if sys.platform == "linux" else (-1, -1)
    if limit < 0 or limit >= 4 * MAX_BYTES:
        return {"max_db_size": MAX_BYTES}
    size = 1 << (limit // 4).bit_length() - 1  # it must be a power of two
    return {"max_db_size": size, "buffer_pool_size": size // 2}


def _execute(connection: ladybug.Connection, cypher: str, parameters: Parameters) -> ladybug.QueryResult:
    try:
        # With a parameter the text is prepared, and preparing refuses a second statement such as COMMIT.
        return cast(ladybug.QueryResult, connection.execute(str(cypher), dict(parameters) or {"unused": 0}))
    except RuntimeError as error:
        raise StoreError(one_line(error)) from error


@contextmanager
def _transaction(connection: ladybug.Connection, schema: Schema, mode: str = "") -> Iterator["EmbeddedCursor"]:
    connection.execute(f"BEGIN TRANSACTION {mode}")
    try:
        yield EmbeddedCursor(connection, schema)
    except BaseException:
        with suppress(RuntimeError):  # most errors roll back by themselves
            connection.execute("ROLLBACK")
        raise
    connection.execute("COMMIT")


class EmbeddedCursor:
    kind = "embedded"

    def __init__(self, connection: ladybug.Connection, schema: Schema) -> None:
        self.schema = schema
        self._connection = connection
        self.loaded_bytes = 0
        self.repeat_seconds = 0.0  # the sorting that a second commit of as many edges to the same nodes would take

    def run(self, cypher: str, parameters: Parameters) -> Result:
        with _execute(self._connection, cypher, parameters) as result:
            return result.get_column_names(), cast(list[list[object]], result.get_all())

    def table(self, cypher: str) -> "pa.Table":
        with _execute(self._connection, cypher, {}) as result:
            return result.get_as_arrow(chunk_size=100_000)

    def create(self, nodes: Batch, edges: Batch) -> None:
        # Not COPY, which in Ladybug 0.22 bypasses the log: a crash just after the commit loses the copied rows and
        # keeps the rest of the transaction, and rolling back a COPY of nodes damages the table's index for good.
        for label, rows in nodes.items():
            names = ["id", *self.schema.nodes[label].properties]
            self._load(label, rows, names, f"CREATE (:{label} {_property_map(names)})")
        for kind, rows in edges.items():
            edge = self.schema.edges[kind]
            # Two MATCH clauses are two joins. One with both patterns would try every pair of nodes.
            ends = f"MATCH (a:{edge.start} {{id: new_start}}) MATCH (b:{edge.end} {{id: new_end}})"
            cypher = f"{ends} CREATE (a)-[:{kind} {_property_map(edge.properties)}]->(b) RETURN count(*)"
            if self._load(kind, rows, ["start", "end", *edge.properties], cypher)[1][0][0] != len(rows):
                raise StoreError(MISSING_END)
            gains = Counter(map(itemgetter(edge.wide_side), rows))
            self.repeat_seconds += _SORT_SECONDS * sum(gain * gain for gain in gains.values())

    def update(self, label: str, rows: Sequence[Row]) -> None:
        names = [name for name in rows[0] if name != "id"]
        changes = ", ".join(f"n.`{name}` = new_{name}" for name in names)
        self._load(label, rows, ["id", *names], f"MATCH (n:{label} {{id: new_id}}) SET {changes}")

    def _load(self, kind: str, rows: Sequence[Row], names: list[str], cypher: str) -> Result:
        """Run Cypher for each row, whose values are the variables `new_<name>`."""
        from litkg.store.tables import from_rows

        table = from_rows(self.schema, kind, rows, names).rename_columns([f"new_{name}" for name in names])
        self.loaded_bytes += table.nbytes
        return self.run(f"LOAD FROM $rows {cypher}", {"rows": table})


def _property_map(names: Iterable[str]) -> str:
    return "{" + ", ".join(f"`{name}`: new_{name}" for name in names) + "}"


def _definitions(cursor: Cursor) -> Iterator[str]:
    """The statements that add the tables and columns that the schema has and the file lacks."""
    schema = cursor.schema
    heads = {label: f"NODE TABLE {label}(id STRING PRIMARY KEY" for label in schema.nodes}
    heads |= {kind: f"REL TABLE {kind}(FROM {edge.start} TO {edge.end}" for kind, edge in schema.edges.items()}
    tables = {name for (name,) in cursor.run("CALL show_tables() RETURN name", {})[1]}
    for kind, head in heads.items():
        columns = {name: f"`{name}` {column_type}" for name, column_type in schema.properties(kind).items()}
        if kind not in tables:
            yield f"CREATE {', '.join([head, *columns.values()])})"
        else:
            present = {name for (name,) in cursor.run(f"CALL table_info('{kind}') RETURN name", {})[1]}
            yield from (f"ALTER TABLE {kind} ADD {column}" for name, column in columns.items() if name not in present)


class EmbeddedBackend:
    """Opens the file when it is needed and closes it when idle, so that other processes get their turn."""

    kind = EmbeddedCursor.kind
    now = "to_epoch_ms(current_timestamp())"

    def __init__(self, path: Path, schema: Schema = STANDARD) -> None:
        self.schema = schema
        self._path = path
        self._turn = threading.RLock()
        self._file_lock = FileLock(path.with_suffix(".lock"), thread_local=False)
        # Held while waiting for the file, so that a busy holder can tell, and cannot take the file straight back.
        self._queue_lock = FileLock(path.with_suffix(".queue"), thread_local=False)
        self._reader: ladybug.Connection | None = None
        self._last_used = self._commit_seconds = self._checkpoint_seconds = 0.0

    def is_set_up(self) -> bool:
        return self._path.exists() and bool(
            self.read("CALL show_tables() WHERE name = 'LitkgState' RETURN name", {})[1]
        )

    def set_up(self) -> None:
        with self._opened() as reader:
            with _transaction(reader, self.schema, "READ ONLY") as cursor:
                missing = list(_definitions(cursor))
            if missing:
                self.write(lambda cursor: [cursor.run(statement, {}) for statement in missing], "")
                reader.execute("CHECKPOINT")

    def found_graph(self) -> None:
        """Nothing to do: the file is litkg's alone."""

    def take_down(self) -> None:
        raise StoreError("an embedded graph is not attached to another")

    def spelt(self, cypher: str) -> str:
        return cypher

    def read(self, cypher: str, parameters: Parameters) -> Result:
        with self._opened() as reader, _transaction(reader, self.schema, "READ ONLY") as cursor:
            return cursor.run(cypher, parameters)

    def read_tables(self, nodes: Wanted, edges: Wanted) -> dict[str, "pa.Table"]:
        tables = {}
        with self._opened() as reader, _transaction(reader, self.schema, "READ ONLY") as cursor:
            for label, names in nodes.items():
                values = "".join(f", n.`{name}`" for name in names)
                table = cursor.table(f"MATCH (n:{label}) WHERE {self.schema.owned('n', label)} RETURN n.id{values}")
                tables[label] = table.rename_columns(["id", *names])
            for kind, names in edges.items():
                values = "".join(f", e.`{name}`" for name in names)
                table = cursor.table(f"{self.schema.own_edges(kind)} RETURN a.id, b.id{values}")
                tables[kind] = table.rename_columns(["start", "end", *names])
        return tables

    def write(self, work: Callable[[Cursor], T], holder: str) -> T:
        # A connection of its own, because a connection keeps every table that it was given as a parameter.
        with self._opened() as reader, ladybug.Connection(reader.database) as writer:
            with _transaction(writer, self.schema) as cursor:
                result = work(cursor)
                self._check_room(cursor.loaded_bytes)
                worked = time.monotonic()
            self._checkpoint_if_due(writer, time.monotonic() - worked, cursor.repeat_seconds)
            return result

    def _check_room(self, new_bytes: int) -> None:
        """Ladybug aborts the process when it cannot write. So a commit needs room for its log, and for a checkpoint."""
        log_file = self._path.with_name(f"{self._path.name}.wal")
        waiting = log_file.stat().st_size if log_file.exists() else 0
        needed = MIN_FREE_BYTES + (_GROWTH * (new_bytes + waiting) if new_bytes else 0)
        if shutil.disk_usage(self._path.parent).free < needed:
            raise StoreError(f"cannot write {self._path}: its disk is full, and {needed >> 20:,} MB more are needed")

    def _checkpoint_if_due(self, connection: ladybug.Connection, commit_seconds: float, ahead: float) -> None:
        """For each new edge, a commit sorts all that its node has gained since the last checkpoint, so a hub makes
        commits ever slower. A checkpoint is due once they, with the one `ahead`, take as long as the last one did."""
        self._commit_seconds += commit_seconds
        if self._commit_seconds + ahead > max(self._checkpoint_seconds, MIN_COMMIT_SECONDS):
            started = time.monotonic()
            connection.execute("CHECKPOINT")
            self._commit_seconds, self._checkpoint_seconds = 0.0, time.monotonic() - started

    def evict(self, holder: str) -> None:
        """Nothing to do: whoever has a transaction open has the file."""

    def close(self) -> None:
        with self._turn:
            if self._reader is None:
                return
            reader, self._reader = self._reader, None
            try:
                reader.close()
                reader.database.close()
            finally:
                self._file_lock.release()

    @contextmanager
    def _opened(self) -> Iterator[ladybug.Connection]:
        with self._turn:
            try:
                self._reader = self._reader or self._open()
                yield self._reader
            except RuntimeError as error:
                raise StoreError(f"{self._path}: {one_line(error)}") from error
            finally:
                self._last_used = time.monotonic()

    def _open(self) -> ladybug.Connection:
        self._lock_file()
        try:
            # Always read-write: after a crash, only such an open replays the log.
            database = ladybug.Database(
                self._path,
                **_memory_limits(),
                throw_on_wal_replay_failure=False,  # a crash may leave half a record, of no commit, at the log's end
                compression=False,  # it slows checkpoints and makes the file no smaller
                checkpoint_threshold=1 << 29,
            )
        except BaseException as error:
            self._file_lock.release()
            if isinstance(error, RuntimeError) and not re.search("Mmap|[Mm]emory|lock|Permission|space", str(error)):
                raise StoreError(
                    f"{self._path} is damaged or cut short. Put back a whole copy, or move it away and run "
                    f"`litkg restore` on a backup ({one_line(error).partition('. ')[0]})"
                ) from error
            raise
        reader = ladybug.Connection(database)
        threading.Thread(target=self._close_when_idle, args=[reader], daemon=True).start()
        return reader

    def _lock_file(self) -> None:
        try:
            with suppress(Timeout), self._queue_lock.acquire(timeout=3):
                self._file_lock.acquire(timeout=3)
                return
            log.info("Waiting for another litkg command to finish with the store")
            with self._queue_lock.acquire(timeout=WAIT_SECONDS):
                self._file_lock.acquire(timeout=WAIT_SECONDS)
        except Timeout:
            raise StoreBusy(f"another process has kept {self._path} open for {WAIT_SECONDS} s") from None
        except OSError as error:
            raise StoreError(f"cannot open {self._path}: {error.strerror}") from error

    def _close_when_idle(self, reader: ladybug.Connection) -> None:
        """Or after a turn of some seconds, if another process waits."""
        opened = time.monotonic()
        while self._reader in (None, reader) and not reader.is_closed:
            time.sleep(IDLE_SECONDS / 4)
            with self._turn:
                now = time.monotonic()
                is_due = now - self._last_used > IDLE_SECONDS or (now - opened > TURN_SECONDS and self._is_awaited())
                if self._reader is reader and is_due:
                    self.close()

    def _is_awaited(self) -> bool:
        with suppress(Timeout, OSError), self._queue_lock.acquire(blocking=False):
            return False
        return True


@cache
def embedded_backend(path: Path) -> EmbeddedBackend:
    """The process's one handle on a file. Ladybug does not allow two."""
    return EmbeddedBackend(path)

"""The production store: a Neo4j server, through the official driver."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import neo4j
from neo4j import exceptions

from litkg.errors import InputError, StoreError, StoreUnavailable
from litkg.settings import Settings
from litkg.store.backend import Batch, Cursor, Parameters, Result, Row, T, Verbatim, Wanted, one_line
from litkg.store.home import store_name
from litkg.store.neo4j.labels import PUBLIC_LABEL, check_labels_free, stored_prefix
from litkg.store.neo4j.writes import create
from litkg.store.schema import OWN_LABELS, STANDARD, Schema

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger(__name__)
logging.getLogger("neo4j").addHandler(logging.NullHandler())  # its retries would print beside our one-line errors

RETRY_SECONDS = 15.0
_BAD_URI = "NEO4J_URI must look like neo4j://host:7687 or bolt://host:7687"
TITLE_INDEX = (
    "CREATE FULLTEXT INDEX litkg_paper_title IF NOT EXISTS FOR (n:Paper) ON EACH [n.title] "
    "OPTIONS {indexConfig: {`fulltext.analyzer`: 'cjk'}}"
)


def _fetch(result: neo4j.Result) -> Result:
    rows = list(result)
    return list(result.keys()), rows


class ServerCursor:
    kind = "neo4j"

    def __init__(self, transaction: neo4j.ManagedTransaction, backend: "ServerBackend") -> None:
        self.schema, self._spelt = backend.schema, backend.spelt
        self._transaction = transaction

    def run(self, cypher: str, parameters: Parameters) -> Result:
        return _fetch(self._transaction.run(self._spelt(cypher), dict(parameters)))

    def create(self, nodes: Batch, edges: Batch) -> None:
        create(self.run, self.schema, nodes, edges)

    def update(self, label: str, rows: Sequence[Row]) -> None:
        self.run(f"UNWIND $rows AS row MATCH (n:{label} {{id: row.id}}) SET n += row", {"rows": rows})


class ServerBackend:
    kind = ServerCursor.kind
    now = "timestamp()"

    def __init__(self, settings: Settings, schema: Schema = STANDARD) -> None:
        self.schema = schema
        self._name = store_name(settings)
        self._has_answered = False
        self._attached, self._new_prefix = bool(settings.existing), settings.label_prefix
        self._prefix: str | None = None
        self._database = settings.neo4j_database
        self._username = settings.neo4j_username
        password = settings.neo4j_password
        if not str(settings.neo4j_uri).startswith(("bolt", "neo4j")):  # Browser's http address is the usual slip
            raise InputError(_BAD_URI)
        try:
            self._driver = neo4j.GraphDatabase.driver(
                str(settings.neo4j_uri),
                auth=(self._username, password.get_secret_value()) if password else None,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                connection_timeout=10,
                liveness_check_timeout=1,
                max_transaction_retry_time=RETRY_SECONDS,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise InputError(_BAD_URI) from error

    def is_set_up(self) -> bool:
        return True

    def found_graph(self) -> None:
        if self._attached or stored_prefix(self.read) is not None:
            return
        if self._new_prefix is None:
            check_labels_free(self.read, self._name)
        elif prefix := self._new_prefix:
            self.write(lambda cursor: cursor.run("MERGE (n:LitkgLabels) SET n.prefix = $p", {"p": prefix}), "")

    def spelt(self, cypher: str) -> str:
        if isinstance(cypher, Verbatim) or self._attached or not PUBLIC_LABEL.search(cypher):
            return str(cypher)
        if self._prefix is None:
            self._prefix = stored_prefix(self.read)
        return PUBLIC_LABEL.sub(self._prefix, cypher) if self._prefix else cypher

    def take_down(self) -> None:
        for kind, plural in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "INDEXES")):
            ours = "name STARTS WITH 'litkg_' AND labelsOrTypes[0] STARTS WITH 'Litkg'"
            for (name,) in self.read(f"SHOW {plural} YIELD name, labelsOrTypes WHERE {ours} RETURN name", {})[1]:
                self._define(f"DROP {kind} {name} IF EXISTS")
        self._define("MATCH (n:LitkgState|LitkgLease|LitkgReview) DELETE n")

    def set_up(self) -> None:
        for label in OWN_LABELS.values() if self._attached else ():
            name = f"litkg_own_{label.removeprefix('Litkg').lower()}"
            self._define(f"CREATE CONSTRAINT {name} IF NOT EXISTS FOR (n:{label}) REQUIRE n.litkg_id IS UNIQUE")
        for label, node in self.schema.nodes.items():
            if self._attached and label not in ("LitkgLedger", "LitkgReview", "LitkgState", "LitkgLease"):
                continue
            name = f"litkg_{label.removeprefix('Litkg').lower()}"
            indexed = list(node.indexed)
            try:
                self._define(f"CREATE CONSTRAINT {name}_id IF NOT EXISTS FOR (n:{label}) REQUIRE n.id IS UNIQUE")
            except StoreUnavailable:
                raise
            except StoreError as refusal:
                # Someone else's nodes repeat an id, or have an index on it. One writer at a time keeps ours unique.
                log.info("%s.id gets a plain index, because Neo4j refused a constraint: %s", label, refusal)
                indexed.append("id")
            for key in indexed:
                self._define(f"CREATE INDEX {name}_by_{key} IF NOT EXISTS FOR (n:{label}) ON (n.{key})")
        if not self._attached:
            self._define(TITLE_INDEX)
        for (index,) in self.read("SHOW INDEXES YIELD name WHERE name STARTS WITH 'litkg_' RETURN name", {})[1]:
            with suppress(StoreError):  # someone else's overlong value fails an index, which only costs speed
                self.read("CALL db.awaitIndex($name)", {"name": index})

    def read(self, cypher: str, parameters: Parameters) -> Result:
        cypher = self.spelt(cypher)
        with self._session(neo4j.READ_ACCESS) as session:
            try:
                result = _fetch(session.run(cypher, dict(parameters)))  # a round trip less than a transaction
            except (exceptions.DriverError, exceptions.Neo4jError) as error:
                # The driver retries only in transactions, such as when a cluster's member leaves.
                if not (self._has_answered and error.is_retryable()) or "Memory" in str(getattr(error, "code", "")):
                    raise
                result = session.execute_read(lambda transaction: _fetch(transaction.run(cypher, dict(parameters))))
        self._has_answered = True
        return result

    def read_tables(self, nodes: Wanted, edges: Wanted) -> dict[str, "pa.Table"]:
        from litkg.store.neo4j.reads import read_tables

        return read_tables(self.read, self.schema, nodes, edges)

    def write(self, work: Callable[[Cursor], T], holder: str) -> T:
        @neo4j.unit_of_work(metadata={"litkg": holder})
        def in_transaction(transaction: neo4j.ManagedTransaction) -> T:
            return work(ServerCursor(transaction, self))

        with self._session(neo4j.WRITE_ACCESS) as session:
            return session.execute_write(in_transaction)

    def evict(self, holder: str) -> None:
        # A cluster's member sees only its own transactions, and a writer's are on the member that takes writes.
        # Only an administrator may end another user's.
        with suppress(StoreError), self._session(neo4j.WRITE_ACCESS) as session:
            session.run(
                "SHOW TRANSACTIONS YIELD transactionId AS id, metaData WHERE metaData.litkg = $holder "
                "TERMINATE TRANSACTIONS id YIELD message RETURN message",
                {"holder": holder},
            ).consume()

    def close(self) -> None:
        self._driver.close()

    def _define(self, cypher: str) -> None:
        self.write(lambda cursor: cursor.run(cypher, {}), "")

    @contextmanager
    def _session(self, access: str) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(
                database=self._database,
                default_access_mode=access,
                bookmark_manager=self._driver.execute_query_bookmark_manager,
                fetch_size=-1,
            ) as session:
                yield session
        except exceptions.AuthError as error:
            raise StoreError(
                f"{self._name} refused the login of {self._username!r}: check NEO4J_USERNAME and NEO4J_PASSWORD"
            ) from error
        except (exceptions.DriverError, exceptions.TransientError, OSError) as error:
            state = "is out of memory" if "Memory" in str(getattr(error, "code", "")) else "did not answer"
            raise StoreUnavailable(f"{self._name} {state}: {_reason(error)}") from error
        except exceptions.Neo4jError as error:
            raise StoreError(one_line(error.message)) from error


def _reason(error: Exception) -> str:
    return str(getattr(error, "message", None) or error).splitlines()[0].rstrip(":")

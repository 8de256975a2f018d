"""The files that the graph holds, as `LitkgSource` nodes.

A file is marked "adding" or "removing" before the first of its transactions, and "stored" or "removed" after the last.
One that the store could not take is marked "failed".
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

import orjson

from litkg.ingest.staging import StagedFile
from litkg.ingest.sync.batching import batches
from litkg.ingest.sync.entries import Entry, entry_from_row, to_json
from litkg.store import Transaction
from litkg.store.backend import Row
from litkg.store.graph import Reader
from litkg.text.spelling import make_id


@dataclass(frozen=True)
class IngestOptions:
    """How a file is to be ingested, and how that has gone."""

    columns: dict[str, str]
    restore: bool = False
    replaces: list[str] = field(default_factory=list)  # the ids of the stored versions that it corrects
    retries: int = 0
    failure: str = ""


@dataclass(frozen=True)
class Source:
    id: str
    digest: str
    name: str
    paths: list[str]  # more than one if several folders gave the same file
    ingested_at: str
    state: str
    options: IngestOptions
    count: int

    @classmethod
    def of(cls, file: StagedFile, options: IngestOptions) -> "Source":
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return cls(
            source_id(file),
            file.reading.digest,
            file.name,
            [file.location],
            now,
            "adding",
            options,
            len(file.record_ids),
        )

    @property
    def path(self) -> str:
        return self.paths[0]

    def __str__(self) -> str:
        return f"{self.id} ({self.path}, ingested {self.ingested_at}, {self.count:,} records)"

    def row(self) -> Row:
        row = {name: getattr(self, name) for name in _PLAIN}
        return row | {"path": self.path, "copies": to_json(self.paths[1:]), "options": to_json(asdict(self.options))}


_PLAIN = ("id", "digest", "name", "ingested_at", "state", "count")


def source_id(file: StagedFile) -> str:
    return make_id("lkf_", "\n".join([file.name, file.reading.digest, *file.record_ids]))


def list_sources(reader: Reader) -> list[Source]:
    """Oldest first."""
    sources = []
    for row in reader.nodes("LitkgSource", None, [*_PLAIN, "path", "copies", "options"]):
        options = {name: value for name, value in orjson.loads(row["options"]).items() if name != "replace"}  # format 1
        paths = [row["path"], *orjson.loads(row["copies"] or "[]")]
        sources.append(Source(paths=paths, options=IngestOptions(**options), **{name: row[name] for name in _PLAIN}))
    return sorted(sources, key=lambda source: (source.ingested_at, source.path, source.id))


def put_sources(tx: Transaction, sources: Sequence[Source], records: Sequence[Sequence[str]] = ()) -> None:
    """Store the sources. `records`, if given, has the record ids of each."""
    rows = [source.row() for source in sources]
    for row, ids in zip(rows, records, strict=False):
        row["records"] = to_json(ids)
    known = {source["id"] for source in tx.nodes("LitkgSource", [row["id"] for row in rows], [])}
    tx.update_nodes("LitkgSource", [row for row in rows if row["id"] in known])
    tx.create_nodes("LitkgSource", [row for row in rows if row["id"] not in known])


def records_of(reader: Reader, sources: Iterable[Source]) -> Iterable[str]:
    for batch in batches((source.id for source in sources), 100):
        for row in reader.nodes("LitkgSource", batch, ["records"]):
            yield from orjson.loads(row["records"])


def own_records(reader: Reader, sources: Sequence[Source]) -> list[str]:
    """The ids of the records that only these files gave."""
    leaving = {source.id for source in sources}
    own = dict.fromkeys(records_of(reader, sources))
    others = [s for s in list_sources(reader) if s.id not in leaving and s.state in ("adding", "stored")]
    for record in records_of(reader, others):
        own.pop(record, None)
    return list(own)


def stored_entries(reader: Reader, ids: Sequence[str]) -> list[Entry]:
    """Those of these records that are stored, in the same order."""
    rows = {row["id"]: row for batch in batches(ids, 20_000) for row in reader.nodes("LitkgRecord", batch)}
    return [entry_from_row(rows[record]) for record in ids if record in rows]

"""The files that the graph holds, as `LitkgSource` nodes: putting them in, taking them out, and finishing either.

A file is marked "adding" or "removing" before the first of its transactions, and "stored" or "removed" after the last.
"""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

import orjson

from litkg.errors import InputError
from litkg.ingest.rules.stored import PairDecision, file_rules, pair_decisions, put_rules, standing, stored_rules
from litkg.ingest.staging import StagedFile, Staging
from litkg.ingest.sync.batching import batches, record_weight, transactions
from litkg.ingest.sync.entries import to_json
from litkg.ingest.sync.linking import Linker
from litkg.ingest.sync.plan import Outcome, Request, revise
from litkg.store import Store, Transaction
from litkg.store.backend import Row
from litkg.store.graph import Reader
from litkg.text.spelling import make_id

log = logging.getLogger(__name__)


class Options(NamedTuple):
    """How a file is to be ingested."""

    columns: dict[str, str]
    replace: bool = False
    restore: bool = False


def list_sources(reader: Reader) -> list[Row]:
    """Without their records, oldest first."""
    sources = reader.nodes("LitkgSource", None, ["digest", "name", "path", "ingested_at", "state", "options", "count"])
    return sorted(sources, key=lambda source: (source["ingested_at"], source["path"], source["id"]))


def records_of(reader: Reader, sources: Iterable[Row]) -> Iterable[str]:
    for batch in batches((source["id"] for source in sources), 100):
        for row in reader.nodes("LitkgSource", batch, ["records"]):
            yield from orjson.loads(row["records"])


def own_records(reader: Reader, sources: Sequence[Row]) -> list[str]:
    """The ids of the records that only these files gave."""
    leaving = {source["id"] for source in sources}
    own = dict.fromkeys(records_of(reader, sources))
    others = [s for s in list_sources(reader) if s["id"] not in leaving and s["state"] in ("adding", "stored")]
    for record in records_of(reader, others):
        own.pop(record, None)
    return list(own)


class Sources:
    """Changes to what a graph is made from. The store must be open for writing."""

    def __init__(self, store: Store) -> None:
        self.outcome = Outcome()
        self.notes: list[str] = []
        self._store = store
        self._linker = Linker(stored_rules(store))

    def adopt(self, parts: dict[str, Any], decided: Sequence[PairDecision] = ()) -> None:
        """Take over some of the rules and decisions on pairs, and apply them to all papers if they have not been."""
        held = file_rules(self._store), pair_decisions(self._store)
        wanted = held[0]._replace(**parts), standing([*held[1], *decided])
        if wanted != held:
            self._store.write(lambda tx: put_rules(tx, *wanted))
            self._linker = Linker(stored_rules(self._store))
        if self._store.state("rules-applied") is False:
            papers = sorted(ledger["id"] for ledger in self._store.nodes("LitkgLedger", None, []))
            count = 0
            for batch in transactions(self._store, papers):
                self._revise(Request(refresh=batch))
                log.info(
                    "Applied the rules to %s of %s papers", f"{(count := count + len(batch)):,}", f"{len(papers):,}"
                )
            if papers:
                self.notes.append("Applied the changed thesaurus, institutions file or taxonomy to all stored papers.")
            self._store.write(lambda tx: tx.set_state("rules-applied", True))

    def finish(self, staging: Staging, given: Sequence[StagedFile] = ()) -> None:
        """Finish what a killed run left. A file that it had half stored is taken out if it is no longer to be had."""
        sources = list_sources(self._store)
        self._take_out([source for source in sources if source["state"] == "removing"])
        unfinished = [source for source in sources if source["state"] == "adding"]
        files = {_source_id(file): file for file in given}
        by_options: dict[str, list[StagedFile]] = {}
        lost = []
        for source in unfinished:
            if source["id"] not in files:
                with suppress(InputError):
                    again = staging.read([source["path"]], orjson.loads(source["options"])["columns"])
                    files |= {_source_id(file): file for file in again}
            if source["id"] in files:
                self.notes.append(f"Finished the interrupted ingest of {source['name']}.")
                by_options.setdefault(source["options"], []).append(files[source["id"]])
            else:
                self.notes.append(f"Undid the interrupted ingest of {source['path']}, which has changed or gone.")
                lost.append(source)
        for options, waiting in by_options.items():
            self.add(staging, waiting, Options(**orjson.loads(options)))
        self._drop_records(lost)
        if lost:
            self._store.write(lambda tx: tx.delete_unused("LitkgSource", [source["id"] for source in lost]))

    def add(self, staging: Staging, files: Sequence[StagedFile], options: Options) -> None:
        sources = {source["id"]: source for source in list_sources(self._store)}
        stored = [source for source in sources.values() if source["state"] == "stored"]
        given = {_source_id(file): file for file in sorted(files, key=lambda file: file.location)}
        earlier = [source for source in stored if source["id"] not in given]
        readings = {(source["name"], source["digest"]) for source in earlier}
        if not options.columns and not options.replace:  # a file stays as it was read, with the columns given then
            given = {key: f for key, f in given.items() if (f.reading.path.name, f.reading.digest) not in readings}
        done = {source["id"] for source in stored}
        rows = [_source_row(key, file, options) for key, file in given.items() if key not in done]
        if rows:
            self._store.write(lambda tx: _put_sources(tx, rows))
        count = 0
        entries = (entry for file in given.values() for entry in staging.entries(file))
        for batch in transactions(self._store, entries, record_weight):
            self._revise(Request(add=batch, restore=options.restore))
            log.info("Stored %s records", f"{(count := count + len(batch)):,}")
        replaced = self._earlier_versions(earlier, given, {row["id"] for row in rows}, options)
        if states := [*_marked(rows, "stored"), *_marked(replaced, "removing")]:
            self._store.write(lambda tx: tx.update_nodes("LitkgSource", states))
        self._take_out(replaced)

    def remove(self, sources: Sequence[Row]) -> None:
        self._store.write(lambda tx: tx.update_nodes("LitkgSource", _marked(sources, "removing")))
        self._take_out(sources)

    def remove_papers(self, papers: Sequence[str]) -> None:
        for batch in transactions(self._store, papers):
            self._revise(Request(remove=batch))

    def _earlier_versions(
        self, earlier: list[Row], given: dict[str, StagedFile], new: set[str], options: Options
    ) -> list[Row]:
        """Those of the stored files that the given ones replace."""
        contents = {(file.reading.path.name, file.reading.digest) for file in given.values()}
        paths = {file.location: key for key, file in given.items()}
        replaced = []
        for source in earlier:
            if (source["name"], source["digest"]) in contents or (options.replace and source["path"] in paths):
                replaced.append(source)
            elif paths.get(source["path"]) in new:
                self.notes.append(
                    f"{source['name']} has changed since it was last ingested, and what it gave then stays. "
                    "If this version corrects it, ingest it again with --replace."
                )
        return replaced

    def _revise(self, request: Request) -> None:
        self.outcome.extend(revise(self._store, self._linker, request))

    def _take_out(self, sources: Sequence[Row]) -> None:
        if sources:
            self._drop_records(sources)
            # The node stays, so that the nightly flow does not take the file for a new one.
            rows = [row | {"records": "[]"} for row in _marked(sources, "removed")]
            self._store.write(lambda tx: tx.update_nodes("LitkgSource", rows))

    def _drop_records(self, sources: Sequence[Row]) -> None:
        for batch in transactions(self._store, own_records(self._store, sources) if sources else []):
            self._revise(Request(drop=batch))


def _source_id(file: StagedFile) -> str:
    return make_id("lkf_", "\n".join([file.reading.path.name, file.reading.digest, *file.record_ids]))


def _source_row(source_id: str, file: StagedFile, options: Options) -> Row:
    return {
        "id": source_id,
        "digest": file.reading.digest,
        "name": file.reading.path.name,
        "path": file.location,
        "ingested_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "state": "adding",
        "options": to_json(options._asdict()),
        "count": len(file.record_ids),
        "records": to_json(file.record_ids),
    }


def _marked(sources: Iterable[Row], state: str) -> list[Row]:
    return [{"id": source["id"], "state": state} for source in sources]


def _put_sources(tx: Transaction, rows: list[Row]) -> None:
    known = {source["id"] for source in tx.nodes("LitkgSource", [row["id"] for row in rows], [])}
    tx.update_nodes("LitkgSource", [row for row in rows if row["id"] in known])
    tx.create_nodes("LitkgSource", [row for row in rows if row["id"] not in known])

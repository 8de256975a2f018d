"""Puts files into the graph and takes them out, applies rules, and finishes whatever of that was interrupted."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from litkg.errors import InputError, StoreBusy, StoreError, one_line
from litkg.ingest.reading import READING_VERSION, reread
from litkg.ingest.rules.stored import (
    PairDecision,
    adopt_rules,
    stored_rules,
)
from litkg.ingest.staging import StagedFile, Staging
from litkg.ingest.sync.batching import paper_weights, record_weight, transactions
from litkg.ingest.sync.entries import Entry, entry_of
from litkg.ingest.sync.linking import Linker
from litkg.ingest.sync.plan import Request, SyncOutcome, carry_out
from litkg.ingest.sync.sources import (
    IngestOptions,
    Source,
    list_sources,
    own_records,
    put_sources,
    records_of,
    source_id,
    stored_entries,
)
from litkg.ingest.sync.versions import Correction, compare
from litkg.store import Store, Transaction

log = logging.getLogger(__name__)

_MOST_RETRIES = 3  # a file that has ended the process this often is the cause


class Synchroniser:
    """Changes what a graph is made from. The store must be open for writing."""

    def __init__(self, store: Store) -> None:
        self.outcome = SyncOutcome()
        self.notes: list[str] = []
        self._store = store
        self._linker = Linker(stored_rules(store))

    def adopt(self, parts: dict[str, Any], decided: Sequence[PairDecision] = ()) -> None:
        """Take over some of the rules and decisions on pairs, and apply them to all papers if they have not been."""
        if adopt_rules(self._store, parts, decided):
            self._linker = Linker(stored_rules(self._store))
        if (self._store.state("reading") or 0) < READING_VERSION:
            self._read_again()
        if self._store.state("rules-applied") is False:
            papers, done = sorted(ledger["id"] for ledger in self._store.nodes("LitkgLedger", None, [])), 0
            for batch in transactions(self._store, papers, paper_weights(self._store)):
                self._sync(Request(refresh=batch))
                log.info("Applied the rules to %s of %s papers", f"{(done := done + len(batch)):,}", f"{len(papers):,}")
            if papers:
                self.notes.append("Applied the changed rules to all stored papers.")
            self._store.write(lambda tx: tx.set_state("rules-applied", True))

    def add(
        self, staging: Staging, files: Sequence[StagedFile], options: IngestOptions, corrections: Sequence[Correction]
    ) -> None:
        sources = {source.id: source for source in list_sources(self._store)}
        stored = [source for source in sources.values() if source.state == "stored"]
        corrected = {source_id(c.file): [source.id for source in c.earlier] for c in corrections}
        given: dict[str, tuple[Source, StagedFile]] = {}
        for file in sorted(files, key=lambda file: file.location):
            key = source_id(file)
            readings = [s for s in stored if (s.name, s.digest) == (file.name, file.reading.digest)]
            if not options.columns and any(reading.options.columns for reading in readings) and key not in corrected:
                continue  # a file stays as it was read, with the columns given then
            known = given[key][0] if key in given else sources.get(key)
            replaces = [*corrected.get(key, ()), *(reading.id for reading in readings if reading.id != key)]
            replaces += known.options.replaces if known and known.state == "adding" else []
            source = Source.of(file, replace(options, replaces=sorted(set(replaces))))
            if known and known.state in ("adding", "stored"):
                # An earlier path at which the file is no longer to be found is where it has moved from.
                paths = [path for path in known.paths if Path(path).exists()] + source.paths
                source = replace(known, paths=list(dict.fromkeys(paths)), options=source.options)
            elif not replaces and any(file.location in earlier.paths for earlier in stored):
                self.notes.append(
                    f"{file.name} has changed since it was last ingested, and what it gave then stays. "
                    "If this version corrects it, ingest it again with --replace."
                )
            given[key] = source, file
        if changed := [pair for key, pair in given.items() if pair[0] != sources.get(key)]:
            self._put([source for source, _ in changed], [file.record_ids for _, file in changed])
        self._store_files(staging, list(given.values()))

    def finish(self, staging: Staging) -> None:
        """Finish what a killed run left. A half-stored file is taken out if it is gone, or if the store refuses it."""
        sources = list_sources(self._store)
        self._take_out([source for source in sources if source.state == "removing"])
        for source in (source for source in sources if source.state == "adding"):
            files = []
            with suppress(InputError):
                files = staging.read([source.path], source.options.columns)
            if [source_id(file) for file in files] != [source.id]:
                self.notes.append(f"Undid the interrupted ingest of {source.path}, which has changed or gone.")
                self._drop_records([source])
                self._store.write(partial(Transaction.delete_unused, label="LitkgSource", ids=[source.id]))
            elif source.options.retries >= _MOST_RETRIES:
                self._give_up(source, f"litkg was stopped {source.options.retries + 1} times while storing it")
            else:
                self._retry(staging, source, files[0])

    def remove(self, sources: Sequence[tuple[Source, list[str]]]) -> None:
        """Take out files, each given with the paths that are to stay. A file with any such path stays."""
        changed = [replace(s, paths=left) if left else replace(s, state="removing") for s, left in sources]
        self._put(changed)
        self._take_out([source for source in changed if source.state == "removing"])

    def remove_papers(self, papers: Sequence[str]) -> None:
        for batch in transactions(self._store, papers, paper_weights(self._store)) if papers else ():
            self._sync(Request(remove=batch))

    def _store_files(self, staging: Staging, given: Sequence[tuple[Source, StagedFile]]) -> None:
        stored = {source.id: source for source in list_sources(self._store) if source.state == "stored"}
        replaced = {}
        for source, file in given:
            for earlier in (stored[key] for key in source.options.replaces if key in stored):
                self._correct([earlier], compare(self._store, staging, file, earlier).corrected)
                replaced[earlier.id] = replace(earlier, state="removing")
                self.notes.append(f"{file.name} has taken the place of {earlier}.")
        count, restore = 0, any(source.options.restore for source, _ in given)
        entries = (entry for _, file in given for entry in staging.entries(file))
        for batch in transactions(self._store, entries, record_weight):
            self._sync(Request(add=batch, restore=restore))
            log.info("Stored %s records", f"{(count := count + len(batch)):,}")
        self._put([*(replace(s, state="stored") for s, _ in given if s.state != "stored"), *replaced.values()])
        self._take_out(list(replaced.values()))

    def _retry(self, staging: Staging, source: Source, file: StagedFile) -> None:
        self._put([replace(source, options=replace(source.options, retries=source.options.retries + 1))])
        try:
            self._store_files(staging, [(source, file)])
        except StoreError as error:
            if isinstance(error, StoreBusy) or not self._store.answers():
                raise
            self._give_up(source, one_line(error))
        else:
            self.notes.append(f"Finished the interrupted ingest of {source.name}.")

    def _give_up(self, source: Source, cause: str) -> None:
        self.notes.append(f"Undid the ingest of {source.path}: {cause}")
        self._drop_records([source])
        self._put([replace(source, state="failed", options=replace(source.options, failure=cause))], [[]])

    def _read_again(self) -> None:
        """Clean the stored raw records as this version of litkg does. Their papers keep their ids and decisions."""
        sources = [source for source in list_sources(self._store) if source.state in ("adding", "stored")]
        held = {source.id: list(records_of(self._store, [source])) for source in sources}
        for source in sources:
            old = stored_entries(self._store, list(records_of(self._store, [source])))
            records = reread([orjson.loads(entry.raw_json) for entry in old], source.options.columns)
            pairs = ((entry.id, entry_of(record)) for entry, record in zip(old, records, strict=True) if record)
            changed = {record: entry for record, entry in pairs if entry.id != record}
            self._correct([s for s in sources if not changed.keys().isdisjoint(held[s.id])], changed)
            log.info("Read the stored records of %s again", source.name)

        def note(tx: Transaction) -> None:
            tx.set_state("reading", READING_VERSION)
            if sources:  # institutions and classes are derived with the rules
                tx.set_state("rules-applied", False)

        self._store.write(note)

    def _correct(self, sources: Sequence[Source], corrected: Mapping[str, Entry]) -> None:
        """Give these files new records in place of the old ones, by whose ids they are listed.

        A file's list changes in the same transaction, so that no paper is ever without a file that holds it.
        """
        if not corrected:
            return
        own = set(own_records(self._store, sources))

        def work(tx: Transaction, batch: dict[str, Entry]) -> SyncOutcome:
            lists = [[batch[old].id if old in batch else old for old in records_of(tx, [s])] for s in sources]
            put_sources(tx, sources, lists)
            dropped = own.intersection(batch) - {entry.id for entry in batch.values()}
            corrects = {entry.id: old for old, entry in batch.items()}
            return carry_out(tx, self._linker, Request(add=list(batch.values()), drop=dropped, corrects=corrects))

        for pairs in transactions(self._store, corrected.items(), lambda pair: 2 * record_weight(pair[1])):
            self.outcome.extend(self._store.write(partial(work, batch=dict(pairs))))

    def _sync(self, request: Request) -> None:
        self.outcome.extend(self._store.write(partial(carry_out, linker=self._linker, request=request)))

    def _put(self, sources: Sequence[Source], records: Sequence[Sequence[str]] = ()) -> None:
        if sources:
            self._store.write(partial(put_sources, sources=sources, records=records))

    def _take_out(self, sources: Sequence[Source]) -> None:
        self._drop_records(sources)
        # The node stays, so that the nightly flow does not take the file for a new one.
        self._put([replace(source, state="removed") for source in sources], [[]] * len(sources))

    def _drop_records(self, sources: Sequence[Source]) -> None:
        if not sources:
            return
        weight = paper_weights(self._store)
        records: Iterable[dict[str, str]] = (
            record
            for ids in transactions(self._store, own_records(self._store, sources))
            for record in self._store.nodes("LitkgRecord", ids, ["paper"])
        )
        for batch in transactions(self._store, records, lambda record: weight(record["paper"])):
            self._sync(Request(drop=[record["id"] for record in batch]))

"""Files that have been read and wait to be stored. Their records wait on disk, so that any number fit."""

import logging
import os
import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Self

from litkg.ingest.reading import read_files
from litkg.ingest.record import FileReading
from litkg.ingest.sync.batching import batches
from litkg.ingest.sync.entries import Entry, Fields, entry_of

log = logging.getLogger(__name__)

IN_MEMORY_BYTES = 200 << 20


def printable(path: Path | str) -> str:
    """A path as valid text. A zip file from Windows leaves names that are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")


@dataclass(frozen=True)
class StagedFile:
    reading: FileReading  # without its records, and with a `printable` path
    location: str  # the whole path
    record_ids: list[str]
    sample: Fields | None
    offsets: list[int]
    index_terms: int

    @property
    def name(self) -> str:
        return self.reading.path.name


class Staging:
    def __enter__(self) -> Self:
        self._spool = SpooledTemporaryFile(IN_MEMORY_BYTES)
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def read(self, paths: Sequence[Path | str], columns: Mapping[str, str]) -> list[StagedFile]:
        files = []
        for reading in read_files(paths, columns):
            log.info("Read %s: %s records", printable(reading.path), f"{len(reading.records) + len(reading.rejects):,}")
            ids, offsets = [], []
            for batch in batches(map(entry_of, reading.records), 1_000):
                ids += [entry.id for entry in batch]
                offsets.append(self._spool.seek(0, 2))
                pickle.dump(batch, self._spool)
            sample = entry_of(reading.records[0]).fields if reading.records else None
            terms = sum(len(record.index_terms) for record in reading.records)
            kept = replace(reading, path=Path(printable(reading.path)), records=[])
            files.append(StagedFile(kept, printable(reading.path.resolve()), ids, sample, offsets, terms))
        return files

    def entries(self, file: StagedFile) -> Iterator[Entry]:
        for offset in file.offsets:
            self._spool.seek(offset)
            yield from pickle.load(self._spool)  # only what `read` wrote: the file has no name

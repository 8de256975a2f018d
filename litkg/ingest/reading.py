"""Files and folders to clean records."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from litkg.errors import InputError
from litkg.ingest.cleaning.cleaner import Cleaner, Rejected, pick_fields
from litkg.ingest.formats.content import check_size, naming, read_bytes
from litkg.ingest.formats.fields import FIELDS, FieldMap
from litkg.ingest.formats.raw import RawRecord, Unreadable
from litkg.ingest.formats.readers import read_raw
from litkg.ingest.formats.vocabularies import header_key, vocabulary_of
from litkg.ingest.record import FileReading, RawFields, Record, Reject
from litkg.shards import map_shards

log = logging.getLogger(__name__)

# Raise this when the same raw record would be cleaned differently, so that stored records are read again.
READING_VERSION = 2

# Only for choosing among a folder's files, where PDFs and notes lie too. The format is told from the content.
EXPORT_SUFFIXES = frozenset(
    {"", ".csv", ".tsv", ".tab", ".txt", ".xls", ".xlsx", ".xlsm", ".ods", ".htm", ".html", ".gz", ".xz"}
    | {".ris", ".bib", ".bibtex", ".nbib", ".net", ".enw", ".ciw", ".isi", ".refworks", ".xml", ".json", ".jsonl"}
)
_HIDDEN = (".", "~$", "__MACOSX")  # ~$ marks the lock file of a workbook that is open in Excel


def find_files(paths: Iterable[Path | str]) -> list[Path]:
    """The files named, and the exports in and below the folders named, each once."""
    files: dict[Path, Path] = {}
    for path in (Path(name).expanduser() for name in paths):
        with naming(path):
            path.stat()
            for file in _exports_in(path) if path.is_dir() else [path]:
                files.setdefault(file.resolve(), file)
    return list(files.values())


def _exports_in(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: {error.strerror}")

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(_HIDDEN)]
        files += [Path(parent, name) for name in names if not name.startswith(_HIDDEN)]
    if others := sorted(file.name for file in files if file.suffix.lower() not in EXPORT_SUFFIXES):
        log.warning(
            "%s: passed over %d files that are not named as exports, such as %s", folder, len(others), others[0]
        )
    return sorted(file for file in files if file.suffix.lower() in EXPORT_SUFFIXES)


def file_digest(path: Path) -> str:
    """The `FileReading.digest` of a file, without reading its records."""
    with naming(path), path.open("rb") as file:
        check_size(path.stat().st_size)
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_files(paths: Iterable[Path | str], columns: Mapping[str, str] | None = None) -> Iterator[FileReading]:
    """Read files and folders. `columns` names the header of a field, in the files that have that header."""
    paths = list(paths)
    field_map = FieldMap(columns or {})
    files = find_files(paths)
    if paths and not files:
        raise InputError(f"{', '.join(map(str, paths))}: no exports in there")
    yield from map_shards("read file", partial(_read_named, field_map, Path.cwd()), files)


def check_columns_found(columns: Mapping[str, str], used: Iterable[Mapping[str, list[str]]]) -> None:
    """Refuse a mistyped `--column`: one whose header is in no reading's `columns`."""
    found = {header_key(header) for mapping in used for headers in mapping.values() for header in headers}
    for field, header in columns.items():
        if header_key(header) not in found:
            raise InputError(f"--column {field}={header}: no file has values under that header")


def _read_named(field_map: FieldMap, folder: Path, path: Path) -> FileReading:
    """A worker has another current folder, and messages should name the file as the user did."""
    with naming(path):
        return _read_file(path, read_bytes(folder / path), field_map)


def _read_file(path: Path, data: bytes, field_map: FieldMap) -> FileReading:
    raw = read_raw(data, field_map.header_score)
    if not raw.records:
        raise Unreadable(f"it holds no records (read as {raw.format})")
    headers = _headers(raw.records)
    columns = field_map.columns(headers)
    if "title" not in columns and not all(record.problem for record in raw.records):
        raise Unreadable(f"no record has a title (read as {raw.format})")
    cleaner, results = _clean(raw.records, field_map)
    records, rejects = [], []
    for record, result in zip(raw.records, results, strict=True):
        if isinstance(result, Record):
            records.append(result)
        else:
            source = f"{path} [{record.sheet}]" if record.sheet else str(path)
            rejects.append(Reject(source, record.row, result, record.fields))
    fields = {*FIELDS, *(["publisher"] if any(record.type == "thesis" for record in records) else [])}
    used = {field: list(chain(*groups)) for field, groups in columns.items() if field in fields}
    return FileReading(
        path=path,
        digest=hashlib.sha256(data).hexdigest(),
        format=raw.format,
        columns=used,
        unused=[header for header in headers if not any(header in names for names in used.values())],
        separators={field: mark for field, mark in cleaner.separators().items() if field in used},
        notes=raw.notes + cleaner.notes(),
        records=records,
        rejects=rejects,
    )


def reread(raws: Sequence[RawFields], columns: Mapping[str, str]) -> list[Record | None]:
    """Clean the stored raw records of one file again, as this version of litkg reads them.

    `columns` is the `--column` choice with which the file was read. The result has one item for each raw record:
    the record, with its place in `raws` (from 1) as its row, or None if it would now be rejected.
    """
    records = [RawRecord(row, fields) for row, fields in enumerate(raws, 1)]
    _, results = _clean(records, FieldMap(columns))
    return [result if isinstance(result, Record) else None for result in results]


def _headers(records: Sequence[RawRecord]) -> list[str]:
    """The headers or tags that hold values. A broken record's may be of no format, so they count only if all are."""
    whole = [record for record in records if not record.problem] or records
    return list({header: None for record in whole for header in record.fields})


def _clean(records: Sequence[RawRecord], field_map: FieldMap) -> tuple[Cleaner, list[Record | str]]:
    """Each raw record as a clean one, or as the reason why it is rejected."""
    headers = _headers(records)
    columns = field_map.columns(headers)
    rows = [pick_fields(record, columns) for record in records]
    cleaner = Cleaner(rows, vocabulary_of(headers), field_map.may_mix_terms(columns))
    results: list[Record | str] = []
    for record, fields in zip(records, rows, strict=True):
        try:
            results.append(cleaner.clean(record, fields))
        except Rejected as reason:
            results.append(str(reason))
    return cleaner, results

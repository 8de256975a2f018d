"""Files and folders to clean records."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from litkg.errors import InputError
from litkg.ingest.cleaning.cleaner import Cleaner, Rejected, pick_fields
from litkg.ingest.formats.content import check_size, naming, read_bytes
from litkg.ingest.formats.fields import FieldMap, header_key
from litkg.ingest.formats.raw import Unreadable
from litkg.ingest.formats.readers import read_raw
from litkg.ingest.record import FileReading, Reject
from litkg.shards import map_shards

log = logging.getLogger(__name__)

# Only for choosing among a folder's files, where PDFs and notes lie too. The format is told from the content.
EXPORT_SUFFIXES = frozenset(
    {"", ".csv", ".tsv", ".tab", ".txt", ".xls", ".xlsx", ".xlsm", ".ods", ".htm", ".html", ".gz", ".xz"}
    | {".ris", ".bib", ".bibtex", ".nbib", ".net", ".enw", ".ciw", ".isi", ".refworks"}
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
    digest = hashlib.sha256(data).hexdigest()
    raw = read_raw(data, field_map.header_score)
    if not raw.records:
        raise Unreadable(f"it holds no records (read as {raw.format})")
    headers = list({header: None for record in raw.records for header in record.fields})
    columns = field_map.columns(headers, raw.vocabulary)
    if "title" not in columns and not all(record.problem for record in raw.records):
        raise Unreadable(f"no record has a title (read as {raw.format})")
    rows = [pick_fields(record, columns) for record in raw.records]
    cleaner = Cleaner(rows)
    records, rejects = [], []
    for record, fields in zip(raw.records, rows, strict=True):
        try:
            records.append(cleaner.clean(record, fields))
        except Rejected as reason:
            source = f"{path} [{record.sheet}]" if record.sheet else str(path)
            rejects.append(Reject(source, record.row, str(reason), record.fields))
    if not any(record.type == "thesis" for record in records):
        columns.pop("publisher", None)
    used = {field: [header for group in groups for header in group] for field, groups in columns.items()}
    return FileReading(
        path=path,
        digest=digest,
        format=raw.format,
        columns=used,
        unused=[header for header in headers if not any(header in names for names in used.values())],
        separators={field: mark for field, mark in cleaner.separators().items() if field in used},
        notes=raw.notes + cleaner.notes(),
        records=records,
        rejects=rejects,
    )

"""A whole library in one file, and back into an empty store of either kind."""

import json
import secrets
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile, ZipFile, is_zipfile

from pydantic import BaseModel, Field

from litkg import versions
from litkg.errors import InputError, StoreError
from litkg.files import replacing
from litkg.runs.folder import draft_run, run_ids, runs_folder
from litkg.runs.history import needed_runs, read_history
from litkg.settings import Settings
from litkg.store.archive import is_empty, read_graph, write_graph
from litkg.store.opening import open_for_restore
from litkg.summary import Summary

if TYPE_CHECKING:
    from litkg.library import Library

_MANIFEST = "litkg-backup.json"


class _Manifest(BaseModel):
    format: int = versions.BACKUP.version
    graph_format: int = versions.GRAPH.version
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    graph_id: str
    counts: dict[str, int]
    runs: list[str]


class BackupSummary(Summary):
    path: Path
    restored: bool
    created: datetime
    counts: dict[str, int]  # of nodes and edges, by label and type
    runs: list[str]
    missing_runs: list[str] = []  # published ones whose folders this machine lacks

    def lines(self) -> list[str]:
        done = f"Restored the backup of {self.created.astimezone():%Y-%m-%d %H:%M} from" if self.restored else "Wrote"
        lines = [f"{done} {self.path}. Papers: {self.counts['Paper']:,}. Runs: {', '.join(self.runs) or 'none'}."]
        return lines + [f"Run {run} is not in it, as this machine lacks its folder." for run in self.missing_runs]


def backup(library: "Library", path: Path | str) -> BackupSummary:
    """Write the graph with its records, rules and decisions, the published run and the one before it, to one file."""
    path, settings = Path(path), _own_graph(library)
    if path.is_file() and path.stat().st_size and not _is_backup(path):
        raise InputError(f"{path} is not an earlier backup: give another name, or delete the file first")
    # The writer's lease keeps the graph and the runs as they are meanwhile.
    with library.store(write=True) as store, replacing(path, durable=True) as draft, ZipFile(draft, "w") as archive:
        needed = needed_runs(read_history(store))
        runs = [run for run in run_ids(settings) if run in needed]
        manifest = _Manifest(graph_id=store.graph_id, counts=write_graph(store, archive), runs=runs)
        for file in (file for run in runs for file in sorted((runs_folder(settings) / run).rglob("*"))):
            if file.is_file():
                archive.write(file, file.relative_to(settings.home).as_posix())
        archive.writestr(_MANIFEST, manifest.model_dump_json(indent=2))
    missing = sorted(needed.difference(runs))
    return BackupSummary(store=store.name, path=path, restored=False, missing_runs=missing, **dict(manifest))


def restore(library: "Library", path: Path | str) -> BackupSummary:
    """Put a backup into a store that holds no graph of litkg's, and its runs into the home."""
    path, settings = Path(path), _own_graph(library)
    with _opened(path) as (archive, manifest), open_for_restore(settings, manifest.graph_id) as store:
        graph = store.state("graph") or {}
        if graph.get("restoring") != manifest.id and not is_empty(store):
            what = "part of another backup" if graph.get("restoring") else "a graph"
            raise StoreError(f"the store ({store.name}) already holds {what}: restore into a new home or database")
        started = {"id": manifest.graph_id, "format": versions.GRAPH.version, "restoring": manifest.id}
        store.write(lambda tx: tx.set_state("graph", started))
        for run in sorted(set(manifest.runs).difference(run_ids(settings))):
            _restore_run(archive, run, settings)
        read_graph(store, archive)
    return BackupSummary(store=store.name, path=path, restored=True, **dict(manifest))


def _own_graph(library: "Library") -> Settings:
    if library.settings.existing:
        raise InputError("an attached graph holds litkg's decisions too, so back it up with Neo4j's own tools")
    return library.settings


def _is_backup(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return _MANIFEST in archive.namelist()


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, _Manifest]]:
    """The whole file is checked first, so that a damaged one changes nothing."""
    path.stat()
    damaged = InputError(f"{path} is not a backup of litkg's, or is damaged or cut short")
    try:
        archive = ZipFile(path)
        stored = json.loads(archive.read(_MANIFEST))
        versions.BACKUP.check(stored["format"], path)
        manifest, is_whole = _Manifest.model_validate(stored), archive.testzip() is None
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error) as error:
        raise damaged from error
    versions.GRAPH.check(manifest.graph_format, f"the graph in {path}")
    if not is_whole or not all(run.replace("-", "").isalnum() for run in manifest.runs):
        raise damaged
    with archive:
        yield archive, manifest


def _restore_run(archive: ZipFile, run: str, settings: Settings) -> None:
    with draft_run(settings) as draft:
        archive.extractall(draft.path, [name for name in archive.namelist() if name.startswith(f"runs/{run}/")])
        (draft.path / "runs" / run).rename(runs_folder(settings) / run)

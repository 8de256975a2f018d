"""A run's folder: written under a hidden name, sealed by a rename, and not changed after."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from litkg.errors import RunError
from litkg.files import replacing
from litkg.model.links import LinkKind
from litkg.model.metrics.figures import Figures
from litkg.settings import Settings
from litkg.versions import RUN

if TYPE_CHECKING:
    import pandas as pd

VECTORS_FILE = "vectors.npy"
_LIBRARIES = {"litkg", "torch", "dgl", "numpy", "scipy", "pandas", "xgboost", "xgboost-cpu", "rjieba", "opencc"}


class Manifest(BaseModel):
    """run.json."""

    format: int = RUN.version
    id: str
    created: datetime
    settings: dict[str, Any]
    versions: dict[str, str]
    fingerprint: str  # of the facts that the run saw
    subset: dict[str, Any] | None  # None if the run covers the whole graph
    language: str
    model_run: str  # the run that trained the model
    trained_papers: int
    link_settings: str = ""  # a digest of the settings and decisions, beside the facts, that its links follow from


@dataclass(frozen=True)
class Run:
    path: Path
    manifest: Manifest

    @property
    def id(self) -> str:
        return self.manifest.id

    def language(self, settings: Settings) -> str:
        """Of reasons and the report: the one that the settings name, or else the run's own."""
        return self.manifest.language if settings.language == "auto" else settings.language

    def figures(self) -> Figures:
        with _reading(self.path / "figures.json") as path:
            return Figures.model_validate_json(path.read_bytes())

    def papers(self) -> "pd.DataFrame":
        return self._table("papers.parquet")

    def links(self, kind: LinkKind) -> "pd.DataFrame":
        """The table of one kind. It is empty if the release that made the run did not have that kind."""
        if not kind.paper_by_paper and self.manifest.format < RUN.version and not self.has(kind.table_file):
            return kind.no_links().assign(run="")
        rows = self._table(kind.table_file)
        return rows if "why" in rows else rows.assign(why="")  # classes have no reasons in format 1

    def has(self, name: str) -> bool:
        return (self.path / name).is_file()

    def heldout(self, kind: LinkKind) -> "pd.DataFrame":
        return self._table(kind.heldout_file)

    def add_file(self, name: str, text: str) -> Path:
        """Add what is known only after publishing, such as the report."""
        with replacing(self.path / name) as draft:
            draft.write_text(text, encoding="utf-8")
        return self.path / name

    def _table(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        with _reading(self.path / name) as path:
            return pd.read_parquet(path)


@dataclass(frozen=True)
class Draft:
    """A run being written. Put its files in `path`, then seal it."""

    id: str
    path: Path
    settings: Settings

    def seal(
        self,
        *,
        fingerprint: str,
        language: str,
        trained_papers: int,
        subset: dict[str, Any] | None = None,
        model_run: str | None = None,
        link_settings: str = "",
    ) -> Run:
        manifest = Manifest(
            id=self.id,
            created=datetime.now(UTC),
            settings=self.settings.model_dump(mode="json", exclude={"neo4j_password"}),
            versions=_library_versions(),
            fingerprint=fingerprint,
            subset=subset or None,
            language=language,
            model_run=model_run or self.id,
            trained_papers=trained_papers,
            link_settings=link_settings,
        )
        (self.path / "run.json").write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
        for file in filter(Path.is_file, self.path.rglob("*")):
            with file.open("rb+") as written:  # on the disk before the graph can name this run
                os.fsync(written.fileno())
        return Run(self.path.rename(runs_folder(self.settings) / self.id), manifest)


def runs_folder(settings: Settings) -> Path:
    return settings.home / "runs"


@contextmanager
def draft_run(settings: Settings) -> Iterator[Draft]:
    """A hidden folder for a new run, which is deleted unless it is sealed."""
    now = datetime.now(UTC)
    run_id = f"r{now:%Y%m%d-%H%M%S}-{now.microsecond:05x}"  # sorts by time
    path = runs_folder(settings) / f".{run_id}"
    try:
        _clear_dead_drafts(runs_folder(settings))
        with _claimed(path):
            path.mkdir()
            yield Draft(run_id, path, settings)
    except OSError as error:
        raise RunError(f"cannot write the run in {path.parent}: {error.strerror or error}") from error


def run_ids(settings: Settings) -> list[str]:
    """The sealed runs in this home, oldest first."""
    return sorted(path.parent.name for path in runs_folder(settings).glob("r*/run.json"))


def open_run(settings: Settings, run_id: str) -> Run:
    if run_id not in run_ids(settings):
        raise RunError(
            f"run {run_id} is not in {runs_folder(settings)}: `litkg runs` lists the runs here, "
            "and one from another machine can be copied into that folder"
        )
    with _reading(runs_folder(settings) / run_id / "run.json") as path:
        stored = json.loads(path.read_bytes())
        RUN.check(stored["format"], f"run {run_id}")
        return Run(path.parent, Manifest.model_validate(stored))


def latest_run(settings: Settings) -> Run:
    if not (ids := run_ids(settings)):
        raise RunError(f"there is no run in {runs_folder(settings)}: `litkg enrich` or `litkg train` makes one")
    return open_run(settings, ids[-1])


def delete_run(settings: Settings, run_id: str) -> None:
    hidden = runs_folder(settings) / f".{run_id}"
    with _claimed(hidden):
        (runs_folder(settings) / run_id).rename(hidden)  # so that half a run is never seen


@contextmanager
def _claimed(hidden: Path) -> Iterator[None]:
    """Hold a hidden folder's lock, and delete what is left of the folder at the end."""
    lock = hidden.with_suffix(".lock")
    with FileLock(lock, blocking=False):
        try:
            yield
        finally:
            shutil.rmtree(hidden, ignore_errors=True)
            with suppress(OSError):
                lock.unlink()


def _clear_dead_drafts(folder: Path) -> None:
    for hidden in filter(Path.is_dir, folder.glob(".r*")):
        with suppress(Timeout), _claimed(hidden):
            pass


@contextmanager
def _reading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise RunError(f"{path} is missing or damaged ({str(error).splitlines()[0]})") from error


def _library_versions() -> dict[str, str]:
    found = {}
    for name in sorted(_LIBRARIES):
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found

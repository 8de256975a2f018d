"""Keeps `--out` from overwriting people's work, while a script may write its own output again and again."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from litkg.errors import InputError
from litkg.store import NoGraph
from litkg.text.spelling import make_id

if TYPE_CHECKING:
    from litkg.library import Library

_ADVICE = "give another name, or delete the file first"


@contextmanager
def output(library: "Library", path: Path, columns: Collection[str] = (), mark: str = "") -> Iterator[None]:
    """Write `path` inside this block. It is checked first, and afterwards noted as litkg's own, to be replaced freely.

    An output of another home is known too: a table by its `columns`, and any other file by a `mark` near its start.
    """
    check_output(library, path, columns, mark)
    yield
    if library.settings.home.is_dir():  # a query on Neo4j needs no home, and leaves none behind
        receipt = _receipt(library, path)
        with suppress(OSError):  # the output is written, and a missing receipt loses nothing
            receipt.parent.mkdir(exist_ok=True)
            receipt.write_text(_digest(path))


def check_output(library: "Library", path: Path, columns: Collection[str] = (), mark: str = "") -> None:
    """Refuse to replace a file that litkg reads, or one that holds anything which litkg did not write or store."""
    if not path.is_file() or not path.stat().st_size:
        return
    digest, receipt = _digest(path), _receipt(library, path)
    _refuse_input(library, path, digest)
    written = receipt.read_text() if receipt.is_file() else None
    if digest == written or (written is None and mark and mark.encode() in _start(path)):
        return
    header = _header(path) if columns else set()
    if "decision" in header:
        _refuse_open_decisions(library, path)
    # Without a receipt, as from another home, only the columns show that this is an earlier output of the same kind.
    if not (header and header <= set(columns) and (written is None or "decision" in header)):
        cause = "has been changed since litkg wrote it" if written else "is not an earlier output of this command"
        raise InputError(f"{path} {cause}: {_ADVICE}")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def _receipt(library: "Library", path: Path) -> Path:
    return library.settings.home / "outputs" / make_id("", repr(str(path.resolve())))


def _refuse_input(library: "Library", path: Path, digest: str) -> None:
    for name, value in library.settings:
        if isinstance(value, Path) and value.resolve() == path.resolve():
            raise InputError(f"{path} is the file of the setting `{name}`: give another name")
    sources = []
    with suppress(NoGraph), library.store() as store:
        sources = store.nodes("LitkgSource", properties=["digest", "state"])
    if any(source["digest"] == digest and source["state"] != "removed" for source in sources):
        raise InputError(f"{path} is a file that was ingested: give another name")


def _header(path: Path) -> set[str]:
    from litkg.ingest.tables import read_table

    with suppress(InputError):
        for _, cells in read_table(path)[:1]:
            return set(filter(None, cells))
    return set()


def _refuse_open_decisions(library: "Library", path: Path) -> None:
    from litkg.runs.review import match, read_sheet

    with library.store() as store:
        review = match(store, library.settings, read_sheet(path))
    if rows := review.rows_not_stored():
        raise InputError(
            f"{path} has decisions that were not handed in ({len(rows):,}, from row {rows[0]}): "
            f"run `litkg review {path}`, or {_ADVICE}"
        )

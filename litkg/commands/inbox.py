"""Ingesting what is new in the inbox folder."""

import logging
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import BeforeValidator

from litkg.commands.ingest import ingest
from litkg.errors import InputError, StoreBusy, StoreError, one_line
from litkg.ingest.reading import file_digest, find_files, read_files
from litkg.ingest.staging import printable
from litkg.ingest.summaries import IngestSummary
from litkg.ingest.sync.sources import list_sources
from litkg.settings import Settings
from litkg.store import Store
from litkg.store.records import known_digests
from litkg.summary import Summary

if TYPE_CHECKING:
    from litkg.library import Library

log = logging.getLogger(__name__)

_Shown = Annotated[Path, BeforeValidator(printable)]


class InboxSummary(Summary):
    inbox: Path
    new_files: list[_Shown]
    still_copying: list[_Shown]
    unreadable: dict[_Shown, str]
    ingest: IngestSummary

    def problems(self) -> list[str]:
        waiting = [f"Left for the next run, as it is still being copied: {path}" for path in self.still_copying]
        return waiting + [f"Not read: {reason}" for reason in self.unreadable.values()]

    def lines(self) -> list[str]:
        return [
            *(self.ingest.lines() if self.new_files or self.ingest.notes else [f"Nothing new in {self.inbox}"]),
            *self.problems(),
        ]


def ingest_inbox(library: "Library") -> InboxSummary:
    """Ingest the inbox's files whose content is new. One that cannot be read is reported, and holds up no other."""
    settings = library.settings
    with library.store(write=True) as store:
        known = known_digests(store)
        settled, still_copying = _settle(_files_in(settings.inbox), settings.nightly.settle_seconds)
        new_files, unreadable = [], {}
        for path in settled:
            try:
                if (digest := file_digest(path)) not in known:
                    list(read_files([path], settings.columns))
                    known.add(digest)
                    new_files.append(path)
            except (InputError, OSError) as error:
                unreadable[path] = one_line(error)
        try:
            ingested = ingest(library, new_files, create=False, corrections=True)
        except StoreError as error:
            if isinstance(error, StoreBusy) or not new_files or not store.answers():
                raise
            # The store has refused one of the files. Finishing goes through them one by one.
            ingested = ingest(library, create=False)
        given_up = {source.digest: source for source in list_sources(store) if source.state == "failed"}
        for path in settled if given_up else ():
            if path not in unreadable and (source := given_up.get(file_digest(path))):
                unreadable[path] = f"{path}: {source.options.failure}. `litkg ingest` with its name tries again"
        summary = InboxSummary(
            store=store.name,
            inbox=settings.inbox,
            new_files=new_files,
            still_copying=still_copying,
            unreadable=unreadable,
            ingest=ingested,
        )
    for problem in summary.problems():
        log.warning(problem)
    return summary


def nothing_ingested(store: Store, settings: Settings) -> Summary:
    """The summary of a night's ingest where nothing is new."""
    ingested = IngestSummary(store=store.name, attached=bool(settings.existing))
    if settings.existing:
        return ingested
    return InboxSummary(
        store=store.name, inbox=settings.inbox, new_files=[], still_copying=[], unreadable={}, ingest=ingested
    )


def _files_in(inbox: Path) -> list[Path]:
    if not inbox.is_dir():
        raise InputError(f"the inbox {inbox} is not a folder: make it, or name another with the setting `inbox`")
    return find_files([inbox])


def _last_change(path: Path) -> tuple[float, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return max(status.st_mtime, status.st_ctime), status.st_size  # a copy may keep its original's mtime


def _settle(paths: list[Path], seconds: float) -> tuple[list[Path], list[Path]]:
    """The files that have been left alone for `seconds`, waiting that long if need be, and the files that have not."""
    before = {path: _last_change(path) for path in paths}
    newest = max((change[0] for change in before.values() if change), default=0)
    if (wait := min(seconds, newest + seconds - time.time())) > 0:
        log.info("Waiting %.0f s in case a file is still being copied", wait)
        time.sleep(wait)
    changing = {path for path in paths if _last_change(path) != before[path]}
    return [path for path in paths if path not in changing], sorted(changing)

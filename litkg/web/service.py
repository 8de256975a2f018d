"""The server's state, and the thread that applies decisions and takes up a changed graph."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from litkg.errors import LitkgError, StoreBusy, one_line
from litkg.library import Library
from litkg.memory import release_unused
from litkg.runs import journal
from litkg.runs.history import read_history
from litkg.runs.journal import ReviewEntry, Verdict
from litkg.store.home import activity
from litkg.store.migrations import is_outdated
from litkg.web.edition import Edition
from litkg.web.job import NightJob
from litkg.web.queue import ReviewQueue
from litkg.web.suggesting import Suggester

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1.0
# Applying decisions and loading the graph again slow the pages for a moment, so both wait for a pause in the work.
_PAUSE_SECONDS, _LONGEST_WAIT_SECONDS = 3.0, 120.0


class Service:
    def __init__(self, library: Library) -> None:
        self.library, self.settings = library, library.settings
        self.suggester, self.job = Suggester(), NightJob(library.settings)
        self._deciding, self._refreshing, self._stopped = threading.Lock(), threading.Lock(), threading.Event()
        self._seen: object = None
        self._last_decision, self._waiting_since = 0.0, time.monotonic()
        self._may_be_pending = True
        with library.store() as store:
            outdated = is_outdated(store.state("graph"))
        if outdated:  # the first write gives the graph its journal
            with suppress(StoreBusy), library.store(write=True):
                pass
        self._take_up(Edition(library))
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    @property
    def edition(self) -> Edition:
        """The queue holds it, so that one assignment replaces both and no request sees them apart."""
        return self.queue.edition

    def close(self) -> None:
        self._stopped.set()
        self._watcher.join()
        self.suggester.close()

    def decide(self, proposed: Sequence[tuple[ReviewEntry, Verdict | None]]) -> list[ReviewEntry]:
        """When this returns, the decisions are in the database."""
        with self._deciding, self.library.store() as store:
            standing = journal.enter(store, proposed)
            self.queue.note(entry for entry in standing if entry.reviewer)
            if not self._may_be_pending:
                self._may_be_pending, self._waiting_since = True, time.monotonic()
            self._last_decision = time.monotonic()
        return standing

    def refresh(self) -> None:
        """Take up what has changed, unless a run is still writing."""
        with self._refreshing:
            seen = activity(self.settings)
            if seen is not None and seen == self._seen:
                return
            with self.library.store() as store:
                if store.writer():
                    return
                current = read_history(store).current
                is_same = (store.revision(), current.run if current else None) == (
                    self.edition.revision,
                    self.edition.run,
                )
            if not is_same:
                self._take_up(Edition(self.library))
            self._seen = seen

    def _take_up(self, edition: Edition) -> None:
        with self._deciding, self.library.store() as store:
            self.queue = ReviewQueue(edition, journal.entries(store))
        self.suggester.use(edition)
        release_unused()

    def _apply_decisions(self) -> None:
        with self._deciding:
            self._may_be_pending = False
        try:
            done = self.library.apply_decisions()
        except LitkgError:
            self._may_be_pending = True
            raise
        self.queue.note(done)

    def _watch(self) -> None:
        trouble = ""
        while not self._stopped.wait(_LOOK_SECONDS):
            now = time.monotonic()
            is_overdue = self._may_be_pending and now - self._waiting_since > _LONGEST_WAIT_SECONDS
            if now - self._last_decision < _PAUSE_SECONDS and not is_overdue:
                continue
            try:
                with suppress(StoreBusy):
                    if self._may_be_pending:
                        self._apply_decisions()
                self.refresh()
                trouble = ""
            except Exception as error:  # the pages go on with what they have, and the next look tries again
                if trouble != (trouble := one_line(error)):
                    log.warning("The pages are not being updated: %s", trouble)

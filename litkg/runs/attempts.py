"""How the last enrichment ended.

The record is kept twice. The database's is seen by every machine, and the home's can be written during an outage.
The home also keeps the last night's record apart, since an `enrich` by hand says nothing about the schedule.
"""

import os
import platform
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import psutil
from pydantic import BaseModel, Field, ValidationError

from litkg.errors import LitkgError
from litkg.files import replacing
from litkg.settings import Settings
from litkg.store import Store

LAST_ATTEMPT = "last-attempt"
_NIGHT = "last-night"


def _now() -> datetime:
    return datetime.now(UTC)


class Attempt(BaseModel):
    format: Literal[1] = 1
    flow: str
    outcome: Literal["running", "succeeded", "failed", "died"] = "running"
    detail: str = ""
    run: str | None = None  # the run that it made
    flow_run: str | None = None  # Prefect's id of it
    started: datetime = Field(default_factory=_now)
    updated: datetime = Field(default_factory=_now)
    host: str = Field(default_factory=platform.node)
    process: int = Field(default_factory=os.getpid)

    @property
    def went_wrong(self) -> bool:
        return self.outcome in ("failed", "died")


class Journal:
    """Keeps the record of one attempt. Failing to write it never hides the attempt's own result."""

    def __init__(self, settings: Settings, attempt: Attempt) -> None:
        self.attempt = attempt
        self.store: Store | None = None  # set once the lease is held
        self._home = settings.home

    def note(self, **changes: Any) -> None:
        self.attempt = self.attempt.model_copy(update={**changes, "updated": _now()})
        _write(self._home, self.attempt)
        if self.store:
            with suppress(LitkgError):
                self.store.write(lambda tx: tx.set_state(LAST_ATTEMPT, self.attempt.model_dump(mode="json")))


def last_attempt(settings: Settings, store: Store | None) -> Attempt | None:
    """The later of the two records."""
    records = [at_home] if (at_home := _read(settings.home, LAST_ATTEMPT)) else []
    if store and (stored := store.state(LAST_ATTEMPT)):
        records.append(Attempt.model_validate(stored))
    last = max(records, key=lambda attempt: attempt.updated, default=None)
    if last and last.outcome == "running" and not _is_alive(last, store):
        return last.model_copy(update={"outcome": "died"})
    return last


def last_night_started(home: Path) -> datetime | None:
    """When the last night that used this home began, however it ended."""
    night = _read(home, _NIGHT)
    return night.started if night else None


def note_failed_start(home: Path, started: datetime, cause: str) -> None:
    """Record a night that failed before its flow could, unless a flow has kept its own record since `started`."""
    last = _read(home, LAST_ATTEMPT)
    if not home.is_dir() or (last and last.started >= started):
        return
    failed = Attempt(flow="nightly", outcome="failed", detail=cause, started=started)
    if last and last.outcome != "succeeded":  # the next night must still find what it left
        failed = failed.model_copy(update={"run": last.run, "flow_run": last.flow_run})
    _write(home, failed)


def _read(home: Path, name: str) -> Attempt | None:
    try:
        return Attempt.model_validate_json((home / f"{name}.json").read_bytes())
    except (OSError, ValidationError):
        return None


def _write(home: Path, attempt: Attempt) -> None:
    for name in (LAST_ATTEMPT, _NIGHT) if attempt.flow == "nightly" else (LAST_ATTEMPT,):
        with suppress(LitkgError), replacing(home / f"{name}.json") as draft:
            draft.write_text(attempt.model_dump_json(), encoding="utf-8")


def _is_alive(attempt: Attempt, store: Store | None) -> bool:
    if store and store.writer():
        return True
    try:  # before it takes the lease, only its own machine can tell
        process = psutil.Process(attempt.process)
        same = attempt.host == platform.node() and process.create_time() <= attempt.started.timestamp() + 1
        return same and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False

"""The writer's lease: one node in the database, which every write transaction checks before it commits."""

import logging
import os
import platform
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from litkg.errors import StoreBusy, StoreError
from litkg.store.backend import Backend, Cursor, Execute, Result, Row, as_rows

log = logging.getLogger(__name__)

NODE = "(lease:LitkgLease {id: 'lkl_writer'})"
_BRIEF, _PATIENCE_SECONDS = "applying decisions: ", 600


class _BrieflyBusy(StoreBusy):
    pass


def _ask(backend: Backend) -> str:
    left = f"lease.seconds - ({backend.now} - lease.renewed) / 1000.0"
    return f"MATCH {NODE} WHERE lease.holder <> '' RETURN lease.holder AS holder, lease.who AS who, {left} AS seconds"


def _life_sign(home: Path, holder: str) -> Path:
    return home / "writers" / f"{holder}.lock"


def _is_dead(home: Path, holder: str) -> bool:
    """A writer from this home keeps a file locked, so its death shows at once. Others must let their lease run out."""
    if not (sign := _life_sign(home, holder)).exists():
        return False
    with suppress(Timeout), FileLock(sign, blocking=False, preserve_lock_file=True):
        return True
    return False


def _live(home: Path, answer: Result) -> Row | None:
    return next((row for row in as_rows(answer) if row["seconds"] > 0 and not _is_dead(home, row["holder"])), None)


def current_writer(backend: Backend, home: Path) -> str | None:
    lease = _live(home, backend.read(_ask(backend), {}))
    return str(lease["who"]) if lease else None


class Lease:
    """Held from entry to exit, and renewed by a thread in between."""

    def __init__(self, backend: Backend, home: Path, seconds: float, brief: bool = False) -> None:
        """Other writers wait for a `brief` one, where they would refuse to start beside any other."""
        self._who = f"{_BRIEF * brief}process {os.getpid()} on {platform.node()}"
        self.holder = secrets.token_hex(8)
        self._backend = backend
        self._home = home
        self._seconds = seconds
        self._sign = FileLock(_life_sign(home, self.holder), thread_local=False, preserve_lock_file=True)
        self._ended = threading.Event()
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)

    def __enter__(self) -> "Lease":
        try:
            self._sign.acquire()
        except OSError as error:
            raise StoreError(f"cannot write in the home {self._home}: {error.strerror}") from error
        try:
            for former in self._take_in_turn():
                _life_sign(self._home, former).unlink(missing_ok=True)
        except BaseException as error:
            self._drop_sign(unlink=isinstance(error, StoreBusy))
            raise
        self._renewer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._renewer.join()
        released = False
        try:
            with suppress(StoreError):  # the unlocked file then tells the next writer that this one has ended
                self._backend.write(self._release, self.holder)
                released = True
        finally:
            self._drop_sign(unlink=released)

    def check(self, cursor: Cursor) -> None:
        """Renew the lease or fail the transaction. The write locks the node, so nobody takes over before the commit."""
        cursor.run(f"MATCH {NODE} SET lease.renewed = {self._backend.now}", {})
        self.confirm(cursor.run)

    def confirm(self, run: Execute) -> None:
        if [row[0] for row in run(f"MATCH {NODE} RETURN lease.holder", {})[1]] != [self.holder]:
            raise StoreBusy("this run stalled and another took over the writer's lease, so it writes no more")

    def _take_in_turn(self) -> list[str]:
        def take() -> list[str]:
            for former in self._unless_held(self._backend.read(_ask(self._backend), {})):
                self._backend.evict(former)
            return self._backend.write(self._take, self.holder)

        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with suppress(_BrieflyBusy):
                return take()
            time.sleep(0.3)
        return take()

    def _unless_held(self, answer: Result) -> list[str]:
        """The holder, if any, whose lease is there to be taken."""
        if lease := _live(self._home, answer):
            raise (_BrieflyBusy if lease["who"].startswith(_BRIEF) else StoreBusy)(
                f"another run is writing ({lease['who']}); if it has died, its lease ends in {lease['seconds']:.0f} s"
            )
        return [row["holder"] for row in as_rows(answer)]

    def _take(self, cursor: Cursor) -> list[str]:
        cursor.run(f"MERGE {NODE} SET lease.seconds = lease.seconds", {})  # lock it before reading it
        former = self._unless_held(cursor.run(_ask(self._backend), {}))
        cursor.run(
            f"MATCH {NODE} SET lease.holder = $holder, lease.who = $who, lease.seconds = $seconds, "
            f"lease.renewed = {self._backend.now}",
            {"holder": self.holder, "who": self._who, "seconds": self._seconds},
        )
        return former

    def _release(self, cursor: Cursor) -> None:
        self.check(cursor)
        cursor.run(f"MATCH {NODE} SET lease.holder = ''", {})

    def _keep_renewing(self) -> None:
        while not self._ended.wait(self._seconds / 4):
            try:
                self._backend.write(self.check, self.holder)
            except StoreError as error:  # the next write reports it, if it lasts
                log.debug("The lease was not renewed: %s", error)

    def _drop_sign(self, unlink: bool) -> None:
        self._sign.release()
        if unlink:
            Path(self._sign.lock_file).unlink(missing_ok=True)

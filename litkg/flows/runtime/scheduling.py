"""`litkg schedule`: a Prefect server, the deployments and a worker on this machine, until a signal stops them."""

import logging
import os
import platform
import signal
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from litkg.errors import InputError, PrefectError, one_line
from litkg.flows.runtime.client import LocalServer, client_of, prefect_folder, reaching_prefect, server_is_configured
from litkg.library import Library
from litkg.runs.timetable import expect_nights
from litkg.settings import Settings, as_variables

log = logging.getLogger(__name__)

_PREFECT = [sys.executable, "-P", "-m", "prefect", "--no-prompt"]
_REVIEW_SECONDS = 15
_STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class _Stopped(BaseException):
    pass


def serve(settings: Settings, with_pages: bool = False) -> None:
    """Return after a signal, or raise PrefectError if the server or the worker ends by itself."""
    with Library(settings) as library, library.store():
        pass  # better to learn now than tonight that there is no graph
    folder = prefect_folder(settings.home)

    from litkg.flows.deployment import schedule_of

    schedule = schedule_of(settings)
    cron, timezone = schedule.cron, str(schedule.timezone)
    settings.inbox.mkdir(parents=True, exist_ok=True)
    try:
        with _until_signal(), _alone(folder):
            _run(settings, folder, cron, timezone, with_pages)
    except PrefectError as error:
        expect_nights(settings.home, cron, timezone, failure=one_line(error))
        raise


def _run(settings: Settings, folder: Path, cron: str, timezone: str, with_pages: bool) -> None:
    from prefect.client.orchestration import get_client

    from litkg.flows.runtime.crashes import crash_orphans, note_failed_night

    environment = {"LITKG_INBOX": str(settings.inbox), "LITKG_NIGHTLY__CRON": cron, "LITKG_NIGHTLY__TIMEZONE": timezone}
    # The same name at each start, so that what an earlier worker left unfinished can be told from other workers' runs.
    name = f"litkg-{platform.node()}-{zlib.crc32(bytes(settings.home.resolve())):08x}"
    with ExitStack() as stack:
        parts: dict[str, subprocess.Popen[Any]] = {}
        if not server_is_configured():
            server = stack.enter_context(LocalServer(folder, settings.nightly.port))
            environment |= stack.enter_context(_announced(server, folder))
            stack.enter_context(client_of(server))
            parts["Prefect's server"] = server.process
        client = stack.enter_context(get_client(sync_client=True))

        def review_runs(stopped_worker: str | None = None) -> None:
            try:
                with reaching_prefect():
                    crash_orphans(client, stopped_worker)
                    note_failed_night(client, settings.home)
            except PrefectError as error:  # the worker decides when an outage has lasted too long
                log.warning("%s", error)

        # First, because Prefect fails to end a run that holds a slot of a limit which a deployment has since lost.
        review_runs(stopped_worker=name)
        _deploy(environment)
        stack.callback(review_runs, stopped_worker=name)
        parts["Prefect's worker"] = stack.enter_context(_worker(name, environment))
        if with_pages:  # with no link, since a service's output goes into a log
            pages = [sys.executable, "-P", "-m", "litkg", "serve", "--no-link"]
            parts["`litkg serve`"] = stack.enter_context(_guarded("", pages, environment | as_variables(settings)))
        log.info("Scheduled '%s' (%s), reading %s. Ctrl-C stops it.", cron, timezone, settings.inbox)
        for second in count(1):
            time.sleep(1)
            if ended := [title for title, part in parts.items() if part.poll() is not None]:
                raise PrefectError(f"{ended[0]} stopped")
            if second % _REVIEW_SECONDS == 0:
                review_runs()


@contextmanager
def _until_signal() -> Iterator[None]:
    def stop(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)  # a second one would cut the clean-up short
        log.info("Stopping")
        raise _Stopped

    former = {number: signal.signal(number, stop) for number in _STOP_SIGNALS}
    try:
        with suppress(_Stopped):
            yield
    finally:
        for number, handler in former.items():
            signal.signal(number, handler)


@contextmanager
def _alone(folder: Path) -> Iterator[None]:
    try:
        with FileLock(folder / "schedule.lock", blocking=False):
            yield
    except Timeout:
        raise InputError(f"`litkg schedule` is running already for {folder.parent}") from None


@contextmanager
def _announced(server: LocalServer, folder: Path) -> Iterator[dict[str, str]]:
    """Leave a profile by which the `prefect` command finds the server, and give the same as variables."""
    access = {"PREFECT_API_URL": server.url(), "PREFECT_API_AUTH_STRING": server.password}
    profile = folder / "profiles.toml"
    profile.touch(mode=0o600)
    lines = ['active = "litkg"', "[profiles.litkg]", *(f'{name} = "{value}"' for name, value in access.items())]
    profile.write_text("\n".join(lines))
    log.info("Prefect's UI is at %s, and its password in %s", server.url().removesuffix("/api"), folder / "password")
    try:
        yield access
    finally:
        profile.unlink()


def _deploy(environment: dict[str, str]) -> None:
    from prefect.client.orchestration import get_client
    from prefect.client.schemas.actions import WorkPoolCreate
    from prefect.exceptions import ObjectAlreadyExists
    from prefect.workers.process import ProcessWorker

    from litkg.flows.deployment import POOL, prefect_file

    # `prefect work-pool create` would have the server fetch this template from GitHub.
    pool = WorkPoolCreate(name=POOL, type="process", base_job_template=ProcessWorker.get_default_base_job_template())
    with reaching_prefect(), get_client(sync_client=True) as client, suppress(ObjectAlreadyExists):
        client.create_work_pool(pool)
    command = [*_PREFECT, "deploy", "--all", "--prefect-file", str(prefect_file())]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise PrefectError(f"`prefect deploy` failed: {(done.stdout + done.stderr).strip()[-300:]}")


def _worker(name: str, environment: dict[str, str]) -> AbstractContextManager[subprocess.Popen[bytes]]:
    from litkg.flows.deployment import POOL

    # One run at a time: a run started by hand waits for the nightly one instead of failing on its lease.
    worker = [*_PREFECT, "worker", "start", "--name", name, "--pool", POOL, "--type", "process", "--limit", "1"]
    return _guarded(name, worker, environment)


@contextmanager
def _guarded(worker: str, guarded: list[str], environment: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    """Run a command that ends with this process. `worker` is its name if it is one of Prefect's."""
    command = [sys.executable, "-P", "-m", "litkg.flows.runtime.guard", worker, *guarded]
    guard = subprocess.Popen(
        command, env=os.environ | environment, stdin=subprocess.PIPE, stdout=sys.stderr, start_new_session=True
    )
    try:
        yield guard
    finally:
        guard.communicate()
        with suppress(ProcessLookupError):  # if the guard itself was killed, the worker is still in its group
            os.killpg(guard.pid, signal.SIGTERM)

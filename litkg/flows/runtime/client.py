"""Which Prefect server a command uses: the user's, or else one of litkg's own with its state in the home.

Import this module before Prefect, which reads its environment once.
"""

import gc
import os
import secrets
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from litkg.errors import PrefectError

T = TypeVar("T")


def prefect_folder(home: Path) -> Path:
    """Make the folder of Prefect's state, and point Prefect at it. The user's profiles still count."""
    folder = home / "prefect"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if "PREFECT_HOME" not in os.environ:
        os.environ.setdefault("PREFECT_PROFILES_PATH", str(Path.home() / ".prefect" / "profiles.toml"))
        os.environ["PREFECT_HOME"] = str(folder)
    return folder


def may_have_server() -> bool:
    """Without importing Prefect: whether the user has a variable or a file that could name a server."""
    variables = ("PREFECT_API_URL", "PREFECT_HOME", "PREFECT_PROFILES_PATH")
    files = (Path.home() / ".prefect" / "profiles.toml", Path("prefect.toml"))
    return any(map(os.environ.get, variables)) or any(map(Path.exists, files))


def server_is_configured() -> bool:
    from prefect.settings import get_current_settings

    return bool(get_current_settings().api.url)


class LocalServer:
    """A server that starts in the background. Whoever reaches it can have a worker run commands: hence a password."""

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self.password = _password(folder)
        self._log = folder / "server.log"
        self._url: str | None = None
        _bypass_proxy()
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "litkg.flows.runtime.server", str(folder), *([str(port)] if port else [])],
                env=os.environ | _server_environment(folder, self.password, port),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,  # Ctrl-C must leave it up until the flow has reported its end
            )

    def url(self) -> str:
        """Wait until the server answers."""
        if self._url is None:
            assert self.process.stdout
            port = self.process.stdout.readline().strip()
            if not port:
                cause = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise PrefectError(f"Prefect's server did not start: {cause} (see {self._log})")
            self._url = f"http://127.0.0.1:{port}/api"
        return self._url

    def __enter__(self) -> "LocalServer":
        return self

    def __exit__(self, *_: object) -> None:
        if self._url:
            with suppress(subprocess.TimeoutExpired):
                self.process.communicate(timeout=15)
        self.process.kill()
        self.process.wait()


def _password(folder: Path) -> str:
    path = folder / "password"
    if not path.exists() or not path.stat().st_size:
        path.touch(mode=0o600)
        path.write_text(f"litkg:{secrets.token_urlsafe(18)}")
    return path.read_text().strip()


def _bypass_proxy() -> None:
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or "localhost"
    if direct != "*":
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = f"{direct},127.0.0.1"


def _server_environment(folder: Path, password: str, port: int | None) -> dict[str, str]:
    return {
        "PREFECT_HOME": str(folder),
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{folder / 'prefect.db'}",
        "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "false",
        "PREFECT_SERVER_API_AUTH_STRING": password,
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": str(bool(port)),  # automations notify through blocks
        "PREFECT_SERVER_UI_ENABLED": str(bool(port)),
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(folder / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    }


def run_flow(home: Path, prepare: Callable[[], Callable[[], T]]) -> T:
    """Run a flow in this process, without Prefect's own log lines.

    `prepare` imports and returns the call. It runs while the server starts, which hides most of the server's cost.
    """
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    folder = prefect_folder(home)
    with ExitStack() as stack:
        # Asking Prefect whether a profile names a server takes most of a second, so that comes second.
        server = None if os.environ.get("PREFECT_API_URL") else stack.enter_context(LocalServer(folder))
        with _importing():
            if server and server_is_configured():
                stack.close()
                server = None
            call = prepare()
        if server:
            stack.enter_context(client_of(server))
        with reaching_prefect():
            return call()


@contextmanager
def _importing() -> Iterator[None]:
    """Imports make objects that stay. Searching them for garbage, now and at each later collection, is lost time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def client_of(server: LocalServer) -> Iterator[None]:
    """Have Prefect use this server within the block."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker
    from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

    with temporary_settings({PREFECT_API_URL: server.url(), PREFECT_API_AUTH_STRING: server.password}):
        try:
            yield
        finally:  # task states and logs travel in the background, and must arrive before the server stops
            APILogWorker.drain_all(timeout=10)
            EventsWorker.drain_all(timeout=10)


@contextmanager
def reaching_prefect() -> Iterator[None]:
    """Check that Prefect's server answers, and give its failures as one line."""
    import httpx
    from prefect.client.orchestration import get_client
    from prefect.exceptions import ObjectNotFound

    with get_client(sync_client=True) as client:
        try:
            client.hello()
            yield
        except httpx.HTTPError as error:
            cause = f"status {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else error
            raise PrefectError(f"Prefect's server at {client.api_url.netloc.decode()} failed: {cause}") from error
        except ObjectNotFound as error:
            raise PrefectError(f"Prefect's server lacks a work pool or deployment of litkg: {error}") from error

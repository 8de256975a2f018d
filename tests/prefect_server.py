"""A pytest plugin: a real Prefect server for the session. No test sees the Prefect of the user who runs it."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from filelock import FileLock


def pytest_configure(config):
    folder = tempfile.TemporaryDirectory(prefix="prefect-", ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    for name in [name for name in os.environ if name.startswith("PREFECT_")]:
        del os.environ[name]
    os.environ.update(PREFECT_HOME=folder.name, DO_NOT_TRACK="1", PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="CRITICAL")


@pytest.fixture(scope="session")
def prefect_server():
    from litkg.flows.runtime.client import LocalServer
    from tests.neo4j_server import free_port

    with LocalServer(Path(os.environ["PREFECT_HOME"]), free_port()) as server:
        yield server


@pytest.fixture
def prefect(prefect_server, monkeypatch):
    """A client of the session's server, which flows and commands then use too."""
    from prefect.client.orchestration import get_client

    from litkg.flows.runtime.client import client_of

    monkeypatch.setenv("PREFECT_API_URL", prefect_server.url())
    monkeypatch.setenv("PREFECT_API_AUTH_STRING", prefect_server.password)
    with client_of(prefect_server), get_client(sync_client=True) as client:
        yield client


@pytest.fixture(scope="session")
def example_run(tmp_path_factory):
    """The README's first command, run by a new user who has no Prefect server: its folder, and its output."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if os.environ.get("PYTEST_XDIST_WORKER") else shared  # one run serves all workers
    folder, output = shared / "newcomer", shared / "newcomer.json"
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PREFECT_", "LITKG_"))}
    command = [sys.executable, "-m", "litkg", "enrich", "--example"]
    with FileLock(shared / "newcomer.lock"):
        if not output.exists():
            folder.mkdir()
            done = subprocess.run(
                command, cwd=folder, env=environment | {"HOME": str(folder)}, capture_output=True, text=True
            )
            output.write_text(json.dumps(vars(done)))
    done = subprocess.CompletedProcess(**json.loads(output.read_text()))
    assert done.returncode == 0, done.stderr
    return folder, done

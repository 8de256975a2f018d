"""A real server and worker run the deployments of prefect.yaml."""

import os
import signal
import subprocess
import sys
import time
import tomllib
from contextlib import contextmanager

import httpx
import psutil
import pytest
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.client.schemas.filters import ArtifactFilter, FlowRunFilter
from prefect.client.schemas.objects import ConcurrencyOptions
from prefect.states import Pending, Running
from prefect.workers.process import ProcessWorker
from typer.testing import CliRunner

from litkg import api
from litkg.cli.app import app
from litkg.runs.attempts import last_attempt
from tests.flows.helpers import FIRST, write_papers
from tests.neo4j_server import free_port

SETTINGS = """
home = "home"
[model]
width = 16
max_epochs = 1
[nightly]
settle_seconds = 0
"""
EVERY_FEW_SECONDS = "* * * * * */10"


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not (result := condition()):
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.3)
    return result


@contextmanager
def scheduled(folder, stop, *flags, **environment):
    """Run `litkg schedule`, then check that the signal ends every process that it started."""
    (folder / "litkg.toml").write_text(SETTINGS)
    command = [sys.executable, "-m", "litkg", "schedule", "--cron", EVERY_FEW_SECONDS, "--timezone", "Asia/Shanghai"]
    environment = os.environ | {"PREFECT_WORKER_QUERY_SECONDS": "1"} | environment
    with subprocess.Popen([*command, *flags], cwd=folder, env=environment) as process:
        try:
            yield process
            family = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(stop)
    assert process.returncode == (-stop if stop == signal.SIGKILL else 0)
    assert family and not psutil.wait_procs(family, timeout=60)[1]


def stuck_deployment(client):
    """What litkg 0.1.0 left after a reboot: a run of a lost worker, which holds the deployment's only slot."""
    template = ProcessWorker.get_default_base_job_template()
    client.create_work_pool(WorkPoolCreate(name="litkg", type="process", base_job_template=template))
    deployment = client.create_deployment(
        client.create_flow_from_name("litkg-nightly"),
        "scheduled",
        work_pool_name="litkg",
        concurrency_limit=1,
        concurrency_options=ConcurrencyOptions(collision_strategy="CANCEL_NEW"),
    )
    run = client.create_flow_run_from_deployment(deployment, labels={"prefect.worker.name": "lost"})
    for state in (Pending(), Running()):
        client.set_flow_run_state(run.id, state)
    assert client.read_deployment(deployment).global_concurrency_limit.active_slots == 1
    return run.id


def run_by_schedule_and_by_hand(client, process, settings):
    def runs_of(deployment, *states):
        wanted = FlowRunFilter(deployment_id={"any_": [deployment.id]}, state={"type": {"any_": states}})
        runs = client.read_flow_runs(flow_run_filter=wanted)
        return [run for run in runs if run.labels.get("prefect.worker.name") != "lost"]

    wait_for(lambda: len(client.read_deployments()) == 9, process)
    night = client.read_deployment_by_name("litkg-nightly/scheduled")
    [schedule] = night.schedules
    assert (schedule.schedule.timezone, night.global_concurrency_limit) == ("Asia/Shanghai", None)
    assert night.job_variables["env"]["LITKG_HOME"] == str(settings.home)
    assert "test-password" not in night.model_dump_json()

    first = wait_for(lambda: runs_of(night, "RUNNING", "COMPLETED", "FAILED", "CRASHED"), process)[0]
    client.update_deployment_schedule(night.id, schedule.id, active=False)
    wait_for(lambda: client.read_flow_run(first.id).state.is_final(), process)
    assert first.auto_scheduled and client.read_flow_run(first.id).state.is_completed()
    status = api.status(settings=settings)
    assert status.counts["Paper"] == FIRST + 10 and status.published_run == api.runs(settings=settings).runs[0].id

    ingest = client.read_deployment_by_name("litkg-ingest/manual")
    more = write_papers(settings.home.parent / "by hand.csv", FIRST + 10, FIRST + 15)
    parameters = {"paths": [str(more)], "settings": {"lease_seconds": 30}}
    client.create_flow_run_from_deployment(ingest.id, parameters=parameters)
    [by_hand] = wait_for(lambda: runs_of(ingest, "COMPLETED", "FAILED", "CRASHED"), process)
    assert by_hand.state.is_completed() and api.status(settings=settings).counts["Paper"] == FIRST + 15
    artifacts = client.read_artifacts(artifact_filter=ArtifactFilter(flow_run_id={"any_": [first.id, by_hand.id]}))
    assert {artifact.key for artifact in artifacts} == {"litkg-nightly", "litkg-ingest"}
    return night


def test_with_its_own_server_on_the_embedded_store(put_in_service, embedded_settings, tmp_path):
    settings, port = put_in_service(embedded_settings), free_port()
    write_papers(settings.inbox / "new.csv", FIRST, FIRST + 10)
    profile = settings.home / "prefect" / "profiles.toml"
    pages = free_port()
    variables = {"LITKG_SERVE__PORT": str(pages), "LITKG_SERVE__TOKEN": "secret"}
    with scheduled(tmp_path, signal.SIGTERM, "--port", str(port), "--serve", **variables) as process:
        text = wait_for(lambda: profile.exists() and profile.read_text(), process)
        access = tomllib.loads(text)["profiles"]["litkg"]
        assert access["PREFECT_API_URL"] == f"http://127.0.0.1:{port}/api"
        assert httpx.post(f"{access['PREFECT_API_URL']}/deployments/filter", trust_env=False).status_code == 401
        with SyncPrefectClient(access["PREFECT_API_URL"], auth_string=access["PREFECT_API_AUTH_STRING"]) as client:
            night = run_by_schedule_and_by_hand(client, process, settings)
            address = f"http://anyone:secret@127.0.0.1:{pages}/api/status"
            assert httpx.get(address, trust_env=False, timeout=60).json()["healthy"]
            (tmp_path / "litkg.toml").write_text(f"misspelt = 1{SETTINGS}")
            client.create_flow_run_from_deployment(night.id)
            wait_for(lambda: last_attempt(settings, None).went_wrong, process)
    assert not profile.exists()
    with pytest.raises(httpx.ConnectError):
        httpx.get(address, trust_env=False)
    status = api.status(settings=settings)
    assert not status.healthy and "unknown setting misspelt" in status.text()


def test_with_an_existing_server_on_neo4j(put_in_service, neo4j_settings, neo4j_server, prefect, tmp_path):
    settings = put_in_service(neo4j_settings)
    write_papers(settings.inbox / "new.csv", FIRST, FIRST + 10)
    stuck = stuck_deployment(prefect)
    with scheduled(
        tmp_path, signal.SIGKILL, NEO4J_URI=neo4j_server.uri, NEO4J_PASSWORD=neo4j_server.password
    ) as process:
        night = run_by_schedule_and_by_hand(prefect, process, settings)
        assert prefect.read_flow_run(stuck).state.is_crashed()

        # This night waits for its file to settle, and is still at it when the schedule is killed.
        (tmp_path / "litkg.toml").write_text(SETTINGS.replace("settle_seconds = 0", "settle_seconds = 600"))
        write_papers(settings.inbox / "late.csv", FIRST + 15, FIRST + 20)
        prefect.create_flow_run_from_deployment(night.id)
        wait_for(lambda: (last := last_attempt(settings, None)).outcome == "running" and last.flow_run, process)
    status = api.status(settings=settings)
    assert not status.healthy and prefect.read_flow_run(status.last_run.flow_run).state.is_crashed()
    assert not (settings.home / "prefect" / "prefect.db").exists()


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [("--cron", "at two", "not a cron schedule"), ("--timezone", "Beijing", "not a time zone")],
)
def test_a_bad_schedule_is_one_line(flag, value, cause, embedded_settings, tmp_path):
    api.ingest([write_papers(tmp_path / "papers.csv", 0, 3)], settings=embedded_settings)
    result = CliRunner().invoke(app, ["schedule", flag, value], env={"LITKG_HOME": str(embedded_settings.home)})
    assert result.exit_code == 1 and f"error: '{value}' is {cause}" in result.stderr

"""Runs that died without a word. Prefect would show them as running for good, and `litkg status` might not know."""

from contextlib import suppress
from pathlib import Path
from uuid import UUID

import httpx
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.filters import FlowRunFilter, WorkPoolFilter
from prefect.client.schemas.objects import FlowRun, WorkerStatus
from prefect.client.schemas.sorting import FlowRunSort
from prefect.exceptions import ObjectNotFound
from prefect.states import Crashed

from litkg.flows.deployment import NIGHTLY, POOL
from litkg.runs.attempts import last_attempt, note_failed_start
from litkg.settings import Settings

_UNFINISHED = ["PENDING", "RUNNING"]


def crash_last_run(settings: Settings) -> None:
    """If the home's last enrichment was killed, tell Prefect, whichever worker or command ran it."""
    last = last_attempt(settings, None)
    if last and last.went_wrong and last.flow_run:
        with get_client(sync_client=True) as client, suppress(ObjectNotFound):
            _crash(client, client.read_flow_run(UUID(last.flow_run)), "Its process was killed, or its machine stopped.")


def crash_orphans(client: SyncPrefectClient, stopped_worker: str | None = None) -> None:
    """Mark the pool's unfinished runs as crashed if their worker is offline, or is the one known to have stopped."""
    unfinished = FlowRunFilter.model_validate({"state": {"type": {"any_": _UNFINISHED}}})
    pool = WorkPoolFilter.model_validate({"name": {"any_": [POOL]}})
    if runs := client.read_flow_runs(flow_run_filter=unfinished, work_pool_filter=pool):
        online = {each.name for each in client.read_workers_for_work_pool(POOL) if each.status == WorkerStatus.ONLINE}
        for run in runs:
            if (worker := run.labels.get("prefect.worker.name")) and (worker == stopped_worker or worker not in online):
                _crash(client, run, f"Its worker, {worker}, stopped while it ran.")


def note_failed_night(client: SyncPrefectClient, home: Path) -> None:
    """Tell `litkg status` of a scheduled night that ended before its flow could keep a record."""
    try:
        deployment = client.read_deployment_by_name(NIGHTLY)
    except ObjectNotFound:  # before the first start
        return
    ended = FlowRunFilter.model_validate(
        {"deployment_id": {"any_": [deployment.id]}, "state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}}
    )
    for run in client.read_flow_runs(flow_run_filter=ended, sort=FlowRunSort.EXPECTED_START_TIME_DESC, limit=1):
        if run.state and not run.state.is_completed():
            note_failed_start(home, run.start_time or run.state.timestamp, run.state.message or str(run.state.name))


def _crash(client: SyncPrefectClient, run: FlowRun, why: str) -> None:
    if run.state and run.state.type.value in _UNFINISHED:
        with suppress(httpx.HTTPStatusError):  # Prefect fails on a run that holds a slot of a deleted limit
            client.set_flow_run_state(run.id, Crashed(message=why))

"""Running a stage as a Prefect task, and flows that take any number of files."""

import logging
import time
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from prefect import Flow, Task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun

from litkg.errors import StoreUnavailable
from litkg.flows.dask import on_cluster
from litkg.settings import Settings

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
_MOST_PATHS_SHOWN = 100


class _FlowOfFiles(Flow[P, T]):
    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """Prefect refuses more than 512 kB of parameters. It only shows these: the flow itself gets every path."""
        paths = parameters.get("paths") or []
        if len(paths) > _MOST_PATHS_SHOWN:
            shown = [*paths[:_MOST_PATHS_SHOWN], f"and {len(paths) - _MOST_PATHS_SHOWN:,} more"]
            parameters = parameters | {"paths": shown}
        return super().serialize_parameters(parameters)


def flow_of_files(name: str) -> Callable[[Callable[P, T]], Flow[P, T]]:
    """Prefect's `flow` decorator, for a function whose parameter `paths` may be a very long list."""
    return lambda function: _FlowOfFiles(function, name=name, persist_result=False)


class Stages:
    """Runs the stages of one flow run, and keeps their times."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.seconds: dict[str, float] = {}

    def run(self, name: str, work: Callable[[], T]) -> T:
        """Every stage may be repeated, so the task is tried again after an outage. Other failures would only recur."""
        delays = list(self.settings.nightly.retry_seconds)
        task = Task(
            work,
            name=name,
            task_run_name=name,
            cache_policy=NO_CACHE,
            persist_result=False,
            retries=len(delays),
            retry_delay_seconds=delays or None,
            retry_condition_fn=_is_outage,
        )
        started = time.perf_counter()
        with on_cluster(self.settings.dask_address):
            result: T = task()
        self.seconds[name] = round(time.perf_counter() - started, 2)
        return result


def _is_outage(task: Task[..., Any], task_run: TaskRun, state: State[Any]) -> bool:
    if outage := isinstance(state.data, StoreUnavailable):
        log.warning("%s: %s", task.name, state.data)
    return outage

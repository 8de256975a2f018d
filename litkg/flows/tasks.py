"""Running a stage as a Prefect task."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from prefect import Task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun

from litkg.errors import StoreUnavailable
from litkg.flows.dask import on_cluster
from litkg.settings import Settings

log = logging.getLogger(__name__)

T = TypeVar("T")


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

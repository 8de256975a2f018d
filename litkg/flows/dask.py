"""Shards as Prefect tasks on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import Context
from functools import partial
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.context import FlowRunContext, get_settings_context
from prefect.futures import PrefectFuture

from litkg.errors import InputError, PrefectError
from litkg.shards import running_shards

_MOST_WAITING = 32  # shards that are sent and not yet collected, which bounds the memory here
_LARGE_SHARDS = {"distributed.admin.large-graph-warning-threshold": "1GB"}  # a shard carries its papers


@task(cache_policy=NO_CACHE, persist_result=False)
def _shard(call: Callable[[], Any]) -> Any:
    return call()


def _in_bare_context(submit: Callable[[], PrefectFuture[Any]]) -> PrefectFuture[Any]:
    """Prefect would send a worker the flow's parameters and the calling task, which hold the database's password."""
    contexts: list[AbstractContextManager[Any]] = [get_settings_context().model_copy()]
    if flow := FlowRunContext.get():
        contexts.append(flow.model_copy(update={"parameters": {}}))

    def within() -> PrefectFuture[Any]:
        with ExitStack() as stack:
            for context in contexts:
                stack.enter_context(context)
            return submit()

    return Context().run(within)


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    """Within the block, shards run on the Dask scheduler at this address. It is first reached by the first shard."""
    if address is None:
        yield
        return
    try:
        import dask.config
        from prefect_dask.task_runners import DaskTaskRunner
    except ImportError as error:
        raise InputError("the setting dask_address needs the extra `dask`: pip install '.[dask]'") from error

    def run(name: str, calls: Iterable[Callable[[], Any]]) -> Iterator[Any]:
        named = _shard.with_options(name=name)
        waiting: deque[PrefectFuture[Any]] = deque()
        with ExitStack() as stack:
            stack.enter_context(dask.config.set(_LARGE_SHARDS))
            try:
                runner = stack.enter_context(DaskTaskRunner(address=address))
                runner.client  # noqa: B018 (connects)
            except (OSError, ValueError) as error:
                raise PrefectError(f"the Dask scheduler at {address} did not answer ({error})") from error
            for call in calls:
                waiting.append(_in_bare_context(partial(runner.submit, named, {"call": call})))
                if len(waiting) >= _MOST_WAITING:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()

    with running_shards(run):
        yield

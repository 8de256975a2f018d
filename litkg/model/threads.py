"""Using several cores for array work, most of which runs on one core but releases the interpreter's lock."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import torch
import xgboost

S = TypeVar("S")
T = TypeVar("T")
_MOST_THREADS = 8  # past this the interpreter's lock is the limit


def in_threads(work: Callable[[S], T], items: Sequence[S]) -> list[T]:
    """The result for each item, in order. The cores that torch may use are shared out among the threads."""
    cores = torch.get_num_threads()
    threads = min(cores, len(items), _MOST_THREADS)
    if threads < 2:
        return [work(item) for item in items]

    def take_share() -> None:
        torch.set_num_threads(cores // threads)
        xgboost.set_config(nthread=cores // threads)

    try:
        with ThreadPoolExecutor(threads, initializer=take_share) as pool:
            return list(pool.map(work, items))
    finally:
        torch.set_num_threads(cores)  # the threads' calls also set the default for later ones


def both(first: Callable[[], S], second: Callable[[], T]) -> tuple[S, T]:
    calls: list[Callable[[], Any]] = [first, second]
    one, other = in_threads(lambda call: call(), calls)
    return one, other


def use_one_core() -> None:
    """For a thread whose pieces of work are too small to share out."""
    torch.set_num_threads(1)
    xgboost.set_config(nthread=1)

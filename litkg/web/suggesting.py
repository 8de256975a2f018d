"""Suggests keywords in one thread, which takes all waiting requests at once: a batch costs little more than a paper."""

import asyncio
import queue
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple

from litkg.commands.model_summaries import Suggestion
from litkg.commands.suggest import Manuscript, ReadyModel, check_manuscript
from litkg.errors import RunError
from litkg.model.threads import use_one_core
from litkg.web.edition import Edition

_MOST_PAPERS = 256  # in a batch
_GATHERING = 0.015  # seconds


class _Request(NamedTuple):
    papers: Sequence[Manuscript]
    top: int
    least: float
    reasons: bool
    answer: "Future[tuple[str, list[list[Suggestion]]]]"


class Suggester:
    def __init__(self) -> None:
        self._model: ReadyModel | None = None
        self._no_model, self._clients = "", 1
        self._waiting: queue.SimpleQueue[_Request | None] = queue.SimpleQueue()
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def use(self, edition: Edition) -> None:
        if edition.model:
            edition.model.suggest([Manuscript("warm up 预热")], 1, 0)
        self._model, self._no_model = edition.model, edition.no_model

    def close(self) -> None:
        self._waiting.put(None)
        self._worker.join()

    async def suggest(
        self, papers: Sequence[Manuscript], top: int, least: float, reasons: bool = True
    ) -> tuple[str, list[list[Suggestion]]]:
        """The run whose model answered, and each paper's keywords."""
        for paper in papers:  # now, so that a bad paper fails no other request
            check_manuscript(paper)
        request = _Request(papers, top, least, reasons, Future())
        self._waiting.put(request)
        return await asyncio.wrap_future(request.answer)

    def _work(self) -> None:
        use_one_core()
        while request := self._waiting.get():
            batch, deadline = [request], time.monotonic() + _GATHERING
            with suppress(queue.Empty):
                while sum(len(each.papers) for each in batch) < _MOST_PAPERS:
                    # Clients that were just answered are about to ask again. One on its own never waits.
                    patience = max(deadline - time.monotonic(), 0) if len(batch) < self._clients else 0
                    if (request := self._waiting.get(timeout=patience)) is None:
                        return
                    batch.append(request)
            batch = [each for each in batch if each.answer.set_running_or_notify_cancel()]
            try:
                self._answer(batch)
            except Exception as error:
                for each in batch:
                    each.answer.set_exception(error)

    def _answer(self, batch: list[_Request]) -> None:
        if not (model := self._model):
            raise RunError(self._no_model)
        papers = [paper for each in batch for paper in each.papers]
        top, least = max((each.top for each in batch), default=0), min((each.least for each in batch), default=0)
        found = iter(model.suggest(papers, top, least, reasons=any(each.reasons for each in batch)))
        self._clients = len(batch) + self._waiting.qsize()
        for each in batch:
            lists = [[s for s in next(found) if s.probability >= each.least][: each.top] for _ in each.papers]
            each.answer.set_result((model.run.id, lists))

"""`Library`'s methods as functions. Each call opens a library with `settings`, does its work and closes it."""

import inspect
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from litkg import commands
from litkg.library import Command, Library
from litkg.settings import Settings

R = TypeVar("R")


class _OneCall(Generic[R]):
    def __init__(self, command: Command[..., R]) -> None:
        self._command = command

    def __call__(self, *arguments: Any, settings: Settings | None = None, **options: Any) -> R:
        with Library(settings) as library:
            return self._command.body()(library, *arguments, **options)

    @property
    def __signature__(self) -> inspect.Signature:
        own = inspect.signature(self._command.body())
        settings = inspect.signature(self.__call__).parameters["settings"]
        return own.replace(parameters=[*list(own.parameters.values())[1:], settings])

    def __getattr__(self, name: str) -> Any:
        """Decorators such as Prefect's `task` ask for a function's name."""
        if name in ("__name__", "__qualname__"):
            return self._command.body().__name__
        raise AttributeError(name)


attach = _OneCall(Library.attach)
detach = _OneCall(Library.detach)
ingest = _OneCall(Library.ingest)
ingest_inbox = _OneCall(Library.ingest_inbox)
remove = _OneCall(Library.remove)
stored_files = _OneCall(Library.stored_files)
export = _OneCall(Library.export)
export_graphml = _OneCall(Library.export_graphml)
export_records = _OneCall(Library.export_records)
backup = _OneCall(Library.backup)
restore = _OneCall(Library.restore)
search = _OneCall(Library.search)
train = _OneCall(Library.train)
evaluate = _OneCall(Library.evaluate)
rescore = _OneCall(Library.rescore)
predict = _OneCall(Library.predict)
suggest = _OneCall(Library.suggest)
suggest_file = _OneCall(Library.suggest_file)
publish = _OneCall(Library.publish)
unpublish = _OneCall(Library.unpublish)
rollback = _OneCall(Library.rollback)
runs = _OneCall(Library.runs)
review = _OneCall(Library.review)
apply_decisions = _OneCall(Library.apply_decisions)
export_thesaurus = _OneCall(Library.export_thesaurus)
query = _OneCall(Library.query)
query_text = _OneCall(Library.query_text)
latency = _OneCall(Library.latency)
latency_sweep = _OneCall(Library.latency_sweep)
report = _OneCall(Library.report)
status = _OneCall(Library.status)


class Suggester:
    """Suggests keywords with one run's model, which it loads once: the named run, or else the one published now."""

    def __init__(self, run: str | None = None, *, settings: Settings | None = None) -> None:
        with Library(settings) as library:
            self._model = commands.suggest.ready_model(library, run)
        self.run = self._model.run

    def suggest(
        self, papers: "Sequence[Manuscript]", top: int = 10, min_probability: float = 0.01
    ) -> "list[list[Suggestion]]":
        """The likeliest keywords of each paper. Many papers in one call cost far less each than one at a time."""
        return self._model.suggest(papers, top, min_probability)


if TYPE_CHECKING:
    from litkg.commands.model_summaries import Suggestion
    from litkg.commands.suggest import Manuscript as Manuscript
else:

    def __getattr__(name):
        if name == "Manuscript":  # its file loads the model's libraries
            return commands.suggest.Manuscript
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""Keywords for papers that are not in the graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from litkg.arrays import sparse
from litkg.commands.model_summaries import Suggestion, SuggestSummary
from litkg.errors import InputError
from litkg.export.corpus import corpus_of_texts
from litkg.ingest import limits
from litkg.model.data.corpus import Corpus
from litkg.runs.folder import Run, latest_run, open_run
from litkg.runs.history import published_run
from litkg.runs.scoring import StoredModel
from litkg.settings import Settings
from litkg.store import Store, open_store
from litkg.text.spelling import keyword_id, keyword_key

if TYPE_CHECKING:
    from litkg.library import Library


@dataclass(frozen=True)
class Manuscript:
    title: str
    abstract: str = ""
    keywords: Sequence[str] = ()  # those that it has already


class Suggester:
    """A model held in memory. Make one and keep it: opening the store and loading the model is the slow part."""

    def __init__(self, run: str | None = None, *, settings: Settings | None = None) -> None:
        settings = settings or Settings()
        with open_store(settings) as store:
            self.run = chosen_run(store, settings, run)
            self._thesaurus: dict[str, str] = store.state("thesaurus") or {}
        self.store = store.name
        self._model, self._language = model_of(self.run, settings).load(), language_of(self.run, settings)
        self._retired = {keyword_id(key) for key, target in self._thesaurus.items() if target != key}

    def suggest(
        self, papers: Sequence[Manuscript], top: int = 10, min_probability: float = 0.01
    ) -> list[list[Suggestion]]:
        """The likeliest keywords of each paper. Many papers in one call cost far less each than one at a time."""
        if not papers:
            return []
        found: list[list[Suggestion]] = [[] for _ in papers]
        table = self._model.predict(self._corpus(papers), top + len(self._retired), min_probability, self._language)
        for row in table.to_dict("records"):
            if row["keyword_id"] not in self._retired:
                found[int(row["paper_id"])].append(Suggestion.model_validate(row))
        return [suggestions[:top] for suggestions in found]

    def _corpus(self, papers: Sequence[Manuscript]) -> Corpus:
        names: dict[str, tuple[int, str]] = {}  # each keyword's number and name, by its id
        links = set()
        for row, paper in enumerate(papers):
            _check(paper)
            for name in paper.keywords:
                own_key = keyword_key(name)
                if key := self._thesaurus.get(own_key, own_key):
                    links.add((row, names.setdefault(keyword_id(key), (len(names), name))[0]))
        texts = [(str(row), paper.title, paper.abstract, np.nan) for row, paper in enumerate(papers)]
        rows, columns = np.array(list(links), int).reshape(-1, 2).T
        return corpus_of_texts(
            pd.DataFrame(texts, columns=["id", "title", "abstract", "year"]),
            pd.DataFrame({"id": list(names), "name": [name for _, name in names.values()]}),
            sparse(rows, columns, (len(papers), len(names))),
            self._model.weights.terms,
        )


def _check(paper: Manuscript) -> None:
    if not keyword_key(paper.title):
        raise InputError("a paper needs a title")
    for field in ("title", "abstract"):
        if len(getattr(paper, field)) > (limit := limits.TEXT_CHARACTERS[field]):
            raise InputError(f"the {field} is longer than the limit of {limit:,} characters")


def suggest(
    library: "Library",
    title: str,
    abstract: str = "",
    keywords: Sequence[str] = (),
    *,
    top: int = 10,
    min_probability: float = 0.01,
    run: str | None = None,
) -> SuggestSummary:
    """Keywords for one paper that is not in the graph. For many, keep a `Suggester`."""
    suggester = Suggester(run, settings=library.settings)
    (found,) = suggester.suggest([Manuscript(title, abstract, keywords)], top, min_probability)
    return SuggestSummary(store=suggester.store, run=suggester.run.id, suggestions=found)


def chosen_run(store: Store, settings: Settings, run: str | None) -> Run:
    """The named run, or the published one, or else the newest."""
    return open_run(settings, run) if run else published_run(store, settings) or latest_run(settings)


def language_of(run: Run, settings: Settings) -> str:
    return run.manifest.language if settings.language == "auto" else settings.language


def model_of(run: Run, settings: Settings) -> StoredModel:
    return StoredModel(run.path / "model", settings.model.device)

"""Keywords for papers that are not in the graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from litkg.arrays import sparse
from litkg.commands.model_summaries import FileSuggestSummary, PaperSuggestions, Suggestion, SuggestSummary
from litkg.commands.outputs import output
from litkg.errors import InputError
from litkg.export.corpus import corpus_of_texts
from litkg.ingest import limits
from litkg.ingest.reading import read_files
from litkg.model.data.corpus import Corpus
from litkg.model.keywords.model import KeywordModel
from litkg.runs.folder import Run
from litkg.runs.history import chosen_run
from litkg.sheets import check_sheet_path, write_sheet
from litkg.store import store_name
from litkg.text.spelling import keyword_id, keyword_key

if TYPE_CHECKING:
    from litkg.library import Library

_PAPER_COLUMNS, _KEYWORD_COLUMNS = pd.Index(["id", "title", "abstract", "year"]), pd.Index(["id", "name"])


@dataclass(frozen=True)
class Manuscript:
    title: str
    abstract: str = ""
    keywords: Sequence[str] = ()  # those that it has already


def suggest_many(
    library: "Library",
    papers: Sequence[Manuscript],
    *,
    top: int = 10,
    min_probability: float = 0.01,
    run: str | None = None,
) -> list[list[Suggestion]]:
    """The likeliest keywords of each of some papers that are not in the graph, by the published model or another."""
    return ready_model(library, run).suggest(papers, top, min_probability)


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
    """The likeliest keywords of one paper that is not in the graph. `keywords` are those that it has already."""
    model = ready_model(library, run)
    (found,) = model.suggest([Manuscript(title, abstract, keywords)], top, min_probability)
    return SuggestSummary(store=store_name(library.settings), run=model.run.id, suggestions=found)


def suggest_file(
    library: "Library",
    path: Path | str,
    out: Path | str | None = None,
    *,
    top: int = 10,
    min_probability: float = 0.01,
    run: str | None = None,
) -> FileSuggestSummary:
    """The likeliest keywords of each paper in an export file, which is not ingested. `out` takes them as a sheet."""
    if out:
        check_sheet_path(Path(out))
        if Path(out).resolve() == Path(path).resolve():
            raise InputError(f"{out} is the file of the manuscripts: give another name")
    readings = list(read_files([path], library.settings.columns))
    records = [record for reading in readings for record in reading.records]
    model = ready_model(library, run)
    lists = model.suggest([Manuscript(r.title, r.abstract, r.keywords) for r in records], top, min_probability)
    summary = FileSuggestSummary(
        store=store_name(library.settings),
        run=model.run.id,
        papers=[PaperSuggestions(title=r.title, suggestions=own) for r, own in zip(records, lists, strict=True)],
        rejected=[f"row {reject.row}: {reject.reason}" for reading in readings for reject in reading.rejects],
        path=Path(out) if out else None,
    )
    if summary.path:
        with output(library, summary.path, FileSuggestSummary.COLUMNS):
            write_sheet(pd.DataFrame(summary.rows(), columns=FileSuggestSummary.COLUMNS), summary.path)
    return summary


@dataclass(frozen=True)
class ReadyModel:
    """A run's keyword model, with the thesaurus that the graph has now."""

    run: Run
    model: KeywordModel
    language: str
    thesaurus: dict[str, str]
    retired: frozenset[str]  # the ids of the keywords that the thesaurus merges or drops

    def suggest(
        self, papers: Sequence[Manuscript], top: int, min_probability: float, reasons: bool = True
    ) -> list[list[Suggestion]]:
        if not papers:
            return []
        found: list[list[Suggestion]] = [[] for _ in papers]
        columns = self.model.columns(
            self._corpus(papers), top + len(self.retired), min_probability, self.language if reasons else None
        )
        for values in zip(*(column.tolist() for column in columns.values()), strict=True):
            row = dict(zip(columns, values, strict=True))
            if row["keyword_id"] not in self.retired:
                found[int(row["paper_id"])].append(Suggestion.model_validate(row))
        return [suggestions[:top] for suggestions in found]

    def _corpus(self, papers: Sequence[Manuscript]) -> Corpus:
        names: dict[str, tuple[int, str]] = {}  # each keyword's number and name, by its id
        links = set()
        for row, paper in enumerate(papers):
            check_manuscript(paper)
            for name in paper.keywords:
                own_key = keyword_key(name)
                if key := self.thesaurus.get(own_key, own_key):
                    links.add((row, names.setdefault(keyword_id(key), (len(names), name))[0]))
        texts = [(str(row), paper.title, paper.abstract, np.nan) for row, paper in enumerate(papers)]
        rows, columns = np.array(list(links), int).reshape(-1, 2).T
        return corpus_of_texts(
            pd.DataFrame(np.array(texts, object), columns=_PAPER_COLUMNS, dtype=object),
            pd.DataFrame(
                np.array([list(names), [name for _, name in names.values()]], object).T,
                columns=_KEYWORD_COLUMNS,
                dtype=object,
            ),
            sparse(rows, columns, (len(papers), len(names))),
            self.model.weights.terms,
        )


def ready_model(library: "Library", run_id: str | None) -> ReadyModel:
    """It asks the graph each time, so that a publish, a rollback or a new thesaurus counts from the next call."""
    settings = library.settings
    with library.store() as store:
        run, thesaurus = chosen_run(store, settings, run_id), store.state("thesaurus") or {}
    model = library.kept(
        "model", run.manifest.model_run, lambda: KeywordModel.load(run.path / "model", settings.model.device)
    )
    retired = frozenset(keyword_id(key) for key, target in thesaurus.items() if target != key)
    return ReadyModel(run, model, run.language(settings), thesaurus, retired)


def check_manuscript(paper: Manuscript) -> None:
    if not keyword_key(paper.title):
        raise InputError("a paper needs a title")
    for field in ("title", "abstract"):
        if len(getattr(paper, field)) > (limit := limits.TEXT_CHARACTERS[field]):
            raise InputError(f"the {field} is longer than the limit of {limit:,} characters")

"""Using a trained model on the graph as it is now."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from litkg.commands.model_summaries import PredictSummary, TrainSummary
from litkg.commands.suggest import chosen_run, language_of, model_of
from litkg.errors import InputError
from litkg.export.corpus import corpus_of
from litkg.export.selection import only_papers, select
from litkg.export.subset import Subset
from litkg.facts import Facts
from litkg.model.data.corpus import Corpus
from litkg.runs.folder import Run, draft_run
from litkg.runs.scoring import Depth, Scored
from litkg.runs.selection import Settled
from litkg.settings import Settings
from litkg.sheets import check_sheet_path, write_sheet
from litkg.store.facts import fingerprint, read_facts

if TYPE_CHECKING:
    from litkg.library import Library


def predict(
    library: "Library",
    out: Path,
    *,
    run: str | None = None,
    top: int | None = None,
    min_probability: float | None = None,
    classes: bool = False,
) -> PredictSummary:
    """Write a sheet of keywords or classes, from the published model or another. The graph is not changed."""
    settings, out = library.settings, Path(out)
    depth = Depth(
        settings.max_per_paper if top is None else top,
        settings.min_probability if min_probability is None else min_probability,
    )
    if depth.top < 1 or not 0 <= depth.min_probability <= 1:
        raise InputError("top must be at least 1, and the least probability between 0 and 1")
    check_sheet_path(out)
    with library.store() as store:
        source = chosen_run(store, settings, run)
        facts, settled = select(read_facts(store), _subset(source)), Settled(store)
    titles = facts.papers.set_index("id")["title"]

    def sheet(rows: pd.DataFrame) -> pd.DataFrame:
        rows = depth.cut(settled.open_classes(rows) if classes else settled.open_keywords(rows).drop(columns="known"))
        rows.insert(1, "title", titles.array[titles.index.get_indexer(pd.Index(rows["paper_id"]))])
        return rows if classes else rows.assign(decision="")

    tables = _classes(source, facts, settings) if classes else _keywords(source, facts, depth, settings)
    rows = write_sheet(map(sheet, tables), out, choices={"decision": ["accept", "reject"]})
    return PredictSummary(store=store.name, run=source.id, path=out, rows=rows, classes=classes)


def rescore(library: "Library", run: str | None = None) -> TrainSummary:
    """Make a new run from another's model, scoring only the papers that are new or have changed since."""
    settings = library.settings
    with library.store() as store:
        source, whole = chosen_run(store, settings, run), read_facts(store)
    facts, language, manifest = select(whole, _subset(source)), language_of(source, settings), source.manifest
    scored = Scored.unchanged(source, facts, Depth.kept(settings.max_per_paper, settings.min_probability), language)
    missing = scored.missing(facts)
    with draft_run(settings) as draft:
        if len(missing):
            corpus = _corpus(source, facts, missing, settings)
            scored += Scored.of(model_of(source, settings), corpus, draft.id, language, settings)
        scored.write(draft.path)
        shutil.copytree(source.path / "model", draft.path / "model")
        for name in ("figures.json", "heldout.parquet"):
            shutil.copy(source.path / name, draft.path)
        made = draft.seal(
            fingerprint=fingerprint(whole),
            language=language,
            trained_papers=manifest.trained_papers,
            subset=manifest.subset,
            model_run=manifest.model_run,
        )
    return TrainSummary(
        store=store.name,
        run=made.id,
        model_run=manifest.model_run,
        subset=_subset(source),
        papers=len(facts.papers),
        scored=len(missing),
        figures=made.figures(),
    )


def _subset(run: Run) -> Subset | None:
    return Subset.model_validate(run.manifest.subset) if run.manifest.subset else None


def _corpus(run: Run, facts: Facts, papers: "pd.Series[str]", settings: Settings) -> Corpus:
    return corpus_of(only_papers(facts, papers), model_of(run, settings).load().weights.terms)


def _keywords(run: Run, facts: Facts, depth: Depth, settings: Settings) -> Iterator[pd.DataFrame]:
    language = language_of(run, settings)
    kept = Scored.unchanged(run, facts, depth, language)
    yield kept.predictions
    if len(missing := kept.missing(facts)):
        for keywords, _ in model_of(run, settings).predict(_corpus(run, facts, missing, settings), depth, language):
            yield keywords


def _classes(run: Run, facts: Facts, settings: Settings) -> Iterator[pd.DataFrame]:
    if reason := run.figures().classes_skipped:
        raise InputError(f"run {run.id} predicts no classes: {reason}")
    kept = Scored.unchanged(run, facts, Depth.of(run), run.manifest.language)
    yield kept.classes
    if len(missing := kept.missing(facts)):
        yield model_of(run, settings).classes(_corpus(run, facts, missing, settings))

"""Training and evaluation, on a snapshot."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from litkg.commands.export import snapshot_for_training
from litkg.commands.model_summaries import EvaluateSummary, TrainSummary
from litkg.ingest.rules.dictionary import read_dictionary
from litkg.model.data.corpus import Corpus
from litkg.model.keywords.measuring import measure
from litkg.model.keywords.train import Fitting
from litkg.runs.folder import draft_run
from litkg.runs.scoring import Scored, StoredModel
from litkg.store import store_name

if TYPE_CHECKING:
    from litkg.library import Library

logger = logging.getLogger(__name__)


def train(library: "Library", snapshot: Path | None = None) -> TrainSummary:
    """Fit a model and score the snapshot's papers with it. The result is a run, which is not yet published."""
    settings = library.settings
    dictionary = read_dictionary(settings.dictionary)
    corpus, origin = snapshot_for_training(library, snapshot)
    fitting = Fitting(corpus, settings.model, dictionary)
    judge = fitting.judge(settings.model.ranker)
    measured = measure(fitting, judge)
    language = _language(corpus) if settings.language == "auto" else settings.language
    with draft_run(settings) as draft:
        model = StoredModel(draft.path / "model", settings.model.device)
        fitting.final(judge).save(model.folder)
        del fitting  # it holds as much as the model does
        logger.info("scoring %s papers", f"{len(corpus):,}")
        Scored.of(model, corpus, draft.id, language, settings).write(draft.path)
        measured.ranks.to_parquet(draft.path / "heldout.parquet", index=False)
        (draft.path / "figures.json").write_text(measured.figures.model_dump_json(indent=2), encoding="utf-8")
        subset = origin.subset.model_dump(mode="json") if origin.subset else None
        run = draft.seal(fingerprint=origin.fingerprint, language=language, trained_papers=len(corpus), subset=subset)
    return TrainSummary(
        store=store_name(settings),
        run=run.id,
        model_run=run.id,
        subset=origin.subset,
        papers=len(corpus),
        scored=len(corpus),
        figures=measured.figures,
    )


def evaluate(library: "Library", snapshot: Path | None = None) -> EvaluateSummary:
    """Fit a model and every comparison, and test them on the same held-out edges. No run is kept."""
    settings = library.settings
    dictionary = read_dictionary(settings.dictionary)
    corpus, origin = snapshot_for_training(library, snapshot)
    fitting = Fitting(corpus, settings.model, dictionary)
    figures = measure(fitting, fitting.judge(settings.model.ranker), thorough=True).figures
    return EvaluateSummary(store=store_name(settings), subset=origin.subset, papers=len(corpus), figures=figures)


def _language(corpus: Corpus) -> str:
    titles = corpus.text.take(2 * np.arange(len(corpus)))
    chinese = np.bincount(titles.passage[titles.pieces.han[titles.atoms]], minlength=len(titles)) > 0
    return "zh" if chinese.mean() >= 0.5 else "en"

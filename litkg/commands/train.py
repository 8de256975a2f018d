"""The commands that make a run: `train` fits new models, and `rescore` reuses a run's. `evaluate` only measures."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from litkg.commands.export import snapshot_for_training
from litkg.commands.model_summaries import EvaluateSummary, TrainSummary
from litkg.export.corpus import corpus_of
from litkg.export.selection import select
from litkg.export.subset import Subset
from litkg.ingest.rules.dictionary import read_dictionary
from litkg.model.kinds import AFFILIATIONS, KINDS, PARTNERS
from litkg.runs.decided import link_settings, pair_verdicts
from litkg.runs.folder import draft_run
from litkg.runs.history import chosen_run
from litkg.runs.scoring import completed, fit_models, joined, link_inputs, other_papers, score_papers, still_good
from litkg.store import store_name
from litkg.store.facts import fingerprint, read_facts

if TYPE_CHECKING:
    from litkg.library import Library


def train(library: "Library", snapshot: Path | None = None) -> TrainSummary:
    """Fit the models and predict every kind of link for the snapshot. The result is a run, not yet published."""
    settings = library.settings
    dictionary = read_dictionary(settings.dictionary)
    corpus, origin = snapshot_for_training(library, snapshot)
    with library.store() as store:
        verdicts = pair_verdicts(store)
    usual = "zh" if corpus.is_chinese.mean() >= 0.5 else "en"
    language = usual if settings.language == "auto" else settings.language
    with draft_run(settings) as draft:
        inputs = replace(link_inputs(corpus, draft.path, settings, language), dictionary=dictionary, decisions=verdicts)
        figures = fit_models(inputs, draft.path)
        completed(score_papers(inputs, draft.id), inputs, draft.id).write(draft.path)
        run = draft.seal(
            fingerprint=origin.fingerprint,
            language=language,
            trained_papers=len(corpus),
            subset=origin.subset.model_dump(mode="json") if origin.subset else None,
            link_settings=link_settings(settings, verdicts),
        )
    return TrainSummary(
        store=store.name,
        run=run.id,
        model_run=run.id,
        subset=origin.subset,
        papers=len(corpus),
        scored=len(corpus),
        figures=figures,
    )


def rescore(library: "Library", run: str | None = None) -> TrainSummary:
    """Make a new run from another's models. They score only the papers that are new or have changed since."""
    settings = library.settings
    with library.store() as store:
        source, whole, verdicts = (
            chosen_run(store, settings, run),
            read_facts(store, settings.model.learn_index_terms),
            pair_verdicts(store),
        )
    manifest, language = source.manifest, source.language(settings)
    subset = Subset.model_validate(manifest.subset) if manifest.subset else None
    facts = select(whole, subset)
    inputs = replace(link_inputs(corpus_of(facts), source.path, settings, language), decisions=verdicts)
    scored = still_good(source, facts, inputs.cutoff, language)
    others = other_papers(scored, facts, source, settings)
    with draft_run(settings) as draft:
        if others is not None:
            scored = joined(scored, score_papers(replace(inputs, corpus=others), draft.id))
        completed(scored, inputs, draft.id, earlier=source).write(draft.path)
        shutil.copytree(source.path / "model", draft.path / "model")
        for name in ("figures.json", *(kind.heldout_file for kind in KINDS if source.has(kind.heldout_file))):
            shutil.copy(source.path / name, draft.path)
        made = draft.seal(
            fingerprint=fingerprint(whole),
            language=language,
            trained_papers=manifest.trained_papers,
            subset=manifest.subset,
            model_run=manifest.model_run,
            link_settings=link_settings(settings, verdicts),
        )
    return TrainSummary(
        store=store.name,
        run=made.id,
        model_run=manifest.model_run,
        subset=subset,
        papers=len(facts.papers),
        scored=0 if others is None else len(others),
        figures=made.figures(),
    )


def evaluate(library: "Library", snapshot: Path | None = None) -> EvaluateSummary:
    """Fit a model and every comparison, and test them on the same held-out edges. No run is kept."""
    from litkg.model.keywords.train import train_keyword_model

    settings = library.settings
    dictionary = read_dictionary(settings.dictionary)
    corpus, origin = snapshot_for_training(library, snapshot)
    figures = train_keyword_model(corpus, settings.model, dictionary, thorough=True, final=False).figures
    inputs = link_inputs(corpus, settings.home, settings, "en")
    figures.affiliations, figures.partners = AFFILIATIONS.ablation(inputs), PARTNERS.ablation(inputs)
    return EvaluateSummary(store=store_name(settings), subset=origin.subset, papers=len(corpus), figures=figures)

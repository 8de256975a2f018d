"""Fits and scores every kind of link for a run, and reuses an earlier run's rows where they are still good."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from litkg.arrays import row_lengths
from litkg.export.corpus import corpus_of, paper_digests
from litkg.export.selection import only_papers
from litkg.facts import Facts, among
from litkg.model.data.corpus import Corpus
from litkg.model.keywords.kind import stored_model
from litkg.model.kinds import KINDS
from litkg.model.links import Cutoff, LinkInputs, LinkKind
from litkg.model.metrics.figures import Figures
from litkg.runs.folder import Run
from litkg.runs.predictions import Predictions, kept_cutoff
from litkg.settings import Settings
from litkg.shards import map_shards

log = logging.getLogger(__name__)

_SHARD = 8192  # papers
_DRIFT = {"score": 0.05, "probability": 0.01}
_BY_PAPER = [kind for kind in KINDS if kind.paper_by_paper]


def link_inputs(corpus: Corpus, run_folder: Path, settings: Settings, language: str) -> LinkInputs:
    return LinkInputs(
        corpus=corpus,
        folder=run_folder / "model",
        model=settings.model,
        synonyms=settings.synonyms,
        topics=settings.topics,
        language=language,
        cutoff=Cutoff(settings.max_per_paper, settings.min_probability).deepened(),
        cache=settings.home / "cache",
    )


def fit_models(inputs: LinkInputs, run_folder: Path) -> Figures:
    """Fit every kind that has a model, and write the models, the figures and the held-out ranks into the run."""
    fields: dict[str, object] = {}
    for kind in KINDS:
        if measured := kind.fit(inputs):
            fields |= measured.figures
            measured.heldout.to_parquet(run_folder / kind.heldout_file, index=False)
    figures = Figures.model_validate(fields)
    (run_folder / "figures.json").write_text(figures.model_dump_json(indent=2), encoding="utf-8")
    return figures


def score_shards(inputs: LinkInputs, kinds: Sequence[LinkKind]) -> Iterator[list[pd.DataFrame]]:
    """For each shard of the papers, the links of these kinds, which must be scored paper by paper."""
    corpus, bare = inputs.corpus, replace(inputs, decisions={}, dictionary=(), worked_out={})
    parts = (corpus.part(start, start + _SHARD) for start in range(0, len(corpus), _SHARD))
    return map_shards("score papers", _score_shard, ((replace(bare, corpus=part), kinds) for part in parts))


def _score_shard(shard: tuple[LinkInputs, Sequence[LinkKind]]) -> list[pd.DataFrame]:
    inputs, kinds = shard
    return [kind.score(inputs) for kind in kinds]


def score_papers(inputs: LinkInputs, run_id: str) -> Predictions:
    """The kinds that are scored paper by paper, for all papers of the corpus."""
    corpus = inputs.corpus
    log.info("scoring %s papers", f"{len(corpus):,}")
    papers = corpus.papers[["id", "title", "digest"]].rename(columns={"id": "paper_id"})
    tables = (pd.concat(parts, ignore_index=True) for parts in zip(*score_shards(inputs, _BY_PAPER), strict=True))
    return Predictions(
        papers.assign(keywords=row_lengths(corpus.has_keyword), run=run_id), dict(zip(_BY_PAPER, tables, strict=True))
    )


def completed(scored: Predictions, inputs: LinkInputs, run_id: str, earlier: Run | None = None) -> Predictions:
    """Add the kinds that are found from the whole graph, and mark the rows that are worth publishing."""
    tables = {kind.name: rows for kind, rows in scored.links.items()}
    inputs = replace(inputs, tables=tables)
    for kind in KINDS:
        if not kind.paper_by_paper:
            log.info("finding %s", kind.name)
            tables[kind.name] = _steadied(kind, kind.score(inputs), earlier.links(kind) if earlier else None, run_id)
    for kind in KINDS:
        if (flags := kind.worth_publishing(inputs)) is not None:
            tables[kind.name] = tables[kind.name].assign(publishable=flags)
    rows = pd.Index(inputs.corpus.papers["id"]).get_indexer(pd.Index(scored.papers["paper_id"]))
    return Predictions(scored.papers, {kind: tables[kind.name] for kind in KINDS}, inputs.lexicon.latent[rows])


def _steadied(kind: LinkKind, rows: pd.DataFrame, earlier: pd.DataFrame | None, run_id: str) -> pd.DataFrame:
    """Every new paper moves all scores a little. A link that has hardly moved stays as it was, and is not rewritten."""
    if earlier is None or earlier.empty or rows.empty:
        return rows.assign(run=run_id)
    name = kind.strength
    both = rows.merge(earlier.rename(columns={name: "before"}), how="left")
    before = both.pop("before")
    stays = (both[name] - before).abs() <= _DRIFT[name]
    return both.assign(**{name: before.where(stays, both[name])}, run=both["run"].where(stays, run_id))


def still_good(run: Run, facts: Facts, cutoff: Cutoff, language: str) -> Predictions:
    """A run's rows for the papers that are still as it saw them. There are none if it kept less than `cutoff`."""
    now = pd.DataFrame({"paper_id": facts.papers["id"], "digest": paper_digests(facts)})
    serves = kept_cutoff(run).covers(cutoff) and run.manifest.language == language
    papers = run.papers().merge(now if serves else now[:0], on=["paper_id", "digest"])
    tables = {kind: run.links(kind) for kind in _BY_PAPER}
    return Predictions(
        papers, {kind: rows[among(rows["paper_id"], papers["paper_id"])] for kind, rows in tables.items()}
    )


def other_papers(kept: Predictions, facts: Facts, run: Run, settings: Settings) -> Corpus | None:
    """The papers that `kept` lacks, if any, as a corpus for the run's model."""
    missing = facts.papers["id"][~among(facts.papers["id"], kept.papers["paper_id"])]
    if missing.empty:
        return None
    return corpus_of(only_papers(facts, missing), stored_model(run.path / "model", settings.model).weights.terms)


def joined(kept: Predictions, new: Predictions) -> Predictions:
    def both(one: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([one[other.columns], other]).sort_values("paper_id", kind="stable", ignore_index=True)

    return Predictions(both(kept.papers, new.papers), {k: both(rows, new.links[k]) for k, rows in kept.links.items()})

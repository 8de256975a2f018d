"""Writes a run's links as a sheet for review."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from litkg.commands.model_summaries import PredictSummary
from litkg.commands.outputs import output
from litkg.errors import InputError
from litkg.export.selection import select
from litkg.export.subset import Subset
from litkg.facts import Facts
from litkg.model.kinds import CLASSES, kind_named
from litkg.model.links import PAPER, Cutoff, LinkKind
from litkg.runs.decided import DecidedLinks
from litkg.runs.folder import Run
from litkg.runs.history import chosen_run
from litkg.runs.predictions import best_links
from litkg.runs.scoring import link_inputs, other_papers, score_shards, still_good
from litkg.settings import Settings
from litkg.sheets import check_sheet_path, write_sheet
from litkg.store.facts import read_facts

if TYPE_CHECKING:
    from litkg.library import Library


def predict(
    library: "Library",
    out: Path | str,
    *,
    kind: str = "keywords",
    run: str | None = None,
    top: int | None = None,
    min_probability: float | None = None,
    classes: bool = False,
) -> PredictSummary:
    """Write one kind of link to a .csv or .xlsx file, from the published run or another. The graph is not changed.

    `top` and `min_probability` cut each paper's or keyword's list, by default where publishing does. For a kind that
    has scores, `min_probability` is the least score. `classes=True` is short for `kind="classes"`.
    """
    settings, path, links = library.settings, Path(out), CLASSES if classes else kind_named(kind)
    cutoff = _cutoff(links, settings, top, min_probability)
    check_sheet_path(path)
    columns = [*dict.fromkeys([links.start.id, links.start.name, *links.columns]), "decision"]
    with output(library, path, columns):
        with library.store() as store:
            source = chosen_run(store, settings, run)
            subset = Subset.model_validate(source.manifest.subset) if source.manifest.subset else None
            facts, decided = (
                select(read_facts(store, settings.model.learn_index_terms), subset),
                DecidedLinks.read(store),
            )
        if links is CLASSES and (reason := source.figures().classes_skipped):
            raise InputError(f"run {source.id} predicts no classes: {reason}")
        titles = facts.papers.set_index("id")["title"]

        def sheet(rows: pd.DataFrame) -> pd.DataFrame:
            rows = best_links(links, decided.still_open(links, rows), cutoff)
            if links.start is PAPER:
                rows = rows.assign(title=titles.array[titles.index.get_indexer(pd.Index(rows["paper_id"]))])
            return rows.assign(decision="")[columns]

        tables = _tables(links, source, facts, cutoff, settings)
        count = write_sheet(map(sheet, tables), path, choices={"decision": ["accept", "reject"]})
    return PredictSummary(
        store=store.name, run=source.id, path=path, rows=count, kind=links.name, classes=links is CLASSES
    )


def _cutoff(kind: LinkKind, settings: Settings, top: int | None, least: float | None) -> Cutoff:
    usual = kind.published_cutoff(settings.max_per_paper, settings.min_probability)
    cutoff = Cutoff(usual.top if top is None else top, usual.min_probability if least is None else least)
    if cutoff.top < 1 or not 0 <= cutoff.min_probability <= 1:
        raise InputError("top must be at least 1, and the least probability between 0 and 1")
    return cutoff


def _tables(kind: LinkKind, run: Run, facts: Facts, cutoff: Cutoff, settings: Settings) -> Iterator[pd.DataFrame]:
    """The run's rows, and those that its model gives for the papers that are new or have changed since."""
    if not kind.paper_by_paper:
        yield run.links(kind)
        return
    language = run.language(settings)
    kept = still_good(run, facts, cutoff, language)
    yield kept.links[kind]
    if (others := other_papers(kept, facts, run, settings)) is not None:
        for (rows,) in score_shards(replace(link_inputs(others, run.path, settings, language), cutoff=cutoff), [kind]):
            yield rows

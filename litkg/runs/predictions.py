"""A run's predicted links, as a table for each kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from litkg.arrays import Floats
from litkg.facts import among
from litkg.model.kinds import KINDS
from litkg.model.links import PAPER, Cutoff, LinkKind
from litkg.runs.folder import VECTORS_FILE, Run, open_run
from litkg.runs.history import Publication
from litkg.settings import Settings

_NO_PAPERS = pd.DataFrame({name: pd.Series(dtype=str) for name in ("paper_id", "title", "run")}).assign(keywords=0)


@dataclass(frozen=True)
class Predictions:
    """`papers` has paper_id, title, digest, keywords (how many it had) and run (the run that last scored it).

    `links` has the rows of each kind, with that kind's columns.
    """

    papers: pd.DataFrame
    links: dict[LinkKind, pd.DataFrame]
    vectors: Floats | None = None  # a row for each paper, with which search finds similar ones

    def write(self, folder: Path) -> None:
        self.papers.to_parquet(folder / "papers.parquet", index=False)
        if self.vectors is not None:
            np.save(folder / VECTORS_FILE, self.vectors.astype(np.float16), allow_pickle=False)
        for kind, rows in self.links.items():
            rows.to_parquet(folder / kind.table_file, index=False)


def kept_cutoff(run: Run) -> Cutoff:
    """How far down each paper's list the run's tables go."""
    return Cutoff(run.manifest.settings["max_per_paper"], run.manifest.settings["min_probability"]).deepened()


def best_links(kind: LinkKind, rows: pd.DataFrame, cutoff: Cutoff) -> pd.DataFrame:
    """Each start node's strongest links within the cut-off, in the order of `rows`."""
    if "publishable" in rows:  # missing for rows that were scored just now
        rows = rows[rows["publishable"]]
    rows = rows[rows[kind.strength] >= cutoff.min_probability]
    return rows[rows.groupby(kind.start.id)[kind.strength].rank(method="first", ascending=False) <= cutoff.top]


def evenly_spread(rows: pd.DataFrame, count: int) -> pd.DataFrame:
    """Some rows at even steps through the table. The strongest alone would flatter a run."""
    return rows.iloc[sorted({len(rows) * step // count for step in range(count)})] if len(rows) else rows


def published_links(settings: Settings, layers: Sequence[Publication]) -> Predictions:
    """What these publications show when each is laid over the one before, strongest links first, with their `run`."""
    shown = Predictions(_NO_PAPERS, {kind: kind.no_links().assign(run="") for kind in KINDS})
    for layer in (layer for layer in layers if layer.run):
        new = _links_of(open_run(settings, str(layer.run)), layer)
        shown = _laid_over(shown, new) if layer.subset else new
    return shown


def _links_of(run: Run, layer: Publication) -> Predictions:
    papers, links = run.papers(), {}
    for kind in KINDS:
        # Capped before decided rows are taken out, so that rejecting one does not let in another.
        rows = best_links(kind, run.links(kind), kind.published_cutoff(layer.max_per_paper, layer.min_probability))
        rows = rows.sort_values(kind.strength, ascending=False, kind="stable")
        links[kind] = rows.merge(papers[["paper_id", "run"]]) if kind.paper_by_paper else rows
    return Predictions(papers, links)


def _laid_over(shown: Predictions, subset: Predictions) -> Predictions:
    """A run on a subset changes the links of its own papers. Those between keywords need the whole graph, and stay."""

    def replaced(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
        stays = old[~among(old["paper_id"], subset.papers["paper_id"])]
        return pd.concat([stays, new], ignore_index=True) if len(stays) else new

    of_papers = {kind: replaced(rows, subset.links[kind]) for kind, rows in shown.links.items() if kind.start is PAPER}
    return Predictions(replaced(shown.papers, subset.papers), shown.links | of_papers)

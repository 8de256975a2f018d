"""What the search for one of the two kinds of link gives."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from litkg.arrays import Flags, Floats
from litkg.model.metrics.figures import LinkQuality

_SYSTEMS = {
    "rank": "litkg",
    "authors_rank": "authors' other papers",
    "adamic_adar_rank": "Adamic-Adar",
}
_PUBLISHED_FROM = {"affiliations": 0.2, "partners": 0.05}  # the probabilities whose truth is checked


@dataclass(frozen=True)
class Found:
    """Starts and ends are row numbers."""

    links: pd.DataFrame | None  # start, end, probability, why
    ranks: pd.DataFrame  # a row per hidden edge: start, end, and each system's rank
    quality: list[LinkQuality]


def quality_of(kind: str, ranks: pd.DataFrame, chances: Floats, right: Flags) -> list[LinkQuality]:
    """Hits@1 and nDCG@10 are means over the start nodes."""
    figures, starts, likely = [], ranks["start"], chances >= _PUBLISHED_FROM[kind]
    ideal = _gains(starts.groupby(starts).cumcount() + 1, starts)
    for column in (column for column in _SYSTEMS if column in ranks and len(ranks)):
        place = ranks[column] + ranks[column].groupby(starts).rank(method="first") - 1  # among the other answers too
        is_ours = column == "rank" and likely.any()
        figures.append(
            LinkQuality(
                kind=kind,
                system=_SYSTEMS[column],
                nodes=starts.nunique(),
                hits1=(1 / (2 * ranks[column] - 1)).where(ranks[column] < 2, 0).groupby(starts).max().mean(),
                ndcg10=(_gains(place, starts) / ideal).mean(),
                claimed=chances[likely].mean() if is_ours else None,
                observed=right[likely].mean() if is_ours else None,
            )
        )
    return figures


def _gains(places: pd.Series, starts: pd.Series) -> pd.Series:
    return pd.Series(1 / np.log2(places + 1)).where(places <= 10, 0).groupby(starts).sum()

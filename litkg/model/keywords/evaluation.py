"""Figures on the test edges, which no part of the model or its calibration saw."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from litkg.arrays import Flags, Floats, Hashes, Ints, Lookup
from litkg.model.metrics.figures import CalibrationBin, Case, Quality, Threshold
from litkg.model.metrics.ranks import filtered_ranks, hits, mrr

DEPTH = 100  # a keyword further down counts as not found
CASES: tuple[Case, ...] = ("warm", "new")
_THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
_BIN_EDGES = (0.05, 0.1, 0.2, 0.4, 0.6, 0.8)


@dataclass(frozen=True)
class Ranking:
    """What one system proposes for the test papers."""

    papers: Ints
    keys: Hashes  # as in `Holdout.answers`
    scores: Floats
    known: Flags

    def ranks(self, answers: pd.DataFrame, known_only: bool = False) -> NDArray[np.float64]:
        """The filtered rank of each answer, or infinity."""
        rows = (self.scores > -np.inf) & (self.known | (not known_only))
        answer = Lookup(answers["key"].to_numpy())(self.keys[rows])
        ranks = np.full(len(answers), np.inf)
        ranks[answer[answer >= 0]] = filtered_ranks(self.papers[rows], self.scores[rows], answer >= 0)
        return np.where(ranks <= DEPTH, ranks, np.inf)

    def quality(self, system: str, answers: pd.DataFrame, ours: "Ranking | None" = None) -> list[Quality]:
        """`ours` is the ranking to compare it with, edge by edge."""
        among_known, among_all = self.ranks(answers, known_only=True), self.ranks(answers)
        figures, leads = [], 1 / ours.ranks(answers, known_only=True) - 1 / among_known if ours else None
        for case in CASES:
            of_case = (answers["case"] == case).to_numpy()
            known = of_case & (answers["keyword"] >= 0).to_numpy()
            ranks = among_known[known]
            margin = _margin(1 / ranks, answers["paper"].to_numpy()[known])
            lead = leads[known] if leads is not None and known.any() else None
            figures.append(
                Quality(
                    system=system,
                    case=case,
                    edges=len(ranks),
                    mrr=mrr(ranks),
                    mrr_low=max(mrr(ranks) - margin, 0),
                    mrr_high=min(mrr(ranks) + margin, 1),
                    hits1=hits(ranks, 1),
                    hits3=hits(ranks, 3),
                    hits10=hits(ranks, 10),
                    open_hits10=hits(among_all[of_case], 10),
                    lead=None if lead is None else lead.mean(),
                    lead_margin=None if lead is None else _margin(lead, answers["paper"].to_numpy()[known]),
                )
            )
        return figures


def _margin(values: Floats, papers: Ints) -> float:
    """Half the 95% interval of a mean. The edges of one paper are not independent, so they count as one draw."""
    draws = len(np.unique(papers))
    if draws < 2:
        return 1.0
    spread = np.square(np.bincount(papers, values - values.mean())).sum() * draws / (draws - 1)
    return float(1.96 * np.sqrt(spread) / len(values))


def thresholds(case: Case, chances: Floats, right: Flags) -> list[Threshold]:
    return [
        Threshold(
            case=case,
            probability=least,
            written=int((chances >= least).sum()),
            right=int(right[chances >= least].sum()),
        )
        for least in _THRESHOLDS
    ]


def calibration_bins(case: Case, chances: Floats, right: Flags) -> list[CalibrationBin]:
    bins = np.digitize(chances, _BIN_EDGES)
    return [
        CalibrationBin(
            case=case, claimed=float(chances[rows].mean()), observed=float(right[rows].mean()), count=int(rows.sum())
        )
        for rows in (bins == number for number in np.unique(bins[bins > 0]))
    ]

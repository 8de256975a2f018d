"""Boosted trees over the evidence for a link, with their calibration and their figures on hidden edges."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xgboost
from scipy.special import expit

from litkg.arrays import Flags, Floats, Ints
from litkg.model.keywords.calibration import Calibration
from litkg.model.metrics.ranks import filtered_ranks
from litkg.model.options import ModelOptions

LEAST_FOUND = 20  # right candidates to learn from
GRAPH_MODEL = "graph_model"  # the start of the names of the R-GCN's columns
_FIXED = {"objective": "binary:logistic", "max_bin": 64, "min_child_weight": 1, "colsample_bynode": 0.3, "lambda": 10}


@dataclass(frozen=True)
class Pairs:
    """Candidate links from a paper or an institution to an institution."""

    starts: Ints
    ends: Ints
    evidence: pd.DataFrame

    def rows(self, chosen: Flags | Ints) -> "Pairs":
        return Pairs(self.starts[chosen], self.ends[chosen], self.evidence.iloc[chosen])


class LinkRanker:
    def __init__(self, pairs: Pairs, right: Flags, options: ModelOptions, wrong_share: float = 1) -> None:
        """It learns from all right pairs, and from this share of the wrong ones."""
        own, random = options.institutions, np.random.default_rng(options.seed)
        drawn = right | (random.random(len(right)) < wrong_share)
        table = xgboost.QuantileDMatrix(_table(pairs.rows(drawn)), right[drawn], max_bin=64)
        settings = _FIXED | {"eta": own.tree_rate, "max_depth": own.tree_depth, "seed": options.seed}
        self._trees, self._offset = xgboost.train(settings, table, own.trees), np.log(wrong_share)
        self._line = np.array([1.0, 0.0])

    def calibrate(self, pairs: Pairs, right: Flags) -> None:
        """On pairs that it has not learnt from."""
        alone = np.zeros(len(right), bool)
        self._line = Calibration.fit(self.scores(pairs), pairs.starts, alone, right, np.ones(len(right))).lines[0]

    def scores(self, pairs: Pairs) -> Floats:
        if not len(pairs.starts):
            return np.zeros(0, np.float32)
        return np.asarray(self._trees.inplace_predict(_table(pairs), predict_type="margin") + self._offset)

    def chances(self, pairs: Pairs) -> Floats:
        return np.asarray(expit(self._line[0] * self.scores(pairs) + self._line[1]))


def _table(pairs: Pairs) -> Floats:
    return pairs.evidence.to_numpy(np.float32)


def ranks_of_answers(pairs: Pairs, right: Flags, scores: dict[str, Floats], answers: pd.DataFrame) -> pd.DataFrame:
    """`answers` (start, end), with a column for each system: the filtered rank, or infinity if it was not found."""
    for name, own in scores.items():
        scored = own > -np.inf
        found = pd.DataFrame({"start": pairs.starts[right & scored], "end": pairs.ends[right & scored]})
        found[name] = filtered_ranks(pairs.starts[scored], own[scored], right[scored])
        answers = answers.merge(found, how="left").fillna({name: np.inf})
    return answers

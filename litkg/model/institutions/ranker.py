"""Rankers of the evidence for a link, with their calibration and their figures on hidden edges."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xgboost
from scipy.optimize import minimize
from scipy.special import expit

from litkg.arrays import Flags, Floats, Ints
from litkg.model.keywords.calibration import Calibration
from litkg.model.metrics.ranks import filtered_ranks
from litkg.model.options import ModelOptions

LEAST_FOUND = 20  # right candidates to learn from
GRAPH_MODEL = "graph_model"  # the start of the names of the R-GCN's columns
_FIXED = {"objective": "binary:logistic", "max_bin": 64, "min_child_weight": 1, "colsample_bynode": 0.3, "lambda": 10}
_PENALTY = 150.0  # on the squared weights of standardised evidence


@dataclass(frozen=True)
class Pairs:
    """Candidate links from a paper or an institution to an institution."""

    starts: Ints
    ends: Ints
    evidence: pd.DataFrame

    def rows(self, chosen: Flags | Ints) -> "Pairs":
        return Pairs(self.starts[chosen], self.ends[chosen], self.evidence.iloc[chosen])


class LinkRanker(ABC):
    def __init__(self, pairs: Pairs, right: Flags, options: ModelOptions, wrong_share: float = 1) -> None:
        """It learns from all right pairs, and from this share of the wrong ones."""
        drawn = right | (np.random.default_rng(options.seed).random(len(right)) < wrong_share)
        self._learn(_table(pairs.rows(drawn)), right[drawn], options)
        self._offset, self._line = np.log(wrong_share), np.array([1.0, 0.0])

    @abstractmethod
    def _learn(self, table: Floats, right: Flags, options: ModelOptions) -> None: ...

    @abstractmethod
    def _log_odds(self, table: Floats) -> Floats: ...

    def calibrate(self, pairs: Pairs, right: Flags) -> None:
        """On pairs that it has not learnt from."""
        alone = np.zeros(len(right), bool)
        self._line = Calibration.fit(self.scores(pairs), pairs.starts, alone, right, np.ones(len(right))).lines[0]

    def scores(self, pairs: Pairs) -> Floats:
        return np.asarray(self._log_odds(_table(pairs)) + self._offset if len(pairs.starts) else [])

    def chances(self, pairs: Pairs) -> Floats:
        return np.asarray(expit(self._line[0] * self.scores(pairs) + self._line[1]))


class TreeRanker(LinkRanker):
    def _learn(self, table: Floats, right: Flags, options: ModelOptions) -> None:
        own = options.institutions
        settings = _FIXED | {"eta": own.tree_rate, "max_depth": own.tree_depth, "seed": options.seed}
        self._trees = xgboost.train(settings, xgboost.QuantileDMatrix(table, right, max_bin=64), own.trees)

    def _log_odds(self, table: Floats) -> Floats:
        return np.asarray(self._trees.inplace_predict(table, predict_type="margin"))


class LogisticRanker(LinkRanker):
    """For links with few examples, from which trees learn mostly noise."""

    def _learn(self, table: Floats, right: Flags, options: ModelOptions) -> None:
        mean, spread = table.mean(0), table.std(0) + 1e-6
        inputs = np.column_stack([(table - mean) / spread, np.ones(len(table))])
        penalty = np.append(np.full(len(mean), _PENALTY), 0)

        def loss(weights: Floats) -> tuple[float, Floats]:
            odds = inputs @ weights
            value = np.logaddexp(0, odds).sum() - odds[right].sum() + penalty @ weights**2 / 2
            return value, (expit(odds) - right) @ inputs + penalty * weights

        found = minimize(loss, np.zeros(len(penalty)), jac=True, method="L-BFGS-B", tol=1e-7).x
        self._weights = found[:-1] / spread
        self._intercept = found[-1] - mean @ self._weights

    def _log_odds(self, table: Floats) -> Floats:
        return np.asarray(table @ self._weights + self._intercept)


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

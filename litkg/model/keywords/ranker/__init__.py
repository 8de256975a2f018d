"""The ranker: the mean score of boosted trees and a small network, both fitted to the likelihood in `calibration`.

With a few thousand hidden edges to learn from, each overfits in its own way, and their mean beats both.
"""

from dataclasses import dataclass

import numpy as np

from litkg.arrays import Floats
from litkg.model.keywords.evidence import Evidence
from litkg.model.keywords.ranker.examples import Examples
from litkg.model.keywords.ranker.network import Network
from litkg.model.keywords.ranker.trees import Trees
from litkg.model.options import ModelOptions

_HOPELESS = -4.5


@dataclass(frozen=True)
class Ranker:
    columns: list[str]
    trees: Trees
    network: Network
    # The trees cost most, so they do not see the many candidates to which the network gives lower log odds than this.
    hopeless: float = -6.5  # in models that do not store it

    @classmethod
    def fit(cls, examples: Examples, validation: Examples, options: ModelOptions) -> "Ranker":
        trees = Trees.fit(examples, validation, options.trees, options.seed)
        return cls(examples.evidence.names, trees, Network.fit(examples, options.network, options.seed), _HOPELESS)

    def scores(self, evidence: Evidence) -> Floats:
        table = evidence.columns(self.columns)
        scores = self.network.scores(table)
        if (hopeful := scores > self.hopeless).any():
            scores[hopeful] = (scores[hopeful] + self.trees.scores(table[hopeful])) / 2
        return scores

    def contributions(self, evidence: Evidence) -> Evidence:
        """About how much each column raised or lowered each row's score."""
        table = evidence.columns(self.columns)
        return Evidence(
            self.columns,
            (self.trees.contributions(table) + self.network.contributions(table)) / 2 if len(table) else table,
        )


def raw_scores(ranker: Ranker | None, evidence: Evidence) -> Floats:
    """The ranker's scores, or without one the graph model's, which gives new phrases -inf."""
    return ranker.scores(evidence) if ranker else np.nan_to_num(evidence["graph_model.score"], nan=-np.inf)

"""From a paper's shares of classes to the chance that it is in each."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from litkg.arrays import Flags, Floats, Ints, entries, entry_rows, places, row_lengths, sparse

_RIDGE, _OFFSET_RIDGE = 1.0, 2.0
_BINS = 10


@dataclass(frozen=True)
class Guesses:
    """Each paper's likeliest classes and their ancestors, which by (8) get the shares of all that lie below them."""

    papers: Ints
    classes: Ints
    inputs: Floats  # of the logistic regression
    leading: Flags  # whether no class of the paper's has a larger share of its own
    lineage: csr_array

    @classmethod
    def of(cls, own_shares: csr_array, support: Floats, lineage: csr_array) -> "Guesses":
        totals = csr_array(own_shares @ lineage)
        papers, total = entry_rows(totals), np.clip(totals.data.astype(np.float64), 1e-4, 1 - 1e-4)
        # A paper in several classes divides its shares among them, which only the ratio to its best one shows.
        ratio = np.minimum(total / own_shares.max(axis=1).toarray().ravel()[papers], 1)
        odds, best = logit(total), ratio == 1
        inputs = [odds, np.ones(len(papers)), np.log(total), ratio, best, best * odds, np.log(support)[papers]]
        return cls(papers, totals.indices, np.stack(inputs, axis=1), best, lineage)

    def take(self, rows: Flags) -> "Guesses":
        return Guesses(self.papers[rows], self.classes[rows], self.inputs[rows], self.leading[rows], self.lineage)

    @property
    def informative(self) -> Flags:
        """False for a main class that has subclasses, such as G: it says next to nothing about a paper."""
        has_parent, has_children = row_lengths(self.lineage) > 1, self.lineage.sum(axis=0) > 1
        return np.asarray(has_parent | ~has_children)[self.classes]

    def deepest(self, sure: Flags) -> Flags:
        """The sure, informative guesses that have no sure guess below them."""
        shape = (int(self.papers.max(initial=0)) + 1, self.lineage.shape[0])
        at_or_below = csr_array(sparse(self.papers[sure], self.classes[sure], shape) @ self.lineage)
        return np.asarray(sure & self.informative & (entries(at_or_below, self.papers, self.classes) == 1))

    def answers(self, probabilities: Floats, least: float) -> Flags:
        """What is said of each paper: its deepest sure classes, or else its likeliest one."""
        tie_break = 1e-6 * row_lengths(self.lineage)[self.classes]
        likeliest = places(self.papers, (probabilities + tie_break) * self.informative) == 0
        return self.deepest((probabilities >= least) | likeliest)


@dataclass(frozen=True)
class Calibration:
    """A logistic regression, with an offset for each class's leading guesses: some classes are easier to be sure of."""

    weights: Floats
    offsets: Floats

    def __call__(self, guesses: Guesses) -> Floats:
        return np.asarray(expit(guesses.inputs @ self.weights + guesses.leading * self.offsets[guesses.classes]))

    @classmethod
    def fit(cls, guesses: Guesses, right: Flags) -> "Calibration":
        """With few papers, ridges keep a chance near its share."""
        from scipy.optimize import minimize

        inputs, size, classes = guesses.inputs, guesses.inputs.shape[1], guesses.lineage.shape[0]
        ridges, usual = np.repeat([_RIDGE, _OFFSET_RIDGE], [size, classes]), np.eye(1, size + classes)[0]

        def loss(values: Floats) -> tuple[float, Floats]:
            odds, away = inputs @ values[:size] + guesses.leading * values[size:][guesses.classes], values - usual
            errors = expit(odds) - right
            slope = np.concatenate([errors @ inputs, np.bincount(guesses.classes, errors * guesses.leading, classes)])
            return (np.logaddexp(0, odds) - odds * right).sum() + ridges @ away**2 / 2, slope + ridges * away

        best = minimize(loss, usual, jac=True, method="L-BFGS-B", options={"ftol": 1e-7}).x
        return cls(best[:size], best[size:])


def calibration_error(claimed: Floats, right: Flags) -> float:
    """The gap between claimed and observed rates, averaged over ten equal bins by their sizes."""
    bins = np.minimum(claimed * _BINS, _BINS - 1).astype(np.int64)
    return float(np.abs(np.bincount(bins, weights=claimed - right)).sum() / len(claimed))

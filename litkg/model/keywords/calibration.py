"""From scores to probabilities.

A paper with keywords is asked for one more, so its candidates compete: with odds o = exp(score), a candidate's chance
is o / (1 + Σ o), where the 1 stands for a keyword that is no candidate. A paper with none is asked for a whole list,
so each candidate stands alone, at o / (1 + o).
"""

from dataclasses import dataclass

import numpy as np

from litkg.arrays import Flags, Floats, Ints

# How firmly slope and offset are held to 1 and 0, as inverse variances. A ranker was fitted to this very likelihood on
# many more edges than calibrate it, so only clear evidence should move its line.
_FIRM, _LOOSE = np.array([2500.0, 400.0]), np.array([20.0, 5.0])
_GAIN_OF_REFIT = 1.06  # measured on Chinese and English corpora, against keywords hidden from both fits


def chances(scores: Floats, papers: Ints, has_keywords: Flags, weights: Floats | float = 1) -> Floats:
    """`weights` says how many candidates each row stands for."""
    odds = np.exp(scores.clip(max=30), dtype=np.float64)
    return np.asarray(odds / (1 + np.where(has_keywords, np.bincount(papers, odds * weights)[papers], odds)))


def log_loss(scores: Floats, papers: Ints, has_keywords: Flags, right: Flags, weights: Floats | float = 1) -> float:
    odds = np.exp(scores.clip(max=30), dtype=np.float64)
    competing = np.log1p(np.bincount(papers, odds * weights * has_keywords)).sum()
    return float(competing + (np.log1p(odds) * weights * ~has_keywords).sum() - scores[right].sum())


@dataclass(frozen=True)
class Calibration:
    """A slope and an offset for the scores of papers with no keywords (row 0) and with some (row 1)."""

    lines: Floats

    @classmethod
    def fit(
        cls,
        scores: Floats,
        papers: Ints,
        has_keywords: Flags,
        right: Flags,
        weights: Floats,
        nearly_right: bool = False,
    ) -> "Calibration":
        cases = (~has_keywords & (scores > -np.inf), has_keywords & (scores > -np.inf))
        return cls(
            np.stack(
                [
                    _line(
                        scores[c], papers[c], has_keywords[c], right[c], weights[c], _FIRM if nearly_right else _LOOSE
                    )
                    for c in cases
                ]
            )
        )

    def __call__(self, scores: Floats, papers: Ints, has_keywords: Flags) -> Floats:
        slopes, offsets = self.lines[has_keywords.astype(np.int8)].T
        return chances(slopes * scores + offsets, papers, has_keywords)

    def after_refit(self, before: Floats, after: Floats) -> "Calibration":
        """Given the scores of some papers with no keywords, before and after the hidden edges were put back.

        Those edges raise every rate in the evidence, and so every score. Where candidates compete that cancels out.
        Where they stand alone, the expected number of right ones must not grow by more than the edges really add.
        """
        from scipy.optimize import brentq

        def shifted(shift: float) -> Calibration:
            return Calibration(self.lines + np.array([[0, shift], [0, 0]]))

        def expected(scores: Floats, shift: float) -> float:
            return float(shifted(shift)(scores, np.arange(len(scores)), np.zeros(len(scores), bool)).sum())

        allowed = _GAIN_OF_REFIT * expected(before, 0)
        if not 0 < allowed < expected(after, 0):
            return self
        return shifted(brentq(lambda shift: expected(after, shift) - allowed, -100, 0))


def _line(scores: Floats, papers: Ints, has_keywords: Flags, right: Flags, weights: Floats, prior: Floats) -> Floats:
    from scipy.optimize import minimize

    def loss(line: Floats) -> tuple[float, Floats]:
        scaled, away = line[0] * scores.astype(np.float64) + line[1], line - (1, 0)
        errors = chances(scaled, papers, has_keywords, weights) * weights - right
        value = log_loss(scaled, papers, has_keywords, right, weights) + float(prior @ away**2) / 2
        return value, np.array([errors @ scores, errors.sum()]) + prior * away

    return minimize(loss, np.array([1.0, 0.0]), jac=True, method="L-BFGS-B", bounds=[(0.1, 10), (-20, 20)]).x

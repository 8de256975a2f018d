"""Filtered ranks and the figures made of them.

The tie rule: an answer that ties with others gets the mean of its best and worst possible rank.
"""

import numpy as np
from numpy.typing import NDArray


def filtered_ranks(
    groups: NDArray[np.integer], scores: NDArray[np.floating], right: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """The rank of each right row among the wrong rows of its group. Other right rows do not count against it."""
    levels = np.unique(scores, return_inverse=True)[1]
    width = len(scores) + 1
    keys = groups.astype(np.int64) * width + levels
    wrong, asked = np.sort(keys[~right]), keys[right]
    end = np.searchsorted(wrong, (asked // width + 1) * width)
    above = end - np.searchsorted(wrong, asked, side="right")
    not_below = end - np.searchsorted(wrong, asked, side="left")
    return np.asarray(1 + (above + not_below) / 2, dtype=np.float64)


def mrr(ranks: NDArray[np.floating]) -> float:
    """The mean reciprocal rank. An answer that was not found has an infinite rank."""
    return float(np.mean(1 / ranks)) if len(ranks) else 0.0


def hits(ranks: NDArray[np.floating], depth: int) -> float:
    return float(np.mean(ranks <= depth)) if len(ranks) else 0.0

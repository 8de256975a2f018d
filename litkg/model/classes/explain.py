"""Why a class was proposed, in words."""

import numpy as np
from scipy.sparse import csr_array

from litkg.arrays import Ints, entries, row_lengths
from litkg.model.classes.scorer import ClassScorer, Scores

_SIMILAR = {"en": "the class of {0} of the {1} most similar papers", "zh": "最相似的{1}篇论文中有{0}篇属于该类"}


def explain(scorer: ClassScorer, scores: Scores, papers: Ints, classes: Ints, language: str) -> np.ndarray:
    """A sentence for each pair of a row of `scores` and a class."""
    members = csr_array(scorer.voters.labels @ scorer.lineage[scorer.stated] > 0).astype(np.float32)
    agreeing = entries(csr_array((scores.similar > 0) @ members), papers, classes).astype(int)
    counts = zip(agreeing, row_lengths(scores.similar)[papers], strict=True)
    return np.array([_SIMILAR[language].format(*each) for each in counts], object)

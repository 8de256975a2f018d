"""How likely two keywords are to mean the same: their wording, corrected by how papers use them.

    log odds = prior of the wording + weight · (likeness of their papers − usual likeness) − listed together + …

The weights were set by reading the pairs that they give on Chinese and English corpora.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz import fuzz
from rapidfuzz.process import cpdist
from scipy.special import expit

from litkg.model.lexicon.meanings import Meanings
from litkg.model.lexicon.names import HAS_HAN


class Prior(NamedTuple):
    log_odds: float  # of a pair whose papers are fairly alike
    reason: str
    seldom_together: bool = True  # authors list an abbreviation beside its long form, but no other synonym


PRIORS = {
    "abbreviation": Prior(4.0, "short", seldom_together=False),
    "translation": Prior(3.0, "short", seldom_together=False),
    "same abbreviation": Prior(3.0, "spelling"),
    "gloss": Prior(0.8, "short", seldom_together=False),
    "initials": Prior(0.0, "short", seldom_together=False),
    "usual swap": Prior(2.5, "wording"),
    "doubtful usual swap": Prior(0.5, "wording"),
    "order": Prior(1.5, "wording"),
    "doubtful order": Prior(-0.8, "wording"),
    "form": Prior(1.5, "spelling"),
    "doubtful form": Prior(-0.3, "spelling"),
    "near form": Prior(-0.6, "spelling"),
    "ending": Prior(1.5, "ending"),
    "doubtful ending": Prior(-0.7, "ending"),
    "contraction": Prior(1.0, "wording"),
    "character": Prior(-1.0, "wording"),
    "infix": Prior(-0.9, "wording"),
    "suffix": Prior(-1.6, "wording"),
    "prefix": Prior(-2.0, "wording"),
    "swap": Prior(-2.4, "wording"),
    "encoder": Prior(-2.4, "encoder"),
}
_USUAL_LIKENESS, _LIKENESS, _TOGETHER, _MENTIONS = 0.65, 6.0, 8.0, 3.0
_USUAL_COSINE, _COSINE_OF_OVERLAP, _COSINE = 0.79, 0.14, 22.0


def weigh(pairs: pd.DataFrame, meanings: Meanings) -> pd.DataFrame:
    """Add `score` to pairs with the columns of `wording.Pair`, and with `cosine` if an encoder has read their names."""
    first, second = (meanings.centres[pairs[side].to_numpy()] for side in ("first", "second"))
    priors = pd.DataFrame([PRIORS[kind] for kind in pairs["kind"]], columns=Prior._fields, index=pairs.index)
    fewer = np.minimum(meanings.papers[first], meanings.papers[second])
    trust = fewer / (fewer + 2)
    likeness = meanings.likeness(first, second).clip(0, 1.1)
    one, other = (meanings.names[pairs[side].to_numpy()] for side in ("first", "second"))
    # Papers in two languages share no words, whatever their topics.
    foreign = np.array(
        [bool(HAS_HAN.search(a)) != bool(HAS_HAN.search(b)) for a, b in zip(one, other, strict=True)], bool
    )
    trust[foreign & meanings.in_other_language(first, second)] = 0
    together = meanings.together(first, second) / (fewer + 2)
    mentions = np.minimum(meanings.mention_share(first, second), meanings.mention_share(second, first))
    odds = priors["log_odds"] + _LIKENESS * trust * (likeness - _USUAL_LIKENESS) + _MENTIONS * mentions
    odds -= _TOGETHER * together * priors["seldom_together"]
    if "cosine" in pairs:
        # An encoder finds any two names close that share most of their letters, a broader and a narrower one too.
        overlap = cpdist(one, other, scorer=fuzz.partial_ratio, processor=str.casefold) / 100
        by_name = _COSINE * (pairs["cosine"] - _USUAL_COSINE - _COSINE_OF_OVERLAP * overlap**2)
        odds += by_name.where(priors["log_odds"] < 0, by_name.clip(lower=0)).fillna(0)
    return pairs.assign(score=expit(odds.astype(float)), reason=priors["reason"])

"""Proposes the broader keywords of each keyword."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy.special import expit

from litkg.model.broader.containment import containing
from litkg.model.broader.hierarchy import acyclic
from litkg.model.broader.wording import named_inside
from litkg.model.lexicon.meanings import Meanings

Pairs = Collection[tuple[str, str]]

_FEWEST_PAPERS = 2
# Log odds by the kind of evidence, for papers that are fairly alike. A plain word such as "field" has many senses.
_PRIORS, _PLAIN_WORD = {"head": 2.5, "part": -1.3, "papers": -1.3}, -2.0
_USUAL_LIKENESS, _LIKENESS = 0.5, 5.0
_WHY = {
    "head": {"en": "its name is “{}” with a qualifier", "zh": "名称是“{}”加上限定词"},
    "part": {"en": "its name contains “{}”, and their papers are alike", "zh": "名称含有“{}”，论文也相似"},
    "papers": {"en": "nearly all its papers are about “{}”", "zh": "它的论文几乎都涉及“{}”"},
}


def find_broader(meanings: Meanings, accepted: Pairs, rejected: Pairs, language: str) -> pd.DataFrame:
    """The links to publish, with the columns keyword_id, keyword, broader_id, broader, score and why.

    They run between the centres of meanings. `accepted` and `rejected` hold the (narrower id, broader id) of links
    that a review has decided. Neither kind is proposed again, and no proposal makes a cycle with the accepted ones.
    """
    links = pd.concat([named_inside(meanings), containing(meanings)]).drop_duplicates(["narrower", "broader"])
    links = links[meanings.papers[links["broader"]] >= _FEWEST_PAPERS]
    narrower, broader = links["narrower"].to_numpy(), links["broader"].to_numpy()
    likeness = meanings.likeness(narrower, broader).clip(0, 1)
    odds = links["kind"].map(_PRIORS) + _PLAIN_WORD * links["plain"] + _LIKENESS * (likeness - _USUAL_LIKENESS)
    links = links.assign(score=expit(odds.to_numpy(np.float64)).round(2))
    links = _undecided(links[links["score"] >= 0.5], meanings, accepted, rejected)
    narrower, broader = links["narrower"].to_numpy(), links["broader"].to_numpy()
    table = {
        "keyword_id": meanings.ids[narrower],
        "keyword": meanings.names[narrower],
        "broader_id": meanings.ids[broader],
        "broader": meanings.names[broader],
        "why": [
            _WHY[kind][language].format(name) for kind, name in zip(links["kind"], meanings.names[broader], strict=True)
        ],
    }
    return pd.DataFrame(table, dtype="str").assign(score=links["score"].to_numpy())


def _undecided(links: pd.DataFrame, meanings: Meanings, accepted: Pairs, rejected: Pairs) -> pd.DataFrame:
    """The links, best first, less those that a review has decided and those that would close a cycle."""
    kept, barred = (
        meanings.pairs((start for start, _ in pairs), (end for _, end in pairs)) for pairs in (accepted, rejected)
    )
    decided = np.concatenate([starts * len(meanings) + ends for starts, ends in (kept, barred)])
    links = links[~(links["narrower"] * len(meanings) + links["broader"]).isin(decided)]
    links = links.sort_values(["score", "narrower", "broader"], ascending=[False, True, True])
    starts, ends = np.concatenate([kept[0], links["narrower"]]), np.concatenate([kept[1], links["broader"]])
    return links[acyclic(starts, ends, len(meanings))[len(kept[0]) :]]

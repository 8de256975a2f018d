"""Proposes the broader keywords of each keyword."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from litkg.model.broader.hierarchy import acyclic
from litkg.model.broader.meanings import Meanings
from litkg.model.broader.names import Names, stemmed, without_brackets
from litkg.model.broader.wording import heads
from litkg.model.data.corpus import Corpus

Pairs = Collection[tuple[str, str]]

_FEWEST_PAPERS = 3
_WHY = {"en": "its name ends in the broader keyword", "zh": "名称以该上位词结尾"}


def find_broader(
    corpus: Corpus, synonyms: pd.DataFrame, accepted: Pairs, rejected: Pairs, language: str
) -> pd.DataFrame:
    """The links to publish, with the columns keyword_id, keyword, broader_id, broader, score and why.

    They run between the centres of `synonyms`. `accepted` and `rejected` hold the (narrower id, broader id) of links
    that a review has decided. Neither kind is proposed again, and no proposal makes a cycle with the accepted ones.
    """
    meanings = Meanings.of(corpus, synonyms)
    text = without_brackets(corpus.keyword_text)
    stems = stemmed(text.pieces)
    names = Names.of(text, stems, meanings, meanings.papers >= _FEWEST_PAPERS)
    links = heads(text, names.find(text, stems), meanings).drop_duplicates().assign(score=0.9, why=_WHY[language])
    links = _undecided(links, meanings, accepted, rejected)
    narrower, broader = links["narrower"].to_numpy(), links["broader"].to_numpy()
    table = {
        "keyword_id": meanings.ids[narrower],
        "keyword": meanings.names[narrower],
        "broader_id": meanings.ids[broader],
        "broader": meanings.names[broader],
    }
    return pd.DataFrame(table, dtype="str").assign(
        score=links["score"].to_numpy(np.float64).round(2), why=links["why"].to_numpy()
    )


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

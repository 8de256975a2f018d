"""Which predicted keywords tell a reader something new about a paper."""

import numpy as np
import pandas as pd

from litkg.arrays import Flags, entry_rows
from litkg.model.data.corpus import Corpus


def worth_publishing(corpus: Corpus, predictions: pd.DataFrame, synonyms: pd.DataFrame) -> Flags:
    """For each row, whether it is the likeliest name of a thing that the paper has no keyword for."""
    centres = dict(zip(synonyms["keyword_id"], synonyms["synonym_id"], strict=True))
    papers = corpus.papers["id"].to_numpy()[entry_rows(corpus.has_keyword)]
    keywords = corpus.keywords["id"].to_numpy()[corpus.has_keyword.indices]
    taken = {(paper, centres.get(keyword, keyword)) for paper, keyword in zip(papers, keywords, strict=True)}
    rows = list(zip(predictions["paper_id"], predictions["keyword_id"], strict=True))
    worth = np.zeros(len(rows), bool)
    for row in np.argsort(-predictions["probability"].to_numpy(), kind="stable"):
        paper, keyword = rows[row]
        meaning = paper, centres.get(keyword, keyword)
        worth[row] = meaning not in taken
        taken.add(meaning)
    return worth

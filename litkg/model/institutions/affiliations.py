"""Finds the institutions of the papers that name none.

Some papers that do name one lose theirs. They teach the ranker, calibrate it or test it.
"""

import numpy as np
import pandas as pd

from litkg.arrays import Ints, blocks, entries, entry_rows, places, row_lengths
from litkg.model.data.corpus import draws
from litkg.model.institutions.affiliation_evidence import AffiliationEvidence
from litkg.model.institutions.found import Found, quality_of
from litkg.model.institutions.graph import InstitutionGraph
from litkg.model.institutions.network import place
from litkg.model.institutions.ranker import LEAST_FOUND, Pairs, TreeRanker, ranks_of_answers
from litkg.model.links import Cutoff
from litkg.model.options import ModelOptions
from litkg.model.threads import in_threads

_HIDDEN_SHARE, _MOST_HIDDEN = 0.25, 5000
_CALIBRATING, _TESTING = 0.15, 0.15  # of the hidden papers
_PAPERS_AT_ONCE = 1024
_REASONS = {
    "full": {"en": "{} of its authors published there under the same name", "zh": "{}位作者曾以相同姓名在该机构发文"},
    "initial": {
        "en": "{} of its authors' surnames and initials occur there",
        "zh": "{}位作者的姓和名字首字母见于该机构",
    },
    "circle": {"en": "its authors' co-authors published there", "zh": "作者的合作者曾在该机构发文"},
    "text": {"en": "similar papers come from there", "zh": "相似的论文出自该机构"},
    "other": {"en": "its words and names are typical of that institution", "zh": "用词和作者姓氏与该机构的论文相近"},
}


def find_affiliations(graph: InstitutionGraph, options: ModelOptions, cutoff: Cutoff, language: str) -> Found | None:
    """None if there is too little to learn from."""
    labelled = row_lengths(graph.published) > 0
    lots = draws(graph.ids, "affiliation") / min(_HIDDEN_SHARE, _MOST_HIDDEN / max(labelled.sum(), 1))
    hidden = labelled & (lots < 1)
    if hidden.sum() < LEAST_FOUND:
        return None
    visible = graph.without_institutions(hidden)
    placed = place(visible, options) if options.institutions.graph_model else None
    pairs = _joined(in_threads(AffiliationEvidence(visible, placed).of, _blocks(np.flatnonzero(hidden))))
    right = entries(graph.published, pairs.starts, pairs.ends) > 0
    tests, learns = lots[pairs.starts] < _TESTING, lots[pairs.starts] >= _TESTING + _CALIBRATING
    if right[learns].sum() < LEAST_FOUND:
        return None
    ranker, tested = TreeRanker(pairs.rows(learns), right[learns], options), pairs.rows(tests)
    ranker.calibrate(pairs.rows(~tests & ~learns), right[~tests & ~learns])

    votes = tested.evidence["full"].to_numpy()
    scores = {"rank": ranker.scores(tested), "authors_rank": np.where(votes > 0, votes, -np.inf)}
    edges = pd.DataFrame({"start": entry_rows(graph.published), "end": graph.published.indices})
    ranks = ranks_of_answers(tested, right[tests], scores, edges[lots[edges["start"]] < _TESTING])

    evidence = AffiliationEvidence(graph, placed)

    def predict(papers: Ints) -> pd.DataFrame:
        found = evidence.of(papers)
        chances = ranker.chances(found).round(6)
        kept = (chances >= cutoff.min_probability) & (places(found.starts, chances) < cutoff.top)
        return _links(found.rows(kept), language).assign(probability=chances[kept])

    bare = np.flatnonzero(~graph.has_institution)
    links = pd.concat(in_threads(predict, _blocks(bare))) if len(bare) else None
    return Found(links, ranks, quality_of("affiliations", ranks, ranker.chances(tested), right[tests]))


def _blocks(papers: Ints) -> list[Ints]:
    return list(blocks(papers, _PAPERS_AT_ONCE))


def _joined(parts: list[Pairs]) -> Pairs:
    starts, ends = (np.concatenate([getattr(part, side) for part in parts]) for side in ("starts", "ends"))
    return Pairs(starts, ends, pd.concat([part.evidence for part in parts], ignore_index=True))


def _links(pairs: Pairs, language: str) -> pd.DataFrame:
    def why(full: float, initial: float, circle: float, text: float) -> str:
        told = {"full": full} if full else {"initial": initial} if initial else {"circle": circle}
        sentences = [_REASONS[name][language].format(int(n)) for name, n in (told | {"text": text}).items() if n]
        return {"en": "; ", "zh": "；"}[language].join(sentences) or _REASONS["other"][language]

    rows = pairs.evidence[["full_authors", "initial_authors", "circle", "text"]].to_numpy().tolist()
    return pd.DataFrame({"start": pairs.starts, "end": pairs.ends, "why": [why(*row) for row in rows]})

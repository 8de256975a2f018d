"""Finds the institutions with which each one is likeliest to publish for the first time.

The ranker learns on a cut in time: from the graph before its newest papers, who became partners in those.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from litkg.arrays import entries, entry_rows, places
from litkg.model.data.corpus import draws
from litkg.model.institutions.found import Found, quality_of
from litkg.model.institutions.graph import InstitutionGraph
from litkg.model.institutions.network import place
from litkg.model.institutions.partner_evidence import LEAST_PAPERS, collaborations, partner_candidates
from litkg.model.institutions.ranker import LEAST_FOUND, LogisticRanker, Pairs, ranks_of_answers
from litkg.model.options import ModelOptions
from litkg.model.threads import both

_NEWEST_SHARE, _TESTING, _WRONG_SHARE = 0.2, 0.2, 0.2
_REASONS = {
    "shared_partners": {"en": "partners in common: {}", "zh": "有{}个共同的合作机构"},
    "full": {"en": "authors of the same names publish at both", "zh": "两家机构有同名作者"},
    "text": {"en": "they publish on similar topics", "zh": "研究主题相近"},
    "other": {"en": "it has published much lately", "zh": "该机构近年发文较多"},
}
_SIMILAR_TOPICS = 0.1


def first_new_year(graph: InstitutionGraph) -> float | None:
    """The year from which about the newest fifth of the papers date, if there are older ones."""
    years, counts = np.unique(graph.years[np.isfinite(graph.years)], return_counts=True)
    from_then = counts[::-1].cumsum()[::-1] / max(counts.sum(), 1)
    return float(years[1:][np.abs(from_then[1:] - _NEWEST_SHARE).argmin()]) if len(years) > 1 else None


def find_partners(
    graph: InstitutionGraph,
    options: ModelOptions,
    count: int,
    decided: Collection[tuple[str, str]],
    language: str,
) -> Found | None:
    """None if there is too little to learn from. The pairs of ids in `decided` are left out, in either direction."""
    if (cut := first_new_year(graph)) is None:
        return None
    past = graph.without_institutions(~(graph.years < cut))
    eligible, later = past.sizes >= LEAST_PAPERS, collaborations(graph.without_institutions(~(graph.years >= cut)))
    edges = pd.DataFrame({"start": entry_rows(later), "end": later.indices})
    is_first = entries(collaborations(past), edges["start"].to_numpy(), later.indices) == 0
    edges = edges[is_first & eligible[edges["start"]] & eligible[edges["end"]]]
    if len(edges) < 2 * LEAST_FOUND:
        return None

    def candidates(known: InstitutionGraph) -> Pairs:
        return partner_candidates(known, place(known, options) if options.institutions.graph_model else None)

    then, now = both(lambda: candidates(past), lambda: candidates(graph))
    pairs = _relative(then)
    right, is_tested = (
        entries(later, pairs.starts, pairs.ends) > 0,
        draws(graph.institutions["id"], "partner") < _TESTING,
    )
    tests, learns = is_tested[pairs.starts], ~is_tested[pairs.starts] & ~is_tested[pairs.ends]
    if right[learns].sum() < LEAST_FOUND:
        return None
    ranker, tested = LogisticRanker(pairs.rows(learns), right[learns], options, _WRONG_SHARE), pairs.rows(tests)
    scores = {"rank": ranker.scores(tested), "adamic_adar_rank": tested.evidence["adamic_adar"].to_numpy()}
    ranks = ranks_of_answers(tested, right[tests], scores, edges[is_tested[edges["start"]]])
    quality = quality_of("partners", ranks, ranker.chances(tested), right[tests])
    ranker.calibrate(tested, right[tests])

    ids = graph.institutions["id"].to_numpy(object)
    refused = {*decided, *(pair[::-1] for pair in decided)}
    chances = ranker.chances(_relative(now)).round(6)
    if refused:
        is_open = ~pd.MultiIndex.from_arrays([ids[now.starts], ids[now.ends]]).isin(refused)
        now, chances = now.rows(is_open), chances[is_open]
    kept = places(now.starts, chances) < count
    return Found(_links(now.rows(kept), language).assign(probability=chances[kept]), ranks, quality)


def _relative(pairs: Pairs) -> Pairs:
    """Counts grow with the graph. As shares of their mean, with long tails drawn in, they compare across years."""
    evidence = pairs.evidence.astype(np.float32)
    return replace(pairs, evidence=(evidence / (2 * evidence.abs().mean() + 1e-9)).apply(np.arcsinh))


def _links(pairs: Pairs, language: str) -> pd.DataFrame:
    def why(shared: float, people: float, text: float) -> str:
        told = {"shared_partners": shared, "full": people, "text": text >= _SIMILAR_TOPICS}
        sentences = [_REASONS[name][language].format(round(count)) for name, count in told.items() if count]
        return {"en": "; ", "zh": "；"}[language].join(sentences) or _REASONS["other"][language]

    rows = pairs.evidence[["shared_partners", "full", "text"]].to_numpy().tolist()
    return pd.DataFrame({"start": pairs.starts, "end": pairs.ends, "why": [why(*row) for row in rows]})

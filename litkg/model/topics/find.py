"""Proposes the topics of each paper: score = 1 − exp(−the sum of its evidence)."""

import operator
from functools import reduce

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import (
    Floats,
    Ints,
    blocks,
    entries,
    entry_rows,
    joined,
    places,
    row_lengths,
    sparse,
    strongest,
    with_entries,
    with_values,
)
from litkg.model.broader.hierarchy import ancestors
from litkg.model.lexicon.meanings import Meanings
from litkg.model.threads import in_threads
from litkg.model.topics.evidence import SIGNS, TopicEvidence, weighed
from litkg.model.topics.options import TopicOptions
from litkg.model.topics.similar_papers import SimilarPapers

_PAPERS_AT_ONCE = 2048
_PASSED_ON = 25  # topics of a paper that count for similar papers
_WITHOUT_KEYWORDS = 2.0  # times the evidence that a paper with keywords needs
_USUAL_UPTAKE = 0.05
_LEAST_KEPT, _TIMES_KEPT = 0.1, 2  # of the weak links, which only search uses


def find_topics(
    meanings: Meanings, options: TopicOptions, broader: pd.DataFrame, predictions: pd.DataFrame, language: str
) -> pd.DataFrame:
    """The links, with the columns paper_id, keyword_id, keyword, score, why and publishable.

    `broader` has the columns keyword_id and broader_id, and `predictions` paper_id, keyword_id and probability.
    """
    corpus, shape = meanings.lexicon.corpus, meanings.given.shape
    is_topic = (meanings.papers >= options.min_papers) & ~meanings.lexicon.empty
    above = ancestors(*meanings.pairs(broader["keyword_id"], broader["broader_id"]), len(meanings))
    evidence = TopicEvidence.of(meanings, is_topic, above, predictions)
    parts, trust = list(blocks(np.arange(len(corpus)), _PAPERS_AT_ONCE)), _trust(meanings)
    refused = meanings.numbers(corpus.rejected["keyword"])
    decided = meanings.given + sparse(
        corpus.rejected["paper"].to_numpy(np.int64)[refused >= 0], refused[refused >= 0], shape
    )

    def scores(signs: dict[str, csr_array]) -> csr_array:
        total = reduce(operator.add, signs.values())
        total = with_entries(total, is_topic[total.indices])
        return with_values(total, 1 - np.exp(-total.data * trust[total.indices]))

    def own(papers: Ints) -> csr_array:
        return strongest(scores(evidence.own_signs(papers) | {"given": 0.9 * meanings.given[papers]}), _PASSED_ON)

    given = csr_array(meanings.given + meanings.lexicon.given @ evidence.inside)
    given, has_keywords = with_values(given, given.data.clip(max=1)), row_lengths(meanings.given) > 0
    similar = SimilarPapers.fit(meanings.lexicon.latent, joined(in_threads(own, parts)), given, has_keywords)

    def links(papers: Ints) -> pd.DataFrame:
        signs = evidence.own_signs(papers) | {"similar papers": weighed("similar papers", similar(papers))}
        found = scores(signs)
        found = with_entries(found, found.data >= min(_LEAST_KEPT, options.min_score))
        found = with_entries(found, entries(decided[papers], entry_rows(found), found.indices) == 0)
        found = with_entries(found, places(entry_rows(found), found.data) < _TIMES_KEPT * options.max_per_paper)
        rows, topics, rounded = entry_rows(found), found.indices, found.data.astype(np.float64).round(2)
        # Where a paper has no keywords, the keyword model counts its mentions a second time.
        least = np.where(has_keywords[papers], options.min_score, 1 - (1 - options.min_score) ** _WITHOUT_KEYWORDS)
        publishable = (rounded >= least[rows]) & (places(rows, found.data) < options.max_per_paper)
        why = _reasons(np.stack([entries(signs[name], rows, topics) for name in SIGNS], axis=1), language)
        table = {
            "paper_id": corpus.papers["id"].array.take(papers[rows]),
            "keyword_id": meanings.lexicon.keywords["id"].array.take(topics),
            "keyword": meanings.lexicon.keywords["name"].array.take(topics),
        }
        return pd.DataFrame(table).assign(score=rounded, why=why, publishable=publishable).astype({"why": "str"})

    return pd.concat(in_threads(links, parts), ignore_index=True)


def _trust(meanings: Meanings) -> Floats:
    """Below 1 for a word that many abstracts use in passing and few authors choose, such as "patients"."""
    mentions = csr_array(meanings.lexicon.in_abstract @ meanings.of_names)
    uptake = (meanings.papers + 1) / (np.bincount(mentions.indices, minlength=len(meanings)) + 1)
    return np.asarray((uptake / _USUAL_UPTAKE).clip(max=1) ** 0.3)


def _reasons(weights: Floats, language: str) -> np.ndarray:
    """For each row of the signs' weights, the strongest sign in words, and the second if it counts for much."""
    first, second = np.argsort(-weights, axis=1, kind="stable")[:, :2].T
    words, rows = [getattr(sign, language) for sign in SIGNS.values()], np.arange(len(weights))
    second = np.where(weights[rows, second] >= weights[rows, first] / 4, second, first)
    # What a reader can check in the paper itself goes first.
    first, second = np.where(first == list(SIGNS).index("similar papers"), (second, first), (first, second))
    joint = "；" if language == "zh" else "; "
    sentences = np.array([[joint.join(dict.fromkeys([one, other])) for other in words] for one in words], object)
    return np.asarray(sentences[first, second])

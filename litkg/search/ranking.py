"""Ranks papers for a text. Evidence from the graph, from the words and from similar hits adds up."""

from dataclasses import dataclass

import numpy as np

from litkg.queries.topic import Topic
from litkg.search.index import SearchIndex
from litkg.search.link_index import Array, LinkIndex, Way, spans
from litkg.search.text_index import Found, terms_of

# The weights were set on authors' keywords that had been hidden, in Chinese and English corpora.
_OWN, _NARROWER, _PREDICTED, _WORDS, _PHRASE, _SIMILAR = 3.5, 2.0, 1.3, 1.1, 0.9, 0.35
_SEEDS, _SEED_KEYWORDS = 40, 40  # the best papers so far, and their commonest keywords
_DEPTH = 500  # papers that the words put forward, beyond those that were asked for
_MOST_NAMES = 5  # of a topic, to look for in the text
_LEAST_SIMILAR = 0.25  # of the best papers' own likeness; a paper with no other evidence needs this much


@dataclass(frozen=True)
class Ranking:
    rows: Array  # of papers, best first
    scores: Array  # from 0 to 1
    edges: Array  # for each, its strongest edge to the topic, or -1
    topic: Topic[int]


def rank(index: SearchIndex, text: str, keyword: int | None, years: tuple[int, int] | None, limit: int) -> Ranking:
    """`keyword` is the one that the text names, if any."""
    links, size = index.links, len(index.links.years)
    topic = links.topic(keyword) if keyword is not None else Topic[int](set(), set())
    evidence, edges, rejected = _from_graph(links, topic)
    names = sorted(topic.synonyms, key=lambda each: (links.keyword_edges[each] - links.keyword_edges[each + 1], each))
    phrases = [terms_of(name) for name in (text, *(links.name(each).partition("(")[0] for each in names[:_MOST_NAMES]))]
    distinct = list(dict.fromkeys(tuple(terms) for terms in phrases if terms))
    evidence += _WORDS * _relative(index.text.any_word(phrases[0], years, limit + _DEPTH), size)
    evidence += _PHRASE * _relative(index.text.phrases(distinct, years, limit + _DEPTH), size)
    similar = _like_the_best(links, evidence, topic)
    evidence += _SIMILAR * similar * ((evidence > 0) | (similar >= _LEAST_SIMILAR))
    evidence[rejected] = 0
    if years:
        evidence[(links.years < years[0]) | (links.years > years[1])] = 0
    rows = _best(evidence, limit)
    return Ranking(rows, 1 - np.exp(-evidence[rows] / 2.5), edges[rows], topic)


def _from_graph(links: LinkIndex, topic: Topic[int]) -> tuple[Array, Array, Array]:
    """Each paper's evidence and strongest edge, and the papers for which a review has rejected the topic."""
    same, narrower = links.edges_of(topic.synonyms), links.edges_of(topic.narrower)
    narrower = narrower[links.ways[narrower] <= Way.INDEXER]
    ways, strengths = links.ways[same], links.strengths[same]
    by_way = [_OWN, -np.log1p(-strengths.clip(max=0.98)), _PREDICTED * np.sqrt(strengths)]
    weights = np.select([ways <= Way.INDEXER, ways == Way.TOPIC, ways == Way.PREDICTED], by_way, 0)
    edges, weights = np.concatenate([same, narrower]), np.concatenate([weights, np.full(len(narrower), _NARROWER)])
    evidence, strongest = np.zeros(len(links.years)), np.full(len(links.years), -1)
    np.maximum.at(evidence, links.papers[edges], weights)
    telling = edges[np.lexsort((weights, links.ways[edges] <= Way.INDEXER))]  # a fact says more than any prediction
    telling = telling[links.ways[telling] != Way.REJECTED]
    strongest[links.papers[telling]] = telling
    return (
        evidence,
        strongest,
        np.setdiff1d(links.papers[same[ways == Way.REJECTED]], links.papers[same[ways <= Way.INDEXER]]),
    )


def _relative(found: Found, size: int) -> Array:
    """Scores as shares of the usual one among the best."""
    scores = np.zeros(size)
    if len(found.rows):
        scores[found.rows] = found.scores / found.scores[:10].mean()
    return scores


def _like_the_best(links: LinkIndex, evidence: Array, topic: Topic[int]) -> Array:
    """How far each paper shares its other keywords and topics with the best papers so far: about 1 for one of those."""
    seeds = _best(evidence, _SEEDS)
    own = links.by_paper[spans(links.paper_edges, seeds)]
    own = own[~np.isin(links.keywords[own], list(topic.synonyms))]
    keywords, places = np.unique(links.keywords[own], return_inverse=True)
    weights = np.bincount(places, links.profile[own] * evidence[links.papers[own]])
    weights = np.where(np.bincount(places) > 1, weights, 0)  # a keyword of one of them says nothing of the topic
    chosen = _best(weights, _SEED_KEYWORDS)
    edges, sizes = spans(links.keyword_edges, keywords[chosen]), np.diff(links.keyword_edges)[keywords[chosen]]
    likeness = np.bincount(links.papers[edges], links.profile[edges] * np.repeat(weights[chosen], sizes), len(evidence))
    return np.asarray(np.minimum(likeness / max(likeness[seeds].mean(), 1e-9), 1.5)) if len(chosen) else 0 * evidence


def _best(values: Array, count: int) -> Array:
    """The places of the largest values above 0, largest first."""
    places = np.flatnonzero(values > 0)
    if len(places) > count:
        places = places[values[places] >= np.partition(values[places], -count)[-count]]
    return places[np.argsort(-values[places], kind="stable")[:count]]

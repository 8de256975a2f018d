"""Ranks papers for a text. Evidence from the graph, from the words and from similar hits adds up."""

from dataclasses import dataclass

import numpy as np

from litkg.queries.topic import Topic
from litkg.search.index import SearchIndex
from litkg.search.link_index import Array, LinkIndex, Way
from litkg.search.text_index import Found, Within, terms_of

# A mention weighs what it does for topic links, so that a link's score and the words are on one scale.
_TITLE, _KEYWORD, _ABSTRACT, _MOST_IN_ABSTRACT = 0.9, 0.9, 0.22, 5
_GIVEN, _NARROWER, _PREDICTED, _WORDS = 0.4, 0.9, 1.3, 0.3
_DEPTH = 500  # papers that the words put forward, beyond those that were asked for
_MOST_NAMES = 4  # of a topic, to look for in the text
_LEAST_SIMILAR = 0.04  # for a paper with no other evidence


@dataclass(frozen=True)
class Ranking:
    rows: Array  # of papers, best first
    scores: Array  # from 0 to 1
    edges: Array  # for each, its strongest edge to the topic, or -1
    topic: Topic[int]


def rank(index: SearchIndex, text: str, keyword: int | None, within: Within, limit: int) -> Ranking:
    """`keyword` is the one that the text names, if any."""
    links, size = index.links, len(index.links.years)
    topic = links.topic(keyword) if keyword is not None else Topic[int](set(), set())
    own, predicted, edges, rejected = _from_graph(links, topic)
    names = sorted(topic.synonyms, key=lambda each: (links.keyword_edges[each] - links.keyword_edges[each + 1], each))
    phrases = [terms_of(name) for name in (text, *(links.name(each).partition("(")[0] for each in names[:_MOST_NAMES]))]
    own += _mentions(index, list(dict.fromkeys(tuple(terms) for terms in phrases if terms)), within, limit + _DEPTH)
    words = _WORDS * _relative(index.text.any_word(phrases[0], within, limit + _DEPTH), size)
    similar = _like(links.vectors, 1 - np.exp(-np.maximum(own, predicted) - words**2))
    evidence = np.maximum(own + similar, predicted) + words
    evidence[(own + predicted + words == 0) & (similar < _LEAST_SIMILAR)] = 0
    evidence[rejected] = 0
    if within.rows is not None:
        evidence[np.setdiff1d(np.arange(size), within.rows, assume_unique=True)] = 0
    if years := within.years:
        evidence[(links.years < years[0]) | (links.years > years[1])] = 0
    rows = _best(evidence, limit)
    return Ranking(rows, 1 - np.exp(-evidence[rows] / 1.5), edges[rows], topic)


def _from_graph(links: LinkIndex, topic: Topic[int]) -> tuple[Array, Array, Array, Array]:
    """Each paper's evidence from facts and from predictions, its most telling edge, and the papers to leave out."""
    same, narrower = links.edges_of(topic.synonyms), links.edges_of(topic.narrower)
    facts, narrower = (edges[links.ways[edges] <= Way.INDEXER] for edges in (same, narrower))
    guesses = same[np.isin(links.ways[same], [Way.TOPIC, Way.PREDICTED, Way.WEAK_TOPIC])]
    strengths, is_topic = links.strengths[guesses], links.ways[guesses] != Way.PREDICTED
    weights = np.where(is_topic, -np.log1p(-strengths.clip(max=0.99)), _PREDICTED * np.sqrt(strengths))
    own, predicted, telling = np.zeros(len(links.years)), np.zeros(len(links.years)), np.full(len(links.years), -1)
    own[links.papers[narrower]] = _NARROWER
    own[links.papers[facts]] += _GIVEN  # beside the mention that the keyword is
    np.maximum.at(predicted, links.papers[guesses], weights)
    guesses = guesses[np.argsort(weights)]
    for edges in (guesses[links.ways[guesses] != Way.WEAK_TOPIC], narrower, facts):
        telling[links.papers[edges]] = edges
    rejected = np.setdiff1d(links.papers[same[links.ways[same] == Way.REJECTED]], links.papers[facts])
    return own, predicted, telling, rejected


def _mentions(index: SearchIndex, phrases: list[tuple[str, ...]], within: Within, depth: int) -> Array:
    evidence, counts = np.zeros(len(index.links.years)), np.zeros(len(index.links.years))
    for field, weight in (("title", _TITLE), ("keywords", _KEYWORD)):
        evidence[index.text.holding(field, phrases, within, 4 * depth).rows] += weight
    for terms in phrases:
        # A longer name of the topic would count the shorter one's mentions again.
        if not any(other != terms and set(other) <= set(terms) for other in phrases):
            found = index.text.counts("abstract", terms, within, 2 * depth)
            counts[found.rows] += found.scores
    return np.asarray(evidence + _ABSTRACT * counts.clip(max=_MOST_IN_ABSTRACT))


def _relative(found: Found, size: int) -> Array:
    """Scores as shares of the usual one among the best."""
    scores = np.zeros(size)
    if len(found.rows):
        scores[found.rows] = found.scores / found.scores[:10].mean()
    return scores


def _like(vectors: Array, about: Array) -> Array:
    """How like the other papers on the topic each paper is: a ridge regression, less its own share."""
    rows = np.flatnonzero(about > 0.05)
    near, weights = vectors[rows], about[rows].astype(np.float32)
    estimates = vectors @ (weights @ near)
    estimates[rows] -= weights * np.einsum("ij,ij->i", near, near)
    return np.asarray(estimates.clip(0))


def _best(values: Array, count: int) -> Array:
    """The places of the largest values above 0, largest first."""
    places = np.flatnonzero(values > 0)
    if len(places) > count:
        places = places[values[places] >= np.partition(values[places], -count)[-count]]
    return places[np.argsort(-values[places], kind="stable")[:count]]

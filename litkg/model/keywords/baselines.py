"""Simpler systems to set beside the model. All rank known keywords, from the same visible edges."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, eye_array

from litkg.arrays import Floats, Ints, empty, entries, entry_rows, pair_keys
from litkg.model.keywords.evaluation import DEPTH, Ranking
from litkg.model.keywords.fitting import Fitting
from litkg.model.keywords.graph_model import mention_rates
from litkg.model.keywords.graph_scores import GraphScorer, GraphScores
from litkg.model.keywords.graph_training import GraphFit
from litkg.model.keywords.index import Mentions
from litkg.model.keywords.respelling import WHOLE


def _ranking(fitting: Fitting, papers: Ints, keywords: Ints, scores: Floats) -> Ranking:
    lacking = entries(fitting.inputs.links["keyword"], papers, keywords) == 0
    keys = pair_keys(papers, fitting.papers.index.name_signatures[keywords, WHOLE])
    return Ranking(papers[lacking], keys[lacking], scores[lacking], np.ones(lacking.sum(), bool))


def popularity(fitting: Fitting, papers: Ints) -> Ranking:
    degrees = fitting.papers.index.degrees
    keywords = np.tile(np.argsort(-degrees, kind="stable")[: 2 * DEPTH], len(papers))
    return _ranking(fitting, papers.repeat(len(keywords) // len(papers)), keywords, degrees[keywords])


def string_matching(fitting: Fitting, papers: Ints) -> Ranking:
    """Keywords that the text mentions, by how often such a mention, in a title or anywhere, is a link."""
    inputs = fitting.inputs.take(papers)
    mentioned, linked = mention_rates(fitting.papers.index, inputs)
    scores = ((linked + 0.1) / (mentioned + 1) * inputs.mentions.kinds())[:2].sum(axis=0)
    return _ranking(fitting, papers[entry_rows(inputs.mentions.count)], inputs.mentions.count.indices, scores)


def structure_only(fitting: Fitting, papers: Ints) -> Ranking:
    """The model of Han and Wang: the same network, with an id in place of each text, and no mentions or authors."""
    inputs, index = fitting.inputs, fitting.papers.index
    count, keywords = inputs.links["keyword"].shape
    ids = csr_array(eye_array(count + keywords, dtype=np.float32, format="csr"))
    unmentioned = empty(count, keywords)
    links = {
        kind: edges if kind in ("keyword", "institution") else empty(*edges.shape)
        for kind, edges in inputs.links.items()
    }
    inputs = replace(inputs, text=ids[:count], title=ids[:count], links=links, mentions=Mentions(*[unmentioned] * 3))
    index = replace(index, name_terms=ids[count:], mentioned=np.zeros_like(index.mentioned))
    validation = fitting.holdout.answers_of("validation")
    graph = GraphFit(index, inputs, validation, fitting.options, fitting.device, from_text=False)
    rows, found, scores = GraphScores(GraphScorer(graph.trained, index, fitting.device), inputs.take(papers)).ranking(
        DEPTH
    )
    return _ranking(fitting, papers[rows], found, scores)

"""Simpler systems to set beside the model. All rank known keywords, from the same visible edges."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, eye_array

from litkg.arrays import Floats, Ints, empty, entries, entry_rows, pair_keys
from litkg.model.keywords.evaluation import DEPTH, Ranking
from litkg.model.keywords.gnn.network import mention_rates
from litkg.model.keywords.gnn.scoring import GraphScorer, GraphScores
from litkg.model.keywords.gnn.training import GraphTrainer
from litkg.model.keywords.index import Mentions
from litkg.model.keywords.respelling import WHOLE
from litkg.model.keywords.trainer import KeywordTrainer


def _ranking(trainer: KeywordTrainer, papers: Ints, keywords: Ints, scores: Floats) -> Ranking:
    lacking = entries(trainer.inputs.links["keyword"], papers, keywords) == 0
    keys = pair_keys(papers, trainer.papers.index.name_signatures[keywords, WHOLE])
    return Ranking(papers[lacking], keys[lacking], scores[lacking], np.ones(lacking.sum(), bool))


def popularity(trainer: KeywordTrainer, papers: Ints) -> Ranking:
    degrees = trainer.papers.index.degrees
    keywords = np.tile(np.argsort(-degrees, kind="stable")[: 2 * DEPTH], len(papers))
    return _ranking(trainer, papers.repeat(len(keywords) // len(papers)), keywords, degrees[keywords])


def string_matching(trainer: KeywordTrainer, papers: Ints) -> Ranking:
    """Keywords that the text mentions, by how often such a mention, in a title or anywhere, is a link."""
    inputs = trainer.inputs.take(papers)
    mentioned, linked = mention_rates(trainer.papers.index, inputs)
    scores = ((linked + 0.1) / (mentioned + 1) * inputs.mentions.kinds())[:2].sum(axis=0)
    return _ranking(trainer, papers[entry_rows(inputs.mentions.count)], inputs.mentions.count.indices, scores)


def structure_only(trainer: KeywordTrainer, papers: Ints) -> Ranking:
    """The model of Han and Wang: the same network, with an id in place of each text, and no mentions or authors."""
    inputs, index = trainer.inputs, trainer.papers.index
    count, keywords = inputs.links["keyword"].shape
    ids = csr_array(eye_array(count + keywords, dtype=np.float32, format="csr"))
    unmentioned = empty(count, keywords)
    links = {
        kind: edges if kind in ("keyword", "institution") else empty(*edges.shape)
        for kind, edges in inputs.links.items()
    }
    inputs = replace(inputs, text=ids[:count], title=ids[:count], links=links, mentions=Mentions(*[unmentioned] * 3))
    index = replace(index, name_terms=ids[count:], mentioned=np.zeros_like(index.mentioned))
    validation = trainer.holdout.answers_of("validation")
    graph = GraphTrainer(index, inputs, validation, trainer.options, trainer.device).fit(from_text=False)
    rows, found, scores = GraphScores(GraphScorer(graph, index, trainer.device), inputs.take(papers)).ranking(DEPTH)
    return _ranking(trainer, papers[rows], found, scores)

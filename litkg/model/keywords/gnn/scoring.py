"""Scoring papers against every keyword of an index with a trained graph model."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from litkg.arrays import (
    Floats,
    Ints,
    empty,
    entries,
    entry_rows,
    row_lengths,
    scale_rows,
    used_columns,
    with_values,
)
from litkg.model.keywords.gnn.network import CONTEXTS, GraphModel, PaperInputs, path_features
from litkg.model.keywords.index import Index

# Only the commonest keywords are compared with every paper. Rarer ones are scored when text or a path leads to them.
_SEARCHED_KEYWORDS = 6144
_LEAST_PAPERS_OF_CONTEXT = 3


def context_vectors(model: GraphModel, papers: PaperInputs, texts: Tensor) -> dict[str, Tensor]:
    """The input features of authors, institutions and classes: the mean of their papers'."""
    vectors = {}
    for kind in CONTEXTS:
        by_node = csr_array(papers.links[kind].T)
        sizes = row_lengths(by_node)
        vectors[kind] = model.edges(scale_rows(by_node, (sizes >= _LEAST_PAPERS_OF_CONTEXT) / sizes.clip(1))).aggregate(
            texts
        )
    return vectors


@dataclass(frozen=True)
class TrainedGraph:
    """A graph model's weights, and the part of the encoded graph that scoring a paper needs."""

    decoder: str
    weights: dict[str, Floats]
    keywords: Floats
    contexts: dict[str, Floats]

    @classmethod
    @torch.no_grad()
    def of(cls, model: GraphModel, index: Index, papers: PaperInputs) -> "TrainedGraph":
        texts = model.read(papers.text)
        keywords = model.encode_keywords(model.read(index.name_terms), csr_array(papers.links["keyword"].T), texts)
        weights = {name: value.cpu().numpy().copy() for name, value in model.state_dict().items()}
        contexts = {kind: vectors.cpu().numpy() for kind, vectors in context_vectors(model, papers, texts).items()}
        return cls(model.decoder.name, weights, keywords.cpu().numpy(), contexts)

    def load_into(self, model: GraphModel, share_memory: bool = False) -> None:
        model.load_state_dict(
            {name: torch.from_numpy(value) for name, value in self.weights.items()}, assign=share_memory
        )


class GraphScorer:
    @torch.no_grad()
    def __init__(self, trained: TrainedGraph, index: Index, device: torch.device) -> None:
        terms, width = trained.weights["term_vectors"].shape
        model = GraphModel(terms, width, trained.decoder)
        trained.load_into(model, share_memory=True)
        self.model, self.index = model.to(device), index
        self.keywords = model.tensor(trained.keywords)
        self.contexts = {kind: model.tensor(vectors) for kind, vectors in trained.contexts.items()}
        self.popularity = model.popularity(index.degrees)
        self.searched = np.argsort(-index.degrees, kind="stable")[:_SEARCHED_KEYWORDS]
        self.searched_vectors = self.keywords[self.searched]


class GraphScores:
    """The graph model's view of some papers. Scores are log probabilities among the keywords that a paper lacks."""

    @torch.no_grad()
    def __init__(self, scorer: GraphScorer, papers: PaperInputs) -> None:
        self._scorer, model = scorer, scorer.model
        own, used = used_columns(papers.links["keyword"])
        neighbours = [(own, model.read(scorer.index.name_terms[used]))]
        neighbours += [(papers.links[kind], scorer.contexts[kind]) for kind in CONTEXTS]
        self._papers = model.encode_papers(model.read(papers.text), model.read(papers.title), neighbours)

        self._own, mentions = papers.links["keyword"], papers.mentions.count
        rows, keywords = entry_rows(mentions), mentions.indices
        paths = model.path_scores(self._papers[rows], scorer.keywords[keywords], path_features(scorer.index, papers))
        self.paths = with_values(mentions, paths.cpu().numpy())

        self._searched = model.decoder.all_pairs(self._papers, model.has_keyword, scorer.searched_vectors)
        self._searched += scorer.popularity[scorer.searched]
        taken = csr_array(mentions + papers.links["keyword"])[:, scorer.searched]
        self._searched[entry_rows(taken), taken.indices] = -torch.inf
        mentioned = np.exp(self.similarity(rows, keywords) + self.prior(keywords) + self.paths.data, dtype=np.float64)
        mentioned *= entries(papers.links["keyword"], rows, keywords) == 0
        total = np.bincount(rows, mentioned, len(self._papers)) + self._searched.exp().sum(1).cpu().numpy()
        self.log_total = np.log(total + 1e-30).astype(np.float32)

    def best_unmentioned(self, count: int) -> tuple[Ints, Ints]:
        """Papers and keywords: each paper's best of those that it neither has nor mentions."""
        best = self._searched.topk(min(count, self._searched.shape[1]), sorted=False)
        rows, places = np.nonzero(best.values.isfinite().cpu().numpy())
        return rows, self._scorer.searched[best.indices.cpu().numpy()[rows, places]]

    @torch.no_grad()
    def similarity(self, rows: Ints, keywords: Ints) -> Floats:
        """The decoder's part of the score."""
        return self._decode(rows, self._scorer.keywords, keywords)

    @torch.no_grad()
    def name_similarity(self, rows: Ints, name_terms: csr_array, names: Ints) -> Floats:
        """The decoder's score for keywords that have a name and no paper."""
        model = self._scorer.model
        no_papers = empty(name_terms.shape[0], len(self._papers))
        return self._decode(rows, model.encode_keywords(model.read(name_terms), no_papers, self._papers), names)

    def _decode(self, rows: Ints, vectors: Tensor, columns: Ints) -> Floats:
        model, scores = self._scorer.model, np.empty(len(rows), np.float32)
        for start in range(0, len(rows), 2048):  # pieces that stay in the processor's cache
            part = slice(start, start + 2048)
            heads, tails = (
                self._papers.index_select(0, model.tensor(rows[part])),
                vectors.index_select(0, model.tensor(columns[part])),
            )
            scores[part] = model.decoder.pairs(heads, model.has_keyword, tails).cpu().numpy()
        return scores

    def prior(self, keywords: Ints) -> Floats:
        return np.asarray(self._scorer.popularity.cpu().numpy()[keywords])

    def log_probability(self, rows: Ints, keywords: Ints, similarity: Floats) -> Floats:
        scores = similarity + self.prior(keywords) + entries(self.paths, rows, keywords)
        return np.asarray(scores - self.log_total[rows])

    def ranking(self, depth: int) -> tuple[Ints, Ints, Floats]:
        """IndexedCorpus, keywords and scores: what the graph model proposes on its own."""
        rows, keywords = self.best_unmentioned(depth)
        rows, keywords = np.concatenate([rows, entry_rows(self.paths)]), np.concatenate([keywords, self.paths.indices])
        lacking = entries(self._own, rows, keywords) == 0
        rows, keywords = rows[lacking], keywords[lacking]
        return rows, keywords, self.log_probability(rows, keywords, self.similarity(rows, keywords))

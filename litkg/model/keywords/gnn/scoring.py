"""Scoring papers against every keyword of an index with a trained graph model."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from litkg.arrays import (
    Floats,
    Ints,
    entries,
    entry_rows,
    rows_of,
    unit_rows,
    used_columns,
    with_values,
)
from litkg.model.keywords.gnn.network import (
    KEYWORD,
    TITLE,
    GraphModel,
    PaperInputs,
    path_features,
    to_length,
    with_titles,
)
from litkg.model.keywords.index import Index
from litkg.model.nn.encoder import PAPER
from litkg.model.options import EncoderOptions

# Only the commonest keywords are compared with every paper. Rarer ones are scored when text or a path leads to them.
_SEARCHED_KEYWORDS = 6144
# Models of format 1 are one layer, with other names for its weights.
_FIRST_ENCODER = EncoderOptions(layers=1, diagonal=False, shift=0)
_FIRST_NAMES = {"into_papers": "encoder.layers.0.paper", "into_keywords": "encoder.layers.0.keyword"}


def _state_name(kind: str, depth: int) -> str:
    return f"{kind} {depth}" if depth else kind


@dataclass(frozen=True)
class TrainedGraph:
    """A graph model's weights, and the part of the encoded graph that scoring a paper needs."""

    decoder: str
    weights: dict[str, Floats]
    keywords: Floats
    contexts: dict[str, Floats]  # by `_state_name`: the vectors that the nodes other than papers send into each layer
    encoder: EncoderOptions = _FIRST_ENCODER

    @classmethod
    @torch.no_grad()
    def of(cls, model: GraphModel, index: Index, papers: PaperInputs) -> "TrainedGraph":
        graph, last = model.graph_of(papers), model.encoder.depth - 1
        texts = {PAPER: papers.text, TITLE: papers.title, KEYWORD: index.name_terms}
        states = {kind: model.read(bags) for kind, bags in texts.items()}
        sent: dict[str, Floats] = {}
        for depth in range(last):
            states = model.encoder.convolve(depth, states, graph if depth else with_titles(graph))
            sent |= {_state_name(kind, depth + 1): states[kind].cpu().numpy() for kind in papers.links}
        keywords = to_length(model.encoder.convolve(last, states, {KEYWORD: graph[KEYWORD]})[KEYWORD])
        weights = {name: value.cpu().numpy().copy() for name, value in model.state_dict().items()}
        return cls(model.decoder.name, weights, keywords.cpu().numpy(), sent, model.options)

    def load_into(self, model: GraphModel, share_memory: bool = False) -> None:
        weights = {}
        for name, value in self.weights.items():
            first, dot, rest = name.partition(".")
            weights[_FIRST_NAMES.get(first, first) + dot + rest] = torch.from_numpy(value)
        model.load_state_dict(weights, assign=share_memory)


class GraphScorer:
    @torch.no_grad()
    def __init__(self, trained: TrainedGraph, index: Index, device: torch.device) -> None:
        terms, width = trained.weights["term_vectors"].shape
        model = GraphModel(terms, width, trained.decoder, trained.encoder)
        trained.load_into(model, share_memory=True)
        self.model, self.index = model.to(device), index
        self.keywords = model.tensor(trained.keywords)
        self.contexts = {kind: model.tensor(vectors) for kind, vectors in trained.contexts.items()}
        self.popularity = model.popularity(index.degrees)
        self.searched = np.argsort(-index.degrees, kind="stable")[:_SEARCHED_KEYWORDS]
        self.searched_vectors, self.searched_popularity = self.keywords[self.searched], self.popularity[self.searched]
        self.searched_column = np.full(len(index.degrees), -1)
        self.searched_column[self.searched] = np.arange(len(self.searched))

    def encode_papers(self, papers: PaperInputs) -> Tensor:
        """The other nodes send what they did in the trained graph, so a paper need not be in it."""
        model, links = self.model, {kind: unit_rows(edges, 1) for kind, edges in self.model.heard(papers).items()}
        own, used = used_columns(links[KEYWORD])
        texts = {PAPER: papers.text, TITLE: papers.title, KEYWORD: rows_of(self.index.name_terms, used)}
        states = {kind: model.read(bags) for kind, bags in texts.items()}
        for depth in range(model.encoder.depth):
            states |= {
                kind: self.contexts[name] for kind in links if (name := _state_name(kind, depth)) in self.contexts
            }
            block = {PAPER: links} if depth else with_titles({PAPER: links | {KEYWORD: own}})
            states = model.encoder.convolve(depth, states, block)
        return to_length(states[PAPER])


class GraphScores:
    """The graph model's view of some papers. Scores are log probabilities among the keywords that a paper lacks."""

    @torch.no_grad()
    def __init__(self, scorer: GraphScorer, papers: PaperInputs) -> None:
        self._scorer, model = scorer, scorer.model
        self._papers = scorer.encode_papers(papers)
        self._own, mentions = papers.links["keyword"], papers.mentions.count
        rows, keywords = entry_rows(mentions), mentions.indices
        paths = model.path_scores(self._papers[rows], scorer.keywords[keywords], path_features(scorer.index, papers))
        self.paths = with_values(mentions, paths.cpu().numpy())

        self._searched = model.decoder.all_pairs(self._papers, model.has_keyword, scorer.searched_vectors)
        self._searched += scorer.searched_popularity
        for taken in (mentions, self._own):
            columns = scorer.searched_column[taken.indices]
            self._searched[entry_rows(taken)[columns >= 0], columns[columns >= 0]] = -torch.inf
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
        encoded = model.encoder({KEYWORD: model.read(name_terms)}, [{KEYWORD: {}}] * model.encoder.depth)
        return self._decode(rows, to_length(encoded[KEYWORD]), names)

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
        """Papers, keywords and scores: what the graph model proposes on its own."""
        rows, keywords = self.best_unmentioned(depth)
        rows, keywords = np.concatenate([rows, entry_rows(self.paths)]), np.concatenate([keywords, self.paths.indices])
        lacking = entries(self._own, rows, keywords) == 0
        rows, keywords = rows[lacking], keywords[lacking]
        return rows, keywords, self.log_probability(rows, keywords, self.similarity(rows, keywords))

"""The schedule of the graph model's training.

Term vectors start from an SVD of the texts. The layers train on them until validation stops improving. Then the term
vectors learn too, for one pass only: on a second sight of a paper they memorise its keywords.
"""

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array
from torch import Tensor

from litkg.arrays import pair_keys
from litkg.model.keywords.graph_model import GraphModel, PaperInputs
from litkg.model.keywords.graph_scores import GraphScorer, GraphScores, TrainedGraph
from litkg.model.keywords.graph_steps import Stepper
from litkg.model.keywords.index import Index
from litkg.model.metrics.figures import TrainingPoint
from litkg.model.metrics.ranks import filtered_ranks
from litkg.model.options import ModelOptions

_PAPERS_PER_EPOCH = 4096
_LEAST_GAIN = 0.003
_TERM_PASS = (200_000, 0.02, 0.4)  # the most papers, the rate of the terms, and the pace of the rest
_TOLERATED_FALL = 0.01  # about the noise of the validation figure
_ID_RATE, _ID_EPOCHS = 0.1, 20
_SVD_PAPERS = 60_000


class GraphFit:
    """Trains on construction. Without `from_text`, the terms are ids, which start at random and learn throughout."""

    def __init__(
        self,
        index: Index,
        papers: PaperInputs,
        validation: pd.DataFrame,
        options: ModelOptions,
        device: torch.device,
        from_text: bool = True,
    ) -> None:
        self._index, self._papers, self._options = index, papers, options
        self._validation = validation[validation["keyword"] >= 0]
        self.curve: list[TrainingPoint] = []
        with torch.random.fork_rng(devices=[]):  # on the processor, so that a seed means the same on any device
            torch.default_generator.manual_seed(options.seed)
            self._model = GraphModel(papers.text.shape[1], options.width, options.decoder)
            terms = self._model.term_vectors
            terms.copy_(_latent_terms(papers.text, self._model) if from_text else 0.1 * torch.randn_like(terms))
        self._stepper = Stepper(self._model.to(device), index, papers, options.seed)
        self._before_terms: TrainedGraph | None = None
        if not from_text:
            self.trained, _ = self._until_no_gain(_ID_EPOCHS, most_papers=papers.text.shape[0], term_rate=_ID_RATE)
            return
        self.trained, best = self._until_no_gain(options.max_epochs, most_papers=_PAPERS_PER_EPOCH)
        self.trained.load_into(self._model)
        tuned, figure = self._epoch(*_TERM_PASS)
        if figure > best - _TOLERATED_FALL:
            self._before_terms, self.trained = self.trained, tuned

    def on_all(self, index: Index, papers: PaperInputs) -> TrainedGraph:
        """The model for the same papers with more edges: the last pass is made again, and the graph encoded again."""
        (self._before_terms or self.trained).load_into(self._model)
        if self._before_terms:
            Stepper(self._model, index, papers, self._options.seed).epoch(*_TERM_PASS)
        return TrainedGraph.of(self._model, index, papers)

    def _until_no_gain(self, epochs: int, most_papers: int, term_rate: float = 0) -> tuple[TrainedGraph, float]:
        best, best_figure = self._epoch(most_papers, term_rate)
        for _ in range(epochs - 1):
            trained, figure = self._epoch(most_papers, term_rate)
            gain = figure - best_figure
            if gain > 0:
                best, best_figure = trained, figure
            if gain < (0 if term_rate else _LEAST_GAIN):
                break
        return best, best_figure

    def _epoch(self, most_papers: int, term_rate: float, pace: float = 1) -> tuple[TrainedGraph, float]:
        loss = self._stepper.epoch(most_papers, term_rate, pace)
        trained = TrainedGraph.of(self._model, self._index, self._papers)
        figure = self._validate(trained)
        self.curve.append(TrainingPoint(step=self._stepper.steps, loss=loss, validation_mrr=figure))
        return trained, figure

    def _validate(self, trained: TrainedGraph) -> float:
        if self._validation.empty:
            return 0.0
        papers, rows = np.unique(self._validation["paper"], return_inverse=True)
        inputs = self._papers.take(papers)
        found, keywords, scores = GraphScores(GraphScorer(trained, self._index, self._model.device), inputs).ranking(20)
        right = np.isin(pair_keys(found, keywords), pair_keys(rows, self._validation["keyword"].to_numpy()))
        return float((1 / filtered_ranks(found, scores, right)).sum() / len(self._validation))


def _latent_terms(texts: csr_array, model: GraphModel) -> Tensor:
    """A randomised SVD, so that terms of the same papers start close."""
    edges, width = model.edges(texts[:: -(-texts.shape[0] // _SVD_PAPERS)]), model.term_vectors.shape[1]
    terms = torch.randn_like(model.term_vectors)
    for _ in range(3):
        terms = edges.transposed.aggregate(torch.linalg.qr(edges.aggregate(terms)).Q)
    terms = torch.nn.functional.pad(terms, (0, width - terms.shape[1]))  # there may be fewer papers than columns
    terms = terms / terms.norm(dim=0).clamp(min=1e-6)
    terms = terms / terms.norm(dim=1, keepdim=True).clamp(min=1e-9).sqrt()  # else rare terms would hardly count
    scaled: Tensor = 3 * terms / edges.aggregate(terms).norm(dim=1).mean().clamp(min=1e-6)
    return scaled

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
from litkg.model.keywords.gnn.batches import Batches
from litkg.model.keywords.gnn.network import GraphModel, PaperInputs
from litkg.model.keywords.gnn.scoring import GraphScorer, GraphScores, TrainedGraph
from litkg.model.keywords.gnn.steps import GradientDescent
from litkg.model.keywords.index import Index
from litkg.model.metrics.figures import TrainingPoint
from litkg.model.metrics.ranks import filtered_ranks
from litkg.model.nn.svd import leading_directions
from litkg.model.options import ModelOptions

_TOLERATED_FALL = 0.01  # about the noise of the validation figure
_ID_RATE, _ID_EPOCHS = 0.1, 20
_SVD_PAPERS = 60_000


class GraphTrainer:
    def __init__(
        self, index: Index, papers: PaperInputs, validation: pd.DataFrame, options: ModelOptions, device: torch.device
    ) -> None:
        """`validation` has the hidden edges that stop the training, as `Holdout.answers` does."""
        self._index, self._papers, self._options, self._device = index, papers, options, device
        self._validation = validation[validation["keyword"] >= 0]
        self._term_pass = options.graph.term_papers, options.graph.term_rate, options.graph.term_pace
        self._before_terms: TrainedGraph | None = None
        self.curve: list[TrainingPoint] = []

    def fit(self, from_text: bool = True) -> TrainedGraph:
        """Train a new model. Without `from_text`, the terms are ids, which start at random and learn throughout."""
        options, papers = self._options, self._papers
        with torch.random.fork_rng(devices=[]):  # on the processor, so that a seed means the same on any device
            torch.default_generator.manual_seed(options.seed)
            self._model = GraphModel(papers.text.shape[1], options.width, options.decoder, options.encoder)
            terms = self._model.term_vectors
            terms.copy_(_latent_terms(papers.text, self._model) if from_text else 0.1 * torch.randn_like(terms))
        self._model.to(self._device)
        self._descent = self._descent_on(self._index, papers)
        if not from_text:
            return self._until_no_gain(_ID_EPOCHS, most_papers=papers.text.shape[0], term_rate=_ID_RATE)[0]
        self._trained, best = self._until_no_gain(options.max_epochs, options.graph.papers_per_epoch)
        self._trained.load_into(self._model)
        tuned, figure = self._epoch(*self._term_pass)
        if figure > best - _TOLERATED_FALL:
            self._before_terms, self._trained = self._trained, tuned
        return self._trained

    def refit(self, index: Index, papers: PaperInputs) -> TrainedGraph:
        """After `fit`: the model for the same papers with more edges. The last pass is made again."""
        (self._before_terms or self._trained).load_into(self._model)
        if self._before_terms:
            self._descent_on(index, papers).epoch(*self._term_pass)
        return TrainedGraph.of(self._model, index, papers)

    def _descent_on(self, index: Index, papers: PaperInputs) -> GradientDescent:
        options = self._options
        return GradientDescent(
            self._model, Batches(index, papers, self._model, options.graph, options.seed), options.graph
        )

    def _until_no_gain(self, epochs: int, most_papers: int, term_rate: float = 0) -> tuple[TrainedGraph, float]:
        best, best_figure = self._epoch(most_papers, term_rate)
        for _ in range(epochs - 1):
            trained, figure = self._epoch(most_papers, term_rate)
            gain = figure - best_figure
            if gain > 0:
                best, best_figure = trained, figure
            if gain < (0 if term_rate else self._options.graph.least_gain):
                break
        return best, best_figure

    def _epoch(self, most_papers: int, term_rate: float, pace: float = 1) -> tuple[TrainedGraph, float]:
        loss = self._descent.epoch(most_papers, term_rate, pace)
        trained = TrainedGraph.of(self._model, self._index, self._papers)
        figure = self._validate(trained)
        self.curve.append(TrainingPoint(step=self._descent.steps, loss=loss, validation_mrr=figure))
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
    terms = leading_directions(edges, torch.randn_like(model.term_vectors), steps=3)
    terms = torch.nn.functional.pad(terms, (0, width - terms.shape[1]))  # there may be fewer papers than columns
    terms = terms / terms.norm(dim=0).clamp(min=1e-6)
    terms = terms / terms.norm(dim=1, keepdim=True).clamp(min=1e-9).sqrt()  # else rare terms would hardly count
    scaled: Tensor = 3 * terms / edges.aggregate(terms).norm(dim=1).mean().clamp(min=1e-6)
    return scaled

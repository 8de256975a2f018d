"""Training steps of the graph model: a sampled softmax over a batch of papers and the keywords near them."""

import numpy as np
import torch
from torch import Tensor

from litkg.arrays import entry_rows, joined, used_columns
from litkg.model.keywords.gnn.batches import Batch, Batches
from litkg.model.keywords.gnn.network import KEYWORD, TITLE, GraphModel, path_features, to_length, with_titles
from litkg.model.nn.encoder import PAPER
from litkg.model.nn.optimisers import Adam, RowAdagrad
from litkg.model.options import GraphOptions


def mixed_precision(device: torch.device) -> bool:
    """Not on processors, where only some have bfloat16, and a seed should mean one model on all."""
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


class GradientDescent:
    """Updates a graph model from batches."""

    def __init__(self, model: GraphModel, batches: Batches, options: GraphOptions) -> None:
        self._model, self._batches, self._index = model, batches, batches.index
        decoding = [*model.path.parameters(), model.degree_weight, model.has_keyword, model.mentions]
        self._optimisers = [
            Adam(model.encoder.parameters(), options.layer_rate),
            Adam(decoding, options.decoder_rate),
        ]
        self._terms = RowAdagrad(model.term_vectors, 1e-8)
        self.steps = 0

    def epoch(self, most_papers: int, term_rate: float = 0, pace: float = 1) -> float:
        """The mean loss of one pass. Term vectors learn at `term_rate`, and the rest at `pace` times their rates."""
        # The nodes around a batch send the features that they have now, and take no gradient.
        papers = self._batches.papers
        texts = {PAPER: papers.text, TITLE: papers.title, KEYWORD: self._index.name_terms}
        features = {kind: self._model.read(bags) for kind, bags in texts.items()}
        batches = map(self._batches.batch, self._batches.epoch(most_papers))
        losses = [self._step(batch, features, term_rate, pace) for batch in batches if batch.targets.nnz]
        self.steps += len(losses)
        return float(np.mean(losses)) if losses else 0.0

    def _step(self, batch: Batch, features: dict[str, Tensor], term_rate: float, pace: float) -> float:
        model, count, terms = self._model, batch.visible.shape[0], self._model.term_vectors
        first = with_titles(batch.blocks[0])
        nodes = batch.nodes | {TITLE: batch.nodes[PAPER][: first[PAPER][TITLE].shape[0]]}
        inputs = {kind: table.index_select(0, model.tensor(nodes[kind])) for kind, table in features.items()}
        if term_rate:
            bags, numbers = used_columns(
                joined([batch.papers.text, batch.papers.title, self._index.name_terms[batch.keywords]])
            )
            used = model.tensor(numbers.astype(np.int64))
            terms = terms.index_select(0, used).requires_grad_()
            fresh = torch.split(model.edges(bags).aggregate(terms), [count, count, len(batch.keywords)])
            for kind, rows in zip((PAPER, TITLE, KEYWORD), fresh, strict=True):
                inputs[kind][: len(rows)] = rows
        with torch.autocast(model.device.type, torch.bfloat16, enabled=mixed_precision(model.device)):
            encoded = model.encoder(inputs, [first, *batch.blocks[1:]])
            loss = self._loss(batch, to_length(encoded[PAPER]), to_length(encoded[KEYWORD]))
        loss.backward()  # type: ignore[no-untyped-call]
        for optimiser in self._optimisers:
            optimiser.step(pace)
        if terms.grad is not None:
            self._terms.step(used, terms.grad, term_rate)
        return loss.item()

    def _loss(self, batch: Batch, papers: Tensor, keywords: Tensor) -> Tensor:
        model, log_drawn = self._model, batch.log_drawn
        correction = np.where(batch.degrees > 0, -log_drawn, -np.inf).astype(np.float32)
        scores = model.decoder.all_pairs(papers, model.has_keyword, keywords)
        scores = scores + (model.popularity(batch.degrees) + model.tensor(correction))
        rows, columns = model.tensor(entry_rows(batch.papers.mentions.count)), model.tensor(batch.mention_columns)
        features = path_features(self._index, batch.papers)
        paths = model.path_scores(papers.index_select(0, rows), keywords.index_select(0, columns), features)
        # A mentioned keyword is always drawn.
        scores.index_put_((rows, columns), paths + model.tensor(log_drawn[batch.mention_columns]), accumulate=True)
        scores[entry_rows(batch.visible), batch.visible.indices] = -1e4
        return -scores.log_softmax(1)[entry_rows(batch.targets), batch.targets.indices].mean()

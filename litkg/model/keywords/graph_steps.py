"""Training steps of the graph model: a sampled softmax over a batch of papers and the keywords near them."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from litkg.arrays import (
    Flags,
    Floats,
    Ints,
    blocks,
    entry_rows,
    joined,
    row_lengths,
    strongest,
    used_columns,
    with_entries,
    with_values,
)
from litkg.model.keywords.graph_model import CONTEXTS, GraphModel, PaperInputs, path_features
from litkg.model.keywords.graph_scores import context_vectors
from litkg.model.keywords.index import Index
from litkg.model.nn.adam import Adam

_BATCH = 256
_RANDOM_KEYWORDS = 512
_PAPERS_PER_KEYWORD = 32
_HIDE_ALL, _HIDE_EACH = 0.4, 0.5
_LAYER_RATE, _DECODER_RATE = 2e-3, 2e-2


def mixed_precision(device: torch.device) -> bool:
    """Not on processors, where only some have bfloat16, and a seed should mean one model on all."""
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


@dataclass(frozen=True)
class Batch:
    """Columns count in `keywords`. A target edge carries no message in either direction."""

    papers: PaperInputs
    keywords: Ints
    visible: csr_array  # papers to keywords, less the targets
    targets: csr_array
    senders: csr_array  # keywords to a sample of their papers, none of them in the batch
    degrees: Floats  # without the batch
    mention_columns: Ints


class Stepper:
    def __init__(self, model: GraphModel, index: Index, papers: PaperInputs, seed: int) -> None:
        self._model, self._index, self._papers, self._random = model, index, papers, np.random.default_rng(seed)
        self._optimisers = [
            Adam([*model.into_papers.parameters(), *model.into_keywords.parameters()], _LAYER_RATE),
            Adam([*model.path.parameters(), model.degree_weight, model.has_keyword, model.mentions], _DECODER_RATE),
        ]
        self._term_squares = torch.full((len(model.term_vectors), 1), 1e-8, device=model.device)
        self.steps = 0
        self._labelled = np.flatnonzero(row_lengths(papers.links["keyword"]))
        self._size = int(np.clip(len(self._labelled) // 16, 1, _BATCH))
        # A keyword is a negative only in the batches that draw it. The softmax makes up for how seldom that is.
        expected = (index.degrees + index.mentioned[0]) * self._size / len(self._labelled) + _RANDOM_KEYWORDS / len(
            index.degrees
        )
        self._log_drawn = np.log(-np.expm1(-expected)).astype(np.float32)
        by_keyword = csr_array(papers.links["keyword"].T)
        sample = strongest(with_values(by_keyword, self._random.random(by_keyword.nnz)), _PAPERS_PER_KEYWORD)
        self._by_keyword = with_values(sample, np.ones(sample.nnz))

    def epoch(self, most_papers: int, term_rate: float = 0, pace: float = 1) -> float:
        """One pass over papers with keywords, each at most once. Returns the mean loss."""
        # Other papers send the features that they have now, and take no gradient.
        texts = self._model.read(self._papers.text)
        contexts = context_vectors(self._model, self._papers, texts)
        losses = []
        for rows in blocks(self._random.permutation(self._labelled)[:most_papers], self._size):
            if (batch := self.batch(rows)).targets.nnz:
                losses.append(self._step(batch, texts, contexts, term_rate, pace))
        self.steps += len(losses)
        return float(np.mean(losses)) if losses else 0.0

    def batch(self, rows: Ints) -> Batch:
        papers, random = self._papers.take(rows), self._random
        own, mentions = papers.links["keyword"], papers.mentions.count
        extra = random.integers(own.shape[1], size=_RANDOM_KEYWORDS)
        keywords, columns = np.unique(np.concatenate([own.indices, mentions.indices, extra]), return_inverse=True)
        own_columns, mention_columns, _ = np.split(columns, [own.nnz, own.nnz + mentions.nnz])
        own = csr_array((own.data, own_columns, own.indptr), (len(rows), len(keywords)))
        hidden: Flags = (random.random(len(rows)) < _HIDE_ALL)[entry_rows(own)] | (random.random(own.nnz) < _HIDE_EACH)
        senders = self._by_keyword[keywords]
        degrees = (self._index.degrees[keywords] - np.bincount(own_columns, minlength=len(keywords))).astype(np.float32)
        return Batch(
            papers=papers,
            keywords=keywords,
            visible=with_entries(own, ~hidden),
            targets=with_entries(own, hidden & (degrees[own_columns] > 0)),
            senders=with_entries(senders, ~np.isin(senders.indices, rows)),
            degrees=degrees,
            mention_columns=mention_columns,
        )

    def _step(self, batch: Batch, texts: Tensor, contexts: dict[str, Tensor], term_rate: float, pace: float) -> float:
        model, inputs, count = self._model, batch.papers, batch.visible.shape[0]
        bags = joined([inputs.text, inputs.title, self._index.name_terms[batch.keywords]])
        terms = model.term_vectors
        if term_rate:
            bags, numbers = used_columns(bags)
            used = model.tensor(numbers.astype(np.int64))
            terms = terms.index_select(0, used).requires_grad_()
        text, title, names = torch.split(model.edges(bags).aggregate(terms), [count, count, len(batch.keywords)])
        neighbours = [(batch.visible, names), *((inputs.links[kind], contexts[kind]) for kind in CONTEXTS)]
        with torch.autocast(model.device.type, torch.bfloat16, enabled=mixed_precision(model.device)):
            papers = model.encode_papers(text, title, neighbours)
            loss = self._loss(batch, papers, model.encode_keywords(names, batch.senders, texts))
        loss.backward()  # type: ignore[no-untyped-call]
        for optimiser in self._optimisers:
            optimiser.step(pace)
        if term_rate:
            self._update_terms(used, terms, term_rate)
        return loss.item()

    def _loss(self, batch: Batch, papers: Tensor, keywords: Tensor) -> Tensor:
        model, log_drawn = self._model, self._log_drawn[batch.keywords]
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

    @torch.no_grad()
    def _update_terms(self, used: Tensor, terms: Tensor, rate: float) -> None:
        """Adagrad with one step size per term."""
        assert terms.grad is not None
        squares = self._term_squares[used] + terms.grad.norm(dim=1, keepdim=True).square() / terms.shape[1]
        self._term_squares[used] = squares
        self._model.term_vectors.index_copy_(0, used, terms.addcmul_(terms.grad, squares.rsqrt(), value=-rate))

"""How much a span looks like a keyword, from its wording and the words around it.

A logistic regression on hashed features. It never learns whether a span is a known keyword, because in its training
papers every true keyword is one.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from scipy.special import expit

from litkg.arrays import Floats, Hashes, Ints, blocks, entries, row_lengths
from litkg.model.data.corpus import Corpus, passages_of
from litkg.model.keywords.spans import PhraseCounts, Spans
from litkg.model.keywords.vocabulary import Vocabulary
from litkg.model.nn.optimisers import RowAdagrad
from litkg.model.options import ModelOptions
from litkg.text.segmentation import Gap

_BITS = 20
# The shares of wrong spans to learn from: of those that occur once in an abstract, and of the harder others.
_EASY_SHARE, _HARD_SHARE = 0.06, 0.4
_BATCH, _DAMPING = 4096, 2.0
# The rows of `_features` that each part of the score adds up.
PARTS = {"start": slice(0, 3), "end": slice(3, 6), "before": slice(6, 8), "after": slice(8, 10), "shape": slice(10, 14)}


def _slots(role: int, values: Hashes | Ints) -> Ints:
    mixed = (values.astype(np.uint64) + np.uint64(role * 0x51ED270B0F3A9 + 1)) * np.uint64(0xD6E8FEB86659FD93)
    return (mixed >> np.uint64(64 - _BITS)).astype(np.int32)


def _level(counts: Ints | Floats) -> Ints:
    return (2 * np.log2(counts + 1, dtype=np.float32)).astype(np.int64)


def _features(spans: Spans, papers_with: Ints) -> Ints:
    """A row of weight slots per feature, and a column per occurrence."""
    text, starts, ends = spans.text, spans.starts, spans.ends
    words = np.concatenate([text.word_hashes, np.zeros(2, np.uint64)])
    word_gaps = np.append(text.gaps[text.word_edges], 0).astype(np.uint64)
    joined = word_gaps < Gap.STOP
    before = np.roll(words, 1) * joined + word_gaps
    after = np.roll(words * joined + word_gaps, -1)
    atoms = np.where(text.pieces.han, text.pieces.hashes, text.pieces.endings)[text.atoms]
    first, last = text.word[starts], text.word[ends - 1]
    size, alone = np.minimum(last - first, 7), first == last
    position = _level(starts - text.offsets[spans.passages]) // 2
    repeats = _level(spans.counts)[spans.groups] * 2 + (spans.title_counts > 0)[spans.groups]
    return np.stack(
        [
            np.where(alone, _slots(0, words)[first], _slots(1, words)[first]),
            _slots(2, atoms)[starts],
            _slots(3, words + np.roll(words, -1) * np.uint64(3))[first] * ~alone,
            _slots(4, words)[last],
            _slots(5, atoms)[ends - 1],
            _slots(6, words + np.roll(words, 1) * np.uint64(3))[last] * ~alone,
            _slots(7, before)[first],
            _slots(8, before + np.roll(before, 1) * joined * np.uint64(3))[first],
            _slots(9, after)[last],
            _slots(10, after + np.roll(after * joined, -1) * np.uint64(3))[last],
            _slots(11, ((np.minimum(ends - starts, 15) * 8 + size) * 4 + text.pieces.capitals[text.atoms[starts]])),
            _slots(12, (repeats * 32 + position) * 2 + spans.in_title),
            _slots(13, (_level(papers_with) * 8 + size) * 8 + np.minimum(repeats, 7)),
            _slots(14, spans.hashes + spans.in_title),
        ]
    )


@dataclass(frozen=True)
class PhraseModel:
    weights: Floats

    @classmethod
    def fit(cls, corpus: Corpus, vocabulary: Vocabulary, counts: PhraseCounts, options: ModelOptions) -> "PhraseModel":
        random = np.random.default_rng(options.seed)
        labelled = random.permutation(np.flatnonzero(row_lengths(corpus.has_keyword)))[: options.phrases.papers]
        features, truths, shares = [], [], []
        for papers in blocks(labelled, 256):
            spans = Spans.with_phrases(corpus.text.take(passages_of(papers)), vocabulary)
            right = entries(corpus.has_keyword[papers], spans.papers, spans.meanings) > 0
            repeats = spans.counts[spans.groups]
            chance = np.where(right, 1, np.where(spans.in_title | (repeats > 1), _HARD_SHARE, _EASY_SHARE))
            drawn = random.random(len(right)) < chance
            features.append(_features(spans, counts(spans.hashes))[:, drawn])
            truths.append(right[drawn])
            shares.append((np.where(right, 1, _HARD_SHARE / 2 / chance) / np.sqrt(repeats))[drawn])
        slots, truth, share = np.concatenate(features, axis=1).T.copy(), np.concatenate(truths), np.concatenate(shares)
        weights = np.zeros(1 << _BITS, np.float32)
        optimiser = RowAdagrad(torch.from_numpy(weights), _DAMPING)
        for _ in range(options.phrases.epochs):
            for rows in blocks(random.permutation(len(truth)), _BATCH):
                batch = slots[rows]
                errors = (expit(weights[batch].sum(axis=1) - 3) - truth[rows]) * share[rows]
                places, used = pd.factorize(batch.ravel())
                gradient = np.bincount(places, errors.repeat(slots.shape[1]))
                optimiser.step(torch.from_numpy(used).long(), torch.from_numpy(gradient).float(), options.phrases.rate)
        return cls(weights)

    def parts(self, spans: Spans, papers_with: Ints) -> dict[str, Floats]:
        """The parts of each occurrence's score. Their sum is its log odds, but for a constant."""
        weights = self.weights[_features(spans, papers_with)]
        return {name: weights[rows].sum(axis=0) for name, rows in PARTS.items()}

"""TF-IDF over one vocabulary for titles, abstracts and keyword names.

Terms are atoms, pairs of atoms, longer Chinese words and the stems of long words. The vocabulary comes from the
papers' text alone, so no keyword edge shapes it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from litkg.arrays import Floats, Hashes, Ints, Lookup, blocks, sparse, stacked, unit_rows, with_values
from litkg.text.document_frequency import DocumentFrequency
from litkg.text.segmentation import Gap, Text

MOST_TERMS = 1 << 17
_PASSAGES_AT_ONCE = 4096


def _occurrences(text: Text) -> tuple[Ints, Hashes]:
    """The passage and the hash of every term in a text."""
    stems = text.pieces.stems[text.atoms]
    stemmed = np.flatnonzero(stems)
    pairs = np.flatnonzero(text.gaps[1:] <= Gap.HYPHEN)
    long = np.flatnonzero(np.diff(text.word_edges) > 2)
    words = text.word_edges[long]
    hashes = [
        text.pieces.hashes[text.atoms],
        stems[stemmed],
        text.span_hashes(pairs, pairs + 2),
        text.span_hashes(words, text.word_edges[long + 1]),
    ]
    return np.concatenate([text.passage, *(text.passage[at] for at in (stemmed, pairs, words))]), np.concatenate(hashes)


@dataclass(frozen=True)
class Terms:
    lookup: Lookup
    idf: Floats

    @classmethod
    def of(cls, text: Text) -> "Terms":
        """The commonest terms of those in two passages or more."""
        tally = DocumentFrequency(MOST_TERMS)
        for passages in blocks(np.arange(len(text)), _PASSAGES_AT_ONCE):
            tally.add(*_occurrences(text.take(passages)))
        hashes, counts = tally.repeated()
        return cls(Lookup(hashes), np.log1p(np.count_nonzero(text.lengths) / counts).astype(np.float32))

    def __len__(self) -> int:
        return len(self.idf)

    def counts(self, text: Text) -> csr_array:
        """How often each term is in each passage."""

        def of_block(passages: Ints) -> csr_array:
            rows, hashes = _occurrences(text if len(passages) == len(text) else text.take(passages))
            terms = self.lookup(hashes)
            return sparse(rows[terms >= 0], terms[terms >= 0], (len(passages), len(self)))

        return stacked(of_block, np.arange(len(text)))

    def vectors(self, text: Text) -> csr_array:
        return self.weigh(self.counts(text))

    def weigh(self, counts: csr_array) -> csr_array:
        """TF-IDF rows of length 1."""
        return unit_rows(with_values(counts, (1 + np.log(counts.data)) * self.idf[counts.indices]))

"""The spans of a block of papers that could be keywords: mentions of known words, and runs of a few words."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from litkg.arrays import Flags, Floats, Hashes, Ints, Lookup, blocks, group_maximum, offsets_of, pair_keys
from litkg.model.keywords.vocabulary import PHRASE, Vocabulary
from litkg.text.document_frequency import DocumentFrequency
from litkg.text.segmentation import Gap, Text, key_hashes
from litkg.text.spelling import keyword_key
from litkg.text.wordlists import FUNCTION_WORDS

MOST_WORDS = 5
MOST_LETTERS = 60
_MOST_COUNTED_PHRASES = 4_000_000


@cache
def _function_words() -> Lookup:
    return Lookup(np.unique(key_hashes([keyword_key(word) for word in FUNCTION_WORDS])))


def _word_runs(text: Text, taught_starts: Ints, taught_ends: Ints) -> tuple[Ints, Ints]:
    """Runs of up to MOST_WORDS words. A known word's edge counts as a word's edge, even where jieba saw none."""
    edges, steps = text.word_edges, np.arange(1, MOST_WORDS + 1)
    content = _function_words()(text.word_hashes) < 0
    firsts = np.concatenate([edges[:-1][content], np.unique(taught_starts[text.gaps[taught_starts] == Gap.NONE])])
    lasts = np.unique(taught_ends[text.gaps[taught_ends] == Gap.NONE])
    after, before = text.word[firsts, None] + steps, text.word[lasts, None] + 1 - steps
    starts = np.concatenate([firsts.repeat(MOST_WORDS), edges[before.ravel().clip(0)]])
    ends = np.concatenate([edges[after.ravel().clip(max=len(edges) - 1)], lasts.repeat(MOST_WORDS)])
    inside = np.concatenate([after.ravel() < len(edges), before.ravel() >= 0])
    breaks = np.cumsum(text.gaps >= Gap.QUOTE)
    whole = inside & (breaks[starts] == breaks[ends - 1]) & content[text.word[starts]] & content[text.word[ends - 1]]
    letters = text.letter_offsets[ends] - text.letter_offsets[starts]
    keep = whole & (letters > 1) & (letters <= MOST_LETTERS)
    return starts[keep], ends[keep]


@dataclass(frozen=True)
class PhraseCounts:
    """In how many papers each run of words occurs. No keyword edge shapes it."""

    phrases: Lookup
    counts: Ints

    @classmethod
    def of(cls, text: Text) -> "PhraseCounts":
        tally, untaught = DocumentFrequency(_MOST_COUNTED_PHRASES), np.zeros(0, np.int64)
        for passages in blocks(np.arange(len(text)), 1024):
            block = text.take(passages)
            starts, ends = _word_runs(block, untaught, untaught)
            tally.add(block.passage[starts] // 2, block.span_hashes(starts, ends))
        hashes, counts = tally.repeated()
        return cls(Lookup(hashes), counts.astype(np.int32))

    def __call__(self, hashes: Hashes) -> Ints:
        return self.phrases.values(hashes, self.counts, missing=1)


@dataclass(frozen=True)
class Spans:
    """Occurrences. Those of one paper with one meaning form a group, which is one candidate."""

    text: Text
    starts: Ints
    ends: Ints
    meanings: Ints
    hashes: Hashes

    @classmethod
    def mentions(cls, text: Text, vocabulary: Vocabulary) -> "Spans":
        starts, ends, meanings = vocabulary.find(text)
        return cls(text, starts, ends, meanings, text.span_hashes(starts, ends))

    @classmethod
    def with_phrases(cls, text: Text, vocabulary: Vocabulary) -> "Spans":
        known = cls.mentions(text, vocabulary)
        starts, ends = _word_runs(text, known.starts, known.ends)
        hashes = text.span_hashes(starts, ends)
        new = vocabulary.spellings(hashes) < 0
        return cls(
            text,
            np.concatenate([known.starts, starts[new]]),
            np.concatenate([known.ends, ends[new]]),
            np.concatenate([known.meanings, np.full(new.sum(), PHRASE)]),
            np.concatenate([known.hashes, hashes[new]]),
        )

    @cached_property
    def passages(self) -> Ints:
        return self.text.passage[self.starts]

    @cached_property
    def papers(self) -> Ints:
        return self.passages >> 1

    @cached_property
    def in_title(self) -> Flags:
        return np.asarray(self.passages & 1 == 0)

    @cached_property
    def groups(self) -> Ints:
        identity = np.where(self.meanings >= 0, self.meanings.astype(np.uint64), self.hashes)
        return pd.factorize(pair_keys(self.papers, identity))[0]

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.groups)

    @cached_property
    def title_counts(self) -> Floats:
        return self.total(self.in_title)

    @cached_property
    def firsts(self) -> Ints:
        """The first occurrence of each group."""
        firsts = np.empty(len(self.counts), np.int64)
        firsts[self.groups[::-1]] = np.arange(len(self.groups))[::-1]
        return firsts

    def total(self, values: Floats | Flags) -> Floats:
        return np.bincount(self.groups, values).astype(np.float32)

    def best(self, values: Floats | Flags | Ints) -> Floats:
        return group_maximum(self.groups, values, len(self.counts))

    @cached_property
    def inside_keyword(self) -> Flags:
        """Whether each occurrence lies inside the mention of a longer keyword."""
        known, reach = self.meanings >= 0, np.zeros(len(self.text.atoms) + 1, np.int64)
        np.maximum.at(reach, self.starts[known] + 1, self.ends[known])
        return (reach[self.starts + 1] > self.ends) | (np.maximum.accumulate(reach)[self.starts] >= self.ends)

    def overlap(self, by: Flags) -> Floats:
        """The share of each occurrence's atoms that are also in one of those marked."""
        size = len(self.text.atoms) + 1
        depth = np.cumsum(np.bincount(self.starts[by], minlength=size) - np.bincount(self.ends[by], minlength=size))
        shared = offsets_of(np.minimum(depth, 1))
        return (shared[self.ends] - shared[self.starts]) / (self.ends - self.starts)

    def rivals(self, values: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """For each occurrence, the best value of those that share its start and are longer, or are shorter, and then
        the same for its end. Lengths are told apart up to a limit; -inf means that there is none."""
        sizes = np.minimum(self.ends - self.starts, 12)
        found = []
        for anchors in (self.starts, self.ends):
            table = np.full((14, len(self.text.atoms) + 1), -np.inf, np.float32)
            table[sizes, anchors] = values
            longer, shorter = table.copy(), table
            for size in range(1, 13):
                np.maximum(shorter[size], shorter[size - 1], out=shorter[size])
                np.maximum(longer[12 - size], longer[13 - size], out=longer[12 - size])
            found += [longer[sizes + 1, anchors], shorter[sizes - 1, anchors]]
        return found[0], found[1], found[2], found[3]

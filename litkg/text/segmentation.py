"""Passages of text as arrays of atoms, in which the hash of any span takes constant time.

An atom is a Chinese character or another script's word (`spelling.ATOM`). The hash of a span depends only on its
`keyword_key`, so a phrase in an abstract and a keyword have one hash exactly when ingest would make them one node.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import count

import numpy as np
import pandas as pd
import rjieba

from litkg.arrays import Flags, Hashes, Ints, offsets_of, ranges
from litkg.shards import map_shards
from litkg.text.spelling import ATOM, HAN, atom_key, normalise

_WORD_MARK = "\x1f"
_HAN_RUN = re.compile(f"[{HAN}]+")
_PIECE = re.compile(rf"[\W_]*(?:{ATOM.pattern})?")
_SEPARATOR = re.compile(r"[\W_]*")
_BRITISH = re.compile(r"(?<=...)(?:our|(?:is|ys)(?=ation|ing$|e[dr]?$)|ll(?=ing$|ed$)|tre$|mme$)")
_AMERICAN = {"our": "or", "is": "iz", "ys": "yz", "ll": "l", "tre": "ter", "mme": "m"}
_BASE = 0x9E3779B97F4A7C15
_STEM_LETTERS = 6
_SHARD = 20_000  # passages


class Gap(IntEnum):
    """What stands before an atom."""

    NONE = 0  # the atom continues a Chinese word
    SPACE = 1
    HYPHEN = 2
    QUOTE = 3
    BRACKET = 4
    STOP = 5
    START = 6


def _gap(separator: str, atom: str) -> Gap:
    marks = separator.replace(_WORD_MARK, "")
    if not marks.strip():
        return Gap.NONE if not separator and _HAN_RUN.match(atom) else Gap.SPACE
    if marks in ("-", "‐", "–", "/", "'", "’", "&", "·", "_"):
        return Gap.HYPHEN
    if not marks.strip(" \"'“”‘’《》「」"):
        return Gap.QUOTE
    return Gap.STOP if marks.strip(" \"'“”‘’《》「」()[]") else Gap.BRACKET


def key_hashes(keys: list[str]) -> Hashes:
    """Polynomial hashes modulo 2⁶⁴, so that the hash of joined keys follows from those of the parts."""
    sums, offsets = _letter_sums(keys)
    return np.diff(sums[offsets])


def prefix_hashes(keys: list[str]) -> Hashes:
    """The hashes of all beginnings of these keys, the whole keys included."""
    sums, offsets = _letter_sums(keys)
    return sums[1:] - np.repeat(sums[offsets[:-1]], np.diff(offsets))


def _letter_sums(keys: list[str]) -> tuple[Hashes, Ints]:
    lengths = np.array([len(key) for key in keys], np.int64)
    letters = np.frombuffer("".join(keys).encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.uint64)
    sums = _running_sum(letters * _powers(_BASE, int(lengths.max(initial=0)))[ranges(np.zeros_like(lengths), lengths)])
    return sums, offsets_of(lengths)


def _powers(base: int, highest: int) -> Hashes:
    factors = np.full(highest + 1, base, np.uint64)
    factors[0] = 1
    return factors.cumprod()


def _running_sum(values: Hashes) -> Hashes:
    sums = np.zeros(len(values) + 1, np.uint64)
    np.add.accumulate(values, out=sums[1:])
    return sums


@dataclass(frozen=True)
class Pieces:
    """The distinct atoms of a text, each with the separator that stands before it."""

    spellings: list[str]
    hashes: Hashes
    stems: Hashes  # the hash of a long word's first letters, else 0
    endings: Hashes  # the hash of the last letters, which hint at the part of speech
    loose: Hashes  # the same for British and American spellings
    lengths: Ints
    gaps: Ints
    capitals: Ints
    han: Flags

    @classmethod
    def of(cls, spellings: list[str]) -> "Pieces":
        described = list(map(_describe, spellings))
        hashes = key_hashes([key for keys, _ in described for key in keys]).reshape(-1, 4).T.copy()
        lengths, gaps, capitals, han = np.array([numbers for _, numbers in described], np.int32).reshape(-1, 4).T.copy()
        return cls(
            spellings,
            hashes[0],
            hashes[1],
            hashes[2],
            hashes[3],
            lengths,
            gaps.astype(np.int8),
            capitals.astype(np.int8),
            han > 0,
        )


@lru_cache(maxsize=1 << 15)
def _describe(spelling: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The texts behind a piece's hashes, and its other values, both in the order of `Pieces`."""
    key = atom_key(atom := _SEPARATOR.sub("", spelling, count=1))
    stem = key[:_STEM_LETTERS] + "*" if len(key) > _STEM_LETTERS else ""
    keys = key, stem, key[-3:], _BRITISH.sub(lambda found: _AMERICAN[found[0]], key)
    capitals = atom[:1].isupper() + 2 * (atom[1:] != atom[1:].lower())
    return keys, (len(key), int(_gap(spelling.removesuffix(atom), atom)), capitals, bool(_HAN_RUN.match(atom)))


@dataclass(frozen=True)
class Text:
    """Passages: `atoms[offsets[i]:offsets[i + 1]]` are the pieces of passage i."""

    pieces: Pieces
    atoms: Ints
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def passage(self) -> Ints:
        """The passage of each atom."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def gaps(self) -> Ints:
        """The gap before each atom, and one after the last."""
        gaps = np.append(self.pieces.gaps[self.atoms], np.int8(Gap.START))
        gaps[self.offsets] = Gap.START
        return np.asarray(gaps)

    @cached_property
    def word_edges(self) -> Ints:
        """Where each word starts, and where the last ends."""
        return np.flatnonzero(self.gaps != Gap.NONE)

    @cached_property
    def word(self) -> Ints:
        """The word of each atom."""
        return np.asarray(np.cumsum(self.gaps != Gap.NONE) - 1)

    @cached_property
    def word_hashes(self) -> Hashes:
        return self.span_hashes(self.word_edges[:-1], self.word_edges[1:])

    @cached_property
    def letter_offsets(self) -> Ints:
        return offsets_of(self.pieces.lengths[self.atoms])

    @cached_property
    def _hashing(self) -> tuple[Hashes, Hashes]:
        positions = self.letter_offsets
        sums = _running_sum(self.pieces.hashes[self.atoms] * _powers(_BASE, positions[-1])[positions[:-1]])
        return sums, _powers(pow(_BASE, -1, 1 << 64), positions[-1])[positions]

    def span_hashes(self, starts: Ints, ends: Ints) -> Hashes:
        sums, inverse_powers = self._hashing
        return (sums[ends] - sums[starts]) * inverse_powers[starts]

    def passage_hashes(self) -> Hashes:
        return self.span_hashes(self.offsets[:-1], self.offsets[1:])

    def loose_hashes(self, starts: Ints, ends: Ints) -> Hashes:
        """Hashes of spans that also ignore the differences between British and American spelling."""
        lengths = ends - starts
        weights = _powers(_BASE + 2, int(lengths.max(initial=0)))[ranges(np.zeros_like(lengths), lengths)]
        sums = _running_sum(self.pieces.loose[self.atoms[ranges(starts, lengths)]] * weights)
        return np.diff(sums[offsets_of(lengths)])

    def spans(self, starts: Ints, ends: Ints) -> "Text":
        """These spans as passages."""
        return Text(self.pieces, self.atoms[ranges(starts, ends - starts)], offsets_of(ends - starts))

    def take(self, passages: Ints) -> "Text":
        return self.spans(self.offsets[passages], self.offsets[passages + 1])

    def compact(self) -> "Text":
        """The same text with only the pieces that it uses."""
        atoms, used = pd.factorize(self.atoms)
        tables = {name: values[used] for name, values in vars(self.pieces).items() if name != "spellings"}
        pieces = Pieces([self.pieces.spellings[piece] for piece in used.tolist()], **tables)
        return Text(pieces, atoms.astype(np.int32), self.offsets)

    def spelled(self) -> list[str]:
        """Each passage as it was written, from its first atom to its last."""
        pieces = [self.pieces.spellings[atom] for atom in self.atoms.tolist()]
        bounds = zip(self.offsets[:-1].tolist(), self.offsets[1:].tolist(), strict=True)
        joined = ("".join(pieces[start:end]).replace(_WORD_MARK, "") for start, end in bounds)
        return [" ".join(_SEPARATOR.sub("", passage, count=1).split()) for passage in joined]


def _mark_words(run: re.Match[str]) -> str:
    return _WORD_MARK + _WORD_MARK.join(rjieba.cut(run[0]))


def _cut(passages: Sequence[str]) -> tuple[list[str], Ints, Ints]:
    """The distinct pieces of some passages, all their pieces by number, and how many each passage has."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    parts = []
    for passage in passages:
        marked = passage if passage.isascii() else _HAN_RUN.sub(_mark_words, normalise(passage))
        parts.append(np.fromiter(map(numbers.__getitem__, _PIECE.findall(marked)), np.int32))
    return list(numbers), np.concatenate(parts), np.array([len(part) for part in parts])


def segment(passages: Sequence[str]) -> Text:
    """Split passages into atoms, with Chinese words as jieba cuts them."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    parts, sizes = [np.zeros(0, np.int32)], [np.zeros(0, np.int64)]
    shards = (passages[start : start + _SHARD] for start in range(0, len(passages), _SHARD))
    for spellings, atoms, lengths in map_shards("segment text", _cut, shards):
        parts.append(np.fromiter(map(numbers.__getitem__, spellings), np.int32)[atoms])
        sizes.append(lengths.astype(np.int64))
    pieces, atoms = Pieces.of(list(numbers)), np.concatenate(parts)
    real = (pieces.lengths > 0)[atoms]  # a passage ends in pieces with no atom
    offsets = offsets_of(np.concatenate(sizes))
    return Text(pieces, atoms[real], offsets - np.searchsorted(np.flatnonzero(~real), offsets))

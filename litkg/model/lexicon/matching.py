"""Finds the names of keywords in text, whatever their English endings."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import Stemmer

from litkg.arrays import Flags, Hashes, Ints, Lookup, offsets_of, ranges
from litkg.model.keywords.vocabulary import Vocabulary
from litkg.text.segmentation import Gap, Pieces, Text, key_hashes
from litkg.text.spelling import atom_key

_SEPARATOR = re.compile(r"^[\W_]*")
_SHORTEST_STEM = 4  # shorter ones join unrelated words: "ag" is both "aging" and "age"
_LONGEST_ACRONYM = 4  # in lower case a short one is another word: US, WHO, AIDS


def stems_of(keys: list[str]) -> list[str]:
    """The stems of atoms' keys: "hospitalized" and "hospitalisation" have one."""
    stems = Stemmer.Stemmer("english", 0).stemWords([key.replace("isation", "ization") for key in keys])
    return [stem if len(stem) >= _SHORTEST_STEM else key for stem, key in zip(stems, keys, strict=True)]


def stemmed(pieces: Pieces) -> Pieces:
    """The same pieces, with the hashes and lengths of their stems."""
    numbers, atoms = pd.factorize(np.array([_SEPARATOR.sub("", spelling) for spelling in pieces.spellings], object))
    stems = stems_of([atom_key(atom) for atom in atoms])
    lengths = np.array([len(stem) for stem in stems], np.int32)
    return replace(pieces, hashes=key_hashes(stems)[numbers], lengths=lengths[numbers])


def without_brackets(names: Text) -> Text:
    """Each name up to a closing remark in brackets: "motor imagery (MI)" becomes "motor imagery"."""
    starts, ends = names.offsets[:-1], names.offsets[1:].copy()
    marks = np.flatnonzero(names.gaps[:-1] == Gap.BRACKET)
    alone = np.bincount(names.passage[marks], minlength=len(names))[names.passage[marks]] == 1
    opening = np.array(["(" in names.pieces.spellings[piece] for piece in names.atoms[marks].tolist()], bool)
    ends[names.passage[marks[alone & opening]]] = marks[alone & opening]
    return names.spans(starts, ends)


@dataclass(frozen=True)
class Occurrences:
    """Where names stand in a text: from atom `starts[i]` up to `ends[i]` is the name of `keywords[i]`."""

    starts: Ints
    ends: Ints
    keywords: Ints
    exact: Flags  # False where the text has another form of the words

    def take(self, rows: Flags | Ints) -> "Occurrences":
        return Occurrences(self.starts[rows], self.ends[rows], self.keywords[rows], self.exact[rows])

    def nested(self) -> Flags:
        """Whether each lies inside a longer one."""
        reach = np.zeros(self.ends.max(initial=0) + 2, np.int64)
        np.maximum.at(reach, self.starts + 1, self.ends)
        return (reach[self.starts + 1] > self.ends) | (np.maximum.accumulate(reach)[self.starts] >= self.ends)


@dataclass(frozen=True)
class NameMatcher:
    stems: Vocabulary  # numbers the distinct stemmed names
    offsets: Ints  # the names with stem i are those from `offsets[i]` up to `offsets[i + 1]`
    hashes: Hashes
    keywords: Ints
    acronyms: Flags

    @classmethod
    def of(cls, text: Text, keywords: Ints) -> "NameMatcher":
        """A matcher for these passages of `text`, which has the name of each keyword."""
        names = text.take(keywords)
        loose = replace(names, pieces=stemmed(names.pieces))
        numbers, distinct = pd.factorize(loose.passage_hashes())
        beginnings = loose.span_hashes(loose.offsets[loose.passage], np.arange(len(loose.atoms)) + 1)
        vocabulary = Vocabulary(Lookup(distinct), np.arange(len(distinct)), Lookup(pd.unique(beginnings)))
        first, order = names.atoms[names.offsets[:-1]], np.argsort(numbers, kind="stable")
        acronyms = (names.lengths == 1) & (names.pieces.capitals[first] > 1)
        acronyms &= names.pieces.lengths[first] <= _LONGEST_ACRONYM
        offsets = offsets_of(np.bincount(numbers))
        return cls(vocabulary, offsets, names.passage_hashes()[order], keywords[order], acronyms[order])

    def find(self, text: Text, stems: Pieces) -> Occurrences:
        """Every occurrence, overlapping ones too. `stems` are the text's stemmed pieces."""
        starts, ends, found = self.stems.find(replace(text, pieces=stems))
        counts = np.diff(self.offsets)[found]
        names, starts, ends = ranges(self.offsets[found], counts), starts.repeat(counts), ends.repeat(counts)
        exact = text.span_hashes(starts, ends) == self.hashes[names]
        sound = ~self.acronyms[names] | (exact & (text.pieces.capitals[text.atoms[starts]] > 1))
        # Two characters that straddle two Chinese words, as 化学 does in 文化学者, are no word.
        sound &= (ends - starts > 2) | ((text.gaps[starts] > Gap.NONE) | (text.gaps[ends] > Gap.NONE))
        sound &= (
            (ends - starts > 2)
            | ~text.pieces.han[text.atoms[starts]]
            | (text.gaps[ends - 1] == Gap.NONE)
            | ((text.gaps[starts] > Gap.NONE) & (text.gaps[ends] > Gap.NONE))
        )
        return Occurrences(starts, ends, self.keywords[names], exact).take(sound)

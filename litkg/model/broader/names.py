"""The names by which a text can mention each meaning, and where they stand in a text."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import Stemmer

from litkg.arrays import Flags, Hashes, Ints, Lookup, offsets_of, ranges
from litkg.model.broader.meanings import Meanings
from litkg.model.keywords.vocabulary import Vocabulary
from litkg.text.segmentation import Gap, Pieces, Text, key_hashes
from litkg.text.spelling import atom_key

_SEPARATOR = re.compile(r"^[\W_]*")
_SHORTEST_STEM = 4  # shorter ones join unrelated words: "ag" is both "aging" and "age"


def stemmed(pieces: Pieces) -> Pieces:
    """The same pieces, with hashes that ignore English endings: "hospitalized" equals "hospitalization"."""
    numbers, atoms = pd.factorize(np.array([_SEPARATOR.sub("", spelling) for spelling in pieces.spellings], object))
    keys = [atom_key(atom) for atom in atoms]
    stems = Stemmer.Stemmer("english", 0).stemWords([key.replace("isation", "ization") for key in keys])
    stems = [stem if len(stem) >= _SHORTEST_STEM else key for stem, key in zip(stems, keys, strict=True)]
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
    """Where names stand in a text: from atom `starts[i]` up to `ends[i]` is a name of `meanings[i]`."""

    starts: Ints
    ends: Ints
    meanings: Ints
    keywords: Ints  # the keyword whose name it is
    exact: Flags  # False where the text has another form of the words


@dataclass(frozen=True)
class Names:
    stems: Vocabulary  # numbers the distinct stemmed names
    offsets: Ints  # the names with stem i are those from `offsets[i]` up to `offsets[i + 1]`
    hashes: Hashes
    keywords: Ints
    meanings: Ints

    @classmethod
    def of(cls, text: Text, stems: Pieces, meanings: Meanings, wanted: Flags) -> "Names":
        """The names of the wanted meanings. `text` has a passage per keyword, and `stems` are its stemmed pieces."""
        keywords = np.flatnonzero(wanted[meanings.centres] & ~meanings.empty & (text.lengths > 0))
        names = text.take(keywords)
        loose = replace(names, pieces=stems)
        numbers, distinct = pd.factorize(loose.passage_hashes())
        beginnings = loose.span_hashes(loose.offsets[loose.passage], np.arange(len(loose.atoms)) + 1)
        vocabulary = Vocabulary(Lookup(distinct), np.arange(len(distinct)), Lookup(pd.unique(beginnings)))
        order = np.argsort(numbers, kind="stable")
        keywords = keywords[order]
        offsets = offsets_of(np.bincount(numbers))
        return cls(vocabulary, offsets, names.passage_hashes()[order], keywords, meanings.centres[keywords])

    def find(self, text: Text, stems: Pieces) -> Occurrences:
        """Every occurrence, overlapping ones too, and at most one of each meaning that ends at an atom."""
        starts, ends, found = self.stems.find(replace(text, pieces=stems))
        counts = np.diff(self.offsets)[found]
        names, starts, ends = ranges(self.offsets[found], counts), starts.repeat(counts), ends.repeat(counts)
        exact, meanings = text.span_hashes(starts, ends) == self.hashes[names], self.meanings[names]
        order = np.lexsort((~exact, starts, meanings, ends))
        first = order[(np.diff(ends[order], prepend=-1) != 0) | (np.diff(meanings[order], prepend=-1) != 0)]
        return Occurrences(starts[first], ends[first], meanings[first], self.keywords[names[first]], exact[first])

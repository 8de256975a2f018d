"""The words that are looked for in text: the graph's keywords, their synonyms and the user's dictionary."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from litkg.arrays import Hashes, Ints, Lookup
from litkg.model.data.corpus import Corpus
from litkg.text.segmentation import Gap, Text, key_hashes, prefix_hashes
from litkg.text.spelling import keyword_id, keyword_key
from litkg.text.wordlists import EMPTY_WORDS

# What a span can be, besides the number of a keyword.
PHRASE, DICTIONARY_WORD, BANNED = -1, -2, -3


@dataclass(frozen=True)
class Vocabulary:
    spellings: Lookup
    meanings: Ints  # for each spelling, the number of its keyword, DICTIONARY_WORD or BANNED
    beginnings: Lookup

    @classmethod
    def of(cls, corpus: Corpus, dictionary: Sequence[str]) -> "Vocabulary":
        merged_into = pd.Index(corpus.keywords["id"]).get_indexer(pd.Index(map(keyword_id, corpus.thesaurus.values())))
        meanings = {
            **dict.fromkeys(map(keyword_key, dictionary), DICTIONARY_WORD),
            **dict(zip(corpus.thesaurus, np.where(merged_into < 0, BANNED, merged_into).tolist(), strict=True)),
            **{key: number for number, key in enumerate(corpus.keywords["key"].tolist())},
            **dict.fromkeys(map(keyword_key, EMPTY_WORDS), BANNED),
        }
        hashes, first = np.unique(key_hashes(list(meanings)), return_index=True)
        beginnings = Lookup(pd.unique(prefix_hashes(list(meanings))))
        return cls(Lookup(hashes), np.array(list(meanings.values()))[first], beginnings)

    def meaning(self, hashes: Hashes) -> Ints:
        found = self.spellings(hashes)
        return np.where(found < 0, PHRASE, self.meanings[found])

    def find(self, text: Text) -> tuple[Ints, Ints, Ints]:
        """The start, end and meaning of every mention, overlapping ones too."""
        found = [np.zeros((3, 0), np.int64)]
        starts, length = np.arange(len(text.atoms)), 1
        while len(starts):
            hashes = text.span_hashes(starts, starts + length)
            begun = self.beginnings(hashes) >= 0
            starts, meanings = starts[begun], self.meaning(hashes[begun])
            found.append(np.stack([starts, starts + length, meanings])[:, (meanings != PHRASE) & (meanings != BANNED)])
            starts = starts[text.gaps[starts + length] < Gap.STOP]
            length += 1
        starts, ends, meanings = np.concatenate(found, axis=1)
        return starts, ends, meanings

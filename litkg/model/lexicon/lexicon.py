"""What synonyms, broader keywords and topics are all learnt from. The papers' text is searched once for all three."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import (
    Flags,
    Floats,
    Ints,
    blocks,
    entry_rows,
    joined,
    ranges,
    sparse,
    unit_rows,
    with_entries,
    with_values,
)
from litkg.model.data.corpus import Corpus, passages_of
from litkg.model.lexicon.latent import latent_vectors
from litkg.model.lexicon.matching import NameMatcher, Occurrences, stemmed, without_brackets
from litkg.model.threads import in_threads
from litkg.text.segmentation import Gap, Text, segment
from litkg.text.spelling import keyword_key
from litkg.text.wordlists import EMPTY_WORDS, FUNCTION_WORDS

_OTHER_FORM, _NESTED = 0.6, 0.7  # what a mention counts with other endings, and inside a longer keyword
_LONGEST_GLOSS = 7  # words in brackets after a name
_LEAST_TERM_WEIGHT = 0.07  # in a paper's TF-IDF; the lighter terms are most of the work and little of the topic


@dataclass(frozen=True)
class Lexicon:
    """Every matrix has a row for each paper and a column for each keyword."""

    corpus: Corpus
    keywords: pd.DataFrame  # id, name, key: the authors' keywords, then the terms that only indexers gave
    given: csr_array
    names: Text  # a passage for each keyword, without a closing remark in brackets
    # For each keyword the first with the same `names` passage. Mentions stand in that one's column.
    spelt_as: Ints
    empty: Flags  # the keywords that would fit any paper, such as "analysis", and those of one character
    matcher: NameMatcher
    in_title: csr_array  # weighted counts of mentions
    in_abstract: csr_array
    glosses: pd.DataFrame  # paper, keyword, gloss: the text has "keyword (gloss)", and both are keywords

    @classmethod
    def of(cls, corpus: Corpus) -> "Lexicon":
        keywords, given = _with_index_terms(corpus)
        whole = corpus.keyword_text if len(keywords) == len(corpus.keywords) else segment(keywords["name"].tolist())
        names, keys = without_brackets(whole), keywords["key"]
        listed = keys.isin([keyword_key(word) for word in (*EMPTY_WORDS, *FUNCTION_WORDS)])
        empty = np.asarray(listed | keys.str.fullmatch(r".?|[\d.]+"), bool) | (names.lengths == 0)
        _, firsts, numbers = np.unique(names.passage_hashes(), return_index=True, return_inverse=True)
        matcher, stems = NameMatcher.of(names, firsts[~empty[firsts]]), stemmed(corpus.text.pieces)

        def search(papers: Ints) -> tuple[csr_array, Ints]:
            text = corpus.text.take(passages_of(papers))
            found = matcher.find(text, stems)
            nested = found.nested()
            weights = np.where(found.exact, 1, _OTHER_FORM) * np.where(nested, _NESTED, 1)
            counts = sparse(text.passage[found.starts], found.keywords, (len(text), len(keywords)), weights)
            return counts, _glosses(text, found.take(found.exact & ~nested), papers)

        counts, glosses = zip(*in_threads(search, list(blocks(np.arange(len(corpus)), 512))), strict=True)
        mentions = joined(counts)
        table = pd.DataFrame(np.concatenate(glosses), columns=["paper", "keyword", "gloss"]).drop_duplicates()
        return cls(
            corpus, keywords, given, names, firsts[numbers], empty, matcher, mentions[::2], mentions[1::2], table
        )

    def __len__(self) -> int:
        return len(self.keywords)

    @cached_property
    def papers(self) -> Ints:
        """How many papers have each keyword."""
        return np.bincount(self.given.indices, minlength=len(self))

    @cached_property
    def latent(self) -> Floats:
        """A vector for each paper's text and keywords, with which a topic is spread to similar papers."""
        keywords = unit_rows(csr_array(self.corpus.has_keyword @ self.corpus.keyword_terms))
        return latent_vectors(unit_rows(csr_array(self.corpus.vectors + 0.5 * keywords)))

    @cached_property
    def main_terms(self) -> csr_array:
        """Each paper's heaviest terms, as a row of length 1."""
        vectors = self.corpus.vectors
        return unit_rows(with_entries(vectors, vectors.data >= _LEAST_TERM_WEIGHT))


def _with_index_terms(corpus: Corpus) -> tuple[pd.DataFrame, csr_array]:
    if not corpus.has_index_term.nnz:
        return corpus.keywords, corpus.has_keyword
    keywords = pd.concat([corpus.keywords, corpus.index_terms]).drop_duplicates("id", ignore_index=True)
    own, indexed = corpus.has_keyword, corpus.has_index_term
    columns = pd.Index(keywords["id"]).get_indexer(pd.Index(corpus.index_terms["id"]))[indexed.indices]
    rows = np.concatenate([entry_rows(own), entry_rows(indexed)])
    given = sparse(rows, np.concatenate([own.indices, columns]), (len(corpus), len(keywords)))
    return keywords, with_values(given, given.data > 0)


def _glosses(text: Text, found: Occurrences, papers: Ints) -> Ints:
    """Rows of a paper, a keyword and a keyword in brackets just after it: 深度学习(deep learning, DL) gives two."""
    named = found.take(text.gaps[found.ends] == Gap.BRACKET)
    named = named.take(np.array(["(" in text.pieces.spellings[a] for a in text.atoms[named.ends].tolist()], bool))
    closed = found.take((text.gaps[found.starts] >= Gap.BRACKET) & (text.gaps[found.ends] >= Gap.BRACKET))
    closed = closed.take(np.argsort(closed.starts, kind="stable"))
    first, last = (np.searchsorted(closed.starts, named.ends + step) for step in (0, _LONGEST_GLOSS))
    before, inside = np.repeat(np.arange(len(first)), last - first), ranges(first, last - first)
    opened, start = named.ends[before], closed.starts[inside]
    # Between the bracket and the gloss stands nothing, or an English long form and its comma.
    stops, han = np.cumsum(text.gaps >= Gap.BRACKET), np.append(0, np.cumsum(text.pieces.han[text.atoms]))
    after_long_form = (stops[start] - stops[opened] == 1) & (han[start] == han[opened]) & (start - opened > 1)
    sound = (start == opened) | (after_long_form & (text.gaps[start] == Gap.STOP) & (han[opened] > han[opened - 1]))
    rows = [papers[text.passage[opened] // 2], named.keywords[before], closed.keywords[inside]]
    return np.asarray(np.stack(rows, axis=1)[sound])

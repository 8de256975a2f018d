"""The signs that a paper is about a topic, each with its weight and its reason in words.

The weights were set on authors' keywords that had been hidden, in Chinese and English corpora.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from litkg.arrays import Floats, Ints, sparse, strongest, unit_rows, with_entries, with_values
from litkg.model.keywords.index import top_product
from litkg.model.lexicon.matching import stemmed
from litkg.model.lexicon.meanings import Meanings

_TERMS_PER_PAPER, _PAPERS_PER_TERM, _NEIGHBOURS = 32, 128, 20  # bounds that keep the cost of a paper constant


class Sign(NamedTuple):
    weigh: Callable[[Floats], Floats]  # from a count or a probability to evidence
    en: str
    zh: str


def _once(weight: float) -> Callable[[Floats], Floats]:
    return lambda counts: weight * counts.clip(max=1)


SIGNS = {
    "narrower keyword": Sign(_once(1.5), "has a narrower keyword", "有下位关键词"),
    "in keyword": Sign(_once(0.9), "inside one of its keywords", "见于关键词之中"),
    "title": Sign(_once(0.8), "named in the title", "见于标题"),
    "abstract": Sign(lambda counts: 0.42 * np.log1p(counts), "named in the abstract", "见于摘要"),
    "narrower in title": Sign(_once(0.25), "a narrower keyword is in the title", "下位词见于标题"),
    "narrower in abstract": Sign(_once(0.1), "a narrower keyword is in the abstract", "下位词见于摘要"),
    "predicted": Sign(lambda chances: 1.3 * np.sqrt(chances), "predicted as a keyword", "被预测为关键词"),
    "narrower predicted": Sign(
        lambda chances: 0.6 * np.sqrt(chances), "a narrower keyword is predicted", "下位词被预测为关键词"
    ),
    "similar papers": Sign(lambda shares: 0.9 * shares, "similar papers are about it", "相似论文有此主题"),
}


@dataclass(frozen=True)
class TopicEvidence:
    """Matrices that lead from a keyword, or from a keyword's mention, to the topics that it is a sign of."""

    meanings: Meanings
    same: csr_array  # from a mention
    above: csr_array  # from a meaning
    above_mention: csr_array
    inside: csr_array  # from a keyword to the topics named within its name
    predicted: csr_array  # a row for each paper, with the keyword model's probabilities of meanings

    @classmethod
    def of(cls, meanings: Meanings, is_topic: np.ndarray, above: csr_array, predicted: csr_array) -> "TopicEvidence":
        def to_topics(matrix: csr_array) -> csr_array:
            return with_entries(matrix, is_topic[matrix.indices])

        lexicon, same, above = meanings.lexicon, to_topics(meanings.of_names), to_topics(above)
        found = lexicon.matcher.find(lexicon.names, stemmed(lexicon.names.pieces))
        named = sparse(lexicon.names.passage[found.starts], found.keywords, same.shape, np.where(found.exact, 1, 0.6))
        return cls(meanings, same, above, csr_array(meanings.of_names @ above), csr_array(named @ same), predicted)

    def own_signs(self, papers: Ints) -> dict[str, csr_array]:
        """The evidence from each paper's own text and keywords, by sign."""
        lexicon, predicted = self.meanings.lexicon, self.predicted[papers]
        title, abstract = lexicon.in_title[papers], lexicon.in_abstract[papers]
        counts = {
            "narrower keyword": self.meanings.given[papers] @ self.above,
            "in keyword": lexicon.given[papers] @ self.inside,
            "title": title @ self.same,
            "abstract": abstract @ self.same,
            "narrower in title": title @ self.above_mention,
            "narrower in abstract": abstract @ self.above_mention,
            "predicted": predicted,
            "narrower predicted": predicted @ self.above,
        }
        return {name: weighed(name, csr_array(matrix)) for name, matrix in counts.items()}


def weighed(sign: str, counts: csr_array) -> csr_array:
    return with_values(counts, SIGNS[sign].weigh(counts.data))


class SimilarPapers:
    """Finds each paper's nearest others, by the words of their text and keywords."""

    def __init__(self, meanings: Meanings) -> None:
        lexicon = meanings.lexicon
        keywords = unit_rows(csr_array(lexicon.corpus.has_keyword @ lexicon.corpus.keyword_terms))
        self._vectors = strongest(unit_rows(lexicon.main_terms + 0.5 * keywords), _TERMS_PER_PAPER)
        self._postings = strongest(csr_array(self._vectors.T), _PAPERS_PER_TERM)

    def __call__(self, papers: Ints) -> csr_array:
        """A row for each of these papers, with weights of its neighbours that add up to 1."""
        found = top_product(self._vectors[papers], self._postings, _NEIGHBOURS + 1)
        others = found.indices != np.repeat(papers, np.diff(found.indptr))
        return unit_rows(with_values(found, found.data**2 * others), norm=1)

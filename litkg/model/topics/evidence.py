"""The signs that a paper is about a topic, each with its weight and its reason in words.

The weights were set on authors' keywords that had been hidden, in Chinese and English corpora.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import Floats, Ints, row_lengths, scale_rows, sparse, with_entries, with_values
from litkg.model.lexicon.matching import stemmed
from litkg.model.lexicon.meanings import Meanings
from litkg.text.segmentation import Text, segment

_BESIDE_KEYWORDS = 0.5  # the factor on predictions for a paper that has keywords


class Sign(NamedTuple):
    weigh: Callable[[Floats], Floats]  # from a count or a probability to evidence
    en: str
    zh: str


def _once(weight: float) -> Callable[[Floats], Floats]:
    return lambda counts: weight * counts.clip(max=1)


SIGNS = {
    "narrower keyword": Sign(_once(0.9), "has a narrower keyword", "有下位关键词"),
    "in keyword": Sign(_once(0.9), "inside one of its keywords", "见于关键词之中"),
    "title": Sign(_once(0.9), "named in the title", "见于标题"),
    "abstract": Sign(lambda counts: 0.22 * counts.clip(max=5), "named in the abstract", "见于摘要"),
    "narrower in title": Sign(_once(0.4), "a narrower keyword is in the title", "下位词见于标题"),
    "narrower in abstract": Sign(
        lambda counts: 0.08 * counts.clip(max=5), "a narrower keyword is in the abstract", "下位词见于摘要"
    ),
    "predicted": Sign(lambda chances: 1.2 * chances**0.75, "predicted as a keyword", "被预测为关键词"),
    "in predicted": Sign(lambda chances: 2.2 * chances**0.75, "in a predicted keyword", "见于预测的关键词"),
    "narrower predicted": Sign(
        lambda chances: 0.4 * np.sqrt(chances), "a narrower keyword is predicted", "下位词被预测为关键词"
    ),
    "similar papers": Sign(lambda shares: 1.0 * shares, "similar papers are about it", "相似论文有此主题"),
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
    in_predicted: csr_array  # the same, summed over the predicted keywords and phrases that hold a topic's name

    @classmethod
    def of(
        cls, meanings: Meanings, is_topic: np.ndarray, above: csr_array, predictions: pd.DataFrame
    ) -> "TopicEvidence":
        def to_topics(matrix: csr_array) -> csr_array:
            return with_entries(matrix, is_topic[matrix.indices])

        lexicon, same, above = meanings.lexicon, to_topics(meanings.of_names), to_topics(above)

        def topics_named_in(names: Text) -> csr_array:
            found = lexicon.matcher.find(names, stemmed(names.pieces))
            shape, weights = (len(names), len(lexicon)), np.where(found.exact, 1, 0.6)
            named = csr_array(sparse(names.passage[found.starts], found.keywords, shape, weights) @ same)
            return with_values(named, named.data.clip(max=1))

        rows = pd.Index(lexicon.corpus.papers["id"]).get_indexer(pd.Index(predictions["paper_id"]))
        columns, chances = meanings.numbers(predictions["keyword_id"]), predictions["probability"].to_numpy(np.float32)
        (numbers, names), known = pd.factorize(predictions["keyword"]), (rows >= 0) & (columns >= 0)
        by_name = sparse(rows[rows >= 0], numbers[rows >= 0], (len(lexicon.corpus), len(names)), chances[rows >= 0])
        return cls(
            meanings=meanings,
            same=same,
            above=above,
            above_mention=csr_array(meanings.of_names @ above),
            inside=topics_named_in(lexicon.names),
            predicted=sparse(rows[known], columns[known], meanings.given.shape, chances[known]),
            in_predicted=csr_array(by_name @ topics_named_in(segment(names.tolist()))),
        )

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
            "in predicted": self.in_predicted[papers],
            "narrower predicted": predicted @ self.above,
        }
        signs = {name: weighed(name, csr_array(matrix)) for name, matrix in counts.items()}
        # Authors avoid a synonym or a broader word of a keyword that they have given, and so does the keyword model.
        heed = np.where(row_lengths(self.meanings.given[papers]) > 0, _BESIDE_KEYWORDS, 1)
        return {name: scale_rows(sign, heed) if "predicted" in name else sign for name, sign in signs.items()}


def weighed(sign: str, counts: csr_array) -> csr_array:
    return with_values(counts, SIGNS[sign].weigh(counts.data))

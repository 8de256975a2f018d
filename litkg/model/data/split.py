"""Which authors' edges are hidden while a model is fitted, and what each hidden edge is used for.

Hashes of ids decide, so a paper keeps its role from night to night.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from litkg.arrays import Flags, Hashes, Ints, Lookup, entry_rows, pair_keys, places, row_lengths
from litkg.model.data.corpus import Corpus, draws

# For each role: the share of papers that lose one keyword, the share that lose all, and the most papers that it takes.
_ROLES = {"test": (0.07, 0.03, 3000), "validation": (0.06, 0.02, 2400), "ranker": (0.40, 0.18, 17_000)}
# The papers that have no role are tested too when the figures matter more than the model.
_LARGER_TEST = (0.18, 0.06, 7000)


@dataclass(frozen=True)
class Holdout:
    visible: Corpus
    # The hidden edges: paper (a row), role, case, paper_id, keyword_id, keyword (a row of the visible ones, or -1),
    # and key (`pair_keys` of the paper and the keyword's hash).
    answers: pd.DataFrame
    keys: Lookup

    @classmethod
    def of(cls, corpus: Corpus, fold: int = 0, large_test: bool = False) -> "Holdout":
        """Each `fold` hides other edges for the ranker, and the same for the other roles."""
        links, by_author = corpus.has_keyword, ~corpus.is_accepted
        papers = entry_rows(links)
        role, loses_all = _roles(corpus, fold, large_test)
        edges = pd.DataFrame(
            {
                "paper": papers,
                "role": role[papers],
                "case": np.where(loses_all[papers], "new", "warm"),
                "paper_id": corpus.papers["id"].array[papers],
                "keyword_id": corpus.keywords["id"].array[links.indices],
                "key": pair_keys(papers, corpus.keyword_text.passage_hashes()[links.indices]),
            }
        )
        place = places(papers, draws(edges["paper_id"] + edges["keyword_id"], "edge") + by_author)
        drawn = place == np.where(role[papers] == "ranker", fold % row_lengths(links)[papers], 0)
        hidden = (role[papers] != "") & (loses_all[papers] | (drawn & by_author & (row_lengths(links)[papers] > 1)))
        visible, answers = corpus.without(hidden), edges[hidden & by_author].drop_duplicates("key", ignore_index=True)
        known = pd.Index(visible.keywords["id"]).get_indexer(pd.Index(answers["keyword_id"]))
        return cls(visible, answers.assign(keyword=known), Lookup(answers["key"].to_numpy()))

    def answers_of(self, role: str) -> pd.DataFrame:
        return self.answers[self.answers["role"] == role].reset_index(drop=True)

    def papers_of(self, role: str) -> Ints:
        return np.unique(self.answers_of(role)["paper"])

    def is_answer(self, keys: Hashes) -> Flags:
        return self.keys(keys) >= 0


def _roles(corpus: Corpus, fold: int, large_test: bool) -> tuple[np.ndarray, Flags]:
    """Each role owns a fixed range of the draws. In a large corpus it takes only the start of its range."""
    drawn, labelled = draws(corpus.papers["id"], "role"), int(np.count_nonzero(row_lengths(corpus.has_keyword)))
    roles, loses_all, start = np.full(len(corpus), "", object), np.zeros(len(corpus), bool), 0.0
    for role, (warm, new, most) in [*_ROLES.items(), *[("test", _LARGER_TEST)] * large_test]:
        taken = min(1, most / ((warm + new) * max(labelled, 1)))
        if role == "ranker":  # its range, with the spare one after it, turns with each fold
            spare = 0 if large_test else sum(_LARGER_TEST[:2])
            turning = (drawn >= start) & (drawn < start + warm + new + spare)
            drawn = np.where(turning, start + (drawn - start + 0.24 * fold) % (warm + new + spare), drawn)
        for share, is_new in ((warm, False), (new, True)):
            chosen = (drawn >= start) & (drawn < start + share * taken)
            roles[chosen], loses_all[chosen] = role, is_new
            start += share
    return roles, loses_all

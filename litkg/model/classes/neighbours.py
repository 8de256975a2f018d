"""The vote of a paper's most similar typed papers. It knows the rare classes that JMOI has too few papers to learn."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import Floats, Ints, Lookup, stacked, strongest, unit_rows, used_columns, with_values
from litkg.model.classes.features import Bags
from litkg.model.keywords.index import top_product

_NEIGHBOURS = 30
# The more papers vote, the fewer each feature keeps, so that the cost per paper is bounded. Up to 8,192 all are kept.
_PAPERS_PER_FEATURE_TIMES_VOTERS, _FEWEST_PAPERS_PER_FEATURE = 8192**2, 512


@dataclass(frozen=True)
class Voters:
    features: Lookup
    postings: csr_array  # a row per feature and a column per voter
    labels: csr_array  # a row per voter and a column per class

    @classmethod
    def of(cls, bags: Bags, papers: Ints, labels: csr_array, exact: bool = False) -> "Voters":
        of_papers = stacked(bags.of_papers, papers)
        features = Lookup(pd.unique(bags.names[used_columns(of_papers)[1]]))
        postings = csr_array(bags.onto(features, unit_rows(of_papers)).T)
        kept = max(_PAPERS_PER_FEATURE_TIMES_VOTERS // len(papers), _FEWEST_PAPERS_PER_FEATURE)
        return cls(features, postings if exact or kept >= len(papers) else strongest(postings, kept), labels)

    def nearest(self, papers: csr_array) -> csr_array:
        """The cosines with the most similar voters, for papers given as rows over `features`."""
        return top_product(papers, self.postings, _NEIGHBOURS)

    def votes(self, similar: csr_array) -> Floats:
        """Each class's sum of the squares of these cosines."""
        return np.asarray((with_values(similar, similar.data**2) @ self.labels).toarray())

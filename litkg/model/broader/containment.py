"""Broader keywords from use: nearly all papers on the narrower keyword are about the broader one, and not the reverse.

This is the subsumption test of Sanderson and Croft (1999), on keywords and titles.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import entry_rows, with_entries, with_values
from litkg.model.keywords.index import top_product
from litkg.model.lexicon.meanings import Meanings

_FEWEST_PAPERS, _CANDIDATES = 5, 4
_LEAST_SHARE, _TIMES_LARGER, _LEAST_LIFT = 0.7, 3, 8


def containing(meanings: Meanings) -> pd.DataFrame:
    """The columns narrower, broader and kind, which is "papers"."""
    lexicon, given = meanings.lexicon, meanings.given
    about = csr_array(given + lexicon.in_title @ meanings.of_names)
    about = with_entries(with_values(about, about.data > 0), meanings.papers[about.indices] >= _FEWEST_PAPERS)
    common = with_entries(given, meanings.papers[given.indices] >= _FEWEST_PAPERS)
    shared = top_product(csr_array(common.T), about, _CANDIDATES)
    narrower, broader, sizes = entry_rows(shared), shared.indices, np.bincount(about.indices, minlength=len(meanings))
    share = shared.data / (meanings.papers[narrower] + 1)
    sound = (share >= _LEAST_SHARE) & (sizes[broader] >= _TIMES_LARGER * sizes[narrower])
    sound &= share >= _LEAST_LIFT * sizes[broader] / given.shape[0]  # else it is the subject of the whole library
    return pd.DataFrame({"narrower": narrower[sound], "broader": broader[sound], "kind": "papers", "plain": False})

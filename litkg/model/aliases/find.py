"""Finding the other names of institutions."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
import pandas as pd

from litkg.model.data.corpus import Corpus
from litkg.model.synonyms.groups import Groups, Link

COLUMNS = ["institution_id", "institution", "alias_id", "alias"]
_REASON = {"en": "“{}” is short for “{}”", "zh": "“{}”是“{}”的简称"}


def find_aliases(corpus: Corpus, rejected: Collection[tuple[str, str]], language: str) -> pd.DataFrame:
    """Link each other name of an institution to its commonest name.

    Gives the columns institution_id, institution, alias_id, alias, score and why. The two institutions of a pair of
    ids in `rejected` never share a group.
    """
    names = corpus.institutions["name"].tolist()
    groups = Groups(corpus.institutions, np.bincount(corpus.at_institution.indices, minlength=len(names)), rejected)
    meanings = defaultdict(list)
    for row, name in enumerate(names):
        if name.endswith("大学") and len(name) > 5:
            meanings[name[:-3] + "大"].append(row)
    groups.join(
        Link(row, meanings[name][0], 0.9, _REASON[language].format(name, names[meanings[name][0]]))
        for row, name in enumerate(names)
        if len(meanings.get(name, ())) == 1
    )
    return groups.stars(COLUMNS)

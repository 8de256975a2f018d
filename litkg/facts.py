"""The facts of a graph as tables: what a store reads, and what export starts from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

LEAST_PAPERS = 100  # with keywords, for a model to learn from
COLUMNS = {
    "papers": ["id", "title", "abstract", "year", "venue"],
    "keywords": ["id", "name"],
    "institutions": ["id", "name", "region", "kind"],
    "concepts": ["id", "code", "name"],
    "has_keyword": ["paper", "keyword", "source"],
    "rejected_keyword": ["paper", "keyword"],
    "published": ["institution", "paper"],
    "wrote": ["author", "paper"],
    "instance_of": ["paper", "concept"],
    "subclass_of": ["child", "parent"],
    "part_of": ["child", "parent"],
}


@dataclass(frozen=True)
class Facts:
    """litkg's own nodes and the fact edges between them. Predictions are never among them.

    Node tables are sorted by `id` and edge tables by their columns, so equal graphs give equal tables on any store.
    Edge columns hold ids. Missing text is "", and a missing year is <NA>.
    """

    papers: pd.DataFrame
    keywords: pd.DataFrame  # only those with a HAS_KEYWORD edge
    institutions: pd.DataFrame
    concepts: pd.DataFrame
    has_keyword: pd.DataFrame
    rejected_keyword: pd.DataFrame
    published: pd.DataFrame
    wrote: pd.DataFrame
    instance_of: pd.DataFrame
    subclass_of: pd.DataFrame
    part_of: pd.DataFrame
    authors: pd.DataFrame  # id and name. Not in `COLUMNS`, so that the fingerprints of earlier runs still hold
    cites: pd.DataFrame  # paper and work, which is any id. A cited paper is listed as citing itself
    thesaurus: dict[str, str]  # keyword key -> the key that it merges into, or "" for a stop keyword


def among(values: "pd.Series[str]", others: "pd.Series[str]") -> "pd.Series[bool]":
    """`isin` for long columns of text, which pandas would turn into Python objects one by one."""
    wanted = pa.array(others, pa.large_string())
    return pd.Series(np.asarray(pc.is_in(pa.array(values, pa.large_string()), value_set=wanted)), index=values.index)

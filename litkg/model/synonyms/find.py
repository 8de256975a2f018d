"""Finding the keywords that name the same thing."""

from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from litkg.model.data.corpus import Corpus
from litkg.model.synonyms.groups import Groups, Link
from litkg.model.synonyms.names import parse
from litkg.model.synonyms.options import SynonymOptions

COLUMNS = ["keyword_id", "keyword", "synonym_id", "synonym"]
_ENDINGS = ("方法", "分析", "研究", "技术", "软件", "法", "学")
_REASONS = {
    "spelling": {"en": "“{}” is another spelling of “{}”", "zh": "“{}”是“{}”的另一种写法"},
    "short": {"en": "“{}” is short for “{}”", "zh": "“{}”是“{}”的缩写"},
    "ending": {"en": "“{}” only adds a general word to “{}”", "zh": "“{}”只比“{}”多一个泛指的词"},
}


def find_synonyms(
    corpus: Corpus,
    options: SynonymOptions,
    rejected: Collection[tuple[str, str]],
    language: str,
    cache: Path | None = None,
) -> pd.DataFrame:
    """Link each keyword that has synonyms to the commonest keyword of its meaning.

    Gives the columns keyword_id, keyword, synonym_id, synonym, score and why. The two keywords of a pair of ids in
    `rejected` never share a group.
    """
    written = corpus.keywords["name"].tolist()
    names, papers = list(map(parse, written)), np.bincount(corpus.has_keyword.indices, minlength=len(written))
    groups = Groups(corpus.keywords, papers, rejected)

    def link(first: int, second: int, score: float, reason: str) -> Link:
        return Link(first, second, score, _REASONS[reason][language].format(written[first], written[second]))

    by_key: dict[str, int] = {}
    meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for keyword in groups.commonest_first(range(len(names))):
        by_key.setdefault(names[keyword].key, keyword)
        meanings[names[keyword].short][names[keyword].key] += int(papers[keyword])
    groups.join(link(k, by_key[name.key], 0.99, "spelling") for k, name in enumerate(names) if by_key[name.key] != k)
    for short, votes in meanings.items():
        ((long, count),) = votes.most_common(1)
        if short and short in by_key and count >= 0.6 * votes.total():
            groups.join([link(by_key[short], by_key[long], 0.9, "short")])
    groups.attach(
        link(keyword, by_key[core], 0.7, "ending")
        for key, keyword in by_key.items()
        for ending in _ENDINGS
        if (core := key.removesuffix(ending)) != key and len(core) > 3 and core in by_key
    )
    return groups.stars(COLUMNS)

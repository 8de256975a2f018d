"""Finds the keywords that name the same thing, in rounds from the surest evidence to the weakest."""

from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from litkg.model.lexicon.lexicon import Lexicon
from litkg.model.lexicon.meanings import Meanings
from litkg.model.lexicon.names import parse
from litkg.model.synonyms.abbreviations import abbreviations, long_forms
from litkg.model.synonyms.encoder import encode, nearest_names
from litkg.model.synonyms.evidence import PRIORS, weigh
from litkg.model.synonyms.groups import Groups, Link
from litkg.model.synonyms.options import SynonymOptions
from litkg.model.synonyms.wording import Pair, Wording

COLUMNS = ["keyword_id", "keyword", "synonym_id", "synonym"]
_SURE_WORDING = 1.0  # the least prior of a link that may lead on to further ones
_MOST_ENCODED = 20_000  # meanings, the commonest first
_REASONS = {
    "spelling": {"en": "“{}” is another form of “{}”", "zh": "“{}”是“{}”的另一种写法"},
    "short": {"en": "“{}” stands for “{}”", "zh": "“{}”是“{}”的缩写或译名"},
    "ending": {"en": "“{}” and “{}” differ only in a general word", "zh": "“{}”与“{}”只差一个泛指的词"},
    "wording": {"en": "“{}” and “{}” are worded alike, on similar papers", "zh": "“{}”与“{}”用词相近，论文也相似"},
    "encoder": {"en": "“{}” and “{}” are close in meaning, on similar papers", "zh": "“{}”与“{}”词义相近，论文也相似"},
}


def find_synonyms(
    lexicon: Lexicon, options: SynonymOptions, rejected: Collection[tuple[str, str]], language: str, cache: Path
) -> pd.DataFrame:
    """Link each keyword that has synonyms to the commonest keyword of its meaning.

    Gives the columns keyword_id, keyword, synonym_id, synonym, score and why. The two keywords of a pair of ids in
    `rejected` never share a group. `cache` is a folder for the encoder's vectors.
    """
    written = lexicon.keywords["name"].tolist()
    names, groups = list(map(parse, written)), Groups(lexicon.keywords, lexicon.papers, rejected)
    keywords = groups.commonest_first(np.flatnonzero(~lexicon.empty).tolist())

    def link(first: int, second: int, score: float, reason: str) -> Link:
        return Link(first, second, score, _REASONS[reason][language].format(written[first], written[second]))

    def likely(pairs: pd.DataFrame) -> list[Link]:
        meanings = Meanings(lexicon, groups.centres)
        pairs = pairs[meanings.centres[pairs["first"]] != meanings.centres[pairs["second"]]]
        scored = weigh(pairs, meanings)
        rows = scored.loc[scored["score"] >= options.min_score, ["first", "second", "score", "reason"]]
        return [link(*row) for row in rows.itertuples(index=False)]

    spellings: dict[str, int] = {}
    groups.join(
        link(k, usual, 0.99, "spelling") for k in keywords if (usual := spellings.setdefault(names[k].key, k)) != k
    )
    pairs = _table(
        [*Wording(names, lexicon.papers.tolist()).pairs(list(spellings.values())), *long_forms(names, keywords)]
    )
    sure_kinds = [kind for kind, prior in PRIORS.items() if prior.log_odds >= _SURE_WORDING]
    groups.join(likely(pairs[pairs["kind"].isin(sure_kinds)]))
    short = _table(abbreviations(lexicon, names, groups.centres))
    groups.join(likely(short[short["kind"].isin(sure_kinds)]))
    pairs = pd.concat([short, pairs], ignore_index=True)
    if options.encoder:
        pairs = _with_encoder(pairs, Meanings(lexicon, groups.centres), keywords, options.encoder, cache)
    groups.attach(likely(pairs))
    return groups.stars(COLUMNS)


def _table(pairs: Iterable[Pair]) -> pd.DataFrame:
    table = pd.DataFrame(list(pairs), columns=list(Pair._fields)).astype({"first": "int64", "second": "int64"})
    return table.drop_duplicates(["first", "second"])


def _with_encoder(
    pairs: pd.DataFrame, meanings: Meanings, keywords: list[int], encoder: str, cache: Path
) -> pd.DataFrame:
    """The pairs and those whose names the encoder finds close, with the cosine of their names."""
    common = np.array([k for k in keywords if meanings.papers[k] > 2 or meanings.lexicon.papers[k] > 2], np.int64)
    common = common[:_MOST_ENCODED]
    if len(common) < 2:
        return pairs
    # Encoders spell out a word in capitals letter by letter.
    names = [
        name.lower() if " " in name or len(name) > 6 else name for name in meanings.lexicon.names.take(common).spelled()
    ]
    vectors = encode(names, encoder, cache)
    first, second = nearest_names(vectors)
    near = pd.DataFrame({"first": common[first], "second": common[second], "kind": "encoder"})
    pairs = pd.concat([pairs, near], ignore_index=True).drop_duplicates(["first", "second"])
    one, other = (pd.Index(common).get_indexer(pd.Index(pairs[side])) for side in ("first", "second"))
    cosines = np.einsum("ij,ij->i", vectors[one], vectors[other])
    return pairs.assign(cosine=np.where((one >= 0) & (other >= 0), cosines, np.nan))

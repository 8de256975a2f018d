"""Broader keywords from wording: 配电网故障定位 is a kind of 故障定位, and is about 配电网."""

from functools import cache

import numpy as np
import pandas as pd

from litkg.arrays import Lookup, group_maximum
from litkg.model.lexicon.matching import stemmed
from litkg.model.lexicon.meanings import Meanings
from litkg.text.segmentation import Gap, key_hashes

_JOINING = "and or versus vs 与 和 及 或"
_PREPOSITIONS = "of in on for with to by from at as between among 对"
_NEGATING = "non not no anti un without pseudo quasi post pre 非 无 不 反 抗 伪 去 未 准"


@cache
def _listed(words: str) -> Lookup:
    return Lookup(key_hashes(words.split()))


def named_inside(meanings: Meanings) -> pd.DataFrame:
    """Each keyword whose name holds another's as whole words. The columns are narrower, broader and kind.

    The kind is "head" where the other name is the one that the rest only qualifies: the last words, or in English the
    words before a preposition. Anywhere else it is "part".
    """
    lexicon, names = meanings.lexicon, meanings.lexicon.names
    found = lexicon.matcher.find(names, stemmed(names.pieces))
    found = found.take(found.exact)
    keywords, words = names.passage[found.starts], np.append(names.word_hashes, np.uint64(0))
    first, last = names.offsets[keywords], names.offsets[keywords + 1]
    before, after = words[names.word[np.maximum(found.starts - 1, 0)]], words[names.word[found.ends]]
    han = names.pieces.han[names.atoms[found.starts]]
    size, opens, closes = found.ends - found.starts, found.starts == first, found.ends == last

    def holds(listed: str) -> np.ndarray:
        return (
            np.bincount(names.passage[names.word_edges[:-1]], _listed(listed)(names.word_hashes) >= 0, len(names)) > 0
        )

    # A lone character makes another word of what follows it, as in 物联网, and so does a hyphen.
    whole = opens | (names.gaps[found.starts] == Gap.SPACE) | (han & (size > 2))
    whole &= opens | ~han | (found.starts - first > 1) | ~names.pieces.han[names.atoms[first]]
    whole &= closes | (names.gaps[found.ends] > Gap.NONE) | (han & (size > 2))
    sound = whole & ~(opens & closes) & (opens | (_listed(_NEGATING)(before) < 0))
    head = np.where(holds(_PREPOSITIONS)[keywords], opens & (_listed(_PREPOSITIONS)(after) >= 0), closes)
    head &= ~holds(_JOINING)[keywords] & sound
    head &= size == group_maximum(keywords[head], size[head], len(names))[keywords]
    sound[sound] = head[sound] | ~found.take(sound).nested()
    links = {
        "narrower": meanings.centres[keywords],
        "broader": meanings.centres[found.keywords],
        "kind": np.where(head, "head", "part"),
        "plain": (size <= np.where(han, 2, 1)) & (names.pieces.capitals[names.atoms[found.starts]] < 2),
    }
    # 增强现实技术 is only another name of 增强现实, which is no kind of 技术.
    table: pd.DataFrame = pd.DataFrame(links)[sound & ~(links["plain"] & (links["narrower"] != keywords))]
    return table[table["narrower"] != table["broader"]].sort_values("kind").drop_duplicates(["narrower", "broader"])

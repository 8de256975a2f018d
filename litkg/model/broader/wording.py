"""Broader keywords from wording: a keyword is a kind of the keyword that it ends in."""

from functools import cache

import numpy as np
import pandas as pd

from litkg.arrays import Lookup, group_maximum
from litkg.model.broader.meanings import Meanings
from litkg.model.broader.names import Occurrences
from litkg.text.segmentation import Gap, Text, key_hashes

_JOINING = "and or of in on for with to by from at as versus vs between among 与 和 及 或 对"
_NEGATING = "non not no anti un without pseudo quasi post pre 非 无 不 反 抗 伪 去 未 准"


@cache
def _listed(words: str) -> Lookup:
    return Lookup(key_hashes(words.split()))


def heads(names: Text, inside: Occurrences, meanings: Meanings) -> pd.DataFrame:
    """The columns narrower and broader, for each name that is a modifier followed by another name."""
    keywords = names.passage[inside.starts]
    joining = np.bincount(names.passage[names.word_edges[:-1]], _listed(_JOINING)(names.word_hashes) >= 0, len(names))
    before = np.maximum(inside.starts - 1, 0)
    modifier = inside.starts - names.offsets[keywords]
    han = names.pieces.han[names.atoms[before]]
    sound = (inside.ends == names.offsets[keywords + 1]) & inside.exact & (modifier > 0) & (joining[keywords] == 0)
    sound &= (names.gaps[inside.starts] == Gap.SPACE) | (han & (modifier > 1) & (inside.ends - inside.starts > 1))
    sound &= _listed(_NEGATING)(names.word_hashes[names.word[before]]) < 0
    sound &= meanings.centres[keywords] != inside.meanings
    longest = group_maximum(keywords[sound], (inside.ends - inside.starts)[sound], len(names))
    sound &= inside.ends - inside.starts == longest[keywords]
    return pd.DataFrame({"narrower": meanings.centres[keywords[sound]], "broader": inside.meanings[sound]})

"""Telling when a candidate only respells a keyword that the paper has."""

import numpy as np

from litkg.arrays import Hashes
from litkg.text.segmentation import Gap, Text

WHOLE, BASE, ACRONYM = range(3)


def signatures(names: Text) -> Hashes:
    """Three hashes per name, in columns. Names that share one are respellings of each other.

    "Motor imagery (MI)" gives those of the whole, of "motor imagery" and of "MI".
    """
    starts, ends = names.offsets[:-1], names.offsets[1:]
    acronym = np.zeros(len(names), bool)
    lasts = ends[names.lengths > 1] - 1
    acronym[names.lengths > 1] = (names.gaps[lasts] == Gap.BRACKET) & ~names.pieces.han[names.atoms[lasts]]
    return np.stack(
        [
            names.passage_hashes(),
            names.loose_hashes(starts, ends - acronym),
            names.loose_hashes(np.where(acronym, ends - 1, starts), ends),
        ],
        axis=1,
    )

"""Counting in how many rows each hash occurs, a block of rows at a time."""

import numpy as np

from litkg.arrays import Hashes, Ints, pair_keys

# Past this many entries they are merged, and hashes seen once so far are forgotten, which bounds the memory.
_MOST_WAITING = 40_000_000


class DocumentFrequency:
    def __init__(self, most: int) -> None:
        self._most = most
        self._hashes, self._counts = np.zeros(0, np.uint64), np.zeros(0, np.int64)
        self._waiting: list[Hashes] = []

    def add(self, rows: Ints, hashes: Hashes) -> None:
        """Count each hash once per row. All of a row must come in one call."""
        keys = pair_keys(rows, hashes)
        order = np.argsort(keys)
        self._waiting.append(hashes[order[np.diff(keys[order], prepend=np.uint64(0)) != 0]])
        if sum(map(len, self._waiting)) > _MOST_WAITING:
            self._merge(max(self._most, _MOST_WAITING // 10))

    def repeated(self) -> tuple[Hashes, Ints]:
        """The commonest hashes of those in two rows or more, and their counts."""
        self._merge(self._most)
        return self._hashes, self._counts

    def _merge(self, most: int) -> None:
        seen = np.sort(np.concatenate([self._hashes, self._hashes, *self._waiting]))
        hashes, counts = np.unique(seen[1:][seen[1:] == seen[:-1]], return_counts=True)
        counts += 1
        counts[np.searchsorted(hashes, self._hashes)] += self._counts - 2
        commonest = np.argsort(-counts, kind="stable")[:most]
        self._hashes, self._counts, self._waiting = hashes[commonest], counts[commonest], []

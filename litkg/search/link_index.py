"""The links between papers and keywords, as arrays in files that are mapped into memory."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from litkg.queries.topic import Topic, expand

Array = NDArray[Any]


class Way(IntEnum):
    """What an edge from a paper to a keyword says."""

    AUTHORS = 0
    ACCEPTED = 1
    INDEXER = 2
    TOPIC = 3
    PREDICTED = 4
    REJECTED = 5
    WEAK_TOPIC = 6  # in the published run, and too weak for the graph


def id_number(keyword_id: str) -> int:
    return int(keyword_id[-16:], 16)


def _spans(offsets: Array, rows: Array) -> Array:
    """The positions from `offsets[row]` up to `offsets[row + 1]`, for each of the rows in turn."""
    lengths = offsets[rows + 1] - offsets[rows]
    return np.asarray(np.repeat(offsets[rows] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum()))


@dataclass(frozen=True)
class LinkIndex:
    """Papers and keywords are numbered in the order of their ids. Edges are sorted by keyword."""

    keyword_ids: Array  # as numbers
    years: Array
    vectors: Array  # (papers, rank), from the published run. A paper that it has not seen has zeros
    keyword_edges: Array  # offsets: keyword k has the edges from `keyword_edges[k]` up to `keyword_edges[k + 1]`
    papers: Array  # of each edge, as are the next four
    keywords: Array
    ways: Array
    strengths: Array  # a score or a probability; 1 for a fact
    reasons: Array  # the number of its `why` among the texts
    synonyms: Array  # two rows: the start and the end of each link
    downward: Array  # the same for all links that lead from a narrower keyword or a synonym
    text_offsets: Array  # the texts are JSON: each paper's columns, then each keyword's name, then the reasons
    texts: Array

    def save(self, folder: Path) -> None:
        for name, array in vars(self).items():
            np.save(folder / f"{name}.npy", array, allow_pickle=False)

    @classmethod
    def load(cls, folder: Path) -> "LinkIndex":
        return cls(*(np.asarray(np.load(folder / f"{field.name}.npy", mmap_mode="r")) for field in fields(cls)))

    def keyword(self, keyword_id: str) -> int | None:
        place = int(np.searchsorted(self.keyword_ids, np.uint64(id_number(keyword_id))))
        return place if place < len(self.keyword_ids) and self.keyword_ids[place] == id_number(keyword_id) else None

    def topic(self, keyword: int) -> Topic[int]:
        def beside(keywords: set[int]) -> list[int]:
            return [*_starts(self.synonyms, keywords), *_starts(self.synonyms[::-1], keywords)]

        return expand({keyword}, beside, lambda keywords: _starts(self.downward, keywords))

    def edges_of(self, keywords: Iterable[int]) -> Array:
        return _spans(self.keyword_edges, np.array(sorted(keywords), np.int64))

    def paper(self, row: int) -> dict[str, Any]:
        return dict(self._text(row))

    def name(self, keyword: int) -> str:
        return str(self._text(len(self.years) + keyword))

    def reason(self, edge: int) -> str:
        return str(self._text(len(self.years) + len(self.keyword_ids) + int(self.reasons[edge])))

    def _text(self, number: int) -> Any:
        return orjson.loads(self.texts[self.text_offsets[number] : self.text_offsets[number + 1]].tobytes())


def _starts(links: Array, ends: set[int]) -> list[int]:
    return list(links[0][np.isin(links[1], list(ends))].tolist())

"""Joining names into groups of one meaning, and writing each group as a star around its commonest name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from litkg.arrays import Ints

_MOST_REASONS = 3


class Link(NamedTuple):
    """Evidence that two nodes, given as row numbers, name one thing."""

    first: int
    second: int
    score: float
    why: str


class Groups:
    """Groups that grow link by link. Two nodes of a rejected pair never come into one group."""

    def __init__(self, nodes: pd.DataFrame, papers: Ints, rejected: Collection[tuple[str, str]]) -> None:
        """`nodes` has the columns id and name, and `papers` says how many papers each has."""
        self._ids: list[str] = nodes["id"].tolist()
        self._names: list[str] = nodes["name"].tolist()
        self._papers: list[int] = papers.tolist()
        self._centres = list(range(len(nodes)))
        self._members: dict[int, list[int]] = {}
        self._links: defaultdict[int, list[Link]] = defaultdict(list)
        self._barred: defaultdict[int, set[int]] = defaultdict(set)
        rows = {node: row for row, node in enumerate(self._ids)} if rejected else {}
        for start, end in rejected:
            if start in rows and end in rows:
                self._barred[rows[start]].add(rows[end])
                self._barred[rows[end]].add(rows[start])

    @property
    def centres(self) -> Ints:
        """For each node, the commonest node of its group."""
        return np.array(self._centres, np.int64)

    def commonest_first(self, nodes: Iterable[int]) -> list[int]:
        """Shorter names win ties, and then ids, so that the order of the rows decides nothing."""
        return sorted(nodes, key=lambda node: (-self._papers[node], len(self._names[node]), self._ids[node]))

    def join(self, links: Iterable[Link]) -> None:
        """Join the groups at the ends of each link, the surest links first."""
        for link in sorted(links, key=self._strength):
            self._join(link)

    def attach(self, links: Iterable[Link]) -> None:
        """Join the group of each link's `first` to that of its `second`, without chains.

        A group moves at most once, and one that has moved takes no other along, so each new member of a group has a
        link of its own to that group as it was before.
        """
        before, moved, grown = self._centres.copy(), set[int](), set[int]()
        for link in sorted(links, key=self._strength):
            source, target = before[link.first], before[link.second]
            if source not in moved and source not in grown and target not in moved and self._join(link):
                moved.add(source)
                grown.add(target)

    def stars(self, columns: list[str]) -> pd.DataFrame:
        """A row for each node but the centres: its id and name, its centre's id and name, a score and a reason.

        The score is that of the weakest link on the way to the centre, and the reason is those of the first links.
        """
        ids, names = self._ids, self._names
        rows = [
            (ids[node], names[node], ids[centre], names[centre], round(score, 2), "; ".join(reasons))
            for centre in self._members
            for node, score, reasons in self._ways_to(centre)
        ]
        table = pd.DataFrame(sorted(rows), columns=[*columns, "score", "why"])
        return table.astype(dict.fromkeys(table.columns, "str") | {"score": "float64"})

    def _strength(self, link: Link) -> tuple[float, int, str, str, str]:
        return -link.score, -self._papers[link.second], self._ids[link.first], self._ids[link.second], link.why

    def _join(self, link: Link) -> bool:
        one, other = self._centres[link.first], self._centres[link.second]
        if one == other:
            return False
        kept, lost = self.commonest_first((one, other))
        if any(self._centres[node] == kept for node in self._barred.get(lost, ())):
            return False
        newcomers = self._members.pop(lost, [lost])
        for node in newcomers:
            self._centres[node] = kept
        self._members.setdefault(kept, [kept]).extend(newcomers)
        if lost in self._barred:
            self._barred[kept] |= self._barred.pop(lost)
        self._links[link.first].append(link)
        self._links[link.second].append(link)
        return True

    def _ways_to(self, centre: int) -> Iterator[tuple[int, float, list[str]]]:
        waiting, seen = [(centre, 1.0, list[str]())], {centre}
        while waiting:
            node, score, reasons = waiting.pop()
            for link in self._links[node]:
                other = link.first + link.second - node
                if other not in seen:
                    seen.add(other)
                    way = (other, min(score, link.score), [link.why, *reasons][:_MOST_REASONS])
                    waiting.append(way)
                    yield way

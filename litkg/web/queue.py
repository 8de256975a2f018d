"""The review queue: the published links of one edition, less those that the journal has decided."""

import threading
from collections.abc import Iterable
from typing import Any

import numpy as np

from litkg.arrays import Flags, Ints
from litkg.model.kinds import KINDS, kind_named
from litkg.model.links import LinkKind
from litkg.runs.journal import ReviewEntry, link_id
from litkg.web.edition import Edition


class ReviewQueue:
    def __init__(self, edition: Edition, entries: Iterable[ReviewEntry]) -> None:
        self.edition, self.graph, self._lock = edition, edition.graph, threading.Lock()
        self._entries: dict[str, ReviewEntry] = {}
        self._open: dict[LinkKind, Flags] = {kind: np.ones(len(self.graph.links[kind.edge]), bool) for kind in KINDS}
        self.note(entries)

    def note(self, entries: Iterable[ReviewEntry]) -> None:
        with self._lock:
            for entry in entries:
                if (earlier := self._entries.get(entry.id)) and earlier.at > entry.at:
                    continue
                self._entries[entry.id], decided = entry, kind_named(entry.kind)
                for kind in KINDS:
                    if link_id(kind, entry.start, entry.end) == entry.id and kind.end.label == decided.end.label:
                        self._open[kind][self._edges(kind, entry.start, entry.end)] = not entry.standing

    def entry(self, kind: LinkKind, start: str, end: str) -> ReviewEntry | None:
        return self._entries.get(link_id(kind, start, end))

    def history(self) -> list[ReviewEntry]:
        """Newest first."""
        with self._lock:
            return sorted(self._entries.values(), key=lambda entry: entry.at, reverse=True)

    def open_count(self, kind: LinkKind) -> int:
        return int(self._open[kind].sum())

    def open_links(self, kind: LinkKind, wanted: Flags) -> Ints:
        """The numbers of the undecided edges among those wanted, strongest first."""
        return np.flatnonzero(self._open[kind] & wanted)

    def names(self, kind: LinkKind, start: str, end: str) -> tuple[str, str] | None:
        """Of the ends of a link that is published or was decided. No other can be decided here."""
        if entry := self.entry(kind, start, end):
            return (entry.start_name, entry.end_name) if entry.start == start else (entry.end_name, entry.start_name)
        if not len(self._edges(kind, start, end)):
            return None
        first, second = (self.node(side.label, node) for side, node in ((kind.start, start), (kind.end, end)))
        return (first["name"], second["name"]) if first and second else None

    def node(self, label: str, node: str) -> dict[str, Any] | None:
        nodes = self.graph.nodes[label]
        return None if (row := nodes.row(node)) is None else nodes.take(row)[0]

    def _edges(self, kind: LinkKind, start: str, end: str) -> Ints:
        links, (near, far), found = self.graph.links[kind.edge], kind.sides, [np.zeros(0, np.int64)]
        one, other = self.graph.nodes[kind.start.label].row(start), self.graph.nodes[kind.end.label].row(end)
        if one is not None and other is not None:
            for first, second in [(one, other), *[(other, one)] * kind.symmetric]:
                edges = links.at(near, first)
                found.append(edges[links.ends[far][edges] == second])
        return np.concatenate(found)

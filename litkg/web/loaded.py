"""The graph as arrays in memory. Pages read only these, so they are quick and never wait for a night."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from litkg.arrays import Flags, Floats, Ints, offsets_of, ranges
from litkg.queries.parameters import NO_YEAR
from litkg.queries.topic import DOWNWARD_EDGES, SYNONYM_EDGE, Topic, expand
from litkg.store import Store
from litkg.store.schema import Edge

_SHOWN = {
    "Paper": ["title", "abstract", "year", "authors", "venue", "doi"],
    "Keyword": ["name"],
    "Institution": ["name", "region", "kind"],
    "Concept": ["code", "name"],
}
_DEEPEST = 16  # levels of units or classes; edits in Cypher can make a cycle
Rows = Ints | list[int] | int


class Nodes:
    """The nodes of one label, numbered in the order of their ids."""

    def __init__(self, label: str, table: pa.Table) -> None:
        self.label, self._table = label, table.sort_by("id").combine_chunks()
        self.ids = pd.Index(self._table["id"].to_pylist(), dtype=object)
        self.row("")  # builds the look-up now, which two threads must not do at once

    def __len__(self) -> int:
        return len(self.ids)

    def row(self, node: str) -> int | None:
        found = int(self.ids.get_indexer(pd.Index([node], dtype=object))[0])
        return found if found >= 0 else None

    def rows(self, ids: pa.ChunkedArray) -> Ints:
        """-1 for an id of no node."""
        return np.asarray(pc.index_in(ids, self._table["id"]).fill_null(-1))

    def column(self, name: str) -> pa.ChunkedArray:
        return self._table[name]

    def take(self, rows: Rows) -> list[dict[str, Any]]:
        """Their properties, with `label`, `row` and a `name`, which is a paper's title."""
        numbers = np.atleast_1d(np.asarray(rows, np.int64))
        found = zip(numbers.tolist(), self._table.take(numbers).to_pylist(), strict=True)
        return [
            n | {"label": self.label, "row": row, "name": n.get("title") or n.get("name") or ""} for row, n in found
        ]


class Links:
    """The edges of one type, strongest first."""

    def __init__(self, edge: Edge, table: pa.Table, nodes: dict[str, Nodes]) -> None:
        ends = {"start": nodes[edge.start].rows(table["start"]), "end": nodes[edge.end].rows(table["end"])}
        measure = next((name for name in ("probability", "score") if name in edge.properties), None)
        strengths = np.asarray(table[measure].fill_null(0)) if measure else np.ones(len(table))
        order = np.lexsort([ends["end"], ends["start"], -strengths])
        order = order[((ends["start"] >= 0) & (ends["end"] >= 0))[order]]
        self.ends: dict[str, Ints] = {side: rows[order] for side, rows in ends.items()}
        self.strengths: Floats = strengths[order]
        self._texts = {
            name: table[name].take(order).combine_chunks() for name in ("why", "source") if name in edge.properties
        }
        self._by = {side: np.argsort(rows, kind="stable") for side, rows in self.ends.items()}
        self._offsets = {
            side: offsets_of(np.bincount(rows, minlength=len(nodes[getattr(edge, side)])))
            for side, rows in self.ends.items()
        }

    def __len__(self) -> int:
        return len(self.strengths)

    def at(self, side: str, nodes: Rows) -> Ints:
        """The numbers of the edges that have one of these nodes at this side, node by node."""
        rows, offsets = np.atleast_1d(np.asarray(nodes, np.int64)), self._offsets[side]
        return self._by[side][ranges(offsets[rows], offsets[rows + 1] - offsets[rows])]

    def targets(self, starts: Rows) -> Ints:
        return self.ends["end"][self.at("start", starts)]

    def sources(self, ends: Rows) -> Ints:
        return self.ends["start"][self.at("end", ends)]

    def degrees(self, side: str) -> Ints:
        return np.diff(self._offsets[side])

    def text(self, name: str, edge: int) -> str:
        return str(self._texts[name][edge].as_py() or "") if name in self._texts else ""


@dataclass(frozen=True)
class PaperSet:
    """Distinct papers, each with whether only a prediction puts it there."""

    rows: Ints
    predicted: Flags

    @classmethod
    def of(cls, sure: Ints, guessed: Ints) -> "PaperSet":
        rows = np.union1d(sure, guessed)
        return cls(rows, ~np.isin(rows, sure))

    def within(self, other: "PaperSet") -> "PaperSet":
        rows, ours, theirs = np.intersect1d(self.rows, other.rows, assume_unique=True, return_indices=True)
        return PaperSet(rows, self.predicted[ours] | other.predicted[theirs])


class LoadedGraph:
    def __init__(self, store: Store) -> None:
        edges = {kind: edge for kind, edge in store.schema.edges.items() if edge.start in _SHOWN and edge.end in _SHOWN}
        tables = store.arrow_tables(_SHOWN, {k: [n for n in e.properties if n != "run"] for k, e in edges.items()})
        tables["Paper"] = tables["Paper"].filter(tables["Paper"]["title"].is_valid())
        self.nodes = {label: Nodes(label, tables[label]) for label in _SHOWN}
        self.links = {kind: Links(edge, tables[kind], self.nodes) for kind, edge in edges.items()}
        self.years: Ints = np.asarray(self.nodes["Paper"].column("year").fill_null(NO_YEAR))

    @cached_property
    def topmost(self) -> Ints:
        """For each institution, the one at the top above it."""
        parents, part_of = np.arange(len(self.nodes["Institution"])), self.links["PART_OF"]
        parents[part_of.ends["start"]] = part_of.ends["end"]
        top = parents
        for _ in range(_DEEPEST):
            top = parents[top]
        return top

    def under(self, edge: str, node: int) -> Ints:
        """A node with its parts or subclasses."""
        found = np.array([node])
        for _ in range(_DEEPEST):
            found = np.union1d(found, self.links[edge].sources(found))
        return found

    def topic(self, keyword: int) -> Topic[int]:
        def beside(keywords: set[int]) -> list[int]:
            synonyms = self.links[SYNONYM_EDGE]
            return [*synonyms.sources(list(keywords)).tolist(), *synonyms.targets(list(keywords)).tolist()]

        def below(keywords: set[int]) -> list[int]:
            return [row for edge in DOWNWARD_EDGES for row in self.links[edge].sources(list(keywords)).tolist()]

        return expand({keyword}, beside, below)

    def papers_on(self, keyword: int, exact: bool = False) -> PaperSet:
        """As the named query keyword-papers finds them. `exact` takes only the keyword and its predicted links."""
        topic, links = Topic({keyword}, set[int]()) if exact else self.topic(keyword), self.links
        same, given = list(topic.synonyms), links["HAS_KEYWORD"]
        edges = ["PREDICTED_KEYWORD", *["PREDICTED_TOPIC"] * (not exact)]
        guessed = np.concatenate([given.sources(list(topic.narrower)), *(links[edge].sources(same) for edge in edges)])
        rejected = links["REJECTED_KEYWORD"]
        by_synonym = np.setdiff1d(given.sources(same), rejected.sources(keyword))
        return PaperSet.of(
            given.sources(keyword), np.union1d(np.setdiff1d(guessed, rejected.sources(same)), by_synonym)
        )

    def papers_from(self, institution: int) -> PaperSet:
        parts = self.under("PART_OF", institution)
        return PaperSet.of(*(self.links[edge].targets(parts) for edge in ("PUBLISHED", "PREDICTED_PUBLISHED")))

    def papers_in(self, concept: int) -> PaperSet:
        classes = self.under("SUBCLASS_OF", concept)
        return PaperSet.of(*(self.links[edge].sources(classes) for edge in ("INSTANCE_OF", "PREDICTED_CLASS")))

    def commonest(self, label: str, papers: PaperSet, count: int, facts_only: bool = False) -> list[dict[str, Any]]:
        """The keywords, or the topmost institutions, of most of these papers, with `papers` and `predicted` counts."""
        is_keyword, size = label == "Keyword", len(self.nodes[label])
        keys: list[Ints] = []
        near, far = ("start", "end") if is_keyword else ("end", "start")
        for edge in ("HAS_KEYWORD", "PREDICTED_KEYWORD") if is_keyword else ("PUBLISHED", "PREDICTED_PUBLISHED"):
            links = self.links[edge]
            found = links.at(near, papers.rows[: 0 if facts_only and keys else None])
            others = links.ends[far][found] if is_keyword else self.topmost[links.ends[far][found]]
            keys.append(links.ends[near][found].astype(np.int64) * size + others)
        pairs = PaperSet.of(*keys)
        guessed = pairs.predicted | np.isin(pairs.rows // max(size, 1), papers.rows[papers.predicted])
        rows, which, totals = np.unique(pairs.rows % max(size, 1), return_inverse=True, return_counts=True)
        best, guesses = np.argsort(-totals, kind="stable")[:count], np.bincount(which, guessed, len(rows))
        counted = zip(self.nodes[label].take(rows[best]), totals[best].tolist(), guesses[best].tolist(), strict=True)
        return [node | {"papers": total, "predicted": int(predicted)} for node, total, predicted in counted]

    def linked(self, edge: str, side: str, node: int, label: str, most: int = 60) -> list[dict[str, Any]]:
        """The nodes at the other end of a node's edges of one type, with each edge's `strength`, `why` and `source`."""
        links = self.links[edge]
        edges = links.at(side, node)[:most]
        others = self.nodes[label].take(links.ends["end" if side == "start" else "start"][edges])
        return [
            other
            | {"strength": links.strengths[e], "why": links.text("why", e), "source": links.text("source", e)}
            | {"is_predicted": edge.startswith("PREDICTED")}
            for other, e in zip(others, edges.tolist(), strict=True)
        ]

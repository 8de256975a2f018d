"""The owner's graph as litkg's own tables, under the rules and the decisions. It is held in memory only."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NamedTuple

from litkg.attached.reading import OwnersGraph
from litkg.existing import ExistingGraph
from litkg.ingest.sync.linking import FALLBACK_NAME, Linker
from litkg.ingest.sync.provenance import Ledger, Link
from litkg.store.backend import Row
from litkg.text.spelling import make_id

Pair = tuple[str, str]
_FIELDS = {"keyword": "keywords", "institution": "affiliations", "class": "classes"}  # as the linker names them
# By a paper's edge: the label at its other end, and the edge that leads to that node's parent.
_OTHER_ENDS = {
    "HAS_KEYWORD": ("Keyword", ""),
    "REJECTED_KEYWORD": ("Keyword", ""),
    "PUBLISHED": ("Institution", "PART_OF"),
    "REJECTED_PUBLISHED": ("Institution", "PART_OF"),
    "INSTANCE_OF": ("Concept", "SUBCLASS_OF"),
    "REJECTED_CLASS": ("Concept", "SUBCLASS_OF"),
}
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d")


class Handle(NamedTuple):
    """Finds one of the owner's nodes again. Neo4j reuses the element id of a deleted node, so a value must fit too."""

    element: str
    property: str
    value: str


class View:
    """Several nodes of one name are one node here, and new edges go to the one that has most papers."""

    def __init__(self) -> None:
        self.nodes: dict[str, dict[str, Row]] = defaultdict(dict)  # by label and id
        self.edges: dict[str, dict[Pair, str | None]] = defaultdict(dict)  # by type and ends: the edge's `source`
        self.handles: dict[str, Handle] = {}  # by id
        self.ids: dict[Pair, str] = {}  # by label and element id

    @classmethod
    def of(cls, owners: OwnersGraph, graph: ExistingGraph, linker: Linker, ledgers: Iterable[Ledger]) -> "View":
        view = cls()
        papers = view._add_papers(owners, graph)
        makers = dict(linker.makers)
        for key, part in graph.neighbours.items():
            names, neighbours = owners.names[key], owners.neighbours[key]
            if key == "author":
                view._add_authors(papers, neighbours, names)
                continue
            links, counts = {}, Counter(chain.from_iterable(neighbours))
            for node in sorted(names, key=lambda node: (-counts[node], names[node], node)):
                if link := makers[_FIELDS[key]](" ".join(names[node].split())):
                    links[node] = link
                    label = view._add_nodes(link)
                    if part.name:
                        view.ids[label, node] = link.target
                        view.handles.setdefault(link.target, Handle(node, part.name, names[node]))
            for paper, own in zip(papers, neighbours, strict=True):
                for link in filter(None, map(links.get, own)):
                    view._add_edge(paper, link)
        if graph.citation:
            view._add_citations(papers, owners)
        for ledger in (ledger for ledger in ledgers if ledger.id in view.nodes["Paper"]):
            for link in linker.of_decisions(ledger.decisions):
                view._add_nodes(link)
                view._add_edge(ledger.id, link)
        return view

    def _add_papers(self, owners: OwnersGraph, graph: ExistingGraph) -> list[str]:
        for element, key, title, abstract, date, venue, doi in zip(
            owners.elements, *owners.values.values(), strict=True
        ):
            paper, year = f"lkp_{key}", _YEAR.search(date)
            texts = {"title": title, "abstract": abstract, "venue": venue or None, "doi": doi.lower() or None}
            self.nodes["Paper"][paper] = {"id": paper, "year": int(year[0]) if year else None, **texts}
            self.handles[paper], self.ids["Paper", element] = Handle(element, graph.paper.key, key), paper
        return list(self.nodes["Paper"])

    def _add_nodes(self, link: Link) -> str:
        """Add the node that a link leads to, and those above it. Return their label."""
        label, upward = _OTHER_ENDS[link.edge]
        for node, values in link.claims:
            # Publishing takes a keyword with no tally for one that it made itself.
            row = {"id": node, "name": values.get("name") or values.get(FALLBACK_NAME), "tally": "{}"}
            self.nodes[label].setdefault(node, row | {name: values.get(name) for name in ("code", "kind", "region")})
        for (child, _), (parent, _) in pairwise(link.claims):
            self.edges[upward][child, parent] = None
        return label

    def _add_edge(self, paper: str, link: Link) -> None:
        pair = (link.target, paper) if link.edge.endswith("PUBLISHED") else (paper, link.target)
        self.edges[link.edge].setdefault(pair, link.source)

    def _add_authors(self, papers: list[str], neighbours: list[list[str]], names: dict[str, str]) -> None:
        ids = {node: make_id("lka_", node) for node in names}
        self.nodes["Author"] = {ids[node]: {"id": ids[node], "name": name} for node, name in names.items()}
        for paper, own in zip(papers, neighbours, strict=True):
            known = [node for node in dict.fromkeys(own) if node in ids]
            self.nodes["Paper"][paper]["authors"] = "; ".join(names[node] for node in known) or None
            self.edges["WROTE"].update(dict.fromkeys((ids[node], paper) for node in known))

    def _add_citations(self, papers: list[str], owners: OwnersGraph) -> None:
        """A cited paper counts as citing itself, so that it shares a reference with those that cite it."""
        for paper, cited in zip(papers, owners.neighbours["citation"], strict=True):
            for element in cited:
                work = self.ids.get(("Paper", element), element)
                self.edges["CITES"][paper, work] = None
                if work != element:
                    self.edges["CITES"][work, work] = None

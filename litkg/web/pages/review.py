"""The review queue, and the list of what was decided."""

from bisect import bisect_right
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from litkg.arrays import Flags
from litkg.errors import InputError
from litkg.model.kinds import KINDS, kind_named
from litkg.model.links import PAPER, LinkKind
from litkg.runs.journal import ReviewEntry
from litkg.web.api import Name, Served
from litkg.web.edition import Edition
from litkg.web.loaded import LoadedGraph
from litkg.web.pages.papers import with_neighbours
from litkg.web.pages.rendering import PAGE_SIZE, mentions_of, render
from litkg.web.queue import ReviewQueue

router = APIRouter()

_EXAMPLES = 3  # papers that show how a keyword or an institution is used


class Asked(BaseModel):
    kind: Name = "keywords"
    show: Literal["open", "decided"] = "open"
    name: Name = ""  # of a keyword, class or institution at either end
    paper: Name = ""
    institution: Name = ""  # of the papers
    papers: Literal["", "bare", "complete"] = ""
    least: Annotated[float, Field(ge=0, le=1)] | Literal[""] = ""
    # Where the page starts. Open links go by strength, so that deciding some moves no other to an earlier page.
    upto: float = Field(1, ge=0, le=1)
    after: Name = ""
    page: int = Field(1, ge=1, le=10**9)


@router.get("/review")
def review(request: Request, service: Served, asked: Annotated[Asked, Query()]) -> Response:
    queue, kind = service.queue, kind_named(asked.kind)
    found: dict[str, Any] = {"cards": [], "total": 0, "following": None, "problem": ""}
    try:
        found |= _decided(queue, kind, asked) if asked.show == "decided" else _open(queue, kind, asked)
    except InputError as error:
        found["problem"] = str(error)
    counts = {each.name: queue.open_count(each) for each in KINDS}
    return render(request, "review", asked=asked, kind=kind, of_papers=kind.start is PAPER, counts=counts, **found)


def _open(queue: ReviewQueue, kind: LinkKind, asked: Asked) -> dict[str, Any]:
    graph, links = queue.graph, queue.graph.links[kind.edge]
    edges = queue.open_links(kind, _wanted(queue.edition, kind, asked))
    total, strengths = len(edges), links.strengths[edges]

    def ids(edge: int) -> list[str]:
        ends = zip((kind.start, kind.end), kind.sides, strict=True)
        return [graph.nodes[end.label].ids[links.ends[side][edge]] for end, side in ends]

    def mark(edge: int) -> str:
        return "\t".join(ids(edge)[:: -1 if kind.backwards else 1])  # in the order in which ties are sorted

    first = int(np.count_nonzero(strengths > asked.upto))
    ties = edges[first : first + np.count_nonzero(strengths == asked.upto)].tolist()
    first += bisect_right(ties, asked.after, key=mark)
    shown = edges[first : first + PAGE_SIZE].tolist()
    cards = [
        _card(queue, kind, ids(edge)) | {"strength": links.strengths[edge], "why": links.text("why", edge)}
        for edge in shown
    ]
    following = (
        {"upto": float(links.strengths[shown[-1]]), "after": mark(shown[-1])} if first + PAGE_SIZE < total else None
    )
    return {"cards": cards, "total": total, "following": following}


def _wanted(edition: Edition, kind: LinkKind, asked: Asked) -> Flags:
    graph, links = edition.graph, edition.graph.links[kind.edge]
    starts, ends = (links.ends[side] for side in kind.sides)
    wanted = links.strengths >= (asked.least or 0)
    if asked.name.strip():
        node = edition.find(kind.end.label, asked.name)
        wanted &= (ends == node) | ((starts == node) & (kind.start is not PAPER))
    if kind.start is PAPER:
        if asked.paper:
            wanted &= starts == edition.find("Paper", asked.paper)
        if asked.institution.strip():
            wanted &= np.isin(starts, graph.papers_from(edition.find("Institution", asked.institution)).rows)
        if asked.papers:
            wanted &= (graph.links["HAS_KEYWORD"].degrees("start")[starts] == 0) == (asked.papers == "bare")
    return wanted


def _decided(queue: ReviewQueue, kind: LinkKind, asked: Asked) -> dict[str, Any]:
    name = asked.name.strip().casefold()
    entries = [
        entry
        for entry in queue.history()
        if entry.kind == kind.name and entry.decision and asked.paper in ("", entry.start)
        if not name or name in (text.casefold() for text in (entry.start, entry.end, entry.start_name, entry.end_name))
    ]
    shown = entries[(asked.page - 1) * PAGE_SIZE : asked.page * PAGE_SIZE]
    return {
        "cards": [
            _card(queue, kind, [entry.start, entry.end], entry) | {"strength": None, "why": ""} for entry in shown
        ],
        "total": len(entries),
        "following": {"page": asked.page + 1} if asked.page * PAGE_SIZE < len(entries) else None,
    }


def _card(queue: ReviewQueue, kind: LinkKind, ids: list[str], entry: ReviewEntry | None = None) -> dict[str, Any]:
    """A node that a decision has merged away has only the name that the entry keeps."""
    names, ends = (entry.start_name, entry.end_name) if entry else ("", ""), []
    for side, node_id, name in zip((kind.start, kind.end), ids, names, strict=True):
        if (node := queue.node(side.label, node_id)) is None:
            node = {"id": node_id, "name": name, "label": side.label, "row": None}
        elif side is PAPER:
            (node,) = with_neighbours(queue.graph, [node["row"]])
        elif kind.start is not PAPER:
            node |= _use_of(queue.graph, node)
        ends.append(node)
    return {"start": ends[0], "end": ends[1], "entry": entry, "mentions": mentions_of([ends[1]["name"]])}


def _use_of(graph: LoadedGraph, node: dict[str, Any]) -> dict[str, Any]:
    if node["label"] == "Keyword":
        papers = graph.links["HAS_KEYWORD"].sources(node["row"])
    else:
        papers = graph.links["PUBLISHED"].targets(graph.under("PART_OF", node["row"]))
    return {"papers": len(np.unique(papers)), "examples": graph.nodes["Paper"].take(papers[:_EXAMPLES])}

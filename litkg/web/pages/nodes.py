"""A page for each paper, keyword and institution."""

import math
from typing import Any

import numpy as np
from fastapi import APIRouter, HTTPException, Request, Response

from litkg.model.kinds import kind_named
from litkg.web.api import Served
from litkg.web.loaded import LoadedGraph, PaperSet
from litkg.web.pages.papers import PageNumber, paper_list
from litkg.web.pages.rendering import mentions_of, render
from litkg.web.service import Service

router = APIRouter()

_LISTED, _TREND_YEARS = 12, 40
_ON_THE_MAP = {"topics": 8, "collaborators": 5, "partners": 3}


def _node(graph: LoadedGraph, label: str, node: str) -> dict[str, Any]:
    if (row := graph.nodes[label].row(node)) is None:
        raise HTTPException(404, f"no {label.lower()} has the id {node!r}; it may have been merged or removed")
    return graph.nodes[label].take(row)[0]


def _predicted(service: Service, name: str, node: dict[str, Any], side: int = 0) -> list[dict[str, Any]]:
    """A node's predicted links of one kind, with any `decision` that the graph does not show yet.

    `side` is 1 for the links that lead to it.
    """
    kind, queue = kind_named(name), service.queue
    graph, label = queue.graph, (kind.end, kind.start)[side].label
    row = graph.nodes[node["label"]].row(node["id"])
    others = [] if row is None else graph.linked(kind.edge, kind.sides[side], row, label)
    entries = (queue.entry(kind, *[node["id"], other["id"]][:: -1 if side else 1]) for other in others)
    decided = (other | {"decision": entry and entry.standing} for other, entry in zip(others, entries, strict=True))
    return [other for other in decided if other["decision"] != "reject"]


@router.get("/papers/{node:path}")
def paper(request: Request, service: Served, node: str) -> Response:
    graph = service.edition.graph
    own = _node(graph, "Paper", node)
    keywords = graph.linked("HAS_KEYWORD", "start", own["row"], "Keyword", 2_500)
    return render(
        request,
        "paper",
        paper=own,
        keywords=keywords,
        institutions=graph.linked("PUBLISHED", "end", own["row"], "Institution"),
        classes=graph.linked("INSTANCE_OF", "start", own["row"], "Concept"),
        predicted={name: _predicted(service, name, own) for name in ("keywords", "topics", "affiliations", "classes")},
    )


@router.get("/keywords/{node:path}")
def keyword(request: Request, service: Served, node: str, page: PageNumber = 1, institution: str = "") -> Response:
    graph = service.edition.graph
    own = _node(graph, "Keyword", node)
    papers, same = graph.papers_on(own["row"]), sorted(graph.topic(own["row"]).synonyms - {own["row"]})
    place = _node(graph, "Institution", institution) if institution else None
    synonyms = [other | {"is_predicted": True} for other in graph.nodes["Keyword"].take(same)]
    return render(
        request,
        "keyword",
        keyword=own,
        synonyms=synonyms,
        broader=graph.linked("BROADER", "start", own["row"], "Keyword") + _predicted(service, "broader", own),
        narrower=graph.linked("BROADER", "end", own["row"], "Keyword") + _predicted(service, "broader", own, side=1),
        trend=_trend(graph, papers),
        institutions=graph.commonest("Institution", papers, _LISTED),
        only=place,
        listed=paper_list(graph, papers.within(graph.papers_from(place["row"])) if place else papers, page),
        mentions=mentions_of(each["name"] for each in (own, *synonyms)),
    )


@router.get("/institutions/{node:path}")
def institution(
    request: Request, service: Served, node: str, page: PageNumber = 1, keyword: str = "", partner: str = ""
) -> Response:
    graph = service.edition.graph
    own = _node(graph, "Institution", node)
    papers, (top,) = graph.papers_from(own["row"]), graph.nodes["Institution"].take(int(graph.topmost[own["row"]]))
    sure = PaperSet(papers.rows[~papers.predicted], papers.predicted[~papers.predicted])
    others = graph.commonest("Institution", sure, _LISTED + 1, facts_only=True)
    around = {
        "topics": graph.commonest("Keyword", papers, _LISTED),
        "collaborators": [other for other in others if other["row"] != top["row"]][:_LISTED],
        "partners": graph.linked("ACCEPTED_PARTNER", "start", top["row"], "Institution")
        + _predicted(service, "partners", top),
    }
    only, shown = None, papers
    if keyword:
        only = _node(graph, "Keyword", keyword)
        shown = papers.within(graph.papers_on(only["row"], exact=True))
    elif partner:
        only = _node(graph, "Institution", partner)
        shown = sure.within(graph.papers_from(only["row"]))
    return render(
        request,
        "institution",
        institution=own,
        parents=graph.linked("PART_OF", "start", own["row"], "Institution"),
        parts=graph.linked("PART_OF", "end", own["row"], "Institution"),
        trend=_trend(graph, papers),
        spokes=_spokes(around),
        only=only,
        listed=paper_list(graph, shown, page),
        mentions=mentions_of([only["name"]]) if only and keyword else None,
        **around,
    )


def _trend(graph: LoadedGraph, papers: PaperSet) -> list[dict[str, int]]:
    """For each of the last years: its papers, and how many of those are predicted."""
    years = graph.years[papers.rows]
    if not (years > 0).any():
        return []
    first = max(years[years > 0].min(), years.max() - _TREND_YEARS + 1)
    offsets, predicted = years[years >= first] - first, papers.predicted[years >= first]
    counts = enumerate(zip(np.bincount(offsets).tolist(), np.bincount(offsets, predicted).tolist(), strict=True))
    return [{"year": int(first + at), "papers": total, "predicted": int(guessed)} for at, (total, guessed) in counts]


def _spokes(around: dict[str, list[dict[str, Any]]]) -> list[dict[str, Any]]:
    """The map's nodes in two arcs: topics on the left, and institutions on the right. Positions are in per cent."""
    chosen = {name: [node | {"role": name} for node in around[name][:count]] for name, count in _ON_THE_MAP.items()}
    spokes = []
    for sign, nodes in ((-1, chosen["topics"]), (1, chosen["collaborators"] + chosen["partners"])):
        for place, node in enumerate(nodes):
            height = 2 * (place + 0.5) / len(nodes) - 1
            spokes.append(
                node | {"x": 50 + sign * (3 + 9 * math.sqrt(1 - height**2)), "y": 50 + 50 * height, "side": sign}
            )
    return spokes

"""The first page: search with its filters, and the export of its hits."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from litkg.errors import InputError
from litkg.export.records.reading import paper_records
from litkg.export.records.writers import FORMATS
from litkg.queries.parameters import year_range
from litkg.web.api import MOST_ROWS, Filters, Served
from litkg.web.edition import Edition
from litkg.web.loaded import PaperSet
from litkg.web.pages.papers import newest_first, paper_list, with_neighbours
from litkg.web.pages.rendering import PAGE_SIZE, language_of, mentions_of, render

router = APIRouter()

_RELATED, _MOST_PAGES = 12, 100


class Asked(Filters):
    page: int = Field(1, ge=1, le=10**9)


class Exported(Filters):
    format: Literal["ris", "refworks", "wos", "bibtex", "csv", "xlsx"] = "ris"
    limit: int = Field(200, ge=1, le=MOST_ROWS)


@router.get("/")
def search(request: Request, service: Served, asked: Annotated[Asked, Query()]) -> Response:
    edition, found = service.edition, dict[str, Any](listed=None, topic=None, related=[], mentions=None, problem="")
    try:
        if asked.q.strip():
            found |= _hits(edition, asked, language_of(request))
        elif (papers := _browsed(edition, asked)) is not None:
            found["listed"] = paper_list(edition.graph, papers, asked.page)
            found["related"] = edition.graph.commonest("Keyword", papers, _RELATED)
    except InputError as error:
        found["problem"] = str(error)
    shown = asked.model_dump(by_alias=True)
    for name, label in (("institution", "Institution"), ("class", "Concept")):
        if (row := edition.graph.nodes[label].row(shown[name])) is not None:
            (node,) = edition.graph.nodes[label].take(row)
            shown[name] = node.get("code") or node["name"]
    size = len(edition.graph.nodes["Paper"])
    status = 400 if found["problem"] else 200
    return render(
        request, "search", status, asked=shown, overview=edition.overview, size=size, formats=FORMATS, **found
    )


@router.get("/export")
def export(request: Request, service: Served, asked: Annotated[Exported, Query()]) -> Response:
    edition = service.edition
    graph = edition.graph
    if asked.q.strip():
        ids = [hit["paper_id"] for hit in asked.hits(edition, language_of(request), asked.limit)]
    else:
        papers = _browsed(edition, asked)
        ids = [] if papers is None else graph.nodes["Paper"].ids[papers.rows[newest_first(graph, papers)]].tolist()
    if not ids:
        raise InputError("there is no paper to write")
    write, suffix = FORMATS[asked.format]
    with TemporaryDirectory() as scratch, service.library.store() as store:
        write(paper_records(store, ids[: asked.limit], predicted=False), path := Path(scratch, f"litkg{suffix}"))
        saved = {"content-disposition": f'attachment; filename="{path.name}"'}
        return Response(path.read_bytes(), media_type="application/octet-stream", headers=saved)


def _browsed(edition: Edition, asked: Filters) -> PaperSet | None:
    """Without words, the papers that the filters allow."""
    papers, years = asked.papers(edition), edition.graph.years
    if not asked.years.strip():
        return papers
    first, last = year_range(asked.years)
    dated = PaperSet.of(np.flatnonzero((years >= first) & (years <= last)), np.zeros(0, np.int64))
    return dated if papers is None else dated.within(papers)


def _hits(edition: Edition, asked: Asked, language: str) -> dict[str, Any]:
    graph, page = edition.graph, min(asked.page, _MOST_PAGES)
    hits = asked.hits(edition, language, page * PAGE_SIZE + 1, skip=(page - 1) * PAGE_SIZE)
    by_row = {row: hit for hit in hits[:PAGE_SIZE] if (row := graph.nodes["Paper"].row(hit["paper_id"])) is not None}
    papers = [by_row[paper["row"]] | paper for paper in with_neighbours(graph, list(by_row))]
    topic, names, about = None, [], PaperSet.of(np.array(list(by_row), np.int64), np.zeros(0, np.int64))
    with suppress(InputError):
        (topic,) = graph.nodes["Keyword"].take(edition.find("Keyword", asked.q))
        names = [node["name"] for node in graph.nodes["Keyword"].take(sorted(graph.topic(topic["row"]).synonyms))]
        about = graph.papers_on(topic["row"])
    related = [node for node in graph.commonest("Keyword", about, _RELATED + len(names)) if node["name"] not in names]
    return {
        "listed": {
            "papers": papers,
            "total": None,
            "number": page,
            "more": len(hits) > PAGE_SIZE and page < _MOST_PAGES,
        },
        "topic": topic,
        "related": related[:_RELATED],
        "mentions": mentions_of([asked.q, *names]),
    }

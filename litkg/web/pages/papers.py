"""Papers as the lists of several pages show them."""

from typing import Annotated, Any

import numpy as np
from fastapi import Query

from litkg.arrays import Ints
from litkg.web.loaded import LoadedGraph, PaperSet
from litkg.web.pages.rendering import PAGE_SIZE

PageNumber = Annotated[int, Query(ge=1, le=10**9)]


def with_neighbours(graph: LoadedGraph, rows: Ints | list[int]) -> list[dict[str, Any]]:
    """Each with its `keywords` and `institutions`."""
    return [
        paper
        | {"keywords": graph.linked("HAS_KEYWORD", "start", paper["row"], "Keyword", 20)}
        | {"institutions": graph.linked("PUBLISHED", "end", paper["row"], "Institution", 5)}
        for paper in graph.nodes["Paper"].take(rows)
    ]


def newest_first(graph: LoadedGraph, papers: PaperSet) -> Ints:
    """Places in `papers`."""
    return np.argsort(-graph.years[papers.rows], kind="stable")


def paper_list(graph: LoadedGraph, papers: PaperSet, page: int) -> dict[str, Any]:
    """One page of them, newest first."""
    places = newest_first(graph, papers)[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    shown = zip(with_neighbours(graph, papers.rows[places]), papers.predicted[places].tolist(), strict=True)
    return {
        "papers": [paper | {"is_predicted": predicted} for paper, predicted in shown],
        "total": len(papers.rows),
        "predicted": int(papers.predicted.sum()),
        "number": page,
        "more": page * PAGE_SIZE < len(papers.rows),
    }

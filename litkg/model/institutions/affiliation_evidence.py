"""The institutions that a paper may come from, and the evidence for each: those of papers with the same names."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from litkg.arrays import (
    Floats,
    Ints,
    empty,
    entries,
    entry_rows,
    group_maximum,
    row_lengths,
    row_sums,
    sparse,
    strongest,
    unit_rows,
    with_entries,
    with_values,
)
from litkg.model.institutions.graph import InstitutionGraph
from litkg.model.institutions.network import Placed
from litkg.model.institutions.ranker import GRAPH_MODEL, Pairs
from litkg.model.keywords.candidates import Columns
from litkg.model.keywords.index import top_product

# Bounds that keep the cost per paper constant.
_PAPERS_PER_NAME, _PAPERS_PER_TERM, _SIMILAR_PAPERS, _COMMONEST = 100, 200, 30, 2000
_CANDIDATES = {"full": 12, "start": 8, "initial": 6, "surname": 3, "circle": 5, "text": 5, GRAPH_MODEL: 5}


class AffiliationEvidence:
    """For papers that have no institution in `graph`."""

    def __init__(self, graph: InstitutionGraph, placed: Placed | None) -> None:
        self._graph, self._placed, self._sizes = graph, placed, graph.sizes
        self._shares, self._is_placed = unit_rows(graph.published, 1), row_lengths(graph.published) > 0
        forms = graph.names | {"abbreviated": graph.abbreviated}
        self._papers_of = {form: self._postings(names, _PAPERS_PER_NAME) for form, names in forms.items()}
        self._papers_of["text"] = self._postings(graph.terms, _PAPERS_PER_TERM)

    def _postings(self, links: csr_array, most: int) -> csr_array:
        return strongest(csr_array(with_entries(links, self._is_placed[entry_rows(links)]).T), most)

    @cached_property
    def _years(self) -> tuple[Floats, Floats]:
        """The mean year of each institution's papers, and their spread."""
        years, dated = np.nan_to_num(self._graph.years - 2000), np.isfinite(self._graph.years)
        count, total, squares = (each @ self._graph.published for each in (dated, years, years**2))
        mean = total / np.where(count, count, np.nan)
        return mean + 2000, np.sqrt((squares / count.clip(1) - mean**2).clip(0))

    def of(self, papers: Ints) -> Pairs:
        graph, votes, by_author = self._graph, {}, {}
        for form, names in (*graph.names.items(), ("abbreviated", graph.names["initial"])):
            own = names[papers]
            others = self._papers_of[form][own.indices]  # a row for each author of each paper
            if form != "ending":
                by_author[form] = own, others
            votes[form] = _summed(own, self._votes(others))
        team = csr_array(graph.names["initial"][papers] @ self._papers_of["initial"])
        namesakes = csr_array(graph.names["start"][papers] @ self._papers_of["start"])
        circle = top_product(unit_rows(strongest(namesakes, 20), 1), graph.names["full"], 20)
        similar = top_product(graph.terms[papers], self._papers_of["text"], _SIMILAR_PAPERS)
        votes |= {
            "team": csr_array(with_values(team, (team.data - 1).clip(0) ** 2) @ graph.published),
            "circle": csr_array(circle @ unit_rows(self._papers_of["full"], 1) @ self._shares),
            "text": csr_array(with_values(similar, similar.data**2) @ graph.published),
        }
        chosen = self._candidates(papers, votes)
        rows, ends = entry_rows(chosen), chosen.indices
        columns: Columns = {name: entries(own, rows, ends) for name, own in votes.items()}
        for name in ("full", "start", "initial", "team", "text"):
            columns[f"{name}_behind"] = group_maximum(rows, columns[name], len(papers))[rows] - columns[name]
        for form, (own, others) in by_author.items():
            columns |= self._of_authors(form, papers, own, others, chosen)
        columns |= {
            "size": self._sizes[ends],
            "authors": row_lengths(graph.names["full"])[papers][rows],
            "abbreviated_authors": row_lengths(graph.abbreviated)[papers][rows],
            "years_apart": graph.years[papers][rows] - self._years[0][ends],
            "spread_of_years": self._years[1][ends],
        }
        if placed := self._placed:
            score = placed.similarity(placed.papers, papers[rows], ends)
            columns |= {
                GRAPH_MODEL: score,
                f"{GRAPH_MODEL}_behind": group_maximum(rows, score, len(papers))[rows] - score,
            }
        return Pairs(papers[rows], ends, pd.DataFrame(columns))

    def _votes(self, others: csr_array) -> csr_array:
        """Each row's papers vote for their institutions, and have one vote between them."""
        return csr_array(unit_rows(others, 1) @ self._shares)

    def _candidates(self, papers: Ints, votes: dict[str, csr_array]) -> csr_array:
        chosen = empty(len(papers), len(self._sizes))
        for name in votes.keys() & _CANDIDATES.keys():
            # Of equal votes, those for the larger institution win.
            tilted = with_values(votes[name], votes[name].data * (1 + 0.01 * np.log(self._sizes[votes[name].indices])))
            chosen = chosen + strongest(tilted, _CANDIDATES[name])
        if placed := self._placed:
            common = np.argsort(-self._sizes, kind="stable")[: min(_COMMONEST, np.count_nonzero(self._sizes))]
            scores = 3 * placed.papers[papers] @ placed.institutions[common].T + np.log(self._sizes[common])
            count = min(_CANDIDATES[GRAPH_MODEL], len(common))
            best = common[np.argpartition(-scores, count - 1, axis=1)[:, :count]]
            chosen = chosen + sparse(np.arange(len(papers)).repeat(count), best.ravel(), chosen.shape)
        return chosen.sorted_indices()

    def _of_authors(
        self, form: str, papers: Ints, own: csr_array, others: csr_array, chosen: csr_array
    ) -> dict[str, Floats]:
        """What the single authors say of each candidate: how many have been there, how surely, and how lately."""
        graph, rows, ends = self._graph, entry_rows(chosen), chosen.indices
        apart = np.abs(graph.years[others.indices] - graph.years[papers][entry_rows(own)][entry_rows(others)])
        lately = with_values(others, others.data * np.exp(-np.nan_to_num(apart, nan=3) / 2))
        counts = csr_array(others @ graph.published)
        share = with_values(counts, counts.data / (row_lengths(others)[entry_rows(counts)] + 0.5))
        # A pair for each candidate and each author of its paper.
        authors = csr_array((own.data, np.arange(own.nnz), own.indptr), (len(papers), own.nnz))[rows]
        candidates = entry_rows(authors)
        count, surely, nearly, recently = (
            entries(each, authors.indices, ends[candidates])
            for each in (counts, share, self._votes(lately), csr_array(lately @ self._shares))
        )
        return {
            f"{form}_authors": row_sums(authors, count > 0),
            f"{form}_papers": row_sums(authors, count),
            f"{form}_surest": group_maximum(candidates, surely, len(rows), 0),
            f"{form}_nearest": row_sums(authors, nearly),
            f"{form}_lately": group_maximum(candidates, recently, len(rows), 0),
            f"{form}_known": row_sums(own, row_lengths(others) > 0)[rows],
        }


def _summed(own: csr_array, by_entry: csr_array) -> csr_array:
    """For each row of `own`, the sum of the rows of `by_entry` that belong to its entries."""
    return csr_array(csr_array((own.data, np.arange(own.nnz), own.indptr), (own.shape[0], own.nnz)) @ by_entry)

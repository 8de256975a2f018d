"""What the server shows of a library at one time: its graph, its search index and its published model."""

import logging
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from litkg.arrays import Ints
from litkg.commands.suggest import ReadyModel, ready_model
from litkg.errors import InputError, RunError
from litkg.ingest.cleaning.affiliations import institution_key
from litkg.runs.history import read_history
from litkg.search.index import open_index
from litkg.text.spelling import keyword_id, keyword_key
from litkg.web.loaded import LoadedGraph, PaperSet

if TYPE_CHECKING:
    from litkg.library import Library

log = logging.getLogger(__name__)

_SUGGESTED = 60  # names that a filter's box offers


class Edition:
    def __init__(self, library: "Library") -> None:
        with library.store() as store:
            self.revision, current = store.revision(), read_history(store).current
            self.search_index, self.graph = open_index(store), LoadedGraph(store)
            self.thesaurus: dict[str, str] = store.state("thesaurus") or {}
        self.run, links = current.run if current else None, self.search_index.links
        ids = pa.chunked_array([[links.paper(row)["paper_id"] for row in range(len(links.years))]], pa.string())
        self._from_index = self.graph.nodes["Paper"].rows(ids)
        self.model: ReadyModel | None = None
        self.no_model = ""
        try:
            self.model = ready_model(library, None)
        except RunError as error:
            self.no_model = str(error)
        self._by_name = {label: self._names(label) for label in ("Institution", "Concept")}
        self.overview  # noqa: B018 (so that no request has to make it)

    def in_search_index(self, papers: PaperSet) -> Ints:
        return np.flatnonzero(np.isin(self._from_index, papers.rows))

    def find(self, label: str, text: str) -> int:
        """The row of the node with this id, name or code."""
        nodes, key = self.graph.nodes[label], keyword_key(text)
        if (row := nodes.row(text.strip())) is not None:
            return row
        if label == "Keyword":
            row = nodes.row(keyword_id(self.thesaurus.get(key, key)))
        elif label != "Paper":
            row = self._by_name[label].get(institution_key(text) if label == "Institution" else key)
        if row is None:
            raise InputError(f"no {'class' if label == 'Concept' else label.lower()} is called {text!r}")
        return row

    def _names(self, label: str) -> dict[str, int]:
        nodes = self.graph.nodes[label]
        names = [name or "" for name in nodes.column("name").to_pylist()]
        if label == "Institution":
            return {institution_key(name): row for row, name in enumerate(names)}
        codes = [code or "" for code in nodes.column("code").to_pylist()]
        widest_last = sorted(range(len(names)), key=lambda row: -len(codes[row]))
        forms = ((form, row) for row in widest_last for form in (*names[row].split("、"), names[row], codes[row]))
        return {keyword_key(form): row for form, row in forms if form}

    @cached_property
    def overview(self) -> dict[str, list[dict[str, Any]]]:
        """By label, the nodes with most papers."""
        graph, count = self.graph, len(self.graph.nodes["Paper"])
        every = PaperSet(np.arange(count), np.zeros(count, bool))
        classes = np.argsort(-graph.links["INSTANCE_OF"].degrees("end"), kind="stable")[:_SUGGESTED]
        found = {label: graph.commonest(label, every, _SUGGESTED) for label in ("Keyword", "Institution")}
        return found | {"Concept": graph.nodes["Concept"].take(classes)}

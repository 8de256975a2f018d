"""Finds the nodes that a review sheet names, also by the ids and names that they had before a merge."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from litkg.errors import RunError
from litkg.ingest.cleaning.affiliations import institution_key
from litkg.ingest.rules.stored import stored_rules
from litkg.model.links import End, LinkKind
from litkg.runs.folder import open_run, run_ids
from litkg.settings import Settings
from litkg.store import Store
from litkg.store.records import current_ids
from litkg.text.spelling import keyword_key, make_id

Cells = dict[str, str]

# What a spreadsheet makes of a name: a date, a number, a truth value, an error, or "?" for what its encoding lacks.
_MANGLED = re.compile(
    r"(?:[\d\W年月日]|e(?=[+-]?\d)|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)*|true|false|#.*|.*\?.*",
    re.IGNORECASE,
)
# The labels whose ids follow from their names.
_KEYS: dict[str, Callable[[str], str]] = {"Keyword": keyword_key, "Institution": institution_key}


class NoMatch(Exception):
    """Why a row cannot be used."""


@dataclass(frozen=True)
class Found:
    id: str  # that the node has today
    name: str


class NodeIds:
    """The ids of keywords and institutions, from their names."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def own(self, label: str, name: str) -> str:
        """The id that this name has when no rule merges it."""
        return make_id(self._store.schema.nodes[label].prefix, _KEYS[label](name))

    def current(self, label: str, name: str) -> str | None:
        """The id under today's rules, or None if they drop the name."""
        merged = self._renamed[label].get(_KEYS[label](name), name)
        return self.own(label, merged) if _KEYS[label](merged) else None

    @cached_property
    def _renamed(self) -> dict[str, dict[str, str]]:
        rules = stored_rules(self._store)
        return {"Keyword": rules.thesaurus, "Institution": rules.aliases}


class EndFinder:
    """Finds the node at one end of a sheet's links."""

    def __init__(self, store: Store, settings: Settings, kind: LinkKind, end: End, rows: Sequence[Cells]) -> None:
        self._store, self._settings, self._kind, self._end = store, settings, kind, end
        self._ids, self._given = NodeIds(store), {cells[end.id] for cells in rows}
        self._noun = "class" if end.label == "Concept" else end.label.lower()

    def find(self, cells: Cells) -> Found:
        if self._end.label in _KEYS:
            name = self._name(cells)
            if node := self._ids.current(self._end.label, name):
                return Found(node, name)
            raise NoMatch(f"the thesaurus stops the keyword {name!r}")
        given = cells[self._end.id]
        if not given and self._end.label == "Concept" and (code := cells["code"].upper()):
            if code not in self._by_code:
                raise NoMatch(f"no class in the graph has the code {code!r}")
            return self._by_code[code]
        if given not in self._stored:
            raise NoMatch(f"no {self._noun} has the id {given!r}" if given else f"{self._end.id} is empty")
        return self._stored[given]

    def _name(self, cells: Cells) -> str:
        """The id decides, because a spreadsheet leaves it alone."""
        label, column = self._end.label, self._end.id
        given, typed = cells[column], cells[self._end.name].removeprefix("'")
        if not given and not keyword_key(typed):
            raise NoMatch(f"it names no {self._end.name}")
        if not given or self._ids.own(label, typed) == given:
            return typed
        stored = self._stored.get(given)
        name = (
            stored.name if stored and stored.id == given else self._predicted_names.get(given, stored and stored.name)
        )
        if not name:
            raise NoMatch(f"no {self._noun} has the id {given!r}")
        if self._ids.current(label, name) != self._ids.current(label, typed) and not _MANGLED.fullmatch(typed):
            raise NoMatch(f"{column} stands for {name!r}, not {typed!r}; empty {column} to decide on {typed!r}")
        return name

    @cached_property
    def _stored(self) -> dict[str, Found]:
        label = self._end.label
        merges = "aliases" in self._store.schema.nodes[label].properties
        ids = current_ids(self._store, label, self._given) if merges else {node: node for node in self._given}
        name = "title" if label == "Paper" else "name"
        nodes = {node["id"]: node[name] or "" for node in self._store.nodes(label, ids.values(), [name])}
        return {given: Found(node, nodes[node]) for given, node in ids.items() if node in nodes}

    @cached_property
    def _by_code(self) -> dict[str, Found]:
        return {node["code"]: Found(node["id"], node["name"]) for node in self._store.nodes("Concept") if node["code"]}

    @cached_property
    def _predicted_names(self) -> dict[str, str]:
        """A keyword that was merged since, or predicted below the threshold, has no node. A run knows its name."""
        names: dict[str, str] = {}
        for run_id in run_ids(self._settings):
            try:
                rows = open_run(self._settings, run_id).links(self._kind)
            except RunError:
                continue
            rows = rows[rows[self._end.id].isin(self._given)]
            names.update(zip(rows[self._end.id], rows[self._end.name], strict=True))
        return names

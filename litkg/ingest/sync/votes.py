"""Chooses the name, region, kind and parent of each keyword, institution and concept by majority vote of its papers.

Each node keeps a `tally` of the claims, `{property: {value: how many}}`, and a property has its commonest value.
So a keyword that is on half of all papers costs no more to update than a rare one.
"""

from collections import Counter, defaultdict

import orjson

from litkg.ingest.sync.changes import Changes, commonest, far_label, keeping_edits
from litkg.ingest.sync.linking import FALLBACK_NAME, INDEXED_NAME
from litkg.ingest.sync.provenance import Link
from litkg.store.backend import Row
from litkg.store.graph import Reader
from litkg.store.schema import Schema

Tally = dict[str, dict[str, int]]

_PROPERTIES = {"Keyword": ("name",), "Institution": ("name", "region", "kind"), "Concept": ("code", "name")}
_PARENT_EDGE = {"Institution": "PART_OF", "Concept": "SUBCLASS_OF"}


class PropertyVotes:
    """The claims that one batch makes and withdraws."""

    def __init__(self) -> None:
        self._made: list[Link] = []
        self._withdrawn: list[Link] = []
        self.loosened: dict[str, set[str]] = defaultdict(set)  # by label: nodes that lost a predicted edge

    def exchange(self, before: list[Link], after: list[Link]) -> None:
        """Note that a paper's links change. Authors are not tallied here."""
        before, after = ([link for link in links if link.edge != "WROTE"] for links in (before, after))
        self._made += [link for link in after if link not in before]
        self._withdrawn += [link for link in before if link not in after]

    def settle(self, reader: Reader, changes: Changes) -> None:
        made, withdrawn = _count(reader.schema, self._made), _count(reader.schema, self._withdrawn)
        for label in _PROPERTIES:
            ids = sorted({*made[label], *withdrawn[label], *self.loosened[label]})
            stored = {node["id"]: node for node in reader.nodes(label, ids)}
            moves = {}
            for node in ids:
                row = stored.get(node)
                before: Tally = orjson.loads(row["tally"]) if row and row["tally"] else {}
                after = _updated(before, made[label].get(node, {}), withdrawn[label].get(node, {}) if row else {})
                if row or after:
                    changes.put(label, row, {"id": node} | _node(label, row, before, after))
                if row and not after:
                    changes.unclaimed[label].append(node)
                if label in _PARENT_EDGE and (move := _parents(before, after)):
                    moves[node] = move
            if moves:
                _move_parents(reader, changes, label, moves, set(made[label]))


def _count(schema: Schema, links: list[Link]) -> dict[str, dict[str, Tally]]:
    """Tallies by label and id."""
    # Papers share link objects, so each is unpacked once.
    distinct = {id(link): link for link in links}
    tallies: dict[str, dict[str, Tally]] = {label: {} for label in _PROPERTIES}
    for address, times in Counter(map(id, links)).items():
        link = distinct[address]
        nodes = tallies[far_label(schema, link.edge)]
        parent: dict[str, str] = {}
        for node, values in reversed(link.claims):
            tally = nodes.setdefault(node, {})
            for name, value in (values | parent).items():
                counts = tally.setdefault(name, {})
                counts[value] = counts.get(value, 0) + times
            parent = {"parent": node}
    return tallies


def _updated(before: Tally, made: Tally, withdrawn: Tally) -> Tally:
    if not before:
        return made
    sums = {
        name: Counter(before.get(name)) - Counter(withdrawn.get(name)) + Counter(made.get(name))
        for name in before | made
    }
    return {name: dict(counts) for name, counts in sums.items() if counts}


def _commonest(tally: Tally, name: str) -> str | None:
    counts = tally.get(name)
    if not counts or len(counts) == 1:
        return next(iter(counts)) if counts else None
    return commonest(counts)


def _values(label: str, tally: Tally) -> Row:
    values = {name: _commonest(tally, name) for name in _PROPERTIES[label]}
    return values | {"name": values["name"] or _commonest(tally, INDEXED_NAME) or _commonest(tally, FALLBACK_NAME)}


def _is_named(tally: Tally) -> bool:
    return "name" in tally or INDEXED_NAME in tally


def _node(label: str, stored: Row | None, before: Tally, after: Tally) -> Row:
    if stored and not _is_named(after):  # only a review, a prediction or an edge added in Cypher holds it
        row = {name: stored[name] for name in _PROPERTIES[label]}
    else:
        row = keeping_edits(stored, _values(label, before) if _is_named(before) else {}, _values(label, after))
    if label != "Concept":
        row["aliases"] = sorted(after.get("aliases", ())) or None
    return row | {"tally": orjson.dumps(after, option=orjson.OPT_SORT_KEYS).decode() if after else None}


def _parents(before: Tally, after: Tally) -> tuple[str | None, str | None] | None:
    old, new = _commonest(before, "parent"), _commonest(after, "parent")
    return (old, new) if old != new else None


def _move_parents(
    reader: Reader, changes: Changes, label: str, moves: dict[str, tuple[str | None, str | None]], claimed: set[str]
) -> None:
    kind = _PARENT_EDGE[label]
    present = {(edge["start"], edge["end"]) for edge in reader.edges(kind, starts=moves)}
    # A parent that no new claim names may have been deleted in Cypher.
    unsure = {new for _, new in moves.values() if new} - claimed
    parents = claimed | {node["id"] for node in reader.nodes(label, unsure, [])}
    for child, (old, new) in moves.items():
        if (child, old) in present:
            changes.old_edges[kind].append({"start": child, "end": old})
        if new in parents and (child, new) not in present:
            changes.new_edges[kind].append({"start": child, "end": new})

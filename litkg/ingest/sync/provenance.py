"""A paper's ledger: its records, the edges that ingest has given it, and what people have changed or decided.

Ledgers are stored in `LitkgLedger` nodes, and their form is part of the graph's format.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson

from litkg.ingest.sync.entries import to_json
from litkg.store.backend import Row

# What a link says of a node: its id, and values for its properties.
PropertyVote = tuple[str, dict[str, str]]


class Link(NamedTuple):
    """One reason for an edge between a paper and another node."""

    edge: str
    source: str | None  # the property of HAS_KEYWORD, INSTANCE_OF and PUBLISHED
    origin: str  # what the record named, before any thesaurus or alias
    claims: Sequence[PropertyVote]  # of the other node, and then of its parents

    @property
    def target(self) -> str:
        return self.claims[0][0]


class Decision(NamedTuple):
    """A verdict on a paper's link to a keyword, class or institution. `accepted=None` undoes an earlier one."""

    paper: str
    name: str  # a name, or a class's id. A ledger keeps the class's code or name, which outlasts its node
    accepted: bool | None
    label: str = "Keyword"  # or "Concept" or "Institution"


@dataclass(slots=True)
class Ledger:
    id: str  # the paper's
    records: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    derived: list[Link] = field(default_factory=list)  # from records and decisions
    added: list[Link] = field(default_factory=list)  # in Cypher
    deleted: list[tuple[str, str | None, str]] = field(default_factory=list)  # in Cypher: a link's first three fields
    decisions: list[Decision] = field(default_factory=list)  # oldest first
    removed: bool = False  # its records stay, so that they are not applied again

    @property
    def links(self) -> list[Link]:
        return self.derived + self.added

    def row(self) -> Row:
        links = {name: value for name in _IN_LINKS if (value := getattr(self, name))}
        decisions = [decision[:3] if decision.label == "Keyword" else decision for decision in self.decisions]
        return {
            "id": self.id,
            "records": to_json(self.records),
            "links": to_json(links),
            "decisions": to_json(decisions) if decisions else None,
        }


_IN_LINKS = ("aliases", "derived", "added", "deleted", "removed")


def ledger_from_row(row: Row) -> Ledger:
    links = orjson.loads(row["links"])
    return Ledger(
        id=row["id"],
        records=orjson.loads(row["records"]),
        aliases=links.get("aliases", []),
        derived=_links(links.get("derived", [])),
        added=_links(links.get("added", [])),
        deleted=[tuple(link) for link in links.get("deleted", [])],
        decisions=[Decision(*decision) for decision in orjson.loads(row["decisions"] or "[]")],
        removed=links.get("removed", False),
    )


def _links(stored: list[Any]) -> list[Link]:
    return [Link(edge, source, origin, tuple(map(tuple, claims))) for edge, source, origin, claims in stored]

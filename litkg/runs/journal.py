"""The review journal: for each decided link, what was decided, by whom and when.

An entry is written without the writer's lease, so reviewers need not wait for a night. Whoever holds the lease next
applies it to the graph.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field

from litkg.model.kinds import kind_named
from litkg.model.links import PAPER, LinkKind
from litkg.store import Store, Transaction
from litkg.store.backend import Row
from litkg.store.graph import Reader
from litkg.store.records import nodes_with
from litkg.text.spelling import make_id

LABEL = "LitkgReview"
Verdict = Literal["accept", "reject"]
_PENDING, _APPLIED = "pending", "applied"


def link_id(kind: LinkKind, start: str, end: str) -> str:
    """Predicted keywords and topics are decided together, and so are both directions of a symmetric link."""
    ends = sorted([start, end]) if kind.symmetric else [start, end]
    return make_id("lkv_", "\n".join(["" if kind.start is PAPER else kind.edge, *ends]))


class ReviewEntry(BaseModel):
    kind: str
    start: str  # an id, as is `end`
    end: str
    start_name: str
    end_name: str
    decision: Verdict | None  # None after an undo
    reviewer: str
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    applied: bool = False  # whether the graph's edges follow it yet
    problem: str | None = None  # why they cannot

    @property
    def id(self) -> str:
        return link_id(kind_named(self.kind), self.start, self.end)

    @property
    def standing(self) -> Verdict | None:
        return None if self.problem else self.decision

    def row(self) -> Row:
        return {"id": self.id, "state": _APPLIED if self.applied else _PENDING, "json": self.model_dump_json()}


def entries(reader: Reader) -> list[ReviewEntry]:
    """Oldest first."""
    return _parsed(reader.nodes(LABEL, None, ["json"]))


def pending(reader: Reader) -> list[ReviewEntry]:
    return _parsed(nodes_with(reader, LABEL, "state", [_PENDING], ["json"]))


def enter(store: Store, proposed: Sequence[tuple[ReviewEntry, Verdict | None]]) -> list[ReviewEntry]:
    """Store each entry if the link's decision is still the one beside it, and give the entries that stand then."""

    def work(tx: Transaction) -> list[ReviewEntry]:
        held, new, standing = _locked(tx, [entry for entry, _ in proposed]), {}, []
        for entry, seen in proposed:
            earlier = held.get(entry.id)
            now = earlier.standing if earlier else None
            if now == seen != entry.decision:
                earlier = held[entry.id] = new[entry.id] = entry
            standing.append(earlier or entry.model_copy(update={"decision": None, "reviewer": ""}))
        _put(tx, list(new.values()))
        return standing

    return store.write_aside(work)


def note_applied(store: Store, done: Sequence[ReviewEntry]) -> None:
    """An entry that a newer one has replaced meanwhile is left out, so that the newer one is applied in its turn."""

    def work(tx: Transaction) -> None:
        held = _locked(tx, done)
        current = [entry for entry in done if entry.id not in held or held[entry.id].at <= entry.at]
        _put(tx, list({entry.id: entry.model_copy(update={"applied": True}) for entry in current}.values()))

    if done:
        store.write_aside(work)


def _locked(tx: Transaction, wanted: Sequence[ReviewEntry]) -> dict[str, ReviewEntry]:
    """Writing one state node makes the transactions on the journal take turns."""
    tx.set_state("journal", True)
    return {entry.id: entry for entry in _parsed(tx.nodes(LABEL, [entry.id for entry in wanted], ["json"]))}


def _put(tx: Transaction, new: Sequence[ReviewEntry]) -> None:
    if new:
        cypher = f"UNWIND $rows AS row MERGE (n:{LABEL} {{id: row.id}}) SET n.state = row.state, n.json = row.json"
        tx.read(cypher, {"rows": [entry.row() for entry in new]})


def _parsed(rows: list[Row]) -> list[ReviewEntry]:
    return sorted((ReviewEntry.model_validate_json(row["json"]) for row in rows), key=lambda entry: entry.at)

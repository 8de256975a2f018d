"""Stores and reads review decisions. Those on a paper's links are kept with the paper, and those on pairs as rules."""

from collections.abc import Iterable, Sequence
from functools import partial

import orjson

from litkg.ingest.rules.stored import PairDecision, pair_decisions, stored_rules
from litkg.ingest.sync.batching import transactions
from litkg.ingest.sync.linking import Linker
from litkg.ingest.sync.plan import Request, carry_out
from litkg.ingest.sync.provenance import Decision, ledger_from_row
from litkg.ingest.sync.synchroniser import Synchroniser
from litkg.store import Store
from litkg.store.graph import Reader

__all__ = [
    "Decision",
    "PairDecision",
    "as_stored",
    "count_decisions",
    "pair_decisions",
    "paper_decisions",
    "record_decisions",
    "record_pair_decisions",
]


def record_decisions(store: Store, decisions: Sequence[Decision]) -> None:
    """Store decisions on papers, given by their current ids. A later one on the same link overrules an earlier one."""
    linker = Linker(stored_rules(store))
    for batch in transactions(store, as_stored(store, decisions)):
        store.write(partial(carry_out, linker=linker, request=Request(decisions=batch)))


def as_stored(reader: Reader, decisions: Sequence[Decision]) -> list[Decision]:
    """With each class's code or name in place of its id, as a ledger keeps it."""
    classes = reader.nodes("Concept", [decision.name for decision in decisions if decision.label == "Concept"])
    labels = {node["id"]: node["code"] or node["name"] for node in classes}
    return [d._replace(name=labels[d.name]) if d.label == "Concept" else d for d in decisions]


def record_pair_decisions(store: Store, decisions: Sequence[PairDecision]) -> None:
    """Store decisions on pairs, and merge or part the keywords and institutions that they concern."""
    Synchroniser(store).adopt({}, decisions)


def paper_decisions(reader: Reader, paper_ids: Iterable[str]) -> list[Decision]:
    """The decisions on the papers with these current ids, each paper's oldest first."""
    linker, found = Linker(stored_rules(reader)), []
    for ledger in map(ledger_from_row, reader.nodes("LitkgLedger", paper_ids)):
        for decision in ledger.decisions:
            name = linker.origin(decision) if decision.label == "Concept" else decision.name
            found.append(decision._replace(paper=ledger.id, name=name))
    return found


def count_decisions(reader: Reader) -> tuple[int, int]:
    """How many links of any kind reviews have accepted, and how many they have rejected."""
    rows = reader.read("MATCH (n:LitkgLedger) WHERE n.decisions IS NOT NULL RETURN n.decisions AS decisions")
    verdicts = [Decision(*decision).accepted for row in rows for decision in orjson.loads(row["decisions"])]
    verdicts += [decision.accepted for decision in pair_decisions(reader)]
    return verdicts.count(True), verdicts.count(False)

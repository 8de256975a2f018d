"""What takes the place of ingest on an attached graph: noticing the owner's changes, and storing decisions."""

from collections.abc import Sequence
from functools import partial
from operator import methodcaller

from litkg.attached.additions import ADDED_EDGES, SHOWN_FACTS, Pairs
from litkg.attached.store import AttachedStore
from litkg.ingest.rules.stored import stored_rules
from litkg.ingest.sync.batching import batches
from litkg.ingest.sync.changes import edge_row
from litkg.ingest.sync.decisions import as_stored
from litkg.ingest.sync.linking import Linker
from litkg.ingest.sync.provenance import Decision, Ledger, ledger_from_row
from litkg.store import Transaction
from litkg.store.schema import OWN_LABELS

_BATCH = 20_000  # edges in a transaction


def take_stock(store: AttachedStore) -> bool:
    """Read the owner's graph, and make litkg's additions fit it. Return whether it has changed since the last time."""
    store.forget_view()
    if not store.changed_by_others():
        return False
    view = store.view
    for name in ADDED_EDGES:
        store.write(partial(_delete_strays, store=store, name=name))
    for name, (kind, source) in SHOWN_FACTS.items():
        shown = source != "author" or store.graph.keyword.property
        _show(store, name, {pair for pair, own in view.edges[kind].items() if shown and own == source})
    for label in OWN_LABELS:
        store.write(methodcaller("delete_unused", label, [row["id"] for row in store.additions().own_nodes(label)]))
    store.mark_seen()
    return True


def _delete_strays(tx: Transaction, store: AttachedStore, name: str) -> None:
    store.additions(tx).delete_strays(name)


def _show(store: AttachedStore, name: str, wanted: Pairs) -> None:
    """Make litkg's edges of one type those that are wanted."""

    def delete(tx: Transaction, pairs: Sequence[tuple[str, str]]) -> None:
        store.additions(tx).delete_pairs(name, set(pairs))

    def create(tx: Transaction, pairs: Sequence[tuple[str, str]]) -> None:
        store.additions(tx).create_edges(name, [{"start": start, "end": end} for start, end in pairs])

    stored = {(start, end) for start, end in store.additions().edges(name, [])}
    for change, pairs in ((delete, stored - wanted), (create, wanted - stored)):
        for batch in batches(sorted(pairs), _BATCH):
            store.write(partial(change, pairs=batch))


def record_decisions(store: AttachedStore, decisions: Sequence[Decision]) -> None:
    """Keep decisions on papers in ledgers, and take out the predictions that they settle. `take_stock` shows them."""
    linker, papers = Linker(stored_rules(store)), {decision.paper for decision in decisions}
    ledgers = {paper: Ledger(paper) for paper in papers}
    ledgers |= {row["id"]: ledger_from_row(row) for row in store.nodes("LitkgLedger", papers)}
    settled: dict[str, list[dict[str, str]]] = {kind: [] for kind in store.schema.edges}
    for decision in as_stored(store, decisions):
        linker.decide(ledgers[decision.paper], decision)
        if decision.accepted is not None and (link := linker.of_decision(decision)):
            for kind in (kind for kind, edge in store.schema.edges.items() if link.edge in edge.settled_by):
                settled[kind].append(edge_row(store.schema, kind, decision.paper, link.target))

    def write(tx: Transaction) -> None:
        tx.update_nodes("LitkgLedger", [ledger.row() for ledger in ledgers.values()])
        for kind, rows in settled.items():
            tx.delete_edges(kind, rows)

    store.write(write)

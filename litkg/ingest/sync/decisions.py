"""Review decisions. They are kept in the papers' ledgers, and their edges follow from them."""

from collections.abc import Sequence

from litkg.ingest.rules.files import stored_rules
from litkg.ingest.sync.batching import transactions
from litkg.ingest.sync.linking import Linker
from litkg.ingest.sync.plan import Request, revise
from litkg.ingest.sync.provenance import Decision
from litkg.store import Store

__all__ = ["Decision", "record_decisions"]


def record_decisions(store: Store, decisions: Sequence[Decision]) -> None:
    """Store decisions on papers, given by their current ids. A later one on the same link overrules an earlier one."""
    linker = Linker(stored_rules(store))
    for batch in transactions(store, decisions):
        revise(store, linker, Request(decisions=batch))

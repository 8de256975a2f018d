"""Makes the graph follow decisions, those of a sheet and those that wait in the journal."""

from contextlib import suppress

from litkg.attached import updating
from litkg.attached.store import AttachedStore
from litkg.errors import RunError
from litkg.ingest.rules.stored import adopt_rules
from litkg.ingest.sync.decisions import record_decisions, record_pair_decisions
from litkg.model.kinds import KINDS
from litkg.model.links import LinkKind
from litkg.runs import journal
from litkg.runs.journal import ReviewEntry
from litkg.runs.publishing import finish_publishing, restore_published, settle_pairs
from litkg.runs.review import Review, Sheet, match
from litkg.settings import Settings
from litkg.store import Store


def store_review(store: Store, review: Review) -> None:
    if isinstance(store, AttachedStore):
        updating.record_decisions(store, review.decisions)
        adopt_rules(store, {}, review.pair_decisions)
        updating.take_stock(store)
    else:
        record_decisions(store, review.decisions)
        if review.pair_decisions:
            record_pair_decisions(store, review.pair_decisions)
    if review.pair_decisions:
        settle_pairs(store)


def apply_pending(store: Store, settings: Settings) -> list[ReviewEntry]:
    """With the writer's lease: finish any publish that died, and apply the journal's new entries. Return those."""
    finish_publishing(store, settings)
    waiting, done = journal.pending(store), []
    for kind in KINDS:
        if own := [entry for entry in waiting if entry.kind == kind.name]:
            review = match(store, settings, Sheet(kind, [(row, _cells(kind, entry)) for row, entry in enumerate(own)]))
            store_review(store, review)
            problems = {miss.row: miss.reason for miss in review.unmatched}
            done += [e.model_copy(update={"applied": True, "problem": problems.get(row)}) for row, e in enumerate(own)]
    if any(entry.decision is None for entry in done):
        with suppress(RunError):  # this machine lacks the run, and a night will put the links back
            restore_published(store, settings)
    journal.note_applied(store, done)
    return done


def _cells(kind: LinkKind, entry: ReviewEntry) -> dict[str, str]:
    ends = {kind.start.id: entry.start, kind.start.name: entry.start_name}
    ends |= {kind.end.id: entry.end, kind.end.name: entry.end_name}
    return dict.fromkeys(kind.columns, "") | ends | {"decision": entry.decision or "undo"}

"""Stores the decisions of a review sheet, and writes the synonyms as a thesaurus for VOSviewer."""

from pathlib import Path
from typing import TYPE_CHECKING

from litkg.attached import updating
from litkg.attached.store import AttachedStore
from litkg.commands.outputs import output
from litkg.files import replacing
from litkg.ingest.rules.stored import adopt_rules
from litkg.ingest.sync.decisions import count_decisions, record_decisions, record_pair_decisions
from litkg.runs.publishing import finish_publishing, settle_pairs
from litkg.runs.review import match, read_sheet
from litkg.runs.summaries import ReviewSummary, ThesaurusSummary
from litkg.runs.thesaurus import thesaurus_lines

if TYPE_CHECKING:
    from litkg.library import Library


def review(library: "Library", path: str | Path) -> ReviewSummary:
    """Store the decisions in a sheet from `predict`: accepted links become facts, and rejected ones stay out."""
    sheet = read_sheet(Path(path))
    with library.store(write=True) as store:
        finish_publishing(store, library.settings)
        found = match(store, library.settings, sheet)
        if isinstance(store, AttachedStore):
            updating.record_decisions(store, found.decisions)
            adopt_rules(store, {}, found.pair_decisions)
            updating.take_stock(store)
        else:
            record_decisions(store, found.decisions)
            if found.pair_decisions:
                record_pair_decisions(store, found.pair_decisions)
        if found.pair_decisions:
            settle_pairs(store)
        accepted, rejected = count_decisions(store)
    verdicts = [*(each.accepted for each in found.decisions), *(each.accepted for each in found.pair_decisions)]
    return ReviewSummary(
        store=store.name,
        accepted=verdicts.count(True),
        rejected=verdicts.count(False),
        undone=verdicts.count(None),
        undecided=found.undecided,
        authors_own=sorted(found.authors_own),
        unmatched=found.unmatched,
        reversed=found.reversed,
        share_accepted=accepted / (accepted + rejected) if accepted + rejected else None,
    )


def export_thesaurus(library: "Library", out: str | Path = "thesaurus.txt") -> ThesaurusSummary:
    """Write the accepted and the published synonyms as a VOSviewer thesaurus file: two columns, with a tab between."""
    path = Path(out)
    with output(library, path):
        with library.store() as store:
            accepted, proposed = thesaurus_lines(store)
        rows = [("label", "replace by"), *sorted((proposed | accepted).items())]
        with replacing(path) as draft:
            draft.write_text("".join(f"{label}\t{target}\n" for label, target in rows), encoding="utf-8")
    return ThesaurusSummary(
        store=store.name, path=path, accepted=len(accepted), proposed=len(proposed.keys() - accepted)
    )

"""Stores the decisions of a review sheet, and writes the synonyms as a thesaurus for VOSviewer."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from litkg.commands.outputs import output
from litkg.files import replacing
from litkg.ingest.staging import printable
from litkg.ingest.sync.decisions import count_decisions
from litkg.runs import journal
from litkg.runs.deciding import apply_pending, store_review
from litkg.runs.journal import ReviewEntry
from litkg.runs.review import match, read_sheet
from litkg.runs.summaries import ReviewSummary, ThesaurusSummary
from litkg.runs.thesaurus import thesaurus_lines

if TYPE_CHECKING:
    from litkg.library import Library


def review(library: "Library", path: str | Path) -> ReviewSummary:
    """Store the decisions in a sheet from `predict`: accepted links become facts, and rejected ones stay out."""
    sheet = read_sheet(Path(path))
    with library.store(write=True) as store:
        began, reviewer = datetime.now(UTC), printable(Path(Path(path).name))
        apply_pending(store, library.settings)
        found = match(store, library.settings, sheet)
        store_review(store, found)
        journal.note_applied(
            store, [entry.model_copy(update={"reviewer": reviewer, "at": began}) for entry in found.entries]
        )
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


def apply_decisions(library: "Library") -> list[ReviewEntry]:
    """Make the graph follow the decisions that `litkg serve` has stored, and return them."""
    with library.store() as store:
        if not journal.pending(store):
            return []
    with library.store(write=True, brief=True) as store:
        return apply_pending(store, library.settings)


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

"""Files into the graph, and files or papers out of it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from litkg.attached.reading import check_mapping
from litkg.attached.store import AttachedStore
from litkg.attached.updating import take_stock
from litkg.errors import InputError
from litkg.ingest.reading import check_columns_found
from litkg.ingest.rules.files import read_rules
from litkg.ingest.rules.stored import adopt_rules, file_rules, stored_rules
from litkg.ingest.staging import StagedFile, Staging, printable
from litkg.ingest.summaries import FilesSummary, FileSummary, IngestSummary, RemoveSummary, StoredFile, counted
from litkg.ingest.sync.batching import transactions
from litkg.ingest.sync.entries import to_json
from litkg.ingest.sync.linking import Linker
from litkg.ingest.sync.plan import Request, SyncOutcome, plan_sync
from litkg.ingest.sync.removal import find_papers, find_sources
from litkg.ingest.sync.sources import IngestOptions, Source, list_sources, own_records, records_of
from litkg.ingest.sync.synchroniser import Synchroniser
from litkg.ingest.sync.versions import Correction, find_corrections
from litkg.runs.history import read_history
from litkg.settings import Settings
from litkg.store import NoGraph, Store, store_name
from litkg.text.spelling import make_id

if TYPE_CHECKING:
    from litkg.library import Library

_ATTACHED = "litkg is attached to your own graph, so it neither adds nor removes papers: do that in Neo4j"
_RULE_SETTINGS = {
    "thesaurus": "thesaurus",
    "aliases": "institutions",
    "parents": "institutions",
    "people": "authors",
    "taxonomy": "taxonomy",
}


def ingest(
    library: "Library",
    paths: Sequence[Path | str] | Path | str = (),
    *,
    columns: Mapping[str, str] | None = None,
    dry_run: bool = False,
    replace: bool = False,
    restore: bool = False,
    create: bool = True,
    corrections: bool = False,
) -> IngestSummary:
    """Put files and folders into the graph. Nothing is written unless all of them can be read.

    It also finishes an interrupted ingest or removal, and applies rules that have changed. `columns` gives headers by
    field. `replace` takes out the stored version that each file corrects, and `corrections` does so only where that
    loses no paper. `restore` brings back the files' papers that were removed. Without `create`, the graph must exist.
    """
    settings = library.settings
    paths = [paths] if isinstance(paths, Path | str) else paths
    options = IngestOptions(dict(columns or settings.columns), restore)
    rules = read_rules(settings)
    if settings.existing and not dry_run:
        if paths:
            raise InputError(_ATTACHED)
        return _look_at_attached(library, rules)
    with Staging() as staging:
        files = staging.read(paths, options.columns) if paths else []
        if files and columns:
            check_columns_found(columns, [file.reading.columns for file in files])
        summary = _reading_summary(files, store_name(settings), dry_run)
        if dry_run:
            if replace:
                with suppress(NoGraph), library.store() as store:
                    _preview(store, find_corrections(store, staging, files, asked=True), summary)
            return summary
        with library.store(write=True, create=create and bool(files)) as store:
            graph = Synchroniser(store)
            found = find_corrections(store, staging, files, asked=replace) if replace or corrections else []
            summary.rejects_file = _write_rejects(files, settings)
            graph.adopt(rules)
            held = file_rules(store)
            graph.add(staging, files, options, found)
            graph.finish(staging)
            _finish_publishing(store, settings)
    outcome = graph.outcome
    summary.new_papers, summary.updated_papers = len(outcome.created), len(outcome.updated)
    summary.merged_papers, summary.removed_papers = len(outcome.merged), len(outcome.deleted)
    summary.duplicates = max(summary.records - summary.rejected - summary.new_papers, 0)
    kept = {setting for part, setting in _RULE_SETTINGS.items() if part not in rules and getattr(held, part)}
    summary.notes = [*dict.fromkeys(graph.notes), *_notes(outcome)] + [
        f"`{setting}` is not set, so the graph keeps the one that it has. A file with only a header undoes it."
        for setting in sorted(kept)
    ]
    return summary


def _look_at_attached(library: "Library", rules: dict[str, Any]) -> IngestSummary:
    """The graph is checked before litkg adds anything to it."""
    assert library.settings.existing
    check_mapping(library.database().query, library.settings.existing)
    with library.store(write=True, create=True) as store:
        assert isinstance(store, AttachedStore)
        adopt_rules(store, rules)
        changed, papers = take_stock(store), counted(len(store.owners.elements), "paper")
        _finish_publishing(store, library.settings)
    return IngestSummary(
        store=store.name, attached=True, notes=[f"The graph has {papers}{'' if changed else ', and no change'}."]
    )


def remove(
    library: "Library",
    files: Sequence[Path | str] | Path | str = (),
    *,
    papers: Sequence[str] | str = (),
    dry_run: bool = False,
) -> RemoveSummary:
    """Take out what only these `files` gave, and the `papers` that are named by id, DOI or title."""
    settings = library.settings
    files = [files] if isinstance(files, Path | str) else files
    papers = [papers] if isinstance(papers, str) else papers
    if settings.existing:
        raise InputError(_ATTACHED)
    if not files and not papers:
        raise InputError("name a file to remove, or a paper with --paper; `litkg remove --list` shows the files")
    with library.store(write=not dry_run) as store, Staging() as staging:
        copies, named = find_sources(store, files), find_papers(store, papers)
        sources = [source for source, left in copies if not left]
        titles = _titles(store, named, sources)
        notes = [f"{source.name} stays, because it also came from {left[0]}." for source, left in copies if left]
        if dry_run:
            request = Request(drop=own_records(store, sources), remove=named)
            outcome = plan_sync(store, Linker(stored_rules(store)), request).outcome
        else:
            graph = Synchroniser(store)
            graph.remove(copies)
            graph.remove_papers(named)
            outcome, graph.outcome = graph.outcome, SyncOutcome()
            graph.finish(staging)
            notes += graph.notes
            _finish_publishing(store, settings)
    gone = {paper: title for paper, title in titles.items() if paper in outcome.deleted}
    return RemoveSummary(
        store=store.name,
        files=list(map(_stored_file, sources)),
        papers=gone,
        kept_papers=len(titles) - len(gone),
        notes=notes + _notes(outcome),
        dry_run=dry_run,
    )


def stored_files(library: "Library") -> FilesSummary:
    """The files that the graph holds, oldest first."""
    with library.store() as store:
        sources = [source for source in list_sources(store) if source.state not in ("removed", "failed")]
    return FilesSummary(store=store.name, files=list(map(_stored_file, sources)))


def _stored_file(source: Source) -> StoredFile:
    return StoredFile.model_validate(source, from_attributes=True)


def _preview(store: Store, corrections: list[Correction], summary: IngestSummary) -> None:
    """Add to a dry run's summary what `replace` would take out."""
    for correction in corrections:
        summary.notes += [f"Would replace {source}." for source in correction.earlier]
    earlier = [source for correction in corrections for source in correction.earlier]
    lost = {record for correction in corrections for record in correction.lost}.intersection(
        own_records(store, earlier)
    )
    gone = plan_sync(store, Linker(stored_rules(store)), Request(drop=lost)).outcome.deleted
    summary.removed_papers = len(gone)
    titles = [f"  {paper['id']}  {paper['title']}" for paper in store.nodes("Paper", sorted(gone)[:10], ["title"])]
    summary.notes += [f"Would remove {counted(len(gone), 'paper')}.", *titles]


def _finish_publishing(store: Store, settings: Settings) -> None:
    if read_history(store).unfinished:
        from litkg.runs.publishing import finish_publishing

        finish_publishing(store, settings)


def _titles(store: Store, named: list[str], sources: list[Source]) -> dict[str, str]:
    """By id, of the named papers and those that the files gave."""
    papers = list(named)
    for ids in transactions(store, records_of(store, sources)):
        papers += [record["paper"] for record in store.nodes("LitkgRecord", ids, ["paper"])]
    rows = (row for ids in transactions(store, papers) for row in store.nodes("Paper", ids, ["title"]))
    found = {row["id"]: row["title"] for row in rows}
    return {paper: found[paper] or "" for paper in papers if paper in found}


def _reading_summary(files: list[StagedFile], store: str, dry_run: bool) -> IngestSummary:
    read = [
        FileSummary(
            path=file.reading.path,
            format=file.reading.format,
            records=len(file.record_ids) + len(file.reading.rejects),
            rejected=len(file.reading.rejects),
            columns=file.reading.columns,
            unused_columns=file.reading.unused,
            separators=file.reading.separators,
            notes=file.reading.notes,
            first_record={
                name: list(value) if isinstance(value, tuple) else value
                for name, value in (file.sample._asdict() if file.sample else {}).items()
            },
        )
        for file in files
    ]
    rejects = [reject for file in files for reject in file.reading.rejects] if dry_run else []
    return IngestSummary(
        store=store,
        records=sum(file.records for file in read),
        rejected=sum(file.rejected for file in read),
        unused_columns=list(dict.fromkeys(column for file in read for column in file.unused_columns)),
        index_terms=sum(file.index_terms for file in files),
        files=read,
        notes=[
            f"Would reject {printable(reject.source)}, row {reject.row}: {reject.reason}" for reject in rejects[:10]
        ],
        dry_run=dry_run,
    )


def _write_rejects(files: list[StagedFile], settings: Settings) -> Path | None:
    rows = [(printable(r.source), r.row, r.reason, to_json(r.raw)) for file in files for r in file.reading.rejects]
    if not rows:
        return None
    import pandas as pd

    from litkg.sheets import write_sheet

    path = settings.home / "rejects" / f"{make_id('rejects-', to_json(rows))}.csv"
    write_sheet(pd.DataFrame(rows, columns=["source", "row", "reason", "record"]), path)
    return path


def _notes(outcome: SyncOutcome) -> list[str]:
    notes = []
    if outcome.left_out:
        notes.append(f"Left out {counted(len(outcome.left_out), 'removed paper')}; --restore brings such papers back.")
    if held := sorted(outcome.held):
        notes.append(
            f"Kept {counted(len(held), 'bare Paper node')} for the sake of edges or properties that are not litkg's: "
            f"{', '.join(held[:10])}{', ...' if len(held) > 10 else ''}"
        )
    return notes

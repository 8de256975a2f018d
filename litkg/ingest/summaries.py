"""What ingest and remove tell the user."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from litkg.summary import Summary

SHOWN = 10


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _first(lines: list[str]) -> list[str]:
    return lines[:SHOWN] + ([f"... and {len(lines) - SHOWN:,} more (see --json)"] if len(lines) > SHOWN else [])


class FileSummary(BaseModel):
    path: Path
    format: str
    records: int  # rejected ones too
    rejected: int
    columns: dict[str, list[str]]
    unused_columns: list[str]
    separators: dict[str, str]
    notes: list[str]
    first_record: dict[str, Any]

    def lines(self) -> list[str]:
        lines = [f"{self.path}: {self.format}, {counted(self.records, 'record')}, {self.rejected:,} rejected"]
        for field, headers in self.columns.items():
            split = f", split by {self.separators[field]!r}" if field in self.separators else ""
            value = self.first_record.get(field) or ""
            example = " | ".join(value) if isinstance(value, list) else str(value)
            example = f": {example[:60]}{'...' if len(example) > 60 else ''}" if example else ""
            lines.append(f"  {field} from {', '.join(headers)}{split}{example}")
        if self.unused_columns:
            lines.append(f"  not used: {', '.join(self.unused_columns)}")
        return lines + [f"  {note}" for note in self.notes]


class IngestSummary(Summary):
    """`records` is the sum of `new_papers`, `duplicates` and `rejected`. A dry run counts no papers or duplicates."""

    records: int = 0
    new_papers: int = 0
    duplicates: int = 0
    rejected: int = 0
    updated_papers: int = 0  # stored ones that a record or a rule has changed
    merged_papers: int = 0  # stored ones that turned out to be another
    removed_papers: int = 0  # those that only a replaced file gave
    index_terms: int = 0  # keywords in the records that a database's indexers gave, not the authors
    unused_columns: list[str] = []
    rejects_file: Path | None = None
    files: list[FileSummary] = []
    notes: list[str] = []
    dry_run: bool = False
    attached: bool = False  # then litkg has only looked at the owner's graph

    def lines(self) -> list[str]:
        if self.attached:
            return self.notes
        if self.dry_run:
            return [
                *(line for file in self.files for line in file.lines()),
                *self.notes,
                "Dry run: nothing was written.",
            ]
        counts = [counted(self.new_papers, "new paper"), f"{self.updated_papers:,} updated"]
        counts += [
            f"{n:,} {what}" for n, what in [(self.merged_papers, "merged"), (self.removed_papers, "removed")] if n
        ]
        if self.files:
            counts += [counted(self.duplicates, "duplicate"), f"{self.rejected:,} rejected"]
        read = f"Read {counted(self.records, 'record')} from {counted(len(self.files), 'file')}"
        lines = [f"{read if self.files else 'Read no files'}: {', '.join(counts)}."]
        if self.index_terms:
            lines.append(f"Kept apart from the authors' keywords: {counted(self.index_terms, 'index term')}.")
        if self.rejects_file:
            lines.append(f"Rejected rows, with reasons: {self.rejects_file}")
        if self.unused_columns:
            more = len(self.unused_columns) - 3 * SHOWN
            rest = f" and {more} more (see --dry-run)" if more > 0 else ""
            lines.append(f"Columns not used: {', '.join(self.unused_columns[: 3 * SHOWN])}{rest}")
        return lines + _first(self.notes + [f"{file.path.name}: {note}" for file in self.files for note in file.notes])


class StoredFile(BaseModel):
    id: str
    path: str
    ingested_at: str
    count: int
    state: str


class FilesSummary(Summary):
    files: list[StoredFile]

    def lines(self) -> list[str]:
        return [
            f"{file.id}  {file.ingested_at}  {counted(file.count, 'record'):>16}  {file.path}"
            + ("" if file.state == "stored" else " (interrupted)")
            for file in self.files
        ] or ["The graph holds no files."]


class RemoveSummary(Summary):
    files: list[StoredFile] = []
    papers: dict[str, str] = {}  # those that go: their titles by id
    kept_papers: int = 0  # of the files' papers, those that other files gave too
    notes: list[str] = []
    dry_run: bool = False

    def lines(self) -> list[str]:
        verb = "Would remove" if self.dry_run else "Removed"
        files = f"{counted(len(self.files), 'file')} and " if self.files else ""
        lines = [f"{verb} {files}{counted(len(self.papers), 'paper')}."]
        lines += _first([f"  {file.path}" for file in self.files])
        lines += _first([f"  {paper}  {title}" for paper, title in self.papers.items()])
        if self.kept_papers:
            lines.append(f"Kept, because other files gave them too: {counted(self.kept_papers, 'paper')}.")
        return lines + self.notes

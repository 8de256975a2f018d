"""What reading a file gives: clean records, and the rows that could not become one."""

from dataclasses import dataclass
from pathlib import Path

# A record's fields as read, under the file's own headers or tags. A tag that repeats holds a list.
RawFields = dict[str, str | list[str]]


@dataclass(frozen=True, slots=True)
class Record:
    """One paper as one file gives it. Text that the file lacks is empty. `row` is where the record starts, from 1."""

    row: int
    raw: RawFields
    title: str
    abstract: str = ""
    year: int | None = None
    date: str = ""  # 2019, 2019-04 or 2019-04-19: as exact as the file is
    doi: str = ""  # lower case, from "10."
    venue: str = ""
    type: str = ""
    authors: tuple[str, ...] = ()
    affiliations: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    index_terms: tuple[str, ...] = ()  # what a database's indexers gave, less those that are among the keywords


@dataclass(frozen=True, slots=True)
class Reject:
    """A row that did not become a record, and why."""

    source: str
    row: int
    reason: str
    raw: RawFields


@dataclass(frozen=True, slots=True)
class FileReading:
    """How one file was read. It held `len(records) + len(rejects)` rows."""

    path: Path
    digest: str
    format: str
    columns: dict[str, list[str]]  # field -> the headers or tags that it was taken from
    unused: list[str]  # headers or tags that hold values and map to no field
    separators: dict[str, str]  # list field -> what its values were split by
    notes: list[str]  # values that were left out of records that were kept, such as a date that is none
    records: list[Record]
    rejects: list[Reject]

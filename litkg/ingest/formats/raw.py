"""What every reader gives."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from litkg.ingest.record import RawFields


class Unreadable(Exception):
    """Why a file cannot be read. `content.naming` adds which file."""


class RawRecord(NamedTuple):
    row: int
    fields: RawFields
    problem: str = ""  # why the fields cannot be trusted
    sheet: str = ""  # only in a workbook with several


@dataclass(frozen=True)
class RawFile:
    format: str
    records: list[RawRecord]
    notes: list[str] = field(default_factory=list)


class Reader(Protocol):
    """Reads one format of text. Each reader is listed once, in `readers.READERS`."""

    def __call__(self, text: str, /) -> RawFile | None:
        """The records in a file's text, or None if it is in another format. Raises Unreadable if it is damaged."""


def add_value(fields: RawFields, name: str, value: str) -> None:
    """Set a field, or make it a list if the name repeats."""
    known = fields.get(name)
    if known is None:
        fields[name] = value
    elif isinstance(known, str):
        fields[name] = [known, value]
    else:
        known.append(value)

"""What every reader gives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from litkg.ingest.record import RawFields


class Unreadable(Exception):
    """Why a file cannot be read. `readers.content.naming` adds which file."""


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


def add_value(fields: RawFields, name: str, value: str) -> None:
    """Set a field, or make it a list if the name repeats."""
    known = fields.get(name)
    if known is None:
        fields[name] = value
    elif isinstance(known, str):
        fields[name] = [known, value]
    else:
        known.append(value)

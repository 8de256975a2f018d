"""Source records as the graph keeps them, in `LitkgRecord` nodes. The form is part of the graph's format."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from litkg.ingest.record import Record
from litkg.store.backend import Row
from litkg.text.spelling import make_id, normalise

_NOT_A_LETTER = re.compile(r"[\W_]+")
_SIGNS = re.compile(r"(?<=\w)[+#]+")


class Fields(NamedTuple):
    """A record's clean values."""

    title: str
    abstract: str = ""
    year: int | None = None
    date: str = ""
    doi: str = ""
    venue: str = ""
    type: str = ""
    authors: Sequence[str] = ()
    affiliations: Sequence[str] = ()
    keywords: Sequence[str] = ()
    classes: Sequence[str] = ()
    index_terms: Sequence[str] = ()


class Entry(NamedTuple):
    """A record and its place in the graph. Equal records are one entry, however many files hold them."""

    id: str
    title_key: str
    fields: Fields
    fields_json: str
    raw_json: str
    paper: str = ""  # empty until it is stored


def text_key(text: str) -> str:
    """Text without its case, width, accents, spaces and punctuation. "C++ basics" stays apart from "C basics"."""
    plain = text if text.isascii() else unicodedata.normalize("NFKD", normalise(text))
    signs = "".join(_SIGNS.findall(plain)) if "+" in plain or "#" in plain else ""
    return _NOT_A_LETTER.sub("", plain).casefold() + signs or text


def to_json(value: object) -> str:
    return orjson.dumps(value, default=tuple).decode()


def entry_of(record: Record) -> Entry:
    fields = Fields(*[getattr(record, name) for name in Fields._fields])
    stored: dict[str, object] = {name: value for name, value in zip(Fields._fields, fields, strict=True) if value}
    # The abstract is most of a record's size, and cleaning seldom changes it.
    if fields.abstract and (header := next((h for h, v in record.raw.items() if v == fields.abstract), None)):
        stored["abstract"] = {"raw": header}
    fields_json, raw_json = to_json(stored), to_json(record.raw)
    title_key = make_id("", text_key(fields.title))
    return Entry(make_id("lkr_", fields_json + raw_json), title_key, fields, fields_json, raw_json)


def entry_from_row(row: Row) -> Entry:
    stored = orjson.loads(row["fields"])
    if isinstance(stored.get("abstract"), dict):
        stored["abstract"] = orjson.loads(row["raw"])[stored["abstract"]["raw"]]
    return Entry(row["id"], row["title_key"], Fields(**stored), row["fields"], row["raw"], row["paper"])


def entry_row(entry: Entry, paper: str) -> Row:
    return {
        "id": entry.id,
        "paper": paper,
        "title_key": entry.title_key,
        "doi": entry.fields.doi or None,
        "fields": entry.fields_json,
        "raw": entry.raw_json,
    }

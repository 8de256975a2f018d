"""CSL-JSON, Crossref's and OpenAlex's JSON. A field is named by the path of its key, such as `biblio.volume`."""

import re
from typing import Any

import orjson

from litkg.ingest.formats.raw import RawFile, RawRecord, Unreadable, add_value
from litkg.ingest.record import RawFields

_START = re.compile(r'\s*(?:\[\s*[{\]]|\{\s*")')
_WRAPPERS = ("message", "items", "results", "data", "records")
_CSL_KEYS = frozenset({"issued", "container-title", "DOI", "title-short", "citation-key"})
# OpenAlex's own rankings and its copies of other fields are most of a work's size.
_LEFT_OUT = frozenset({"related_works", "locations", "counts_by_year", "concepts", "best_oa_location", "topics"})
_DEEPEST = 8


def read_json(text: str) -> RawFile | None:
    if not _START.match(text):
        return None
    items = [item for document in _documents(text) for item in _items(document)]
    if any("authorships" in item or "openalex.org" in str(item.get("id")) for item in items):
        name = "OpenAlex JSON"
    elif any(_is_csl(item) for item in items):
        name, items = "CSL-JSON", [item | {"CSL type": item.get("type") or "document"} for item in items]
    else:
        name = "JSON"
    records = [RawRecord(number, {}) for number in range(1, len(items) + 1)]
    for record, item in zip(records, items, strict=True):
        _add(record.fields, "", {key: value for key, value in item.items() if key not in _LEFT_OUT})
    return RawFile(name, records)


def _documents(text: str) -> list[Any]:
    """One document, or one on each line."""
    lines = [line for line in text.split("\n") if line.strip()]
    by_line = all(line.startswith("{") and line.rstrip().endswith("}") for line in lines[:2])
    documents = []
    for number, document in enumerate(lines if by_line else [text]):
        try:
            documents.append(orjson.loads(document))
        except orjson.JSONDecodeError as error:
            raise Unreadable(f"it is JSON, but damaged or cut short in line {number + error.lineno}") from error
    return documents


def _items(document: Any) -> list[dict[str, Any]]:
    while isinstance(document, dict) and "title" not in document:
        if not (wrapper := next((key for key in _WRAPPERS if isinstance(document.get(key), list | dict)), None)):
            break
        document = document[wrapper]
    return [item for item in (document if isinstance(document, list) else [document]) if isinstance(item, dict)]


def _is_csl(item: dict[str, Any]) -> bool:
    authors = item.get("author")
    named = isinstance(authors, list) and any(isinstance(author, dict) and _name(author) for author in authors)
    return named or not _CSL_KEYS.isdisjoint(item.keys() - {"DOI"}) or ("id" in item and "-" in str(item.get("type")))


def _add(fields: RawFields, name: str, value: Any, depth: int = 0) -> None:
    if depth > _DEEPEST:
        add_value(fields, name, orjson.dumps(value).decode())
    elif isinstance(value, list):
        for item in value:
            _add(fields, name, item, depth + 1)
    elif isinstance(value, dict):
        if name == "abstract_inverted_index":
            return _add(fields, "abstract", _abstract(value))
        if whole := _date(value) or (name in ("author", "editor") and _name(value)):
            add_value(fields, name, whole)
        for key, item in value.items():
            if not whole or key == "affiliation":
                _add(fields, f"{name}.{key}" if name else key, item, depth + 1)
    elif value is not None and (text := str(value).strip()):
        add_value(fields, name, text)
    return None


def _name(person: dict[str, Any]) -> str:
    """A semicolon ends a group's name, so that its commas and its "and" split nothing."""
    if group := person.get("literal") or person.get("name"):
        return f"{group};"
    family = " ".join(str(person[part]) for part in ("non-dropping-particle", "family") if person.get(part))
    return ", ".join(str(part) for part in (family, person.get("given"), person.get("suffix")) if part)


def _date(value: dict[str, Any]) -> str:
    parts = value.get("date-parts")
    if isinstance(parts, list) and parts and isinstance(parts[0], list):
        return "-".join(str(part) for part in parts[0] if part)
    return str(value.get("raw") or "")


def _abstract(places: dict[str, Any]) -> str:
    """OpenAlex gives the places of each word."""
    words = [(n, word) for word, own in places.items() if isinstance(own, list) for n in own if isinstance(n, int)]
    return " ".join(word for _, word in sorted(words))

"""BibTeX, through bibtexparser."""

import logging
import re
from collections.abc import Iterator

from litkg.ingest.formats.latex import plain_text
from litkg.ingest.formats.raw import RawFile, RawRecord, add_value
from litkg.ingest.record import RawFields

_ENTRY = re.compile(r"^[ \t]*@[A-Za-z]+\s*\{", re.MULTILINE)
_KEY = re.compile(r"^([ \t]*@(?!string|comment|preamble)\w+\s*\{)([^,={}]{0,200},)?", re.MULTILINE | re.IGNORECASE)
_VERBATIM = frozenset({"doi", "url", "file", "eprint", "crossref"})
_PEOPLE = ("author", "editor")
# What separates the items of a list. Braces around an item protect its own commas and its "and".
_LISTS = dict.fromkeys(_PEOPLE, r"\s+(?i:and)\s+") | dict.fromkeys(("keywords", "keyword"), "[,;]")
_NOT_INHERITED = frozenset({"title", "author", "abstract", "keywords", "doi", "url", "pages"})


def read_bibtex(text: str) -> RawFile | None:
    if not _ENTRY.search(text, 0, 5_000):
        return None
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock, String

    # Both libraries log what becomes a reject here, or is harmless.
    for library in ("bibtexparser", "pylatexenc"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    # Exports repeat keys, or leave them out, and the library does not finish such entries. So each gets a new one.
    keys = {str(key.start()): (key[2] or "").strip(" ,\n").lower() for key in _KEY.finditer(text)}
    text = _KEY.sub(lambda key: f"{key[1]}{key.start()}," + "\n" * key[0].count("\n", len(key[1])), text)
    records, strings, by_key = [], dict[str, str](), dict[str, RawRecord]()
    for block in parse_string(text, parse_stack=[]).blocks:
        line = (block.start_line or 0) + 1
        # An entry that repeats a field has "failed", and is whole.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if isinstance(entry, String):
            strings[entry.key.lower()] = _evaluated(entry.value, strings)
        elif isinstance(entry, Entry):
            records.append(RawRecord(line, {"entry type": entry.entry_type}))
            by_key[keys.get(entry.key, "")] = records[-1]
            for field in entry.fields:
                _add_field(records[-1].fields, field.key.lower(), _evaluated(str(field.value), strings))
        elif entry is None:
            records.append(RawRecord(line, {"entry": block.raw or ""}, "its braces, quotes or commas are not BibTeX"))
    for record in records:
        if "crossref" in record.fields and (parent := by_key.get(str(record.fields["crossref"]).lower())):
            inherited = {name: value for name, value in parent.fields.items() if name not in _NOT_INHERITED}
            book = {"booktitle": parent.fields["title"]} if "title" in parent.fields else {}
            record.fields.update(book | inherited | record.fields)
    return RawFile("BibTeX", records)


def _outside_braces(separator: str, value: str, quotes: bool = False) -> Iterator[str]:
    """The parts of a value between those separators that stand outside all braces, and with `quotes` outside quotes."""
    depth, start, quoted = 0, 0, False
    for mark in re.finditer(rf'\\.|[{{}}"]|({separator})', value):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= quotes and mark[0] == '"' and not depth
        if mark[1] and not depth and not quoted:
            yield value[start : mark.start()].strip()
            start = mark.end()
    yield value[start:].strip()


def _evaluated(value: str, strings: dict[str, str]) -> str:
    """A value's texts and the strings that it names, joined at each #."""
    parts = _outside_braces("#", value, quotes=True) if "#" in value else [value.strip()]
    return "".join(part[1:-1] if part[:1] in ("{", '"') else strings.get(part.lower(), part) for part in parts)


def _add_field(fields: RawFields, name: str, value: str) -> None:
    if name in _VERBATIM:
        texts = [re.sub(r"[{}]|\\(?=[_%&#$~])", "", value).strip()]
    elif (
        name in _LISTS
        and ("{" in value or name in _PEOPLE)
        and len(items := list(_outside_braces(_LISTS[name], value))) > 1
    ):
        texts = [*map(plain_text, items)]
    elif name in _PEOPLE and value[:1] + value[-1:] == "{}" and "," not in value:
        texts = [f"{plain_text(value)};"]  # one organisation
    else:
        texts = [plain_text(value)]
    for text in filter(None, texts):
        add_value(fields, name, text)

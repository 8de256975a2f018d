"""BibTeX, through bibtexparser."""

import logging
import re
from functools import cache
from typing import Any

from litkg.ingest.formats.raw import RawFile, RawRecord, add_value

_ENTRY = re.compile(r"^[ \t]*@[A-Za-z]+\s*\{", re.MULTILINE)
_KEY = re.compile(r"^([ \t]*@(?!string|comment|preamble)\w+\s*\{)(?:[^,={}]{0,200},)?", re.MULTILINE | re.IGNORECASE)
# Exports leave these bare, though LaTeX reads them as a comment, a table cell or a parameter.
_BARE_SIGN = re.compile(r"(?<!\\)([%&#])")
_LATEX_CHARACTERS = 20_000


def is_bibtex(text: str) -> bool:
    return bool(_ENTRY.search(text, 0, 5_000))


def bibtex_records(text: str) -> RawFile:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock

    # Both libraries log what becomes a reject here, or is harmless.
    for library in ("bibtexparser", "pylatexenc"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    # Exports repeat keys, or leave them out, and the library does not finish such entries.
    text = _KEY.sub(lambda key: f"{key[1]}{key.start()}," + "\n" * key[0].count("\n", len(key[1])), text)
    records = []
    for block in parse_string(text).blocks:
        line = (block.start_line or 0) + 1
        # An entry that repeats a field has "failed", and is whole.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if isinstance(entry, Entry):
            record = RawRecord(line, {"entry type": entry.entry_type})
            for field in entry.fields:
                if value := _plain(str(field.value)):
                    add_value(record.fields, field.key.lower(), value)
            records.append(record)
        elif entry is None:
            records.append(RawRecord(line, {"entry": block.raw or ""}, "its braces, quotes or commas are not BibTeX"))
    return RawFile("BibTeX", records)


@cache
def _latex() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


def _plain(value: str) -> str:
    """Undo LaTeX's accents and braces, and the wrapping of lines. A line that ends a sentence keeps its break."""
    value = re.sub(r"(?<!\.)\n", " ", value)
    if "\\" in value and len(value) <= _LATEX_CHARACTERS:
        try:
            return str(_latex().latex_to_text(_BARE_SIGN.sub(r"\\\1", value))).strip()
        except Exception:  # pylatexenc fails in many ways on a macro that lacks its arguments
            pass
    return value.replace("{", "").replace("}", "").strip()

"""Says what a file is that people take for an export, though litkg cannot read it."""

import re

from litkg.ingest.formats.raw import Unreadable

_EXPORT = "export the records as RIS, BibTeX or CSV"
_BINARY = {
    rb"%PDF": f"a PDF; {_EXPORT}",
    rb"\x89PNG|\xff\xd8\xff|GIF8": f"a picture; {_EXPORT}",
    rb"SQLite format": f"a database, such as Zotero's or EndNote's own; {_EXPORT}",
    rb"Rar!|7z\xbc\xaf": "an archive; unpack it first",
    rb"\{\\rtf": f"a document in Rich Text Format; {_EXPORT}",
    rb"CAJ\x00|KDH ": f"a paper's full text from CNKI; {_EXPORT}",
    rb"PAR1": "a Parquet table; save it as CSV",
}
_TEXT = {
    r"^ ?(?:\[\d+\]|\d+[.:]) ?.*(?:\[[JDCMNP]\]|(?:19|20)\d\d)": "a list of formatted references",
    r"^[A-Za-z\u4e00-\u9fff][\w ()]{1,30}[:：] ?\S": "a report with a label on each line",
    r"^[A-Z][A-Z0-9]{1,3} +-? ?\S": "tagged text of a kind that litkg does not know",
}


def refuse_binary(data: bytes) -> None:
    for start, what in _BINARY.items():
        if re.match(start, data):
            raise Unreadable(f"it looks like {what}")
    if data.startswith(b"PK\x03\x04"):
        if b"word/document" in data:
            raise Unreadable(f"it looks like a Word document; {_EXPORT}")
        if not any(part in data for part in (b"xl/", b"content.xml", b"[Content_Types]")):
            raise Unreadable("it looks like a zip archive; unpack it first")


def refuse_text(text: str) -> None:
    """For a text that no reader knows, and in which no table was found."""
    lines = [line for line in text[:20_000].split("\n") if line.strip()]
    for pattern, what in _TEXT.items():
        if sum(bool(re.match(pattern, line)) for line in lines) >= max(2, len(lines) / 3):
            raise Unreadable(f"it looks like {what}; {_EXPORT}")

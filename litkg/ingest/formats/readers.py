"""Tell a file's format from its content, and read it."""

from litkg.ingest.formats.bibtex import bibtex_records, is_bibtex
from litkg.ingest.formats.content import decode, unpack
from litkg.ingest.formats.delimited import HeaderScore
from litkg.ingest.formats.raw import RawFile
from litkg.ingest.formats.sheets import is_workbook, text_sheets, workbook_sheets
from litkg.ingest.formats.table import table_records
from litkg.ingest.formats.tagged import find_dialect, tagged_records


def read_raw(data: bytes, score: HeaderScore) -> RawFile:
    data = unpack(data)
    if is_workbook(data):
        return table_records(workbook_sheets(data), score)
    text = decode(data)
    # A table's cells may quote a citation in any format, so a header on the first line settles it.
    first_line = text[:5_000].lstrip().partition("\n")[0]
    if not any(score(first_line.replace('"', "").split(delimiter)) for delimiter in ",;\t"):
        if dialect := find_dialect(text):
            return tagged_records(text, dialect)
        if is_bibtex(text):
            return bibtex_records(text)
    return table_records(text_sheets(text, score), score)

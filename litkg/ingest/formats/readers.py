"""Tell a file's format from its content, and read it."""

from litkg.ingest.formats.bibtex import read_bibtex
from litkg.ingest.formats.content import decode, unpack
from litkg.ingest.formats.delimited import HeaderScore
from litkg.ingest.formats.json_records import read_json
from litkg.ingest.formats.lookalikes import refuse_binary, refuse_text
from litkg.ingest.formats.raw import RawFile, Reader
from litkg.ingest.formats.sheets import is_workbook, text_sheets, workbook_sheets
from litkg.ingest.formats.table import NoTitleColumn, table_records
from litkg.ingest.formats.tagged import read_tagged
from litkg.ingest.formats.xml_records import read_xml

# The first that knows a text reads it. A text that none knows is taken for a table.
READERS: list[Reader] = [read_xml, read_json, read_tagged, read_bibtex]


def read_raw(data: bytes, score: HeaderScore) -> RawFile:
    """A file's records as it gives them. `score` tells a table's header from its other rows."""
    data = unpack(data)
    refuse_binary(data)
    if is_workbook(data):
        return table_records(workbook_sheets(data), score)
    text = decode(data)
    # A table's cells may quote a citation in any format, so a header on the first line settles it.
    first_line = text[:5_000].lstrip().partition("\n")[0]
    is_table = any(score(first_line.replace('"', "").split(delimiter)) for delimiter in ",;\t")
    for reader in () if is_table and not first_line.startswith(("{", "[", "<")) else READERS:
        if raw := reader(text):
            return raw
    try:
        return table_records(text_sheets(text, score), score)
    except NoTitleColumn:
        refuse_text(text)
        raise

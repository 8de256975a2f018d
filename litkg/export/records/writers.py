"""The one list of the formats in which records are written."""

from typing import NamedTuple

from litkg.export.records.bibtex import write_bibtex
from litkg.export.records.paper import Writer
from litkg.export.records.refworks import write_refworks
from litkg.export.records.ris import write_ris
from litkg.export.records.table import write_table
from litkg.export.records.wos import write_wos


class RecordFormat(NamedTuple):
    write: Writer
    suffix: str


FORMATS = {
    "ris": RecordFormat(write_ris, ".ris"),
    "refworks": RecordFormat(write_refworks, ".txt"),
    "wos": RecordFormat(write_wos, ".txt"),
    "bibtex": RecordFormat(write_bibtex, ".bib"),
    "csv": RecordFormat(write_table, ".csv"),
    "xlsx": RecordFormat(write_table, ".xlsx"),
}

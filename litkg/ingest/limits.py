"""How much litkg reads. Each limit is well above what the databases export."""

# A file past one of these is refused.
FILE_BYTES = 1 << 30  # as stored, and unpacked if it is a workbook or compressed
SHEET_CELLS = 100_000_000  # rows times columns, empty cells included
SPARSE_SHEET_CELLS = 12_000_000  # the same, for a sheet that is nearly all empty
FIELD_CHARACTERS = 2_000_000

# A record past one of these is rejected.
TEXT_CHARACTERS = {"title": 2_000, "abstract": 100_000, "venue": 2_000}
LIST_ITEMS = {"keywords": 500, "index_terms": 2_000, "classes": 500, "authors": 10_000, "affiliations": 10_000}

# A longer keyword, class, author or affiliation is left out of its record.
NAME_CHARACTERS = 600

"""Chooses the columns or tags of a file from which each field is read."""

from collections.abc import Collection, Mapping

from litkg.errors import InputError
from litkg.ingest.formats.vocabularies import VOCABULARIES, header_key, look_up, vocabulary_of

# For each field, its headers from best to worst, with those that are equally good together.
ColumnChoice = dict[str, list[list[str]]]

# The fields of a `Record`. The vocabularies also have fields that only help to read these.
FIELDS = (
    *("title", "authors", "affiliations", "abstract", "keywords", "index_terms"),
    *("classes", "date", "year", "doi", "venue", "type"),
)
_FROM_ALL_COLUMNS = ("index_terms", "notes", "database")
_AUTHORS_OWN = frozenset({"authorkeywords", "authorsuppliedkeywords", "作者关键词", "作者关键字"})
_ZOTERO_TAGS = ("manualtags", "automatictags")
_LONGEST_HEADER = 120


class FieldMap:
    """The built-in names of the fields, and the headers that the user chose for some of them."""

    def __init__(self, columns: Mapping[str, str]) -> None:
        self._chosen = {}
        for name, header in columns.items():
            field, _ = VOCABULARIES["table"].get(header_key(name), (name.strip().lower(), 0))
            if field not in FIELDS:
                raise InputError(f"--column {name}={header}: the fields are {', '.join(FIELDS)}")
            if header_key(header).endswith("predictedkeywords"):
                raise InputError(f"--column {name}={header}: predictions are not facts; accept them in a review")
            self._chosen[header_key(header)] = field

    def _look_up(self, header: str, vocabulary: str) -> tuple[str, int] | None:
        key = header_key(header)
        if key in self._chosen:
            return self._chosen[key], -1
        return look_up(header, vocabulary)

    def header_score(self, cells: list[str]) -> int:
        """How many fields a row names, if the title is one of them."""
        if max(map(len, cells), default=0) > _LONGEST_HEADER:
            return 0
        fields = {found[0] for cell in cells if (found := self._look_up(cell, "table"))}
        return len(fields) if "title" in fields else 0

    def columns(self, headers: Collection[str]) -> ColumnChoice:
        """Choose among the headers or tags that a file's records have."""
        vocabulary = vocabulary_of(headers)
        ranked: dict[str, dict[int, list[str]]] = {}
        for header in headers:
            if found := self._look_up(header, vocabulary):
                ranked.setdefault(found[0], {}).setdefault(found[1], []).append(header)
        columns = {
            field: [ranks[-1]] if -1 in ranks else [ranks[rank] for rank in sorted(ranks)]
            for field, ranks in ranked.items()
        }
        if "keywords" in columns and header_key(columns["keywords"][0][0]) in _AUTHORS_OWN:
            # Beside authors' keywords, plain "keywords" are the indexers'.
            columns["keywords"], others = columns["keywords"][:1], columns["keywords"][1:]
            if others and -1 not in ranked.get("index_terms", ()):
                columns.setdefault("index_terms", []).extend(others)
        tags = [header for header in headers if header_key(header) in _ZOTERO_TAGS]
        if len(tags) > 1 and columns["keywords"][0][0] in tags:
            columns["keywords"] = [tags]
        for field in columns.keys() & _FROM_ALL_COLUMNS:
            columns[field] = [[header for group in columns[field] for header in group]]
        return columns

    def may_mix_terms(self, columns: ColumnChoice) -> bool:
        """Whether the keywords may hold indexers' terms: neither their header nor the user says whose they are."""
        keys = {header_key(header) for group in columns.get("keywords", ()) for header in group}
        return bool(keys) and keys.isdisjoint({*_AUTHORS_OWN, "de", *self._chosen})

"""The user's thesaurus, institutions file, authors file and taxonomy. The graph keeps a copy of what they say."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from litkg.errors import InputError
from litkg.ingest.cleaning.affiliations import institution_key
from litkg.ingest.cleaning.classes import read_taxonomy
from litkg.ingest.cleaning.text import one_line, tidy_lines
from litkg.ingest.rules.authors import people_of
from litkg.ingest.tables import read_table
from litkg.settings import Settings
from litkg.text.spelling import keyword_key

LONGEST_CELL = 2_000  # Neo4j indexes no name of more than about 8 kB

_THESAURUS_HEADERS = {
    "label": ("label", "keyword", "term", "标签", "关键词", "原词", "原关键词"),
    "replace by": ("replace by", "replace with", "replacement", "替换为", "替换词", "规范词"),
}
_INSTITUTION_HEADERS = {
    "name": ("name", "institution", "名称", "机构", "机构名称"),
    "alias": ("alias", "别名"),
    "parent": ("parent", "上级", "上级机构", "上级单位"),
}
_AUTHOR_HEADERS = {
    "name": ("name", "author", "姓名", "作者"),
    "alias": ("alias", "别名"),
    "institution": ("institution", "机构", "单位"),
    "paper": ("paper", "论文"),
}
_NUMBER = re.compile(r"[\d\s.,%+-]+")


def read_rules(settings: Settings) -> dict[str, Any]:
    """The parts of `Rules` that the settings have a file for."""
    rules: dict[str, Any] = {}
    if settings.thesaurus:
        rules["thesaurus"] = read_thesaurus(settings.thesaurus)
    if settings.institutions:
        rules["aliases"], rules["parents"] = read_institutions(settings.institutions)
    if settings.authors:
        rules["people"] = people_of(settings.authors, _read_rows(settings.authors, _AUTHOR_HEADERS, header_needed=True))
    if settings.taxonomy:
        rules["taxonomy"] = read_taxonomy(settings.taxonomy)
    return rules


def read_thesaurus(path: Path) -> dict[str, str]:
    names = _Pointers(path, keyword_key, "is replaced by")
    rows = _read_rows(path, _THESAURUS_HEADERS, header_needed=False)
    counted = [row for row, cells in rows if _NUMBER.fullmatch(cells["replace by"]) and cells["label"][:1].isalpha()]
    if counted and 2 * len(counted) >= len(rows):
        raise InputError(f"{path}, row {counted[0]}: the second column holds numbers, not the keywords to replace by")
    for row, cells in rows:
        if not keyword_key(cells["label"]):
            raise InputError(f"{path}, row {row}: the label has no letter or digit")
        if cells["replace by"] and not keyword_key(cells["replace by"]):
            raise InputError(f"{path}, row {row}: to drop {cells['label']!r}, leave the second column empty")
        names.add(row, cells["label"], cells["replace by"])
    return names.resolved()


def read_institutions(path: Path) -> tuple[dict[str, str], dict[str, str]]:
    """The aliases and the parents."""
    rows = _read_rows(path, _INSTITUTION_HEADERS, header_needed=True)
    names = _Pointers(path, institution_key, "is an alias of")
    for row, cells in rows:
        if not cells["name"]:
            raise InputError(f"{path}, row {row}: the name is empty")
        for alias in filter(None, map(str.strip, cells["alias"].replace("；", ";").split(";"))):
            names.add(row, alias, cells["name"])
    aliases = names.resolved()
    parents = _Pointers(path, institution_key, "is part of")
    for row, cells in rows:
        if cells["parent"]:
            child, parent = (aliases.get(institution_key(name), name) for name in (cells["name"], cells["parent"]))
            parents.add(row, child, parent)
    parents.resolved()  # refuses a circle
    return aliases, parents.direct


def _read_rows(
    path: Path, headers: dict[str, tuple[str, ...]], header_needed: bool
) -> list[tuple[int, dict[str, str]]]:
    """The rows below the header, by column. Without a header, the columns are in the order of `headers`."""
    column_of = {keyword_key(header): column for column, known in headers.items() for header in known}
    rows = [(row, [one_line(tidy_lines(cell)) for cell in cells]) for row, cells in read_table(path)]
    columns = list(headers)
    if not rows:  # more likely a copy that failed than a wish to undo every rule
        raise InputError(f"{path}: it is empty; to undo its rules, give it only the header {','.join(headers)!r}")
    for index, (_, cells) in enumerate(rows[:10]):
        found = [column_of.get(keyword_key(cell), "") for cell in cells]
        if columns[0] in found and len(set(found) - {""}) > 1:
            columns, rows = found, rows[index + 1 :]
            break
    else:
        if header_needed:
            raise InputError(f"{path}: no header row names two of the columns {', '.join(headers)}")
        # Read as it stands, a file with another separator would drop each of its keywords.
        if all(len(cells) < 2 for _, cells in rows):
            raise InputError(f"{path}: it has one column; put the header {','.join(headers)!r} above a stop list")
        number, top = rows[0]
        if column_of.get(keyword_key(top[0])) or any(any(cells[len(headers) :]) for _, cells in rows):
            raise InputError(
                f"{path}, row {number}: the columns {', '.join(top[:6])} are not those of a thesaurus, "
                f"which are {' and '.join(headers)}"
            )
    for row, cells in rows:
        if any(len(cell) > LONGEST_CELL for cell in cells):
            raise InputError(f"{path}, row {row}: a cell has more than {LONGEST_CELL:,} characters")
    return [(row, dict.fromkeys(headers, "") | dict(zip(columns, cells, strict=False))) for row, cells in rows]


class _Pointers:
    """Lines of a file that each point from one name to another."""

    def __init__(self, path: Path, key: Callable[[str], str], relation: str) -> None:
        self._path, self._key, self._relation = path, key, relation
        self._rows: dict[str, int] = {}
        self.direct: dict[str, str] = {}

    def add(self, row: int, name: str, target: str) -> None:
        key = self._key(name)
        earlier = self.direct.get(key, target)
        # A line that only respells a name gives way to one that leads elsewhere.
        targets = {self._key(earlier), self._key(target)} - {key}
        if len(targets) > 1:
            raise InputError(
                f"{self._path}, row {row}: {name!r} {self._relation} {target!r}, "
                f"but row {self._rows[key]} says {earlier!r}"
            )
        if key not in self.direct or self._key(target) != key:
            self.direct[key], self._rows[key] = target, row

    def resolved(self) -> dict[str, str]:
        """Where each name's pointers end. The names at the ends point to themselves, in one spelling."""
        ends = {key: self._end(key) for key in self.direct}
        spelling = _last_spellings(ends.values(), self._key)
        return spelling | {key: spelling.get(self._key(end), "") for key, end in ends.items()}

    def _end(self, key: str) -> str:
        seen = {key}
        while (following := self._key(self.direct[key])) != key and following in self.direct:
            if following in seen:
                raise InputError(f"{self._path}, row {self._rows[key]}: {self.direct[key]!r} leads back to itself")
            seen.add(key := following)
        return self.direct[key]


def _last_spellings(names: Iterable[str], key: Callable[[str], str]) -> dict[str, str]:
    return {key(name): name for name in names if name}

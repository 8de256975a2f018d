"""Classes as concepts: the hierarchy of 中图分类号, subject names, and a user's own taxonomy."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from litkg.errors import InputError
from litkg.ingest.cleaning.lists import MARKS, Value, choose_mark, is_list, sure_items
from litkg.ingest.cleaning.text import has_han, has_word
from litkg.ingest.tables import read_columns

log = logging.getLogger(__name__)

# A concept's code and name. A subject has no code, and a code that no taxonomy names is its own name.
Concept = tuple[str, str]

_LETTERS = "(?:T[BD-HJ-NPQSUV]|DF|[A-KN-VXZ])"
_NUMBER = r"(?:\d[\d.+]{0,20}+)"
# After the number: a form (-39), then a place, people or period in brackets, quotes or after "=".
_CODE = rf"{_LETTERS}{_NUMBER}?(?:-(?:{_NUMBER}|C?[A-F]\d?(?![\dA-Z])))?"
_FACETS = r"""(?:\([\d.]+\)|["“][\d.]+["”]|<[\d.]+>|=[\d.]+)*+"""
_ONE_CODE = re.compile(rf"[\[{{(]?({_CODE})[\]}}]?{_FACETS}\)?")
_LISTED_CODE = re.compile(rf"[\[{{(]?{_CODE}(?:(?<=[\d.+])|(?![A-Z]))[\]}}]?{_FACETS}\)?")
# CNKI's RefWorks has degrees and kinds of patent under the tag of classes.
_NOT_CLASSES = frozenset({"硕士", "博士", "学士", "博士后", "发明公开", "发明授权", "发明专利", "实用新型", "外观设计"})
DEEPEST = 50


# Plain data, because the graph stores it. Each label leads to a code, a name and the parent's label or nothing.
# A label is a folded code, or a folded name that only one concept has.
Taxonomy = dict[str, list[str]]


def _fold(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).upper().split())


def _library_code(label: str) -> str:
    """The plain form of a 中图分类号, or nothing. The "+" of TM281+.1 and the brackets of [TM12] are no part of it."""
    match = _ONE_CODE.fullmatch(_fold(label).replace(" ", ""))
    return match[1].replace("+", "").rstrip(".") if match else ""


def _key(label: str) -> str:
    return _library_code(label) or _fold(label)


def _prefix_parent(code: str) -> str:
    """TM732-39 < TM732 < TM73 < TM7 < TM < T."""
    if not _ONE_CODE.fullmatch(code):
        return ""
    return code.partition("-")[0] if "-" in code else code[:-1].rstrip(".")


def concept_chain(label: str, taxonomy: Taxonomy | None = None) -> list[Concept]:
    """The concept that a record's class names, then its ancestors. The user's taxonomy overrides the shipped one."""
    taxonomy = taxonomy or {}
    key = _key(label)
    if key not in taxonomy and not _library_code(label):
        return [("", label)]
    chain: list[Concept] = []
    while key and len(chain) <= DEEPEST:
        code, name, parent = taxonomy.get(key) or (key, "", "")
        _, shipped_name, shipped_parent = _shipped().get(code) or ("", "", "")
        chain.append((code, name or shipped_name or code))
        key = parent or shipped_parent or _prefix_parent(code)
    return chain


@cache
def _shipped() -> Taxonomy:
    """The names of the Chinese Library Classification's first four levels."""
    _, *lines = Path(__file__).with_name("main_classes.tsv").read_text(encoding="utf-8").splitlines()
    return {row[0]: row for row in (line.split("\t") for line in lines)}


def read_taxonomy(path: Path | None = None) -> Taxonomy:
    """Read a table with the columns code, name and parent. A parent is given by its code or its name."""
    if path is None:
        return {}
    taxonomy, rows = _read_rows(path)
    uses = Counter(_fold(name) for _, name, _ in taxonomy.values())
    taxonomy = {
        _fold(entry[1]): entry for entry in taxonomy.values() if entry[1] and uses[_fold(entry[1])] == 1
    } | taxonomy
    for key, row in rows.items():
        if (parent := taxonomy[key][2]) and parent not in taxonomy and not _library_code(parent):
            raise InputError(f"{path}: row {row}: the parent {parent} has no row of its own")
        if len(concept_chain(key, taxonomy)) > DEEPEST:
            raise InputError(f"{path}: row {row}: the parents of {key} run in a circle, or over {DEEPEST} levels")
    return taxonomy


def _read_rows(path: Path) -> tuple[Taxonomy, dict[str, int]]:
    """A file's concepts, and the row of each."""
    taxonomy: Taxonomy = {}
    rows: dict[str, int] = {}
    repeats = []
    for number, cells in read_columns(path, ["code", "name"], ["parent"]):
        code, name, parent = _library_code(cells["code"]) or cells["code"], cells["name"], _key(cells["parent"])
        if not (key := _key(code or name)):
            raise InputError(f"{path}: row {number}: it has neither a code nor a name")
        if taxonomy.setdefault(key, [code, name, parent])[2] != parent:
            repeats.append(number)
        rows.setdefault(key, number)
    if repeats:  # published copies of the full classification list a few classes twice
        log.warning(
            "%s: row %d and %d more give a class a second parent; the first holds", path, repeats[0], len(repeats) - 1
        )
    return taxonomy, rows


class ClassSplitter:
    """Codes are told by their shape, even with nothing between them. English subjects have commas inside."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.mark = choose_mark([value for value in values if has_han(value[0])])

    def split(self, value: Value) -> list[str]:
        classes: list[str] = []
        for item in sure_items(value):
            if codes := _listed_codes(item):
                classes += codes
            elif self.mark != ";" and has_han(item) and not is_list(value):
                classes += (part.strip() for part in MARKS[self.mark].split(item))
            else:
                classes.append(item)
        return [label for label in classes if has_word(label) and label not in _NOT_CLASSES]


@lru_cache(maxsize=1 << 14)
def _listed_codes(text: str) -> tuple[str, ...]:
    """The codes in "TM73, TM74" or VIP's "R259R277.7", if nothing else is there."""
    if len(text) > 200 or re.search("[a-z]{3}", text):
        return ()
    folded = _fold(text)
    if _LISTED_CODE.sub("", folded).strip(" ,、/:"):
        return ()
    return tuple(_library_code(code) or code for code in _LISTED_CODE.findall(folded))

"""Lists in one cell. What separates the items is decided from all of a file's values."""

import ast
import re
import warnings
from collections.abc import Sequence

from litkg.ingest.cleaning.text import has_han, one_line
from litkg.text.spelling import HAN

# A field's value in one record: one text, or several where a tag repeats.
Value = list[str]

_OUTSIDE_BRACKETS = r"(?![^(（]{0,60}[)）])"
_SURE = re.compile(rf"[;；]|\|{_OUTSIDE_BRACKETS}")
# Marks that also occur inside items. The comma of 1,2-二氯乙烷 or N,N-二甲基 is no separator.
MARKS = {
    ",": re.compile(r"[,，](?!(?<=[\d'′][,，])\d{1,3}['′]?[-,，]|(?<=[NO][,，])[NO]['′]?-)" + _OUTSIDE_BRACKETS),
    "、": re.compile("、" + _OUTSIDE_BRACKETS),
    "/": re.compile("[/／]" + _OUTSIDE_BRACKETS),
    "_": re.compile("_"),
    " · ": re.compile(" [·•] "),
    "space": re.compile(" " + _OUTSIDE_BRACKETS),
}
# The space of "deep learning" and the slash of "TCP/IP" are no sign of a list.
_EVIDENCE = MARKS | {
    "space": re.compile(f"[{HAN}] (?:[^ {HAN}]+ ){{0,4}}(?=[{HAN}])"),
    "_": re.compile(f"[{HAN}]_|_[{HAN}]|[a-z] [a-z]+_[A-Za-z]|[a-z]_[A-Za-z]+ [a-z]"),
    "/": re.compile(f"[{HAN}][/／]|[/／][{HAN}]|[a-z]{{3}} ?/ ?[A-Za-z][a-z]{{2}}"),
}


def is_list(value: Value) -> bool:
    """Whether a value shows its items beyond doubt."""
    return len(value) > 1 or "\n" in value[0] or bool(_SURE.search(value[0])) or value[0].startswith(("['", '["'))


def sure_items(value: Value) -> list[str]:
    """Split at what is never part of an item: semicolons, bars, line breaks and the commas of a Python list."""
    items: list[str] = []
    for text in value:
        if text.startswith(("['", '["')) and (literal := _python_list(text)) is not None:
            items += (part for item in literal for part in _SURE.split(" ".join(item.split())))
        elif _SURE.search(text):
            items += _SURE.split(one_line(text))
        else:
            items += text.split("\n")
    return [stripped for item in items if (stripped := item.strip())]


def _python_list(text: str) -> list[str] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            literal = ast.literal_eval(one_line(text))
        # An escape may spell half of a surrogate pair, which no store accepts.
        return [str(item).encode(errors="replace").decode() for item in literal if item is not None]
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def mostly_lists(values: Sequence[Value]) -> bool:
    return sum(map(is_list, values)) >= 0.2 * len(values)


def choose_mark(values: Sequence[Value]) -> str:
    """The key in `MARKS` that separates this file's items, or ";" if none is needed."""
    doubtful = [value[0] for value in values if not is_list(value)]
    if len(doubtful) <= 0.5 * len(values):
        return ";"
    counts = {mark: sum(1 for text in doubtful if shows.search(text)) for mark, shows in _EVIDENCE.items()}
    mark = max(counts, key=counts.__getitem__)
    sure = len(values) - len(doubtful)
    return mark if counts[mark] >= 0.25 * len(values) and counts[mark] > sure else ";"


def stray_mark(text: str) -> str:
    """The separator of a value that lacks its file's. Joined exports mix styles, but only a long list shows it."""
    least = 2 if has_han(text) else 3
    return next((mark for mark, shows in _EVIDENCE.items() if len(shows.findall(text)) >= least), ";")

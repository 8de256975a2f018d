"""A record's keywords, split as its file splits them."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from litkg.ingest.cleaning.lists import MARKS, Value, choose_mark, is_list, stray_mark, sure_items
from litkg.ingest.cleaning.text import has_han, has_word

_LAST_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9.+#-]{0,40}$")
_FIRST_WORD = re.compile(r"[A-Za-z0-9&][A-Za-z0-9.+#-]{0,40}")
_WORD_PAIR = re.compile(r"(?<![a-z0-9])(?=([a-z0-9]+[ /][a-z0-9]+))")
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z-]+|[\d.]+")
_LINKING_WORDS = frozenset({"of", "and", "the", "for", "in", "on", "to", "&"})
_SLASHED = frozenset({"tcp/ip", "ac/dc", "dc/dc", "dc/ac", "cad/cam", "pet/ct", "hiv/aids", "crispr/cas9"})
_LABEL = re.compile(r"^(?:关键[词字]|key ?words?) ?[:：] ?", re.IGNORECASE)
# Tags with which Zotero's plug-ins keep track of reading.
_HOUSEKEEPING = re.compile(r"/(?:unread|done|reading)$|_tablet|(?:⛔|❓|⚠️) ")
_QUOTED = re.compile(r"""["“']([^"“”']+)["”']""")


class KeywordSplitter:
    """Spaces and slashes also stand inside keywords. The file's other keywords and its text tell where."""

    def __init__(self, values: Sequence[Value], texts: Sequence[str], commas: bool = False) -> None:
        """`commas` says that the format's own rule is a comma, as BibTeX's is."""
        self.mark = choose_mark(values)
        if commas and self.mark == ";":
            self.mark = ","
        self._values = values
        self._alone: set[str] = set()  # Latin words that are a whole keyword somewhere in the file
        self._pairs: set[str] = set()  # Latin words that follow each other in some title or abstract
        if self.mark in ("space", "/"):
            self._pairs = {pair for text in texts for pair in _WORD_PAIR.findall(text.lower())}
            for value in values:
                pieces = ["", *MARKS[self.mark].split(" ".join(value)), ""]
                self._alone.update(
                    piece.lower()
                    for before, piece, after in zip(pieces, pieces[1:], pieces[2:], strict=False)
                    if not (_LAST_WORD.search(before) or _FIRST_WORD.match(after) or has_han(piece))
                )

    def split(self, value: Value) -> list[str]:
        items = sure_items(value)
        if not is_list(value) and items:
            text = _LABEL.sub("", items[0])
            mark = self.mark if self.mark != ";" and MARKS[self.mark].search(text) else self._own_mark(text)
            items = [text] if mark == ";" else self._split_at(mark, text)
        return [keyword for item in items if has_word(keyword := _trimmed(item)) and not _HOUSEKEEPING.match(item)]

    @cached_property
    def _listed(self) -> set[str]:
        return {item for value in self._values if is_list(value) for item in sure_items(value)}

    def _own_mark(self, text: str) -> str:
        """The separator of a value that lacks the file's: "电网，储能" is a list if both are keywords elsewhere."""
        for mark in (",", "、"):
            pieces = MARKS[mark].split(text)
            if len(pieces) > 1 and self._listed.issuperset(map(str.strip, pieces)):
                return mark
        return stray_mark(text)

    def _split_at(self, mark: str, text: str) -> list[str]:
        pieces = MARKS[mark].split(text)
        if mark not in ("space", "/"):
            return pieces
        items = [[pieces[0]]]
        for before, piece in pairwise(pieces):
            left, right = _LAST_WORD.search(before), _FIRST_WORD.match(piece)
            if left and right and self._belong_together(left[0], right[0], mark):
                items[-1].append(piece)
            else:
                items.append([piece])
        return [(" " if mark == "space" else mark).join(item) for item in items]

    def _belong_together(self, left: str, right: str, mark: str) -> bool:
        first, second = left.lower(), right.lower()
        if mark == "/":
            pair = f"{first}/{second}"
            return pair in self._pairs or pair in _SLASHED or bool(re.fullmatch("[a-z]/[a-z]", pair))
        if f"{first} {second}" in self._pairs or first in _LINKING_WORDS or second in _LINKING_WORDS:
            return True
        if first in self._alone or second in self._alone:
            return False
        return bool(_PLAIN_WORD.fullmatch(right) and (_PLAIN_WORD.fullmatch(left) or not right[0].isupper()))


def _trimmed(item: str) -> str:
    """Drop an indexer's star, a label, the full stop after a list, and quotes around the whole."""
    item = item.strip(" ,，、。").lstrip("*")
    if ":" in item or "：" in item:
        item = _LABEL.sub("", item)
    if item.endswith(".") and item.count(".") == 1:
        item = item[:-1]
    return quoted[1] if (quoted := _QUOTED.fullmatch(item)) else item

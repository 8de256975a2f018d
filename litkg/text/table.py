"""Rows as aligned text for a terminal."""

import json
import re
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len

# Longer cells are shown whole, but do not widen their column.
COLUMN_WIDTH = 70
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")  # a title must not steer the terminal


def cell_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def text_table(columns: Sequence[str], rows: Sequence[Sequence[Any]], decimals: int | None = None) -> list[str]:
    texts = [[_shown(value, decimals) for value in row] for row in (columns, *rows)]
    widths = [min(max(map(cell_len, column)), COLUMN_WIDTH) for column in zip(*texts, strict=True)]
    numeric = [all(type(row[place]) in (int, float, type(None)) for row in rows) for place in range(len(columns))]
    texts.insert(1, ["-" * width for width in widths])

    def padded(text: str, width: int, right: bool) -> str:
        room = " " * (width - cell_len(text))
        return room + text if right else text + room

    return ["  ".join(map(padded, line, widths, numeric)).rstrip() for line in texts if line]


def _shown(value: Any, decimals: int | None) -> str:
    if isinstance(value, float) and decimals:
        return f"{value:.{decimals}f}"
    if isinstance(value, float) and abs(value) >= 0.01:
        value = round(value, 4)
    return _CONTROL.sub(" ", cell_text(value))

"""Dates in the spellings of databases and spreadsheets, kept as exact as they were given."""

import datetime
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR = r"(?<!\d)(1[5-9]\d\d|20\d\d)"
_YEAR_ALONE = re.compile(_YEAR + r"(?!\d)")
_YEAR_FIRST = re.compile(_YEAR + r" ?[-/.年] ?(\d\d?)(?!\d| ?[期(])(?: ?[-/.月] ?(\d\d?)(?!\d))?")
_COMPACT = re.compile(_YEAR + r"(\d\d)(?:(\d\d)(?:t?\d{4,6}z?)?)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_MONTH_NAME = re.compile(rf"(?<![a-z])({'|'.join(_MONTHS)})[a-z]*")
_SHORT_YEAR = re.compile(r"\d\d?[- ][a-z]{3,9}[- ](\d\d)")
_DAY = re.compile(r"(?<![\d:])\d\d?(?![\d:])")
_NUMBER = re.compile(r"\d{1,8}(?:\.0+|(?:\.\d+)?e\+?0?\d)|[12][,. ]\d{3}")
_EXCEL_DAY = re.compile(r"([1-6]\d{4})(?:\.\d+)?")


class When(NamedTuple):
    year: int | None = None
    month: int | None = None
    day: int | None = None
    doubt: str = ""  # why part of the text was not used

    def iso(self) -> str:
        return "-".join(f"{part:02}" for part in self[:3] if part) if self.year else ""


def day_comes_first(values: Iterable[str]) -> bool | None:
    """Whether a file writes 19/04/2019 or 04/19/2019. None if its dates do not tell, or disagree."""
    orders = set()
    for value in values:
        if match := _YEAR_LAST.match(value):
            first, second = int(match[1]), int(match[2])
            if (first > 12) != (second > 12):
                orders.add(first > 12)
    return orders.pop() if len(orders) == 1 else None


def parse_date(value: str, day_first: bool | None = None, year: int | None = None) -> When:
    """Read a date. `year` completes one that has none, as Web of Science's "JUN 15"."""
    text = unicodedata.normalize("NFKC", value[:100]).lower()
    if _NUMBER.fullmatch(text):  # a year or a date that a spreadsheet took for a quantity
        text = re.sub(r"\D", "", text) if re.fullmatch(r"\d\D(?!000)\d{3}|2[, ]000", text) else f"{float(text):.0f}"
    if match := _EXCEL_DAY.fullmatch(text):
        day = datetime.date(1899, 12, 30) + datetime.timedelta(int(match[1]))
        return When(day.year, day.month, day.day)
    if match := _YEAR_LAST.match(text):
        return _year_last(int(match[1]), int(match[2]), _full_year(match[3]), day_first)
    if match := _COMPACT.fullmatch(text) or _YEAR_FIRST.search(text):
        return _checked(int(match[1]), int(match[2]), int(match[3] or 0))
    if match := _MONTH_YEAR.fullmatch(text):
        return _checked(int(match[2]), int(match[1]), 0)
    if match := _YEAR_ALONE.search(text) or _SHORT_YEAR.fullmatch(text):
        year = _full_year(match[1])
    elif year and text.isdecimal() and int(text) <= 12:  # BibTeX's month
        return _checked(year, int(text), 0)
    if year is None:
        return When(doubt="no year")
    if month := _MONTH_NAME.search(text):
        number = _DAY.search(text)
        return _checked(year, _MONTHS.index(month[1]) + 1, int(number[0]) if number else 0)
    return When(year)


def _full_year(digits: str) -> int:
    """Two digits are read as Excel reads them."""
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 30 else 1900)


def _year_last(first: int, second: int, year: int, day_first: bool | None) -> When:
    if first > 12 or second > 12 or first == second:
        day_first = first > 12
    if day_first is None:
        return _checked(year, 0, 0)._replace(doubt="day and month could be either way round (write 2024-02-01)")
    return _checked(year, second, first) if day_first else _checked(year, first, second)


def _checked(year: int, month: int, day: int) -> When:
    if not 1500 <= year < 2100:
        return When(doubt="no year")
    try:
        datetime.date(year, month or 1, day or 1)
    except ValueError:
        return When(year, doubt="no such month or day")
    return When(year, month or None, (month and day) or None)

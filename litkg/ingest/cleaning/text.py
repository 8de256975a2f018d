"""Tidy a value without changing what it says."""

import html
import re
import unicodedata

from litkg.text.spelling import HAN

has_han = re.compile(f"[{HAN}]").search
has_word = re.compile(r"[^\W_]").search

# What R, pandas, Excel, Scopus and people write for no value.
PLACEHOLDERS = frozenset(
    {"NA", "N/A", "n/a", "nan", "NaN", "NULL", "null", "None", "-", "--", "—", "[]", "无", "暂无", "不详"}
    | {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!"}
    | {"Scopus"}
)
_NOT_AVAILABLE = re.compile(r"\[no [a-z ]{4,20} (?:available|listed|found)\]", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;)?(?:#\d{1,6}|#x[0-9a-fA-F]{1,5}|[A-Za-z]{2,8});")
_BREAK = re.compile(r"</?(?:br|p|div|h\d|jats:(?:p|title|sec))\s?/?>|\(#br\)", re.IGNORECASE)
_TAG = re.compile(
    r"</?(?:[abiu]|em|strong|su[bp]|inf|scp?|italic|bold|span|font|(?:jats|mml):\w+)(?: [\w:-]+=[^<>]{0,200})?/?>|<正>",
    re.IGNORECASE,
)
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060]")


def _unescape(entity: re.Match[str]) -> str:
    # html.unescape alone also reads "R&notes;" as "R¬es;".
    text = html.unescape(html.unescape(entity[0]))
    return text if len(text) == 1 or entity[0] == "&amp;" else entity[0].replace("&amp;", "&")


def tidy_lines(value: str) -> str:
    """Drop markup and invisible characters, and make each run of spaces one. Line breaks stay."""
    if "&" in value:
        value = _ENTITY.sub(_unescape, value)
    if "<" in value or "(#br)" in value:
        value = _TAG.sub("", _BREAK.sub("\n", value))
    if "  " in value or not value.isprintable():
        lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", value).split("\n"))
        value = "\n".join(filter(None, lines))
    value = unicodedata.normalize("NFC", value).strip()
    return "" if value in PLACEHOLDERS or (value[:1] == "[" and _NOT_AVAILABLE.fullmatch(value)) else value


def one_line(value: str) -> str:
    """Join lines: with a space, except between Chinese characters."""
    return re.sub(f"(?<=[{HAN}])\n(?=[{HAN}])", "", value).replace("\n", " ") if "\n" in value else value

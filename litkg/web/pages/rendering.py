"""Turns a template into a page, in the reader's language. All text is escaped unless it is markup made here."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup, escape

from litkg.report.words import Language, Words
from litkg.text.spelling import HAN

PAGE_SIZE = 20
_PATHS = {"Paper": "/papers/", "Keyword": "/keywords/", "Institution": "/institutions/", "Concept": "/?class="}
_LANGUAGE_COOKIE = "litkg-language"
_WORD = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+")


def address(node: dict[str, Any]) -> str:
    return _PATHS[node["label"]] + quote(node["id"], safe="")


def mentions_of(texts: Iterable[str]) -> re.Pattern[str] | None:
    """What to highlight: Chinese anywhere, and other words from their start, with any ending."""
    words = sorted({word.lower() for text in texts for word in _WORD.findall(text)}, key=len, reverse=True)[:40]
    patterns = [
        rf"(?<![a-z0-9]){re.sub('(?<=...)(?:ies|s|y|e)$', '', word)}[a-z]{{0,{4 * (len(word) > 3) or 1}}}(?![a-z])"
        if word.isascii()
        else word
        for word in words
        if word not in ("a", "and", "for", "in", "of", "on", "the", "to")
    ]
    return re.compile("|".join(patterns), re.IGNORECASE) if patterns else None


def highlighted(text: str | None, mentions: re.Pattern[str] | None, most: int | None = None) -> Markup:
    """With `most`, only about so many letters around the first mention. A Chinese character counts as two."""
    text = text or ""
    if most and len(text) > (size := most if text.isascii() else most * 2 // 3):
        first = mentions and mentions.search(text)
        start = min(max(first.start() - size // 3, 0), len(text) - size) if first else 0
        text = "…" * (start > 0) + text[start : start + size] + "…" * (start + size < len(text))
    parts, place = [], 0
    for found in mentions.finditer(text) if mentions else ():
        parts += [escape(text[place : found.start()]), Markup("<mark>{}</mark>").format(found[0])]
        place = found.end()
    return Markup().join([*parts, text[place:]])


@cache
def _templates(language: Language) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("litkg.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"n": "{:,}".format, "address": address, "highlighted": highlighted}
    templates.globals |= {"t": Words(language, "litkg.web"), "PAGE_SIZE": PAGE_SIZE}
    return templates


def language_of(request: Request) -> Language:
    chosen = request.query_params.get("lang") or request.cookies.get(_LANGUAGE_COOKIE)
    return "zh" if (chosen or request.headers.get("accept-language", "")).lower().startswith("zh") else "en"


def render(request: Request, page: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    def here(**changes: object) -> str:
        """This page's query string, with some parameters changed or, if None, left out."""
        given = dict(request.query_params) | {"lang": None} | changes
        return "?" + urlencode({name: value for name, value in given.items() if value not in (None, "")})

    language = language_of(request)
    text = _templates(language).get_template(f"{page}.html").render(values, page=page, here=here)
    answer = HTMLResponse(text.encode(errors="replace"), status)
    if "lang" in request.query_params:
        answer.set_cookie(_LANGUAGE_COOKIE, language, max_age=365 * 86_400)
    return answer

"""BibTeX, in UTF-8."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from litkg.export.records.paper import DATABASE, PaperRecord, write_text

# Each type's entry, and the field of its venue.
_TYPES = {
    "thesis": ("phdthesis", "journal"),
    "conference": ("inproceedings", "booktitle"),
    "chapter": ("incollection", "booktitle"),
    "book": ("book", "booktitle"),
    **dict.fromkeys(("patent", "standard", "other"), ("misc", "journal")),
}
_DETAILS = {
    "volume": "volume",
    "issue": "number",
    "article_number": "article-number",
    "funds": "funding",
    "funding_text": "funding-text",
    "references": "cited-references",
    "times_cited": "times-cited",
    "issn": "issn",
    "isbn": "isbn",
    "language": "language",
    "publisher": "publisher",
    "place": "address",
    "advisors": "advisor",
    "venue_abbreviation": "shortjournal",
    "conference": "eventtitle",
    "series": "series",
    "edition": "edition",
    "pmid": "pmid",
    "accession": "unique-id",
}
_TAGGED = (*_DETAILS, "first_page", "last_page", "url", "editors", "index_terms", "classes", "predicted")
_COMMANDS = {
    "\\": "textbackslash",
    "{": "textbraceleft",
    "}": "textbraceright",
    "~": "textasciitilde",
    "^": "textasciicircum",
}
_SPECIAL = re.compile(r"[\\{}~^&%$#_]|([-'`])(?=\1)|[!?](?=`)")
_MAY_BE_SPECIAL = re.compile(r"[\\{}~^&%$#_`'-]")  # several times as fast


def write_bibtex(papers: Iterable[PaperRecord], path: Path) -> None:
    write_text(map(_entry, papers), path)


def _escape(found: re.Match[str]) -> str:
    sign = found[0]
    if sign in _COMMANDS:
        return f"\\{_COMMANDS[sign]}{{}}"
    return f"\\{sign}" if sign in "&%$#_" else f"{sign}{{}}"  # the braces keep -- from becoming a dash


def _escaped(value: object) -> str:
    if not value and value != 0:
        return ""
    text = "; ".join(value) if isinstance(value, (tuple, list)) else str(value)
    return _SPECIAL.sub(_escape, text) if _MAY_BE_SPECIAL.search(text) else text


def _names(names: Sequence[str]) -> str:
    return " and ".join(f"{{{name}}}" if " and " in name.lower() else name for name in map(_escaped, names))


def _entry(paper: PaperRecord) -> str:
    fields = paper.fields
    kind, venue = _TYPES.get(fields.type, ("article", "journal"))
    values = {
        "title": _escaped(fields.title),
        "author": _names(fields.authors),
        "editor": _names(paper.details.editors),
        "affiliations": _escaped(fields.affiliations),
        venue: _escaped(fields.venue),
        "year": _escaped(fields.year),
        "date": fields.date if "-" in fields.date else "",
        "pages": _escaped(paper.pages).replace("-", "--"),
        "doi": re.sub("[{}]", "", fields.doi),
        "url": re.sub("[{}]", "", paper.details.url),
        "abstract": _escaped(fields.abstract),
        "keywords": _escaped(fields.keywords),
        "index_keywords": _escaped(fields.index_terms),
        "predicted_keywords": _escaped(paper.predicted),
        "classification": _escaped(fields.classes),
        **{field: _escaped(getattr(paper.details, name)) for name, field in _DETAILS.items()},
        "annote": _escaped(list(paper.notes(*_TAGGED))),
        "source": DATABASE,
    }
    lines = "".join(f"  {field} = {{{value}}},\n" for field, value in values.items() if value)
    return f"@{kind}{{{paper.id},\n{lines}}}\n\n"

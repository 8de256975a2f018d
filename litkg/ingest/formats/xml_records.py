"""EndNote's and PubMed's XML. A field is named by the path of its element, such as `titles.title`."""

import re
from typing import Any

from litkg.ingest.formats.raw import RawFile, RawRecord, Unreadable, add_value
from litkg.ingest.record import RawFields

_ROOT = re.compile(r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?>\s*)*<([\w:.-]+)", re.DOTALL)
_HTML = ("html", "head", "meta", "style", "body", "table", "div")
# Elements that only wrap others, and are left out of the names.
_WRAPPERS = frozenset({"MedlineCitation", "Article", "BookDocument", "PubmedData", "PubmedBookData"})
_MARKUP = frozenset({"style", "i", "b", "u", "sub", "sup", "math"})
# Elements whose parts make one value, with what stands between the parts.
_JOINED = {"Abstract": " ", "PubDate": " ", "ArticleDate": "-", "Grant": ", "}


def read_xml(text: str) -> RawFile | None:
    if not (root := _ROOT.match(text[:5_000])) or root[1].lower() in _HTML:
        return None
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        document = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"it is XML, but damaged or cut short: {error.msg}") from error
    if articles := list(document.iter("PubmedArticle", "PubmedBookArticle")):
        return RawFile("PubMed XML", [_record(each, {"PubmedArticle": each.tag}) for each in articles])
    if records := document.xpath("//records/record[titles or ref-type]"):
        return RawFile("EndNote XML", [_record(each, {}) for each in records])
    raise Unreadable(f"it looks like XML with the root <{root[1]}>, and litkg reads only EndNote's and PubMed's XML")


def _record(element: Any, fields: RawFields) -> RawRecord:
    _add_children(element, "", fields)
    return RawRecord(element.sourceline, fields)


def _add_children(parent: Any, prefix: str, fields: RawFields) -> None:
    for element in parent.iterchildren("*"):
        tag = element.tag.rpartition("}")[2]
        name = prefix + tag
        if tag in _WRAPPERS:
            _add_children(element, prefix, fields)
        elif tag == "Author":
            add_value(fields, name, _author(element))
            for affiliation in element.iter("Affiliation"):
                add_value(fields, f"{name}.AffiliationInfo.Affiliation", _text(affiliation))
        elif tag in _JOINED:
            parts = (part for part in element.iterchildren("*") if part.tag != "CopyrightInformation")
            add_value(fields, name, _JOINED[tag].join(filter(None, map(_labelled, parts))))
        elif any(child.tag.rpartition("}")[2] not in _MARKUP for child in element.iterchildren("*")):
            if owner := element.get("Owner"):
                add_value(fields, f"{name}.Owner", owner)
            _add_children(element, f"{name}.", fields)
        elif value := (element.get("name") if tag == "ref-type" else "") or _text(element):
            scheme = element.get("IdType") or element.get("EIdType")
            add_value(fields, f"{name}.{scheme}" if scheme else name, value)


def _text(element: Any) -> str:
    return "".join(element.itertext()).replace("\r", "\n").strip()


def _labelled(element: Any) -> str:
    return f"{label}: {_text(element)}" if (label := element.get("Label")) else _text(element)


def _author(element: Any) -> str:
    """A semicolon ends the name, so that the commas and the "and" of a group's name split nothing."""
    if (group := element.find("CollectiveName")) is not None:
        return f"{_text(group)};"
    parts = (element.findtext("LastName"), element.findtext("ForeName") or element.findtext("Initials"))
    return ", ".join(filter(None, (*parts, element.findtext("Suffix"))))

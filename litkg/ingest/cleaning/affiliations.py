"""Affiliations as records give them, to institutions with their parents, kinds and regions."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from litkg.ingest import limits
from litkg.ingest.cleaning.affiliations_en import (
    english_key,
    english_kind,
    is_organisation,
    organisation_and_country,
    rejoined,
)
from litkg.ingest.cleaning.affiliations_zh import chinese_kind, names_with_provinces, unit_chain
from litkg.ingest.cleaning.authors import author_short_key
from litkg.ingest.cleaning.lists import MARKS, Value, is_list, mostly_lists, sure_items
from litkg.ingest.cleaning.regions import PLACE, province_of_name
from litkg.ingest.cleaning.text import PLACEHOLDERS, has_han
from litkg.text.spelling import normalise

# The authors or footnotes before an address: [Toh, M; Li, X] in Web of Science, [李煜] in CSSCI, [1] in VIP.
_WHOSE = re.compile(r"/?\[(?!['\"])[^\[\]]*\]")
_CODE = re.compile(r"[A-Z]{0,3}[\d -]+")
_BRANCH_CAMPUS = re.compile(rf"(?:校区|分校|(?:{PLACE})(?:学院|研究生?院))$")
_CORRESPONDING = re.compile(r" \((?:reprint|corresponding) author\)", re.IGNORECASE)
# What may be a person's name at the start of an address: "Orlak, Pia N.," or else "P. Orlak,".
_NAMES_BEFORE = [re.compile(rf"({name})(?:[,:] ?|$)") for name in (r"[^,:]{1,40}, [^,:]{1,30}", r"[^,:]{1,50}")]
_BRACKET = re.compile(r"[()]")


@dataclass(frozen=True, slots=True)
class Affiliation:
    """An institution and its parents, child first, with a kind and a region for each. Unknown ones are empty."""

    chain: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    regions: tuple[str, ...] = ()

    @property
    def region(self) -> str:
        return self.regions[0] if self.regions else ""


@lru_cache(maxsize=1 << 17)
def parse_affiliation(text: str) -> Affiliation:
    """Read one of a record's affiliations. A bare address or job title gives an empty chain."""
    text = unicodedata.normalize("NFKC", text)
    if not has_han(text):
        name, country = organisation_and_country(text)
        return Affiliation((name,), (english_kind(name),), (country,)) if name else Affiliation()
    if not (found := names_with_provinces([text])):
        return Affiliation()
    name, address = found[0]
    chain = unit_chain(name)
    kinds = [chinese_kind(link) for link in chain]
    # A university's schools are where it is. The branches of a company or an academy may be anywhere.
    campus = kinds[-1] == "university"
    named = province_of_name(chain[-1])
    regions = [named or (address if campus or link == name else "") for link in chain]
    if len(chain) > 1 and (not campus or _BRANCH_CAMPUS.search(name)):
        regions[0] = province_of_name(name[len(chain[-1]) :]) or address or named
    # A unit is of its parent's kind, unless it is a body of its own: a company, a hospital, a company's institute.
    for index in reversed(range(len(chain) - 1)):
        if not (kinds[index] in ("company", "hospital") or (kinds[index] == "institute" and not campus)):
            kinds[index] = kinds[index + 1] or kinds[index]
    return Affiliation(tuple(chain), tuple(kinds), tuple(regions))


def institution_kind(name: str) -> str:
    """University, company, institute, hospital or other, in lower case; empty if the name does not show it."""
    return chinese_kind(unicodedata.normalize("NFKC", name)) if has_han(name) else english_kind(name)


@lru_cache(maxsize=1 << 17)
def institution_key(name: str) -> str:
    """The form that all spellings of an institution's name share."""
    if not has_han(name):
        return english_key(name)
    return re.sub(
        r"[\W_]|(?:股份)?有限(?:责任)?(?=公司)", "", normalise(name).casefold().replace("中科院", "中国科学院")
    )


class AffiliationSplitter:
    """A comma stands inside an English address, unless the file's values are lists of whole organisations."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.mark = ";"
        if mostly_lists(values):
            return
        for mark in (",", "、", "/"):
            split = [parts for value in values if len(parts := MARKS[mark].split(value[0])) > 1]
            lists = sum(is_organisation(parts[0]) and is_organisation(parts[-1]) for parts in split)
            if lists > 0.5 * len(split):
                self.mark = mark

    def split(self, value: Value, authors: Sequence[str]) -> list[str]:
        """One text for each affiliation, which `parse_affiliation` reads."""
        value = [_without_brackets(text, authors) for text in value]
        entries = [entry for entry in sure_items(value) if not _CODE.fullmatch(entry) or len(entry) == 6]
        entries = _without_authors([entry for entry in entries if entry not in PLACEHOLDERS], authors)
        if self.mark != ";" and entries and not is_list(value) and not has_han(entries[0]):
            entries = [part.strip() for part in MARKS[self.mark].split(entries[0])]
        affiliations: list[str] = []
        # A bare postcode belongs to the language around it.
        any_chinese = any(map(has_han, entries))
        for chinese, group in groupby(entries, key=lambda entry: any_chinese and _is_chinese(entry)):
            run = list(group)
            affiliations += _chinese_affiliations(tuple(run)) if chinese else rejoined(run)
        return affiliations


def _is_chinese(entry: str) -> bool:
    return len(entry) <= 10 * limits.NAME_CHARACTERS and (entry.isdigit() or bool(has_han(entry)))


@lru_cache(maxsize=1 << 16)
def _chinese_affiliations(entries: tuple[str, ...]) -> tuple[str, ...]:
    found = names_with_provinces([unicodedata.normalize("NFKC", entry) for entry in entries])
    return tuple(f"{name} {province}".strip() for name, province in found)


def _without_brackets(text: str, authors: Sequence[str]) -> str:
    """Without the brackets that say whose address it is, and with a semicolon between any two addresses."""
    if "[" in text:
        text = _WHOSE.sub(";", text)
    if not authors or "," not in authors[0]:
        return text
    if text.startswith(authors[0] + " (") and "author)" not in text.lower():  # Dimensions: Name (address; address)
        return ";".join(_bracketed(text))
    return text.replace(".\n", ".;")  # Web of Science's BibTeX has an address on each line


def _without_authors(entries: list[str], authors: Sequence[str]) -> list[str]:
    """Many databases put an author's name before an address, or give the name alone."""
    keys, addresses = set(map(author_short_key, authors)), []
    for entry in entries:
        entry = _CORRESPONDING.sub("", entry) if "uthor)" in entry else entry
        for pattern in _NAMES_BEFORE if keys else ():
            if (name := pattern.match(entry)) and author_short_key(name[1]) in keys and not institution_kind(name[1]):
                entry = entry[name.end() :]
                break
        addresses += [entry] if entry else []
    return addresses


def _bracketed(text: str) -> list[str]:
    """What stands in the outermost brackets."""
    found, depth, start = [], 0, 0
    for bracket in _BRACKET.finditer(text):
        if bracket[0] == "(":
            start = start if depth else bracket.end()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                found.append(text[start : bracket.start()])
    return found

"""English affiliations: the organisation within an address, and the form that its spellings share."""

import re
import unicodedata

from litkg.ingest.cleaning.regions import country_of


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


_LEGAL_FORM = r"inc|ltd|llc|limited|plc|gmbh|corp|corporation|company|co|pty|s\.?p\.?a|b\.?v"
_UNIVERSITY = _words(
    r"univ|uni[vw]ers[iyz]\w*|üniversitesi|polytech\w*|polit[eé]cn\w*|\w*hochschule|[eé]cole|MIT|ETH|EPFL|KAIST|caltech"
    r"|inst(?:itute)?\.? (?:of )?technol(?:ogy)?|suny|cuny"
)
_COMPANY = _words(_LEGAL_FORM + "|(?-i:AG|SA)$")
_ACADEMY = _words(r"acad(?:emy)?\.? (?:of )?(?:\w+ )?sci(?:ences?)?")
_COLLEGE = _words("coll|college|business sch(?:ool)?|sch(?:ool)? (?:of )?(?:econ(?:omics)?|business|management)")
_INSTITUTE = _words(
    r"inst|institut\w*|istituto|acad|academy|labs?|laborator\w+|res(?:earch)?|CNRS|INRIA|INSERM|CSIC|CNR"
)
_HOSPITAL = _words(r"hosp|hospitals?|h[oô]pital|ospedale|\w*klinikum|krankenhaus|infirm(?:ary)?")
_CLINIC = _words("clin|clinic|med(?:ical)? (?:ctr|cent(?:er|re))")
_OTHER = _words(
    "minist|ministry|museum|library|bureau|agcy|agency|council|commiss(?:ion)?|fdn|foundation|assoc|association"
    "|society|bank"
)
# What people give in place of an institution.
_OCCUPATION = re.compile(
    r"(?:(?:associate|assistant|senior|full|emeritus|visiting|independent|freelance|research|doctoral|graduate|phd) )*"
    r"(?:prof(?:essor)?|lecturer|researcher|scholar|student|candidate|fellow|consultant|director|member)"
    r"(?: (?:of|in) .*)?|private practice|retired|unaffiliated|[MP]h?\.?D",
    re.IGNORECASE,
)
_CITY_AND_COUNTRY_CODE = re.compile(r"[A-Z][a-z-]+(?: [A-Z][a-z-]+)? (?!AG|SA|AB|AS|NV|BV|SE|AI|IT)[A-Z]{2}")
_DEPARTMENT = re.compile(
    r"(?:the )?(?:dep(?:t|art\w+)|dipartimento|fac(?:ult\w+)?|div(?:ision)?|programa)\b", re.IGNORECASE
)
_UNIT = re.compile(
    r"(?:the )?(?:graduate |research )?"
    r"(?:school|sch|college|institute|cent(?:er|re)|laboratory|section|unit|programs?|chair)"
    r" (?:of|for|in)\b|.*\b(?:department|dept|division|group|unit|program|key lab\w*)\b",
    re.IGNORECASE,
)
_STREET = re.compile(
    r"\d+\w? |.*\d{4}|.*\b(?:road|rd|street|ave|avenue|blvd|drive|box|town)\b|jalan |university (?:park|city)$",
    re.IGNORECASE,
)
_COMMA = re.compile(rf",(?! ?(?:{_LEGAL_FORM})\b\.?(?: ?[,(]|$))(?![^(]{{0,60}}\))", re.IGNORECASE)
_NOISE = re.compile(
    r"(?:electronic address|e-?mail):.*|(?<!\S)\S+@\S+|^.*\((?:reprint|corresponding) author\)|[<>]", re.IGNORECASE
)
_POSTCODE = re.compile(r"\d{5}")
# A unit and its university with no comma between them.
_UNIT_BEFORE = re.compile(r"^(?:Department|Faculty|School|College) of [^,]{1,80} (?=University of )")
_UNIT_AFTER = re.compile(r"(?<=\w University) (?:School|College|Faculty|Department) of .*")
_CAMPUS = _words("berkeley|davis|irvine|los angeles|merced|riverside|san diego|san francisco|santa (?:barbara|cruz)")

# Web of Science's abbreviations, by the start of the words that they stand for.
_ABBREVIATIONS = {
    "univ": "universit|universid",
    "inst": "institut",
    "technol": "technolog",
    "tech": "technical|technisch",
    "sci": "science|scientific",
    "acad": "academy",
    "coll": "college",
    "natl": "national",
    "int": "international",
    "hosp": "hospital",
    "med": "medical|medicine",
    "engn": "engineering",
    "res": "research",
    "ctr": "center|centre",
    "lab": "laborator",
    "sch": "school",
    "elect": "electric|electronic",
    "agr": "agricultur",
    "econ": "economic",
    "polytech": "polytechnic",
    "calif": "california",
    "penn": "pennsylvania",
    "hlth": "health",
    "fed": "federal",
    "amer": "american",
    "corp": "corporation",
    "co": "company",
    "ltd": "limited",
    "telecommun": "telecommunication",
}
_LONG_WORD = re.compile("|".join(rf"(?P<{short}>\b(?:{long})\w*)" for short, long in _ABBREVIATIONS.items()))
_SMALL_WORDS = frozenset({"of", "the", "and", "at", "for", "de", "di", "in"})


def is_organisation(text: str) -> bool:
    return bool(english_kind(text)) and not _UNIT.match(text) and not _DEPARTMENT.match(text)


def rejoined(entries: list[str]) -> list[str]:
    """Mend addresses that CNKI has cut into entries: "College of Energy;Jilin University;Changchun 130026;China"."""
    if len(entries) < 2 or not any(
        "," not in entry and (country_of(entry) or _POSTCODE.search(entry)) for entry in entries
    ):
        return entries
    addresses: list[str] = []
    parts: list[str] = []
    for number, entry in enumerate(entries, 1):
        parts.append(entry)
        if (country := country_of(entry)) or number == len(entries):
            wholes = [part for part in parts if english_kind(part) and ("," in part or is_organisation(part))]
            addresses += [f"{whole}, {country}".strip(", ") for whole in wholes] or [", ".join(parts)]
            parts = []
    return addresses


def organisation_and_country(address: str) -> tuple[str, str]:
    address = _UNIT_BEFORE.sub("", _NOISE.sub("", address))
    parts = [part for piece in _COMMA.split(address) if (part := piece.strip(" ."))]
    country = ""
    if parts and (bracket := re.fullmatch(r"(.+?) ?\(([^()]+)\)", parts[-1])) and country_of(bracket[2]):
        parts[-1:] = bracket[1].strip(" ."), bracket[2]
    while parts and (found := country_of(parts[-1])):
        country = country or found
        parts.pop()
    named = [
        part
        for index, part in enumerate(parts)
        if re.search(r"[^\W\d_]{2}", part)
        and not (_DEPARTMENT.match(part) or _OCCUPATION.fullmatch(part))
        and (not (_STREET.match(part) or re.fullmatch("[A-Z]{2}", part)) if index else not _POSTCODE.search(part))
    ]
    name = _UNIT_AFTER.sub("", _choose(named, parts[0])) if named else ""
    if _is_city(name, named, bool(country) or len(parts) > len(named)):
        return "", country
    if name.lower().endswith("university of california") and (campus := _CAMPUS.search(address)):
        name += " " + campus[0]
    return name, country


def _is_city(name: str, named: list[str], in_address: bool) -> bool:
    """An address names a city before its state or country. So a plain name that stands there alone is that city."""
    if not name or english_kind(name) or named != [name]:
        return False
    return bool(_CITY_AND_COUNTRY_CODE.fullmatch(name)) or (in_address and name.istitle() and name.count(" ") < 2)


def _choose(parts: list[str], first: str) -> str:
    """Web of Science puts the organisation first. The others put it after its departments."""
    for sign in (_UNIVERSITY, _ACADEMY, _COMPANY):
        found = [part for part in parts if sign.search(part)]
        if found:
            return next((part for part in found if not _UNIT.match(part)), found[-1])
    wholes = [part for part in parts if not _UNIT.match(part)]
    for part in wholes:
        if part == first or english_kind(part) or part.isupper():
            return part
    # The last part that is left is the city.
    return wholes[0] if len(wholes) > 1 else next((part for part in reversed(parts) if part not in wholes), "")


def english_kind(name: str) -> str:
    signs = (
        ("hospital", _HOSPITAL),
        ("university", _UNIVERSITY),
        ("company", _COMPANY),
        ("university", _COLLEGE),
        ("institute", _INSTITUTE),
        ("hospital", _CLINIC),
        ("other", _OTHER),
    )
    return next((kind for kind, sign in signs if sign.search(name)), "")


def english_key(name: str) -> str:
    """The form that "Univ Michigan" and "The University of Michigan" share."""
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    plain = re.sub(r" \([A-Z]{2,10}\)$|['’]", "", plain).casefold()
    words = re.findall(r"[^\W_]+", _LONG_WORD.sub(lambda word: str(word.lastgroup), plain))
    return "".join(word for word in words if word not in _SMALL_WORDS) or "".join(words)

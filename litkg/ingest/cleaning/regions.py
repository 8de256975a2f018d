"""Where an address is: the province of a Chinese one, the country of any other."""

import re
from functools import cache
from pathlib import Path

_ROWS = [line.split("\t") for line in Path(__file__).with_name("provinces.tsv").read_text("utf-8").splitlines()]
_PROVINCE_OF_PLACE = {place: name for name, _, cities in _ROWS for place in (name, *cities.split())}
_PROVINCE_OF_POSTCODE = {prefix: name for name, prefixes, _ in _ROWS for prefix in prefixes.split()}
PLACE = "|".join(sorted(_PROVINCE_OF_PLACE, key=len, reverse=True))
_PLACE = re.compile(PLACE)
_POSTCODE = re.compile(r"(?<!\d)(\d\d)\d{4}(?!\d)")
# A name that starts with a place lies there, but for these.
_NAMED_PLACE = re.compile(rf"(?!河北工业大学|西藏民族|四川外[国语]|四川美术|青海湖)(?:国网|中共|中国)?({PLACE})")
_BRACKETED_PLACE = re.compile(rf"\(({PLACE})\)")
_STATE_AND_USA = re.compile(r"[A-Z]{2}(?: [\d-]+)? USA")

_OTHER_COUNTRY_NAMES = {
    "China": "Peoples R China, PR China, P R China, PRC, People's Republic of China, The People's Republic of China",
    "United States": "USA, US, U S A, United States of America",
    "United Kingdom": "UK, England, Scotland, Wales, North Ireland, Northern Ireland, Great Britain",
    "South Korea": "Korea, Republic of Korea",
    "Russia": "Russian Federation",
    "Netherlands": "The Netherlands",
    "Turkey": "Turkiye, Türkiye",
    "Vietnam": "Viet Nam",
    "Czech Republic": "Czechia",
    "United Arab Emirates": "U Arab Emirates, UAE",
    "Macau": "Macao",
}


def province_of_address(address: str) -> str:
    if place := _PLACE.search(address):
        return _PROVINCE_OF_PLACE[place[0]]
    postcode = _POSTCODE.search(address)
    return _PROVINCE_OF_POSTCODE.get(postcode[1], "") if postcode else ""


def province_of_name(name: str) -> str:
    """浙江 for 国网浙江省电力有限公司, 宁波大学 or 某某(杭州)有限公司; nothing for 华北电力大学."""
    place = _BRACKETED_PLACE.search(name) or _NAMED_PLACE.match(name)
    return _PROVINCE_OF_PLACE[place[1]] if place else ""


def _country_key(name: str) -> str:
    return "".join(filter(str.isalpha, name.lower()))


@cache
def _countries() -> dict[str, str]:
    from pytz import country_names

    countries = {_country_key(name): name for name in country_names.values()}
    for name, others in _OTHER_COUNTRY_NAMES.items():
        countries |= {_country_key(other): name for other in (name, *others.split(","))}
    return countries


def country_of(part: str) -> str:
    """The country that one part of an address names, as "France", "MI 48104 USA" and "Singapore 117576" do."""
    return "United States" if _STATE_AND_USA.fullmatch(part) else _countries().get(_country_key(part), "")

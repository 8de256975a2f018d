"""A keyword's name taken apart: its words, and the abbreviation that it may carry in brackets."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from litkg.text.spelling import ATOM, HAN, atom_key, normalise

Words = tuple[str, ...]

HAS_HAN = re.compile(f"[{HAN}]")
_BRACKETED = re.compile(r"([^()\[\]]+?) ?[(\[]([^()\[\]]+)[)\]]?(.*)")
_ABBREVIATION = re.compile(r"(?=.*[A-Za-z].*[A-Za-z])[A-Za-z0-9][A-Za-z0-9/&.+‐-]{1,11}")
_PROPER = re.compile(f"[a-z][A-Z]|^[A-Z]{{2,6}}(?:$|[ a-z])|[A-Za-z][{HAN}]")
_SPELLINGS = {"our": "or", "is": "iz", "ys": "yz", "ll": "l", "tre": "ter", "mme": "m", "ae": "e", "oe": "e"}
_BRITISH = re.compile(
    r"(?<=...)(?:our|(?:is|ys)(?=ation|ing$|e[dr]?$)|ll(?=ing$|ed$)|tre$|mme$)|ae(?=[dms].)|oe(?=[adsl]..)"
)


class Name(NamedTuple):
    words: Words  # English words and Chinese characters, less the abbreviation
    short: str = ""  # the key of the abbreviation in brackets
    proper: bool = False  # whether it has capitals within a word, or Latin letters among Chinese ones

    @property
    def key(self) -> str:
        return "".join(self.words)


@lru_cache(maxsize=1 << 18)
def _word(atom: str) -> str:
    return _BRITISH.sub(lambda found: _SPELLINGS[found[0]], atom_key(atom))


def words_of(text: str) -> Words:
    """The atoms of normalised text, with case, plurals and British spelling folded."""
    return tuple(map(_word, ATOM.findall(text)))


def spells(short: str, words: Iterable[str]) -> bool:
    """Whether the letters of an abbreviation stand in these words in their order, starting with the first."""
    letters = iter("".join(words))
    return next(letters, "") == short[:1] and all(letter in letters for letter in short[1:])


def _abbreviates(short: str, long: str) -> bool:
    if not _ABBREVIATION.fullmatch(short) or len(long) <= len(short) * (not HAS_HAN.search(long)):
        return False
    return sum(map(str.isupper, short)) > 1 or spells("".join(words_of(short)), words_of(long))


def parse(name: str) -> Name:
    """Read "motor imagery (MI)", "MI (motor imagery)" and "motor imagery (MI) task". Other brackets stay as words."""
    name = normalise(name)
    if ("(" in name or "[" in name) and (parts := _BRACKETED.fullmatch(name)):
        before, inside, after = (part.strip() for part in parts.groups())
        for long, short in ((before, inside), (inside, before)):
            if _abbreviates(short, long):
                rest = words_of(after)
                return Name(words_of(long) + rest, "" if rest else "".join(words_of(short)))
    return Name(words_of(name), proper=bool(_PROPER.search(name)))

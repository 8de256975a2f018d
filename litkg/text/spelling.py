"""When two spellings are one keyword, and the id that follows from it."""

import hashlib
import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002fa1f"
_HAS_HAN = re.compile(f"[{HAN}]")
# One Chinese character, a decimal number, or a run of other letters and digits, with the signs of 互联网+, C++ and C#.
ATOM = re.compile(rf"[{HAN}]\+?|\d+(?:\.\d+)+|[^\W_{HAN}]+(?:[+#]+(?![^\W_{HAN}]))?")

_CONVERTED_IN_PHRASES = "沈坏藉哩覆衹瞭甦"
_ACRONYM_PLURAL = re.compile(r"[A-Z]\w*[A-Z]s")
# What a plural leaves when it loses its s, and a singular may end in too: cach(e), box(e), virus(e), hero(e).
_SILENT_E = re.compile(r"(?:(?<=ch|sh|ss)|(?<=..x)|(?<=..us)|(?<=...o))e$")
_NOT_PLURAL = frozenset(
    """news series species bias alias atlas canvas lens chaos ethos mars aids ards bems cims mems mers nirs pcos rtms
    sars sers sirs tacs tdcs""".split()  # noqa: SIM905
)
# Four letters that end in a capital S are an acronym, unless they are one of these words in capitals.
_SHORT_PLURALS = frozenset(
    """acts ages ants apps arms arts bees bids bits boys cars cats cows cues days dogs eggs eyes fans fees gaps guns
    hubs ions jobs keys labs laws legs logs maps nets oils pigs rats rays sets tags ties toys uses wars ways
    """.split()  # noqa: SIM905
)
_IRREGULAR = dict(
    pair.split(":")
    for pair in """analyses:analysis biases:bias buses:bus children:child corpora:corpus crises:crisis
    criteria:criterion diagnoses:diagnosis gases:gas hypotheses:hypothesis indices:index lenses:lens matrices:matrix
    men:man mice:mouse neuroprostheses:neuroprosthesis orthoses:orthosis phenomena:phenomenon prostheses:prosthesis
    spectra:spectrum stimuli:stimulus syntheses:synthesis theses:thesis vertices:vertex women:woman
    """.split()  # noqa: SIM905
)


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


@cache
def _convertible() -> re.Pattern[str]:
    """Finds a character without which OpenCC changes nothing. That takes a fiftieth of the time of converting."""
    common = [chr(code) for code in range(0x3400, 0xA000)]
    converted = _simplifier().convert("\n".join(common)).split("\n")
    changing = "".join(one for one, other in zip(common, converted, strict=True) if one != other)
    return re.compile(f"[{changing}{_CONVERTED_IN_PHRASES}\uf900-\ufaff\U00020000-\U0003ffff]")


def normalise(text: str) -> str:
    """Fold width and traditional characters. Case stays, because it tells an acronym from a plural."""
    text = unicodedata.normalize("NFKC", text)
    return str(_simplifier().convert(text)) if _HAS_HAN.search(text) and _convertible().search(text) else text


@lru_cache(maxsize=1 << 18)
def atom_key(atom: str) -> str:
    """Fold the case and the English plural of one match of `ATOM`."""
    word = atom.casefold()
    if word in _NOT_PLURAL:
        return word
    word = _IRREGULAR.get(word) or (word[:-1] if _is_plural(atom, word) else word)
    return word[:-2] + "y" if word.endswith("ie") and len(word) > 3 else _SILENT_E.sub("", word)


def _is_plural(atom: str, word: str) -> bool:
    if not word.endswith("s") or word.endswith(("ss", "sis")):
        return False
    if _ACRONYM_PLURAL.fullmatch(atom):
        return True
    if len(word) == 4 and atom.endswith("S"):  # SIRS is not the plural of SIR
        return word in _SHORT_PLURALS
    return len(word) > 3 and not word.endswith("us")


def keyword_key(name: str) -> str:
    """The form that all spellings of a keyword share: its atoms' keys, joined. Empty if it has no letter or digit."""
    return "".join(map(atom_key, ATOM.findall(normalise(name))))


def make_id(prefix: str, content: str) -> str:
    """An id that follows from content. The prefix starts with a letter and marks the node as litkg's."""
    return prefix + hashlib.blake2b(content.encode(), digest_size=8).hexdigest()


def keyword_id(key: str) -> str:
    """The id of the keyword with this `keyword_key`."""
    return make_id("lkk_", key)

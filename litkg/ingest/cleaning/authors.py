"""Author lists, and when two spellings are one name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from litkg.ingest.cleaning.affiliations_zh import is_organisation, is_role
from litkg.ingest.cleaning.lists import Value, is_list, mostly_lists, sure_items
from litkg.ingest.cleaning.text import has_han, has_word, one_line
from litkg.text.spelling import HAN, normalise

_AND = re.compile(r",? (?:and|AND|&) ")
# Scopus's author ids, footnote marks, roles, degrees and e-mail addresses.
_EXTRAS = re.compile(
    r" ?[(（\[](?:[\d,， -]{1,40}|指导|导师|综述|审校|译|通[讯信]作者|eds?\.?)[)）\]]"
    r"|[*†]|(?:Prof|Dr)\. ?|,? et al\b\.?|(?:本[报刊]|见习|实习)记者|通讯员| ?\([^()@\s]+@[^()\s]+\)"
)
_CHINESE_MARKS = re.compile(rf"[,，、/]|(?<=[{HAN}])\d* (?![(（])| (?=[{HAN}])")
_SPACED_NAME = re.compile(rf"(?<![{HAN}])([{HAN}]) ([{HAN}]{{1,2}})(?![{HAN}])")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[ -]{0,2}){1,4}|[JS]r\.?")
# Springer writes "Maaz AhmedWaseem Ahmed".
_GLUED = re.compile(r"(?<=[a-zß-öø-ÿ])(?<!\bMc)(?<!\bMac)(?=[A-ZÀ-ÖØ-Þ])")
_SURNAME_PREFIX = re.compile(r"\b(?:[DL][aeiu]|Van|[AE]l|Fitz)$")
_GENERATION = re.compile(r",? (?:[JS]r\b\.?|I{2,3}\b(?=,|$))")
_TWO_CHARACTER_SURNAMES = (
    "欧阳|司马|上官|诸葛|东方|皇甫|尉迟|公孙|慕容|司徒|夏侯|长孙|宇文|令狐|轩辕|端木|南宫|申屠|闻人|呼延|淳于|澹台|濮阳"
)
_SURNAME_AND_COMMA = re.compile(rf"^({_TWO_CHARACTER_SURNAMES}|[{HAN}])[,，] ?(?=[{HAN}]{{1,2}}$)")
_PLAIN_CHINESE_NAME = re.compile(f"[{HAN}]{{2,4}}")
_SYLLABLES = re.compile(r"(?:(?:[zcs]h|ly|[b-df-hj-np-tw-z])?[aeiouv]{1,3}(?:ng?|r)?){2,4}")
_COMMA = re.compile("[,，]")
_NOBODY = frozenset(
    {"anonymous", "[anonymous]", "anon", "others", "et al", "et al.", "unknown", "佚名", "等", "不详", "无"}
)
_PARTICLES = frozenset({"van", "von", "de", "der", "den", "del", "della", "da", "di", "dos", "du", "la", "le", "ter"})


class AuthorSplitter:
    """A comma stands between two authors or inside "Ghane, P.". The file's other values tell which."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.mark = ";"
        if mostly_lists(values):
            return
        texts = [value[0] for value in values]
        counts = {
            "and": sum(" and " in text or " AND " in text for text in texts),
            "/": sum("/" in text for text in texts),
            ",": sum(_is_comma_list(text) for text in texts),
            "、": sum("、" in text for text in texts),
            "no mark": sum(text.count(" ") > 1 and bool(_GLUED.search(text)) for text in texts),
        }
        mark = max(counts, key=counts.__getitem__)
        if counts[mark] >= 0.2 * len(texts):
            self.mark = mark

    def split(self, value: Value) -> list[str]:
        if self.mark == "and":
            value = [one_line(text) for text in value]
        listed = is_list(value)
        names: list[str] = []
        for item in sure_items([_EXTRAS.sub("", text) for text in value]):
            for part in [item] if listed else _split_at_and(item):
                if self.mark == "/" and not listed:  # CSSCI's commas are inside names: 魏尔蒙,查德
                    names += part.split("/")
                elif has_han(part):
                    names += _chinese_names(part)
                else:
                    names += [part] if listed else self._latin_names(part)
        names = [name for part in names if has_word(name := part.strip(" ,")) and name.lower() not in _NOBODY]
        return _without_pinyin_twins(names)

    def _latin_names(self, text: str) -> list[str]:
        if self.mark == "no mark":
            return _unglued(text)
        if "、" in text:
            return text.split("、")
        parts = _comma_parts(text)
        if len(parts) < 2 or not (_is_comma_list(text) or (self.mark == "," and all(" " in part for part in parts))):
            return [text]
        paired = any(map(_INITIALS.fullmatch, parts[1::2])) or any(" " not in part for part in parts[::2])
        if paired and len(parts) % 2 == 0:
            return [f"{surname}, {given}" for surname, given in zip(parts[::2], parts[1::2], strict=True)]
        return parts


def _split_at_and(text: str) -> list[str]:
    """BibTeX puts "and" between all names, and prose only before the last: "Ann Alpha, Bo Beta and Cy Gamma"."""
    parts = _AND.split(text)
    if len(parts) == 2 and "," not in parts[1]:
        names = [*parts[0].split(", "), parts[1]]
        if all(" " in name and not _INITIALS.fullmatch(name) for name in names):
            return names
    return parts


def _unglued(text: str) -> list[str]:
    """Each name has a space. A piece without one is the end of "Pia DeVries" or the start of "YuanZhou Li"."""
    names, start = list[str](), ""
    for piece in _GLUED.split(text):
        if " " in piece:
            names.append(start + piece)
            start = ""
        elif names and not start and _SURNAME_PREFIX.search(names[-1]):
            names[-1] += piece
        else:
            start += piece
    return [*names[:-1], "".join(names[-1:]) + start]


def _comma_parts(text: str) -> list[str]:
    """What stands between commas. A "Jr." stays with the part before it."""
    parts: list[str] = []
    for part in filter(None, map(str.strip, _COMMA.split(text))):
        if parts and _GENERATION.fullmatch(f" {part}"):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    return parts


def _is_comma_list(text: str) -> bool:
    parts = _comma_parts(text)
    if len(parts) == 2:  # "Murata T., Smith J." and 张三,李四, but not "de Medeiros, Luana Moreira"
        return bool(has_han(text)) or all(" " in part and _has_initials(part) for part in parts)
    return len(parts) > 3 or (len(parts) == 3 and not any(map(_INITIALS.fullmatch, parts[1:])))


def _has_initials(name: str) -> bool:
    return any(map(_INITIALS.fullmatch, name.split())) and not _INITIALS.fullmatch(name)


def _chinese_names(text: str) -> list[str]:
    """Chinese names hold no comma or space, except where BibTeX or a typesetter put one: "王, 伟", "王 伟"."""
    if _PLAIN_CHINESE_NAME.fullmatch(text):
        return [text]
    text = _SPACED_NAME.sub(r"\1\2", _SURNAME_AND_COMMA.sub(r"\1", text))
    names = [name for part in _CHINESE_MARKS.split(text) if (name := part.strip()) and not name.isdigit()]
    # Newspapers sign 本报记者 张三 整理, or 某大学 张三.
    people = [name for name in names if not is_role(name) and not (len(name) > 4 and is_organisation(name))]
    return people if people and " " in text else names


def _without_pinyin_twins(names: list[str]) -> list[str]:
    """Wanfang lists each author twice: 江玉杰, then JIANG Yujie. A foreign co-author matches no Chinese name."""
    chinese = [name for name in names if has_han(name)]
    # pypinyin is slow to load, so first see whether any name could be pinyin.
    if not chinese or not any(_SYLLABLES.fullmatch(_letters(name)) for name in names if not has_han(name)):
        return names
    twin = re.compile("|".join(_pinyin_pattern(name[:8]) for name in chinese[:100]))
    others = [name for name in names if has_han(name) or not twin.fullmatch(_letters(name))]
    # Where the second half repeats the first, a name that does not match is a misspelt twin.
    mirrored = names[: len(chinese)] == chinese and len(names) == 2 * len(chinese)
    return chinese if mirrored and len(others) <= 1.5 * len(chinese) else others


def _pinyin_pattern(name: str) -> str:
    """Every reading of a name, with the surname first or last."""
    from pypinyin import Style, pinyin

    readings = pinyin(list(name), style=Style.NORMAL, heteronym=True, errors="ignore")
    parts = [f"(?:{'|'.join(map(re.escape, sounds)).replace('v', '(?:v|y?u)')})" for sounds in readings]
    return "|".join("".join(parts[cut:] + parts[:cut]) for cut in (0, 1, 2))


def _letters(text: str) -> str:
    """Lower case, without accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@lru_cache(maxsize=1 << 17)
def surname_and_given(name: str) -> tuple[str, str]:
    """Both in lower-case letters. A Chinese name is all surname."""
    if has_han(name):
        return _letters(normalise(name)), ""
    name = _GENERATION.sub("", name)
    if "," in name:
        surname, _, given = name.partition(",")
        return _letters(surname), _letters(given)
    words = name.replace(".", ". ").replace(" -", " ").split()
    cut = len(words)
    while cut > 1 and _are_initials(words[cut - 1]):  # Barge J. K.
        cut -= 1
    if cut == len(words) > 1 and words[0].isupper() and words[0].isalpha() and _is_capitalised_surname(words):
        cut = 1
    if cut < len(words):
        return _letters("".join(words[:cut])), _letters("".join(words[cut:]))
    cut -= 1
    while cut > 1 and words[cut - 1].lower() in _PARTICLES:
        cut -= 1
    return _letters("".join(words[cut:])), _letters("".join(words[:cut]))


def _are_initials(word: str) -> bool:
    """Initials: "LA" and "J.K.". The "HAN" of "Chao HAN" is a surname."""
    return bool(_INITIALS.fullmatch(word)) and (len(word) < 3 or "." in word or not re.search("[AEIOU]", word[1:]))


def _is_capitalised_surname(words: list[str]) -> bool:
    """True of "JIANG Yujie" and "LI Wei", but not "JK Rowling"."""
    return len(words[0]) > 1 and bool(re.search("[AEIOUÜ]", words[0][1:])) and not words[-1].isupper()


def without_repeats(names: list[str]) -> list[str]:
    """Two co-authors may both be "Qiu Y." or 王伟. A list that mostly repeats itself, or a full name, is a slip."""
    distinct = list(dict.fromkeys(names))
    if len(distinct) == len(names) or 2 * len(distinct) <= len(names):
        return distinct
    first = {name: place for place, name in reversed(list(enumerate(names)))}
    return [name for place, name in enumerate(names) if first[name] == place or len(surname_and_given(name)[1]) <= 2]


def author_key(name: str) -> str:
    """The form that "Ghane, P.", "P. Ghane" and "Ghane P" share."""
    return " ".join(surname_and_given(name)).strip()


def author_short_key(name: str) -> str:
    """The surname and first initial: all that two databases' records of one paper are sure to share."""
    surname, given = surname_and_given(name)
    return f"{surname} {given[:1]}".strip()

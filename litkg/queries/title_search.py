"""The parameters of a search in titles.

Regular expressions that both stores read alike decide what matches: Chinese anywhere, other text from the start of a
word. On Neo4j a Lucene query finds the candidates first. Only letters and digits of the user's reach it.
"""

import re
from typing import Any

from litkg.errors import InputError
from litkg.text.spelling import HAN, normalise

MAX_CHARACTERS = 1000

_CJK = f"{HAN}\u3041-\u30fa\u30fc\uac00-\ud7a3"  # what the index holds as pairs of characters
# Lucene keeps "women's" and "3.5" whole, so only their first part starts a word.
_INDEXED = re.compile(rf"([{_CJK}]+)|([^\W_{_CJK}]+)(?:[_.:,;'’·][^\W{_CJK}]+)*")
_LETTER = "0-9a-zà-öø-ɏͰ-ӿ_"
_WORD_START = f"(?:^|[^{_LETTER}'’.:]|(?:^|[^{_LETTER}])['’.:])"
# The index leaves these out.
_STOP_WORDS = re.split(
    " ",
    "a and are as at be but by for if in into is it no not of on or s such t that the their then there these they "
    "this to was will with www",
)


def search_parameters(text: str) -> dict[str, Any]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text to search for is longer than {MAX_CHARACTERS:,} characters")
    terms = [term for term in dict.fromkeys(text.lower().split()) if _INDEXED.search(term)]
    if not terms:
        raise InputError("the text to search for has no letter or digit")
    spellings = [sorted({term, normalise(term).lower()}) for term in terms]
    clauses = [[_clause(spelling) for spelling in each] for each in spellings]
    patterns = [f"(?s).*(?:{'|'.join(map(_pattern, each))}).*" for each in spellings]
    return {
        "patterns": patterns,
        "longest": max(
            patterns, key=len
        ),  # Ladybug compiles one from a list anew for each row, so this one sifts first
        "lucene": " ".join(f"+({' '.join(each)})" for each in clauses if all(each)) or "*",
    }


def _pattern(term: str) -> str:
    literal = "".join(character if character.isalnum() else rf"\x{{{ord(character):x}}}" for character in term)
    return _WORD_START + literal if re.match(rf"[^\W{_CJK}]", term) else literal


def _clause(term: str) -> str:
    needed = []
    for run, word in _INDEXED.findall(term):
        if run:
            needed.append(f'+"{run}"' if len(run) > 1 else f"+*{run}*")
        elif not any(stop.startswith(word) for stop in _STOP_WORDS):
            needed.append(f"+({word} {word}*)")  # the whole word too, because a prefix alone is not ranked
    return f"({' '.join(needed)})" if needed else ""

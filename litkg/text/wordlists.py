"""Lists of general words, from the files in `words`. They belong to a language, and to no field."""

from functools import cache
from pathlib import Path


@cache
def word_list(name: str) -> list[str]:
    """The lines of one file, without its comments."""
    lines = (Path(__file__).with_name("words") / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


FUNCTION_WORDS, EMPTY_WORDS = word_list("function_words"), word_list("empty_words")

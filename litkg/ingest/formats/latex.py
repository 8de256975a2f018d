"""The LaTeX in BibTeX's values, as plain text."""

import re
from functools import cache
from typing import Any

# Exports leave these bare, though LaTeX reads them as a comment, a table cell, a parameter or the start of a formula.
# As in Pandoc, a formula has no space just inside its dollars, and no digit after them: "$5 or $6" is none.
_FORMULA_OR_BARE_SIGN = re.compile(r"\\.|\$(?=\S)[^$]{1,500}(?<=[^\s\\])\$(?!\d)|([%&#$])")
_LONGEST = 20_000  # characters; the library is slow
_SIGNS = {
    "textless": "<",
    "textgreater": ">",
    "textbackslash": "\\",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "textunderscore": "_",
    "textbar": "|",
    "textquotesingle": "'",
    "textquotedbl": '"',
}


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

    context = get_default_latex_context_db()
    context.add_context_category("signs", [MacroTextSpec(*sign) for sign in _SIGNS.items()], prepend=True)
    context.set_unknown_macro_spec(MacroTextSpec("", discard=False))  # else the text in \texttt{...} is lost
    return LatexNodes2Text(context)


def plain_text(value: str) -> str:
    """Undo LaTeX's accents and braces, and the wrapping of lines. A line that ends a sentence keeps its break."""
    value = re.sub(r"(?<!\.)\n", " ", value)
    if "\\" in value and len(value) <= _LONGEST:
        escaped = _FORMULA_OR_BARE_SIGN.sub(lambda found: "\\" * bool(found[1]) + found[0], value)
        try:
            return str(_converter().latex_to_text(escaped)).strip()
        except Exception:  # pylatexenc fails in many ways on a macro that lacks its arguments
            pass
    return value.replace("{", "").replace("}", "").strip()

"""The report's wording in one language."""

import tomllib
from importlib.resources import files
from typing import Literal

Language = Literal["zh", "en"]


class Words:
    """`words("key", count=3)` is the text of that key in words.toml, filled in."""

    def __init__(self, language: Language, *more: str) -> None:
        """`more` names further packages with a words.toml."""
        self.language = language
        table: dict[str, dict[str, str]] = {}
        for package in (__package__, *more):
            table |= tomllib.loads((files(package) / "words.toml").read_text(encoding="utf-8"))
        self._texts: dict[str, str] = {key: texts[language] for key, texts in table.items()}

    def __call__(self, key: str, **values: object) -> str:
        return self._texts[key].format(**values) if values else self._texts[key]

    def name(self, kind: str, name: str) -> str:
        """What to call a system, stage or count that another part of litkg names. An unknown one keeps its name."""
        return self._texts.get(f"{kind}_{name.replace(' ', '_')}", name)

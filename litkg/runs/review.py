"""Reading a review sheet, and matching its rows to papers and keywords."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from litkg.errors import InputError, RunError
from litkg.ingest.sync.decisions import Decision
from litkg.ingest.tables import read_columns
from litkg.runs.folder import open_run, run_ids
from litkg.runs.summaries import Unmatched
from litkg.settings import Settings
from litkg.store import Store
from litkg.store.records import current_ids
from litkg.text.spelling import keyword_id, keyword_key

SheetRow = tuple[int, dict[str, str]]

# By `keyword_key`, which folds case, width, traditional characters and stray punctuation. None takes a decision back.
_VERDICTS = {
    **dict.fromkeys(["accept", "accepted", "接受"], True),
    **dict.fromkeys(["reject", "rejected", "拒绝"], False),
    **dict.fromkeys(["undo", "撤销"], None),
}
# What a spreadsheet makes of a keyword: a date, a number, a truth value, an error, or "?" for what its encoding lacks.
_MANGLED = re.compile(
    r"(?:[\d\W年月日]|e(?=[+-]?\d)|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)*|true|false|#.*|.*\?.*",
    re.IGNORECASE,
)


class _Miss(Exception):
    """Why a row cannot be used."""


@dataclass
class Review:
    decisions: list[Decision] = field(default_factory=list)
    undecided: int = 0
    authors_own: list[int] = field(default_factory=list)
    unmatched: list[Unmatched] = field(default_factory=list)
    changing: list[int] = field(default_factory=list)  # rows whose decision the graph does not hold yet

    def rows_not_stored(self) -> list[int]:
        return sorted([*self.changing, *(miss.row for miss in self.unmatched)])


def read_sheet(path: Path) -> list[SheetRow]:
    rows = read_columns(path, ["paper_id", "decision"], ["keyword_id", "keyword"])
    if rows and not any(cells.get("keyword_id") or cells.get("keyword") for _, cells in rows):
        raise InputError(f"{path}: no row has a keyword_id or a keyword; use the sheet that `litkg predict` wrote")
    return rows


def match(store: Store, settings: Settings, sheet: list[SheetRow]) -> Review:
    decided = [(number, cells) for number, cells in sheet if cells["decision"]]
    review = Review(undecided=len(sheet) - len(decided))
    finder = _Finder(store, settings, decided)
    by_link: dict[tuple[str, str], dict[int, Decision]] = defaultdict(dict)
    for number, cells in decided:
        try:
            verdict, paper, name = _verdict(cells["decision"]), finder.paper(cells), finder.keyword(cells)
            by_link[paper, finder.current_id(name)][number] = Decision(paper, name, verdict)
        except _Miss as miss:
            review.unmatched.append(Unmatched(row=number, reason=str(miss)))
    links = store.edges("HAS_KEYWORD", starts=[paper for paper, _ in by_link])
    from_authors = {(link["start"], link["end"]) for link in links if link["source"] != "accepted"}
    stored = {(link["start"], link["end"]): True for link in links}
    stored |= {(e["start"], e["end"]): False for e in store.edges("REJECTED_KEYWORD", [paper for paper, _ in by_link])}
    for link, rows in by_link.items():
        first = rows[min(rows)]
        if any(decision.accepted != first.accepted for decision in rows.values()):
            reason = f"rows {min(rows)} to {max(rows)} hold different decisions on the same paper and keyword"
            review.unmatched += [Unmatched(row=number, reason=reason) for number in rows]
            continue
        review.decisions.append(first)
        if stored.get(link) != first.accepted:
            review.changing += rows
        if link in from_authors and first.accepted is False:
            review.authors_own += rows
    review.unmatched.sort(key=lambda miss: miss.row)
    return review


def _verdict(cell: str) -> bool | None:
    word = keyword_key(cell)
    if word not in _VERDICTS or "?" in cell or "？" in cell:
        raise _Miss(f"the decision {cell!r} is not accept, reject, undo, 接受, 拒绝 or 撤销")
    return _VERDICTS[word]


class _Finder:
    """The papers and keywords that a sheet names, also by ids that they had before a merge."""

    def __init__(self, store: Store, settings: Settings, rows: list[SheetRow]) -> None:
        self._settings = settings
        self._thesaurus = store.state("thesaurus") or {}
        self._papers = current_ids(store, "Paper", [cells["paper_id"] for _, cells in rows])
        self._keyword_ids = {cells.get("keyword_id", "") for _, cells in rows}
        self._names = {node["id"]: node["name"] or "" for node in store.nodes("Keyword", self._keyword_ids, ["name"])}

    def paper(self, cells: dict[str, str]) -> str:
        given = cells["paper_id"]
        if paper := self._papers.get(given):
            return paper
        raise _Miss(f"no paper has the id {given!r}" if given else "paper_id is empty")

    def keyword(self, cells: dict[str, str]) -> str:
        """The keyword's name. The id decides, because a spreadsheet leaves it alone."""
        given, typed = cells.get("keyword_id", ""), cells.get("keyword", "").removeprefix("'")
        if not given and not keyword_key(typed):
            raise _Miss("it names no keyword")
        if not given or keyword_id(keyword_key(typed)) == given:
            return typed
        name = self._names.get(given) or self._predicted_names.get(given)
        if name is None:
            raise _Miss(f"no keyword has the id {given!r}")
        if self.current_id(name) != self._id_of(typed) and not _MANGLED.fullmatch(typed):
            raise _Miss(f"keyword_id stands for {name!r}, not {typed!r}; empty keyword_id to decide on {typed!r}")
        return str(name)

    def current_id(self, name: str) -> str:
        if found := self._id_of(name):
            return found
        raise _Miss(f"the thesaurus stops the keyword {name!r}")

    def _id_of(self, name: str) -> str | None:
        key = self._thesaurus.get(keyword_key(name), keyword_key(name))
        return keyword_id(key) if key else None

    @cached_property
    def _predicted_names(self) -> dict[str, str]:
        """A keyword that was predicted below the threshold has no node, but a run knows its name."""
        names: dict[str, str] = {}
        for run_id in run_ids(self._settings):
            try:
                rows = open_run(self._settings, run_id).predictions()
            except RunError:
                continue
            rows = rows[rows["keyword_id"].isin(self._keyword_ids)]
            names.update(zip(rows["keyword_id"], rows["keyword"], strict=True))
        return names

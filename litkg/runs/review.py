"""Reads a review sheet of any kind of link, and turns its rows into decisions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from litkg.errors import InputError
from litkg.ingest.sync.decisions import Decision, PairDecision, pair_decisions, paper_decisions
from litkg.ingest.tables import read_columns
from litkg.model.kinds import KINDS
from litkg.model.links import PAPER, LinkKind
from litkg.runs.decided import pair_verdicts
from litkg.runs.journal import ReviewEntry, Verdict
from litkg.runs.sheet_nodes import Cells, EndFinder, Found, NodeIds, NoMatch
from litkg.runs.summaries import Reversal, Unmatched
from litkg.settings import Settings
from litkg.store import Store
from litkg.text.spelling import keyword_key

Link = tuple[str, str]  # the ids of its ends

# By `keyword_key`, which folds case, width, traditional characters and stray punctuation. None takes a decision back.
_VERDICTS = {
    **dict.fromkeys(["accept", "accepted", "接受"], True),
    **dict.fromkeys(["reject", "rejected", "拒绝"], False),
    **dict.fromkeys(["undo", "撤销"], None),
}


@dataclass(frozen=True)
class Sheet:
    kind: LinkKind
    rows: list[tuple[int, Cells]]  # with their numbers


class _Verdict(NamedTuple):
    start: Found
    end: Found
    accepted: bool | None


@dataclass
class Review:
    """What a sheet asks for. Rows are given by their numbers."""

    decisions: list[Decision] = field(default_factory=list)  # on papers' links
    pair_decisions: list[PairDecision] = field(default_factory=list)  # on links between keywords or institutions
    undecided: int = 0
    authors_own: list[int] = field(default_factory=list)
    unmatched: list[Unmatched] = field(default_factory=list)
    reversed: list[Reversal] = field(default_factory=list)
    changing: list[int] = field(default_factory=list)  # their decision is not the one that the graph holds
    entries: list[ReviewEntry] = field(default_factory=list)  # of those rows, for the journal

    def rows_not_stored(self) -> list[int]:
        return sorted([*self.changing, *(miss.row for miss in self.unmatched)])


def read_sheet(path: Path) -> Sheet:
    """The kind of link is told from the columns that hold values. Ids say more than names, which anyone may add."""
    rows = read_columns(path, ["decision"], [column for kind in KINDS for column in kind.columns])
    filled = {column for _, cells in rows for column, cell in cells.items() if cell}

    def fit(kind: LinkKind) -> tuple[bool, int]:
        starts = {kind.start.id} if kind.start is PAPER else {kind.start.id, kind.start.name}
        ends = {kind.end.id, *(kind.details or [kind.end.name])}
        return bool(filled & starts and filled & ends), len(filled & {kind.start.id, kind.end.id})

    kind = max(KINDS, key=fit)
    if rows and not fit(kind)[0]:
        raise InputError(
            f"{path}: no row names both ends of a link, such as a paper_id with a keyword_id or a keyword; "
            "use the sheet that `litkg predict` wrote"
        )
    return Sheet(kind, rows)


def match(store: Store, settings: Settings, sheet: Sheet) -> Review:
    """Match the sheet's rows to the graph, and compare them with the stored decisions. Nothing is written."""
    kind, ids = sheet.kind, NodeIds(store)
    decided = [(number, cells) for number, cells in sheet.rows if cells["decision"]]
    review = Review(undecided=len(sheet.rows) - len(decided))
    starts, ends = (EndFinder(store, settings, kind, end, [c for _, c in decided]) for end in (kind.start, kind.end))
    by_link: dict[Link, dict[int, _Verdict]] = defaultdict(dict)
    for number, cells in decided:
        try:
            verdict = _Verdict(accepted=_verdict(cells["decision"]), start=starts.find(cells), end=ends.find(cells))
            by_link[_link(kind, ids, verdict.start, verdict.end)][number] = verdict
        except NoMatch as miss:
            review.unmatched.append(Unmatched(row=number, reason=str(miss)))
    earlier, from_records = _stored(store, kind, ids, by_link), _from_records(store, kind, by_link)
    hierarchy = _Hierarchy(store, kind)
    # Acceptances come last, so that one sheet can turn a broader link round.
    for link, rows in sorted(by_link.items(), key=lambda item: any(each.accepted for each in item[1].values())):
        start, end, accepted = rows[min(rows)]
        try:
            if any(other.accepted != accepted for other in rows.values()):
                raise NoMatch(f"rows {min(rows)} to {max(rows)} hold different decisions on the same link")
            hierarchy.enter(start, end, accepted)
        except NoMatch as miss:
            review.unmatched += [Unmatched(row=number, reason=str(miss)) for number in rows]
            continue
        if kind.start is PAPER:
            name = end.id if kind.end.label == "Concept" else end.name
            review.decisions.append(Decision(start.id, name, accepted, kind.end.label))
        else:
            review.pair_decisions.append(PairDecision(kind.edge, start.name, end.name, accepted))
        if link in from_records and accepted is False:
            review.authors_own += rows
        if (was := earlier.get(link)) != accepted:
            review.changing += rows
            review.entries.append(_entry(kind, ids, start, end, accepted))
            if was is not None:
                review.reversed.append(Reversal.of(min(rows), f"{start.name} → {end.name}", was, accepted))
    review.unmatched.sort(key=lambda miss: miss.row)
    review.reversed.sort(key=lambda reversal: reversal.row)
    return review


def _entry(kind: LinkKind, ids: NodeIds, start: Found, end: Found, accepted: bool | None) -> ReviewEntry:
    one, other = (node.id if kind.start is PAPER else ids.own(kind.end.label, node.name) for node in (start, end))
    decision: Verdict | None = None if accepted is None else "accept" if accepted else "reject"
    return ReviewEntry(
        kind=kind.name, start=one, end=other, start_name=start.name, end_name=end.name, decision=decision, reviewer=""
    )


def _verdict(cell: str) -> bool | None:
    word = keyword_key(cell)
    if word not in _VERDICTS or "?" in cell or "？" in cell:
        raise NoMatch(f"the decision {cell!r} is not accept, reject, undo, 接受, 拒绝 or 撤销")
    return _VERDICTS[word]


def _link(kind: LinkKind, ids: NodeIds, start: Found, end: Found) -> Link:
    if kind.start is PAPER:
        return start.id, end.id
    link = _pair(kind, ids, start.name, end.name)
    if link[0] == link[1]:
        raise NoMatch(f"{start.name!r} and {end.name!r} are two spellings of one name")
    return link


def _pair(kind: LinkKind, ids: NodeIds, start: str, end: str) -> Link:
    """By the names' own ids, because accepting such a link may merge its two ends."""
    one, other = ids.own(kind.start.label, start), ids.own(kind.end.label, end)
    return (other, one) if kind.symmetric and other < one else (one, other)


def _stored(store: Store, kind: LinkKind, ids: NodeIds, links: Iterable[Link]) -> dict[Link, bool | None]:
    """The decisions that the graph holds on links of this kind."""
    if kind.start is not PAPER:
        return {_pair(kind, ids, d.start, d.end): d.accepted for d in pair_decisions(store) if d.edge == kind.edge}
    return {
        (d.paper, (d.name if d.label == "Concept" else ids.current(d.label, d.name)) or ""): d.accepted
        for d in paper_decisions(store, [paper for paper, _ in links])
    }


def _from_records(store: Store, kind: LinkKind, links: Iterable[Link]) -> set[Link]:
    """Those of the papers' links that their own records give. No review takes them away."""
    if kind.start is not PAPER:
        return set()
    near, far = kind.sides
    facts = store.edges(store.schema.edges[kind.edge].settled_by[0], **{f"{near}s": [paper for paper, _ in links]})
    return {(fact[near], fact[far]) for fact in facts if fact["source"] not in ("accepted", "indexer")}


class _Hierarchy:
    """Keeps accepted links that become edges between keywords, such as broader ones, free of cycles."""

    def __init__(self, store: Store, kind: LinkKind) -> None:
        self._store, self._kind = store, kind

    def enter(self, start: Found, end: Found, accepted: bool | None) -> None:
        if not self._kind.accepted_edge or self._kind.symmetric:
            return
        if not accepted:
            self._above[start.id].discard(end.id)
            return
        reached, frontier = set(), {end.id}
        while frontier:
            reached |= frontier
            frontier = {node for below in frontier for node in self._above[below]} - reached
        if start.id in reached:
            raise NoMatch(f"{end.name!r} is accepted as narrower than {start.name!r}; undo that first")
        self._above[start.id].add(end.id)

    @cached_property
    def _above(self) -> dict[str, set[str]]:
        above = defaultdict(set)
        for (start, end), accepted in pair_verdicts(self._store).get(self._kind.edge, {}).items():
            if accepted:
                above[start].add(end)
        return above

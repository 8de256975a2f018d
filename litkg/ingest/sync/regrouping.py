"""The papers that a change of records concerns, as they were and as they will be."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from litkg.errors import StoreError
from litkg.ingest.identity.grouping import Member, inherit_ids
from litkg.ingest.identity.papers import group_papers, paper_seed
from litkg.ingest.sync.entries import Entry, entry_from_row
from litkg.ingest.sync.provenance import Ledger, ledger_from_row
from litkg.store.backend import Row
from litkg.store.graph import Reader
from litkg.store.records import nodes_with


@dataclass(slots=True)
class Former:
    """A paper as it is stored. One that is kept only for its decisions has no entries."""

    ledger: Ledger
    row: Row  # of the ledger
    entries: list[Entry]


@dataclass(slots=True)
class Successor:
    """A paper as it will be."""

    id: str
    aliases: list[str]
    entries: list[Entry]
    formers: list[str]  # the papers that its records come from


@dataclass
class Regrouping:
    formers: dict[str, Former]
    successors: list[Successor]
    nodes: dict[str, Row]  # the Paper nodes that any of them has now


def regroup(
    reader: Reader,
    new: Sequence[Entry],
    dropped: Collection[str],
    touched: Collection[str],
    corrects: Mapping[str, str],
) -> Regrouping:
    """Group anew the records near the `new` and the `dropped` ones. Of unchanged papers, give the `touched`.

    `corrects` leads from new records to the stored ones whose papers they carry on.
    """
    named = [record for row in reader.nodes("LitkgLedger", touched) for record in ledger_from_row(row).records]
    stored = _neighbours(reader, new, [entry_from_row(row) for row in reader.nodes("LitkgRecord", [*dropped, *named])])
    entries = [*new, *(entry for entry in stored if entry.id not in dropped)]
    seeds = {entry.id: paper_seed(entry) for entry in entries}
    papers = {entry.id: entry.paper for entry in stored}
    carried_on = {new: papers[old] for new, old in corrects.items() if old in dropped and old in papers}
    sizes = Counter(entry.paper for entry in stored)

    def is_same(group: list[Entry]) -> bool:
        paper = group[0].paper
        return paper not in touched and sizes[paper] == len(group) and all(entry.paper == paper for entry in group)

    groups, same = [], set()
    for group in group_papers(entries, seeds):
        if is_same(group):
            same.add(group[0].paper)
        else:
            groups.append(group)
    had: dict[str, list[Entry]] = defaultdict(list)
    for entry in stored:
        if entry.paper not in same:
            had[entry.paper].append(entry)
    return _succeed(reader, groups, seeds, had, carried_on)


def _succeed(
    reader: Reader,
    groups: list[list[Entry]],
    seeds: dict[str, str],
    had: dict[str, list[Entry]],
    carried_on: dict[str, str],
) -> Regrouping:
    """Give the groups the ids of the stored papers that `had` their records."""
    ids = sorted({*had, *(seeds[entry.id] for group in groups for entry in group)})
    known = {
        row["id"]: Former(ledger_from_row(row), row, had.get(row["id"], [])) for row in reader.nodes("LitkgLedger", ids)
    }
    if lost := had.keys() - known.keys():
        raise StoreError(f"the LitkgLedger node of {min(lost)} has been deleted: restore the graph from a backup")
    # A paper that was taken out with its file has left its ledger if it had decisions, and takes it up again.
    waiting = {paper: paper for paper, former in known.items() if not former.ledger.records}
    members = [
        [Member(seeds[e.id], e.paper or carried_on.get(e.id) or waiting.get(seeds[e.id], "")) for e in group]
        for group in groups
    ]
    formers = {paper: known[paper] for paper in (*had, *(m.former for own in members for m in own)) if paper}
    aliases = {paper: former.ledger.aliases for paper, former in formers.items()}
    nodes = {node["id"]: node for node in reader.nodes("Paper", {*ids, *(a for own in aliases.values() for a in own)})}
    successors = [
        Successor(paper, sorted(others), group, sorted({m.former for m in own} - {""}))
        for (paper, *others), group, own in zip(
            inherit_ids(members, aliases, nodes, known), groups, members, strict=True
        )
    ]
    return Regrouping(formers, successors, nodes)


def _neighbours(reader: Reader, new: Iterable[Entry], stored: Iterable[Entry]) -> list[Entry]:
    """The `stored` entries, and all that titles and DOIs lead to from them or from the `new` ones."""
    found = {entry.id: entry for entry in stored}
    asked: dict[str, set[str]] = {"title_key": set(), "doi": {""}}
    properties = reader.schema.properties("LitkgRecord")
    latest = [*new, *found.values()]
    while latest:
        wanted = {"title_key": {e.title_key for e in latest}, "doi": {e.fields.doi for e in latest}}
        latest = []
        for name, values in wanted.items():
            for row in nodes_with(reader, "LitkgRecord", name, values - asked[name], properties):
                if row["id"] not in found:
                    latest.append(found.setdefault(row["id"], entry_from_row(row)))
            asked[name] |= values
    return list(found.values())

"""The WROTE links of a revision. Who an author is depends on other papers too, so they are made last."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from litkg.ingest.cleaning.authors import author_short_key
from litkg.ingest.identity.namesakes import Namesakes
from litkg.ingest.rules.authors import People, person_named
from litkg.ingest.sync.changes import Changes
from litkg.ingest.sync.entries import Fields
from litkg.ingest.sync.provenance import Ledger, Link, ledger_from_row
from litkg.store.graph import Reader


def _authors(ledger: Ledger) -> dict[str, str]:
    """Ids by the key of the name."""
    return {link.claims[0][1]["key"]: link.target for link in ledger.derived if link.edge == "WROTE"}


class Authorship:
    def __init__(self, reader: Reader, changes: Changes, people: People) -> None:
        self._reader, self._changes, self._people = reader, changes, people
        self._namesakes = Namesakes()
        self._origins: dict[str, dict[str, str]] = {}  # of the links, by paper and key

    def withdraw(self, ledger: Ledger) -> None:
        for key in _authors(ledger):
            self._namesakes.withdrawn[key].add(ledger.id)

    def mention(self, ledger: Ledger, fields: Fields, formers: Iterable[Ledger]) -> None:
        """Note the authors of a paper whose other links are made."""
        names: dict[str, str] = {}
        for written in fields.authors:
            key, name = person_named(written, fields, self._people)
            while key in names:  # two co-authors of one name
                key += "+"
            names[key] = name
        # The short key knows a deleted author again when a later record spells the name in full.
        origins = {key: author_short_key(name) for key, name in names.items()}
        if len(set(origins.values())) < len(origins):
            uses = Counter(origins.values())
            origins = {key: short if uses[short] == 1 else key for key, short in origins.items()}
        self._origins[ledger.id] = origins
        if deleted := {origin for edge, _, origin in ledger.deleted if edge == "WROTE"}:
            names = {key: name for key, name in names.items() if origins[key] not in deleted}
        earlier = {key: author for former in formers for key, author in _authors(former).items()}
        tops = [link.claims[-1][0] for link in ledger.derived if link.edge == "PUBLISHED"]
        self._namesakes.mention(ledger.id, names, tops, earlier)

    def link(self, ledgers: Mapping[str, Ledger]) -> None:
        """Add their authors to the ledgers of the papers that were mentioned."""
        moved: dict[str, dict[str, str]] = defaultdict(dict)
        for key, author, mentions in self._namesakes.settle(self._reader, self._changes):
            claims = ((author, {"key": key}),)
            for paper, _, _, former in mentions:
                if paper in ledgers:
                    ledgers[paper].derived.append(Link("WROTE", None, self._origins[paper][key], claims))
                elif author != former:
                    moved[paper][former] = author
        self._move(moved)

    def _move(self, moved: dict[str, dict[str, str]]) -> None:
        """Follow authors who have merged or split, on papers that are otherwise as they were."""
        present = {(edge["end"], edge["start"]) for edge in self._reader.edges("WROTE", ends=moved)}
        for row in self._reader.nodes("LitkgLedger", moved):
            ledger, authors = ledger_from_row(row), moved[row["id"]]
            for index, link in enumerate(ledger.derived):
                if author := authors.get(link.target):
                    ledger.derived[index] = link._replace(claims=((author, link.claims[0][1]),))
            for former, author in authors.items():
                if (ledger.id, former) in present:
                    self._changes.old_edges["WROTE"].append({"start": former, "end": ledger.id})
                    if (ledger.id, author) not in present:
                        self._changes.new_edges["WROTE"].append({"start": author, "end": ledger.id})
            self._changes.put("LitkgLedger", row, ledger.row())

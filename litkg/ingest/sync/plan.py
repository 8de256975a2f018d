"""Plans the nodes and edges that one batch of records adds and removes. Each batch is one transaction.

The graph follows from the records, the rules, the review decisions and the edits made in Cypher. A plan derives again
the papers that a change concerns, and lists how they differ from their ledgers.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from litkg.ingest.identity.papers import merge_fields, paper_seed
from litkg.ingest.sync.authorship import Authorship
from litkg.ingest.sync.changes import Changes, edge_row, far_label, keeping_edits
from litkg.ingest.sync.edits import Edges, edges_of, read_edges, with_edits, without_deleted
from litkg.ingest.sync.entries import Entry, Fields, entry_row
from litkg.ingest.sync.linking import Linker
from litkg.ingest.sync.provenance import Decision, Ledger
from litkg.ingest.sync.regrouping import Successor, regroup
from litkg.ingest.sync.votes import PropertyVotes
from litkg.store import Transaction
from litkg.store.backend import Row
from litkg.store.graph import Reader

_PROPERTIES = ("title", "abstract", "year", "date", "doi", "venue", "type")


@dataclass
class Request:
    add: Sequence[Entry] = ()
    drop: Collection[str] = ()  # record ids
    corrects: Mapping[str, str] = field(default_factory=dict)  # ids of records in `add` -> those that they correct
    refresh: Collection[str] = ()  # paper ids, as are `remove`
    remove: Collection[str] = ()
    decisions: Sequence[Decision] = ()
    restore: bool = False  # bring back removed papers that `add` has records of


@dataclass
class SyncOutcome:
    """Ids of papers, by what became of them."""

    created: set[str] = field(default_factory=set)
    updated: set[str] = field(default_factory=set)
    merged: set[str] = field(default_factory=set)
    deleted: set[str] = field(default_factory=set)
    left_out: set[str] = field(default_factory=set)  # they have records in `add`, but were removed
    held: set[str] = field(default_factory=set)  # merged or deleted, but the node stays for someone else's data

    def extend(self, later: "SyncOutcome") -> None:
        self.updated = (self.updated | later.updated - self.created) - later.merged - later.deleted
        self.merged |= later.merged - self.created
        self.deleted |= later.deleted - self.created
        self.created -= later.merged | later.deleted
        self.created |= later.created
        self.left_out |= later.left_out
        self.held |= later.held


def carry_out(tx: Transaction, linker: Linker, request: Request) -> SyncOutcome:
    """Plan a request and write it. Doing so twice changes nothing more."""
    plan = plan_sync(tx, linker, request)
    plan.changes.write(tx)
    outcome = plan.outcome
    outcome.held = {node["id"] for node in tx.nodes("Paper", outcome.merged | outcome.deleted, [])}
    return outcome


def plan_sync(reader: Reader, linker: Linker, request: Request) -> "SyncPlan":
    """Work out what a request changes, and write nothing."""
    plan = SyncPlan(reader, linker, request)
    plan.work_out()
    return plan


class SyncPlan:
    """The `changes` to the graph and the `outcome` for papers, which `work_out` fills in."""

    def __init__(self, reader: Reader, linker: Linker, request: Request) -> None:
        self.changes, self.outcome = Changes(), SyncOutcome()
        self._reader, self._linker, self._request = reader, linker, request
        self._tallies, self._authorship = PropertyVotes(), Authorship(reader, self.changes, linker.people)

    def work_out(self) -> None:
        reader, request = self._reader, self._request
        stored = reader.nodes("LitkgRecord", [entry.id for entry in request.add], ["paper"])
        known = {row["id"]: row["paper"] for row in stored}
        absent = set(known.values()) - {node["id"] for node in reader.nodes("Paper", known.values(), [])}
        self._restored = set(known.values()) if request.restore else set()
        self.outcome.left_out = absent - self._restored
        new = list({entry.id: entry for entry in request.add if entry.id not in known}.values())
        touched = {*request.refresh, *request.remove, *self._restored, *(d.paper for d in request.decisions)}
        papers = regroup(reader, new, set(request.drop), touched, request.corrects)
        self._formers, self._nodes = papers.formers, papers.nodes
        self._edges = read_edges(reader, self._nodes)
        self._owners = {old: paper.id for paper in papers.successors for old in (paper.id, *paper.aliases)}
        self._edited = self._review_formers()

        ledgers = {paper.id: self._derive(paper) for paper in papers.successors}
        self._authorship.link(ledgers)
        for ledger in ledgers.values():
            self._put_links(ledger)
        for paper in sorted(self._formers.keys() - ledgers.keys()):
            self._retire(paper)
        self._tallies.settle(reader, self.changes)
        self.changes.removed["LitkgRecord"] += request.drop

    def _review_formers(self) -> dict[str, Ledger]:
        """The stored ledgers, with what people have done since: edits in Cypher, removals and decisions."""
        edited = {}
        for paper, former in self._formers.items():
            ledger = former.ledger
            if paper in self._nodes and not ledger.removed:
                edited[paper] = with_edits(self._reader, ledger, self._edges[paper])
            else:
                edited[paper] = Ledger(paper, decisions=ledger.decisions, removed=bool(ledger.records))
            self._authorship.withdraw(ledger)
        for paper in edited.keys() & self._request.remove:
            edited[paper].removed = True
        for decision in self._request.decisions:
            if decision.paper in edited:
                self._linker.decide(edited[decision.paper], decision)
        return edited

    def _inherit(self, paper: Successor, formers: list[Ledger]) -> Ledger:
        """A new ledger with what people did to the papers that this one comes from. A decision follows its id."""
        ledger = Ledger(paper.id, sorted(entry.id for entry in paper.entries), paper.aliases)
        for former in formers:
            heir = self._owners[former.id]
            ledger.decisions += [d for d in former.decisions if self._owners.get(d.paper, heir) == paper.id]
            if heir == paper.id:
                added = [*ledger.added, *map(self._linker.of_added, former.added)]
                ledger.added = list({link[:3]: link for link in added}.values())
            ledger.deleted = list(dict.fromkeys(ledger.deleted + former.deleted))
        return ledger

    def _derive(self, paper: Successor) -> Ledger:
        """Put the paper's node and records, and give its ledger, as yet without authors."""
        formers = [self._edited[former] for former in paper.formers]
        ledger = self._inherit(paper, formers)
        for entry in paper.entries:
            if not entry.paper:
                self.changes.new_nodes["LitkgRecord"].append(entry_row(entry, paper.id))
            elif entry.paper != paper.id:
                self.changes.updates["LitkgRecord"].append({"id": entry.id, "paper": paper.id})
        if formers and all(former.removed for former in formers):
            offered = not all(entry.paper for entry in paper.entries)
            if not (self._request.restore and (offered or paper.id in self._restored)):
                self.outcome.left_out.update([paper.id] if offered else [])
                return Ledger(paper.id, ledger.records, paper.aliases, decisions=ledger.decisions, removed=True)

        fields = merge_fields([entry.fields for entry in paper.entries])
        self._put_paper(paper, fields)
        ledger.derived = self._linker.of_fields(fields)
        if ledger.decisions:
            ledger.derived += self._linker.of_decisions(ledger.decisions)
        if ledger.deleted:
            ledger.derived = without_deleted(ledger)
        self._authorship.mention(ledger, fields, formers)
        return ledger

    def _put_paper(self, paper: Successor, fields: Fields) -> None:
        stored, former = self._nodes.get(paper.id), self._formers.get(paper.id)
        before = _properties(merge_fields([e.fields for e in former.entries])) if former and former.entries else {}
        if stored and stored["authors"] is None:  # format 1 had no such property, so its absence is no edit
            before.pop("authors", None)
        row = keeping_edits(stored, before, _properties(fields)) | {"id": paper.id, "aliases": paper.aliases or None}
        if self.changes.put("Paper", stored, row):
            (self.outcome.updated if stored else self.outcome.created).add(paper.id)

    def _put_links(self, ledger: Ledger) -> None:
        """Put a ledger, its edges and its claims."""
        paper, former = ledger.id, self._formers.get(ledger.id)
        if ledger.records or ledger.decisions:
            self.changes.put("LitkgLedger", former.row if former else None, ledger.row())
        else:
            self.changes.removed["LitkgLedger"].append(paper)
        before = former.ledger.links if former else []
        if before and paper not in self._nodes:  # deleted in Cypher, perhaps with the nodes that it was linked to
            self._tallies.exchange(before, [])
            before = []
        self._tallies.exchange(before, ledger.links)
        gone = ledger.removed or not ledger.records
        changed = self._put_edges(paper, edges_of(ledger.links), gone)
        if paper not in self._nodes:
            return
        if self._owners.get(paper, paper) != paper:
            self.changes.unclaimed["Paper"].append(paper)
            self.outcome.merged.add(paper)
        elif gone:
            self.changes.removed["Paper"].append(paper)
            self.outcome.deleted.add(paper)
        elif changed:
            self.outcome.updated.add(paper)

    def _retire(self, paper: str) -> None:
        """A paper that has lost its last record, or has been merged into another, which has its decisions now."""
        decisions = [] if paper in self._owners else self._edited[paper].decisions
        # Decisions wait under the id that the records would give the paper again, which a correction has changed.
        seeds = sorted(map(paper_seed, self._formers[paper].entries)) if decisions else []
        if (
            seeds
            and paper not in seeds
            and not (seeds[0] in self._owners or self._reader.nodes("LitkgLedger", seeds[:1]))
        ):
            moved = [decision._replace(paper=seeds[0]) for decision in decisions]
            self.changes.put("LitkgLedger", None, Ledger(seeds[0], decisions=moved).row())
            decisions = []
        self._put_links(Ledger(paper, decisions=decisions))

    def _put_edges(self, paper: str, wanted: Edges, gone: bool) -> bool:
        """Return whether any fact changes."""
        changed, schema = False, self._reader.schema
        present = self._edges.get(paper, {})
        for (kind, node), source in present.items():
            if schema.edges[kind].predicted:
                settled = any((fact, node) in wanted for fact in schema.edges[kind].settled_by)
                if gone or self._linker.is_retired(node) or settled:
                    self.changes.old_edges[kind].append(edge_row(schema, kind, paper, node))
                    self._tallies.loosened[far_label(schema, kind)].add(node)
            elif (kind, node) not in wanted or wanted[kind, node] != source:
                self.changes.old_edges[kind].append(edge_row(schema, kind, paper, node))
                changed = True
        for edge, source in wanted.items():
            if edge not in present or present[edge] != source:
                kind, node = edge
                row = edge_row(schema, kind, paper, node)
                self.changes.new_edges[kind].append(row | {"source": source} if schema.edges[kind].properties else row)
                changed = True
        return changed


def _properties(fields: Fields) -> Row:
    return {name: getattr(fields, name) or None for name in _PROPERTIES} | {
        "authors": "; ".join(fields.authors) or None
    }

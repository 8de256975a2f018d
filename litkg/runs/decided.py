"""Tells which of a run's links still stand. A run is fixed, while papers, rules and decisions change the graph."""

import json

import pandas as pd

from litkg.facts import among
from litkg.ingest.sync.decisions import pair_decisions
from litkg.model.kinds import KINDS
from litkg.model.links import LinkKind
from litkg.runs.sheet_nodes import NodeIds
from litkg.settings import Settings
from litkg.store import Store
from litkg.text.spelling import keyword_id, make_id

Verdicts = dict[str, dict[tuple[str, str], bool]]


def pair_verdicts(store: Store) -> Verdicts:
    """By edge type: the ids that the ends of each reviewed link have today, and whether it was accepted."""
    verdicts: Verdicts = {}
    ids = NodeIds(store)
    for decision in pair_decisions(store):
        label = store.schema.edges[decision.edge].start
        start, end = ids.current(label, decision.start), ids.current(label, decision.end)
        if start and end and start != end:
            verdicts.setdefault(decision.edge, {})[start, end] = bool(decision.accepted)
    return verdicts


def link_settings(settings: Settings, verdicts: Verdicts) -> str:
    """A digest of all that changes a run's links, beside the facts and the trained models."""
    decisions = sorted((edge, *pair, accepted) for edge, pairs in verdicts.items() for pair, accepted in pairs.items())
    options = settings.model_dump(mode="json", include={"synonyms", "topics"})
    return make_id("", json.dumps([[kind.name for kind in KINDS], options, decisions], sort_keys=True))


class DecidedLinks:
    """What the graph holds and what people have decided, read once by `DecidedLinks.read`."""

    def __init__(self, store: Store, tables: dict[str, pd.DataFrame], verdicts: Verdicts, retired: list[str]) -> None:
        self.verdicts = verdicts
        self._edges, self._tables, self._retired = store.schema.edges, tables, retired

    @classmethod
    def read(cls, store: Store) -> "DecidedLinks":
        labels = {end.label for kind in KINDS for end in (kind.start, kind.end)} - {"Keyword"}
        edges = {fact for kind in KINDS for fact in store.schema.edges[kind.edge].settled_by}
        tables = store.tables(dict.fromkeys(labels, ()), dict.fromkeys(edges, ()))
        retired = [keyword_id(key) for key, target in (store.state("thesaurus") or {}).items() if target != key]
        return cls(store, tables, pair_verdicts(store), retired)

    def nodes(self, label: str) -> "pd.Series[str]":
        """The ids of the nodes that links may join. A keyword counts while a paper has it."""
        return self._tables["HAS_KEYWORD"]["end"] if label == "Keyword" else self._tables[label]["id"]

    def decided_keywords(self) -> "pd.Series[str]":
        """The ids of the keywords that a paper has, or that were rejected for one."""
        return pd.concat([self._tables[edge] for edge in ("HAS_KEYWORD", "REJECTED_KEYWORD")])["end"]

    def still_open(self, kind: LinkKind, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows less those that are now facts or were decided, and those whose nodes were removed or merged."""
        starts, ends = rows[kind.start.id].astype(str), rows[kind.end.id].astype(str)
        end_stands = among(ends, self.nodes(kind.end.label))
        if "known" in rows:  # a new phrase needs no node yet
            end_stands |= ~rows["known"].astype(bool)
        stands = among(starts, self.nodes(kind.start.label)) & end_stands
        stands &= ~(starts.isin(self._retired) | ends.isin(self._retired))
        facts, (near, far) = (self._tables[edge] for edge in self._edges[kind.edge].settled_by), kind.sides
        settled = [edges[near] + edges[far] for edges in facts]
        for start, end in self.verdicts.get(kind.edge, ()):
            settled.append(pd.Series([start + end, *[end + start] * kind.symmetric], dtype=str))
        return rows[stands & ~among(starts + ends, pd.concat(settled))] if settled else rows[stands]

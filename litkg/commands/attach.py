"""Proposing the settings for a Neo4j graph that someone already has, and taking litkg out of it again."""

import json
import shutil
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from litkg.attached.additions import ADDED_EDGES
from litkg.attached.proposal import propose
from litkg.attached.reading import OwnersGraph, check_mapping, read_owners_graph
from litkg.errors import InputError
from litkg.ingest.sync.decisions import pair_decisions, paper_decisions
from litkg.model.kinds import AFFILIATIONS, CLASSES, KEYWORDS, KINDS
from litkg.runs.deciding import apply_pending
from litkg.sheets import write_sheet
from litkg.store import Store
from litkg.store.home import forget
from litkg.store.schema import OWN_LABELS
from litkg.summary import Summary

if TYPE_CHECKING:
    from litkg.library import Library

_BATCH, _SAMPLES = 20_000, 3


class AttachSummary(Summary):
    """Its text is the section for litkg.toml, with what each line finds as a comment."""

    existing: dict[str, Any]
    counts: dict[str, int]  # by key: the papers, and the papers that have each kind of neighbour
    samples: dict[str, list[str]]

    def lines(self) -> list[str]:
        def toml(value: Any) -> str:
            if isinstance(value, dict):
                return "{ " + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + " }"
            return json.dumps(value, ensure_ascii=False)

        lines = ["[existing]"]
        for key, value in self.existing.items():
            if key in self.counts:
                found = f"{self.counts[key]:,} papers" + " have some" * (key != "paper")
                lines.append(f"# {found}" + "".join(f" | {toml(text)}" for text in self.samples[key]))
            lines.append(f"{key} = {toml(value)}")
        return lines

    def text(self) -> str:
        return "\n".join([f"# {self.store}", *self.lines()])


class DetachSummary(Summary):
    edges: int
    nodes: int
    kept_nodes: int  # that litkg made, and that the owner's edges now lead to
    decisions: list[Path]

    def lines(self) -> list[str]:
        lines = [f"Took out litkg's {self.edges:,} edges and {self.nodes:,} nodes, and its constraints."]
        if self.kept_nodes:
            lines.append(f"Kept {self.kept_nodes:,} nodes that litkg made, because your own edges lead to them.")
        return lines + [f"Saved decisions, which `litkg review` takes back: {path}" for path in self.decisions]


def attach(library: "Library") -> AttachSummary:
    """Propose `[existing]` for the Neo4j database, or check the one that the settings have. Nothing is written."""
    if not library.settings.neo4j_uri:
        raise InputError("`litkg attach` works on Neo4j: set NEO4J_URI and NEO4J_PASSWORD")
    store = library.database()
    graph = library.settings.existing or propose(store.query)
    check_mapping(store.query, graph)
    owners = read_owners_graph(store.query, graph)
    counts = {"paper": len(owners.elements)} | {key: sum(map(bool, own)) for key, own in owners.neighbours.items()}
    existing = graph.model_dump(by_alias=True, exclude_defaults=True)
    return AttachSummary(store=store.name, existing=existing, counts=counts, samples=_samples(owners))


def _samples(owners: OwnersGraph) -> dict[str, list[str]]:
    papers = zip(owners.values["key"][:_SAMPLES], owners.values["title"], strict=False)
    samples = {"paper": [f"{key}: {title[:40]}" for key, title in papers], "citation": []}
    for key, names in owners.names.items():
        lists = [own for own in owners.neighbours[key] if own][:_SAMPLES]
        samples[key] = ["; ".join(names.get(node, "") for node in own)[:40] for own in lists]
    return samples


def detach(library: "Library", save: Path | str | None = None) -> DetachSummary:
    """Take all that litkg added out of an attached graph. Decisions go into the folder `save` first, or the home."""
    settings = library.settings
    if not settings.existing:
        raise InputError("`litkg detach` is for a graph that [existing] in litkg.toml describes")
    folder = Path(save or settings.home / f"decisions-{datetime.now():%Y%m%d-%H%M%S}")
    with library.store(write=True) as store:
        apply_pending(store, settings)
        sheets = {folder / f"{name}.csv": rows for name, rows in _decision_sheets(store) if len(rows)}
        if taken := [path for path in sheets if path.exists()]:
            raise InputError(f"{taken[0]} exists: give --save another folder")
        for path, rows in sheets.items():
            write_sheet(rows, path)
        # Each step can be repeated, and the graph's own state goes last, so a detach that is killed can be run again.
        _delete(store, "MATCH (x:LitkgState {id: 'lks_seen'})")
        edges = sum(_delete(store, f"MATCH ()-[x:{name}]->() WHERE x.litkg") for name in ADDED_EDGES)
        own, nodes = "|".join(OWN_LABELS.values()), _delete(store, "MATCH (x:LitkgLedger)")
        nodes += _delete(store, f"MATCH (x:{own}) WHERE NOT EXISTS {{ (x)--() }}")
        release = f"MATCH (x:{own}) REMOVE x:{':'.join(OWN_LABELS.values())}, x.litkg_id RETURN count(x) AS n"
        kept = store.write(lambda tx: tx.read(release))[0]["n"]
        for name in ("search", "queries"):
            shutil.rmtree(settings.home / name, ignore_errors=True)
        forget(settings)
    store.backend.take_down()
    return DetachSummary(store=store.name, edges=edges, nodes=nodes, kept_nodes=kept, decisions=list(sheets))


def _delete(store: Store, match: str) -> int:
    cypher, total = f"{match} WITH x LIMIT {_BATCH} DELETE x RETURN count(*) AS n", 0
    while count := store.write(lambda tx: tx.read(cypher)[0]["n"]):
        total += count
    return total


def _decision_sheets(store: Store) -> Iterator[tuple[str, pd.DataFrame]]:
    words = {True: "accept", False: "reject"}
    on_papers = paper_decisions(store, [row["id"] for row in store.nodes("LitkgLedger", None, [])])
    for kind, end in ((KEYWORDS, KEYWORDS.end.name), (CLASSES, CLASSES.end.id), (AFFILIATIONS, AFFILIATIONS.end.name)):
        rows = [(d.paper, d.name, words[bool(d.accepted)]) for d in on_papers if d.label == kind.end.label]
        yield kind.name, pd.DataFrame(rows, columns=[kind.start.id, end, "decision"])
    for pairs in KINDS:
        rows = [(d.start, d.end, words[bool(d.accepted)]) for d in pair_decisions(store) if d.edge == pairs.edge]
        yield pairs.name, pd.DataFrame(rows, columns=[pairs.start.name, pairs.end.name, "decision"])

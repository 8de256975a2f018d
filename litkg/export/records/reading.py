"""Reads papers from the graph for the writers, a batch at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import orjson

from litkg.export.records.paper import PaperRecord
from litkg.ingest.details import merge_details, read_details
from litkg.ingest.identity.papers import merge_fields
from litkg.ingest.rules.stored import stored_rules
from litkg.ingest.sync.batching import transactions
from litkg.ingest.sync.entries import Fields
from litkg.ingest.sync.linking import Linker
from litkg.ingest.sync.sources import stored_entries
from litkg.store import Store
from litkg.store.backend import Row

_TEXTS = ("title", "abstract", "date", "doi", "venue", "type")


def paper_records(store: Store, papers: Sequence[str], predicted: bool) -> Iterator[PaperRecord]:
    """The papers with these ids, in this order. Rules, decisions and edits in Cypher have been applied to them."""
    linker = Linker(stored_rules(store))
    tables = store.tables({"Keyword": ["name"], "Institution": ["name"], "Concept": ["code", "name"]}, {})
    concepts = tables["Concept"]
    tables["Concept"] = concepts.assign(name=concepts["code"].fillna(concepts["name"]))
    names = {n: name for rows in tables.values() for n, name in zip(rows["id"], rows["name"].fillna(""), strict=True)}
    for batch in transactions(store, papers):
        nodes = {node["id"]: node for node in store.nodes("Paper", batch, [*_TEXTS, "year", "authors"])}
        records = [r for row in store.nodes("LitkgLedger", batch, ["records"]) for r in orjson.loads(row["records"])]
        entries = defaultdict(list)
        for entry in stored_entries(store, records):
            entries[entry.paper].append(entry)
        links = _links(store, batch, predicted)
        for paper in filter(nodes.__contains__, batch):
            own = sorted(entries[paper], key=lambda entry: -len(entry.raw_json))
            bare = Fields("", authors=tuple(filter(None, (nodes[paper]["authors"] or "").split("; "))))
            given = merge_fields([entry.fields for entry in own]) if own else bare
            yield PaperRecord(
                paper,
                _as_in_graph(given, nodes[paper], links[paper], names, linker),
                merge_details(read_details(orjson.loads(entry.raw_json)) for entry in own),
                [names[keyword] for keyword in links[paper]["predicted"]],
            )


def _links(store: Store, papers: Sequence[str], predicted: bool) -> dict[str, dict[str, list[str]]]:
    """For each paper and field, the ids of the nodes that it is linked to."""
    links: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for edge in store.edges("HAS_KEYWORD", starts=papers):
        links[edge["start"]]["index_terms" if edge["source"] == "indexer" else "keywords"].append(edge["end"])
    for edge in store.edges("INSTANCE_OF", starts=papers):
        links[edge["start"]]["classes"].append(edge["end"])
    for edge in store.edges("PUBLISHED", ends=papers):
        links[edge["end"]]["affiliations"].append(edge["start"])
    guesses = store.edges("PREDICTED_KEYWORD", starts=papers) if predicted else []
    for edge in sorted(guesses, key=lambda edge: (-(edge["probability"] or 0), edge["end"])):
        links[edge["start"]]["predicted"].append(edge["end"])
    return links


def _as_in_graph(
    given: Fields, node: Row, links: dict[str, list[str]], names: dict[str, str], linker: Linker
) -> Fields:
    """Lists keep the records' order. An address stays as it was written, unless a rule has renamed its institution."""
    lists = {}
    for field, make in linker.makers:
        linked, found = set(links[field]), {}
        for text in getattr(given, field):
            if (link := make(text)) and link.target in linked:
                as_written = field == "affiliations" and link.origin == link.target
                found[text if as_written else names[link.target]] = link.target
        added = sorted(names[other] for other in linked.difference(found.values()))
        lists[field] = [*found, *added]
    texts = {name: " ".join(str(node[name] or "").split()) for name in _TEXTS}
    return given._replace(year=node["year"], **texts, **lists)  # type: ignore[arg-type]

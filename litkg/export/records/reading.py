"""Reads papers from the graph for the writers, a batch at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import orjson

from litkg.export.records.paper import PaperRecord
from litkg.ingest.details import merge_details, read_details
from litkg.ingest.identity.papers import merge_fields
from litkg.ingest.rules.stored import stored_rules
from litkg.ingest.sync.batching import SIZES, batches
from litkg.ingest.sync.entries import Fields, entry_from_row
from litkg.ingest.sync.linking import Linker
from litkg.ingest.sync.provenance import Link
from litkg.store import Store
from litkg.store.records import records_of_papers

_TEXTS = ("title", "abstract", "date", "doi", "venue", "type")


def paper_records(store: Store, papers: list[str], predicted: bool) -> Iterator[PaperRecord]:
    """The papers with these ids, in this order. Rules, decisions and edits in Cypher have been applied to them."""
    linker = Linker(stored_rules(store))
    tables = store.tables({"Keyword": ["name"], "Institution": ["name"], "Concept": ["code", "name"]}, {})
    concepts = tables["Concept"]
    tables["Concept"] = concepts.assign(name=concepts["code"].fillna(concepts["name"]))
    names: dict[str, str] = {}
    for rows in tables.values():
        names.update(zip(rows["id"].tolist(), rows["name"].fillna("").tolist(), strict=True))
    for batch in batches(papers, SIZES[store.kind]):
        batch = type(papers)(batch)
        nodes = {node["id"]: node for node in store.nodes("Paper", batch, [*_TEXTS, "year", "authors"])}
        entries = defaultdict(list)
        for entry in map(entry_from_row, records_of_papers(store, batch)):
            entries[entry.paper].append(entry)
        links = _links(store, batch, predicted)
        for paper in filter(nodes.__contains__, batch):
            node, own = nodes[paper], sorted(entries[paper], key=lambda entry: (-len(entry.raw_json), entry.id))
            if own:
                given = merge_fields([entry.fields for entry in own])
            else:
                given = Fields("", authors=tuple(filter(None, (node["authors"] or "").split("; "))))
            lists = {
                field: _as_linked(getattr(given, field), links[field].get(paper, ()), names, make)
                for field, make in linker.makers
            }
            texts = {name: _one_line(node[name]) for name in _TEXTS}
            yield PaperRecord(
                paper,
                Fields(year=node["year"], authors=given.authors, **texts, **lists),  # type: ignore[arg-type]
                merge_details(read_details(orjson.loads(entry.raw_json)) for entry in own),
                [names[keyword] for keyword in links["predicted"].get(paper, ())],
            )


def _links(store: Store, papers: list[str], predicted: bool) -> dict[str, dict[str, list[str]]]:
    """For each field and paper, the ids of the nodes that it is linked to."""
    links: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for edge in store.edges("HAS_KEYWORD", starts=papers):
        links["index_terms" if edge["source"] == "indexer" else "keywords"][edge["start"]].append(edge["end"])
    for edge in store.edges("INSTANCE_OF", starts=papers):
        links["classes"][edge["start"]].append(edge["end"])
    for edge in store.edges("PUBLISHED", ends=papers):
        links["affiliations"][edge["end"]].append(edge["start"])
    guesses = store.edges("PREDICTED_KEYWORD", starts=papers) if predicted else []
    for edge in sorted(guesses, key=lambda edge: (-(edge["probability"] or 0), edge["end"])):
        links["predicted"][edge["start"]].append(edge["end"])
    return links


def _as_linked(
    given: Sequence[str], linked: Sequence[str], names: dict[str, str], make: Callable[[str], Link | None]
) -> list[str]:
    """The linked nodes in the records' order. An address stays as written, unless a rule renamed its institution."""
    if not linked:
        return []
    by_name, found = {names[node]: node for node in linked}, {}
    for text in given:
        if text in by_name:
            found[text] = by_name[text]
        elif (link := make(text)) and link.target in linked:
            as_written = link.edge == "PUBLISHED" and link.origin == link.target
            found[text if as_written else names[link.target]] = link.target
    return [*found, *sorted(names[node] for node in set(linked).difference(found.values()))]


def _one_line(value: object) -> str:
    text = str(value or "")
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())

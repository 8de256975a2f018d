"""Turns accepted and proposed synonyms into the lines of a VOSviewer thesaurus."""

import json

from litkg.ingest.sync.decisions import pair_decisions
from litkg.model.kinds import SYNONYMS
from litkg.runs.sheet_nodes import NodeIds
from litkg.store import Store


def thesaurus_lines(store: Store) -> tuple[dict[str, str], dict[str, str]]:
    """The replacement of each label: first from accepted links, then from the graph's predicted ones.

    VOSviewer compares labels in lower case and follows no chains. So every spelling that the records have gets a line
    of its own, which leads straight to the final name.
    """
    centres = {edge["start"]: edge["end"] for edge in store.edges(SYNONYMS.edge)}
    ids = NodeIds(store)
    reviewed = [d for d in pair_decisions(store) if d.edge == SYNONYMS.edge and d.accepted]
    merged = {name: ids.current("Keyword", name) or "" for d in reviewed for name in (d.start, d.end)}
    merged = {name: node for name, node in merged.items() if node != ids.own("Keyword", name)}
    wanted = {*centres, *centres.values(), *merged.values()}
    nodes = {node["id"]: node for node in store.nodes("Keyword", wanted, ["name", "tally"])}

    def lines(node_by_spelling: dict[str, str]) -> dict[str, str]:
        pairs = (
            (_label(spelling), _label(nodes[centres.get(node, node)]["name"]))
            for spelling, node in node_by_spelling.items()
            if node in nodes
        )
        return {label: target for label, target in pairs if label != target}

    spellings = {
        spelling: node["id"]
        for node in nodes.values()
        for spelling in (node["name"], *json.loads(node["tally"] or "{}").get("name", ()))
    }
    return lines(merged), lines(spellings)


def _label(name: str) -> str:
    return " ".join(name.lower().split())

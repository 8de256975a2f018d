"""The graph as GraphML, for Gephi and its kind. Predicted edges are marked, and weigh their probability or score."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from lxml import etree

from litkg.facts import Facts, among
from litkg.files import replacing
from litkg.model.kinds import KINDS
from litkg.model.links import PAPER
from litkg.store import Store

Tables = dict[str, pd.DataFrame]

_NODE_FIELDS = {"label": "string", "node_type": "string", "year": "int"}
_NODE_FIELDS |= dict.fromkeys(["venue", "code", "region", "kind"], "string")
_EDGE_FIELDS = {"edge_type": "string", "predicted": "boolean", "weight": "double", "why": "string"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def graph_tables(store: Store, facts: Facts) -> tuple[Tables, Tables]:
    """The nodes and edges of these facts, and the predicted links of their papers and between their nodes."""
    predicted = {kind.edge: [kind.strength, "why"] for kind in KINDS}
    accepted = {kind.accepted_edge: () for kind in KINDS if kind.accepted_edge}
    stored = store.tables(
        {
            "Institution": ["name", "region", "kind"],
            "Author": ["name"],
            "Keyword": ["name"],
            "Concept": ["code", "name"],
        },
        predicted | accepted,
    )
    fact_edges = ("has_keyword", "published", "wrote", "instance_of", "subclass_of", "part_of")
    edges = {name.upper(): getattr(facts, name).iloc[:, :2].set_axis(["start", "end"], axis=1) for name in fact_edges}
    for kind in KINDS:
        rows = stored[kind.edge].rename(columns={kind.strength: "weight"})
        if kind.start is PAPER:
            edges[kind.edge] = rows[among(rows[kind.sides[0]], facts.papers["id"])].sort_values(["start", "end"])
        stored[kind.edge] = rows
    linked = pd.concat([table[end] for table in edges.values() for end in ("start", "end")])
    for edge in (edge for edge in (*predicted, *accepted) if edge not in edges):
        rows = stored[edge]
        edges[edge] = rows[among(rows["start"], linked) & among(rows["end"], linked)].sort_values(["start", "end"])
    nodes = {"Paper": facts.papers}
    for label in ("Institution", "Author", "Keyword", "Concept"):
        nodes[label] = stored[label][among(stored[label]["id"], linked)].sort_values("id")
    return {label: table.rename(columns={"title": "label", "name": "label"}) for label, table in nodes.items()}, edges


def write_graphml(nodes: Tables, edges: Tables, path: Path) -> None:
    """Node tables by label have `id` and `label`. Edge tables have `start`, `end` and, if predicted, `weight`."""
    with replacing(path) as draft, draft.open("wb") as file, etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns"):
            for owner, fields in (("node", _NODE_FIELDS), ("edge", _EDGE_FIELDS)):
                for name, kind in fields.items():
                    xml.write(
                        "\n", etree.Element("key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
                    )
            with xml.element("graph", edgedefault="directed"):
                for label, table in nodes.items():
                    for element in _elements("node", table.assign(node_type=label), {"id": "id"}, _NODE_FIELDS):
                        xml.write("\n", element)
                for kind, table in edges.items():
                    predicted = "weight" in table
                    marked = table.assign(
                        edge_type=kind, predicted=str(predicted).lower(), weight=table.get("weight", 1.0)
                    )
                    for element in _elements("edge", marked, {"source": "start", "target": "end"}, _EDGE_FIELDS):
                        xml.write("\n", element)


def _elements(tag: str, table: pd.DataFrame, attributes: dict[str, str], fields: dict[str, str]) -> Iterator[Any]:
    names = [name for name in fields if name in table]
    texts = table[[*attributes.values(), *names]].astype("str").fillna("")
    for row in zip(*(column.tolist() for _, column in texts.items()), strict=True):
        element = etree.Element(tag, dict(zip(attributes, row, strict=False)))
        for name, text in zip(names, row[len(attributes) :], strict=True):
            if text:
                etree.SubElement(element, "data", key=name).text = _NOT_XML.sub(" ", text)
        yield element

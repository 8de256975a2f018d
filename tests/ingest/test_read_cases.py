"""Invented records in the layouts of real exports, each with the graph that it must give."""

import re
import tomllib
from pathlib import Path

import pytest

from litkg import Library

FOLDER = Path(__file__).parents[1] / "cases"
CASES = tomllib.loads((FOLDER / "expected.toml").read_text(encoding="utf-8"))
OF_PAPER = {
    "keywords": "(p:Paper)-[e:HAS_KEYWORD]->(n:Keyword) WHERE e.source = 'author'",
    "authors": "(p:Paper)<-[:WROTE]-(n:Author)",
}
IN_GRAPH = OF_PAPER | {"institutions": "(n:Institution)", "classes": "(n:Concept)"}


def key(name):
    return re.sub(r"[\W_]", "", name).casefold()


def assert_names(found, wanted):
    if isinstance(wanted, int):
        assert len(found) == wanted, found
    else:
        assert set(map(key, found)) == set(map(key, wanted))


@pytest.mark.parametrize("name", CASES)
def test_a_case_gives_its_graph(name, embedded_settings):
    expected = CASES[name]
    with Library(embedded_settings) as library:
        assert library.ingest(FOLDER / name).rejected == expected.get("rejected", 0)

        def names(kind):
            return [
                row["name"]
                for row in library.query(f"MATCH {IN_GRAPH[kind]} RETURN DISTINCT n.id, n.name AS name").rows
            ]

        papers = {key(row["p"]["title"]): row["p"] for row in library.query("MATCH (p:Paper) RETURN p").rows}
        if "papers" in expected:
            assert library.status().counts["Paper"] == expected["papers"]
        for kind in IN_GRAPH.keys() & expected.keys():
            assert_names(names(kind), expected[kind])
        for kind, samples in expected.get("has", {}).items():
            assert set(map(key, samples)) <= set(map(key, names(kind)))
        for kind, samples in expected.get("lacks", {}).items():
            assert set(map(key, samples)).isdisjoint(map(key, names(kind)))
        wanted = dict(expected.get("paper", {}))
        paper = papers[key(wanted.pop("title"))] if wanted else {}
        for field, value in wanted.items():
            if field in OF_PAPER:
                rows = library.query(f"MATCH {OF_PAPER[field]} RETURN p.id AS id, n.name AS name").rows
                assert_names([row["name"] for row in rows if row["id"] == paper["id"]], value)
            else:
                assert paper.get(field) == value

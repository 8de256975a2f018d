"""Reads the owner's papers with their neighbours, and checks that the settings describe the graph."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from litkg.errors import InputError
from litkg.existing import ExistingGraph, Neighbours, path_cypher, quoted
from litkg.ingest.cleaning.lists import MARKS, choose_mark, is_list, sure_items
from litkg.settings import settings_file
from litkg.store.backend import Execute

_PAGE = 8_000  # nodes; it bounds the server's memory
PAPER_PROPERTIES = ("key", "title", "abstract", "year", "venue", "doi")
# A keyword that litkg made under the owner's label is the owner's once it has an edge of theirs.
_OWNERS = "n.litkg_id IS NULL OR EXISTS { (n)-[e]-() WHERE e.litkg IS NULL }"


@dataclass(frozen=True)
class OwnersGraph:
    """A neighbour is given by its element id or, if it comes from a property, by its name."""

    elements: list[str]  # of the papers, whose order all lists follow
    values: dict[str, list[str]]  # by the names in `PAPER_PROPERTIES`
    neighbours: dict[str, list[list[str]]]  # by key in the settings, with "citation"
    names: dict[str, dict[str, str]]  # by key in the settings: the name of each neighbour


def _text(variable: str, name: str | None) -> str:
    return f"coalesce(toStringOrNull({variable}.{quoted(name)}), '')" if name else "''"


def _pattern(part: Neighbours) -> str:
    return f"(p){path_cypher(str(part.path))}(n:{quoted(str(part.label))})"


def read_owners_graph(read: Execute, graph: ExistingGraph) -> OwnersGraph:
    lists = {
        key: f"p.{quoted(part.property)}" if part.property else _elements(_pattern(part))
        for key, part in graph.neighbours.items()
    }
    if graph.citation:
        lists["citation"] = _elements(f"(p){path_cypher(graph.citation.path)}(n)")
    texts = [_text("p", getattr(graph.paper, name)) for name in PAPER_PROPERTIES]
    found = _in_pages(read, "p", graph.paper.label, "true", [*texts, *lists.values()])
    # `check_mapping` refuses missing and repeated keys. One may turn up after it, while the owner writes.
    by_key = {row[1]: row for row in found if row[1]}
    rows = [by_key[key] for key in sorted(by_key)]
    elements, *columns = ([row[place] for row in rows] for place in range(1 + len(texts) + len(lists)))
    neighbours, names = dict(zip(lists, columns[len(texts) :], strict=True)), {}
    for key, part in graph.neighbours.items():
        if part.property:
            neighbours[key] = _items(neighbours[key])
            names[key] = {name: name for own in neighbours[key] for name in own}
        else:
            names[key] = dict(_in_pages(read, "n", str(part.label), _OWNERS, [_text("n", part.name)]))
            # Neo4j gives edges in no fixed order, and a new order must not pass for a change.
            neighbours[key] = list(map(sorted, neighbours[key]))
    return OwnersGraph(elements, dict(zip(PAPER_PROPERTIES, columns, strict=False)), neighbours, names)


def _in_pages(read: Execute, variable: str, label: str, condition: str, values: list[str]) -> list[Any]:
    """Each node's element id and values. A page travels as one record, since the driver's cost is mostly per record."""
    match = f"MATCH ({variable}:{quoted(label)})"
    pages = read(f"{match} RETURN count(*)", {})[1][0][0] // _PAGE + 1
    cypher = (
        f"{match} WHERE id({variable}) % $pages = $page AND ({condition}) "
        f"RETURN collect([elementId({variable}), {', '.join(values)}])"
    )
    with ThreadPoolExecutor(2) as pool:  # the server gathers one page while the driver unpacks another
        found = pool.map(lambda page: read(cypher, {"pages": pages, "page": page})[1][0][0], range(pages))
        return [row for rows in found for row in rows]


def _elements(pattern: str) -> str:
    return f"COLLECT {{ MATCH {pattern} RETURN elementId(n) }}"


def _items(column: list[Any]) -> list[list[str]]:
    """Joined strings are split as a file's would be."""
    mark = choose_mark([[value] for value in column if value and isinstance(value, str)])

    def split(value: Any) -> list[str]:
        if isinstance(value, list):
            return [text for item in value if (text := str(item).strip())]
        texts = ["" if value is None else str(value)]
        return sure_items(texts if mark == ";" or is_list(texts) else MARKS[mark].split(texts[0]))

    return list(map(split, column))


def check_mapping(read: Execute, graph: ExistingGraph) -> None:
    """Refuse a mapping with a part that matches nothing, and papers whose keys do not tell them apart."""

    def first(cypher: str) -> Any:
        return next((row[0] for row in read(f"{cypher} LIMIT 1", {})[1]), None)

    papers, paper = f"MATCH (p:{quoted(graph.paper.label)})", graph.paper
    if first(f"{papers} RETURN 1") is None:
        labels = [row[0] for row in read("CALL db.labels() YIELD label RETURN label ORDER BY label LIMIT 20", {})[1]]
        raise _refusal("paper", f"no node has the label {paper.label!r}. The labels are: {', '.join(labels) or 'none'}")
    properties = {("paper", name) for name in (getattr(paper, field) for field in PAPER_PROPERTIES) if name}
    properties |= {(key, part.property) for key, part in graph.neighbours.items() if part.property}
    for key, name in sorted(properties):
        if first(f"{papers} WHERE p.{quoted(name)} IS NOT NULL RETURN 1") is None:
            has = ", ".join(sorted(first(f"{papers} RETURN keys(p)")))
            raise _refusal(key, f"no {paper.label} has the property {name!r}. One has: {has}")
    own_key, title = _text("p", paper.key), _text("p", paper.title)
    if example := first(f"{papers} WHERE {own_key} = '' RETURN [{title}, elementId(p)]"):
        raise _refusal("paper", f"a paper has no {paper.key!r}, such as {example[0]!r} (element {example[1]})")
    if example := first(f"{papers} WITH {own_key} AS key, count(*) AS n WHERE n > 1 RETURN [key, n]"):
        raise _refusal("paper", f"{paper.key!r} is repeated: {example[1]} papers have {example[0]!r}")
    paths = {key: (_pattern(part), part.name) for key, part in graph.neighbours.items() if part.path}
    if graph.citation:
        paths["citation"] = f"(p){path_cypher(graph.citation.path)}(n)", None
    for key, (pattern, name) in paths.items():
        if (has := first(f"{papers} MATCH {pattern} RETURN keys(n)")) is None:
            step = "CASE startNode(e) WHEN p THEN '-[:' + type(e) + ']->' ELSE '<-[:' + type(e) + ']-' END"
            steps = f"{papers} WITH p LIMIT 100 MATCH (p)-[e]-(n) RETURN DISTINCT {step} + '(:' + labels(n)[0] + ')'"
            found = ", ".join(sorted(str(row[0]) for row in read(steps, {})[1])) or "no edges"
            raise _refusal(key, f"no {paper.label} has the path {pattern}. Papers have: {found}")
        if name and first(f"{papers} MATCH {pattern} WHERE {_text('n', name)} <> '' RETURN 1") is None:
            raise _refusal(key, f"no node on this path has the property {name!r}. One has: {', '.join(sorted(has))}")


def _refusal(key: str, cause: str) -> InputError:
    path = settings_file()
    lines = path.read_text(encoding="utf-8-sig").splitlines() if path else []
    starts = re.compile(rf"\s*\[?(?:existing\.)?{key}\s*[=.\]]")
    place = next((f"{path}, line {number}: " for number, line in enumerate(lines, 1) if starts.match(line)), "")
    return InputError(f"{place}existing.{key}: {cause}")

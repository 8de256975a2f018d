"""Guesses the setting `[existing]` from the names and the shape of a graph."""

import re
from collections import Counter
from typing import Any

from litkg.errors import InputError
from litkg.existing import ExistingGraph, quoted
from litkg.store.backend import Execute

_SAMPLE = 300  # nodes of a label
_HINTS = {
    "paper": r"paper|article|publication|^works?$|document|record|论文|文献|文章",
    "keyword": r"key.?word|^tags?$|^terms?$|topic|关键[词字]|主题词",
    "author": r"author(?!ship)|person|researcher|creator|scholar|作者|学者|人员",
    "institution": r"institut|organi[sz]ation|^orgs?$|affiliation|universit|机构|单位",
    "class": r"class|categor|subject|field|分类|学科",
    "citation": r"cit(?:e|ation)|referenc|引用|引文|参考",
    "key": r"(?:^|[_ ])(?:id|key|no|uid)$|[a-z]id$|编号|序号",
    "title": r"title|标题|题名|篇名|题目",
    "abstract": r"abstract|summary|摘要",
    "year": r"year|date|年|时间|日期",
    "venue": r"venue|journal|期刊|来源",
    "doi": r"^doi$",
    "name": r"name|label|text|term|word|value|code|名|词|字",
}


def _fits(role: str, name: str) -> bool:
    return any(re.search(_HINTS[role], form, re.IGNORECASE) for form in (name, name.replace(" ", "")))


def _first(role: str, names: list[str]) -> str | None:
    return next((name for name in names if _fits(role, name)), None)


def _spelt(name: str) -> str:
    return name if re.fullmatch(r"\w+", name) else quoted(name)


def propose(read: Execute) -> ExistingGraph:
    """Nothing is written. Roles that no name suggests are left out."""

    def column(cypher: str) -> list[Any]:
        return [row[0] for row in read(cypher, {})[1]]

    labels = [label for label in column("CALL db.labels()") if not label.startswith("Litkg") and "\\" not in label]
    counts = {label: column(f"MATCH (n:{quoted(label)}) RETURN count(n)")[0] for label in labels}
    labels = sorted(filter(counts.get, labels), key=lambda label: (-counts[label], label))
    properties = {}
    for label in labels:
        seen = Counter(column(f"MATCH (n:{quoted(label)}) WITH n LIMIT {_SAMPLE} UNWIND keys(n) AS name RETURN name"))
        properties[label] = sorted(seen, key=lambda name: (-seen[name], len(name), name))
    titled = [label for label in labels if _first("title", properties[label])]
    if not (label := _first("paper", titled) or _first("paper", labels) or next(iter(titled), "")):
        raise _no_guess("holds papers", labels)
    own, papers = properties[label], f"MATCH (p:{quoted(label)})"
    paper = {role: name for role in ("title", "abstract", "year", "venue", "doi") if (name := _first(role, own))}
    candidates = sorted(own, key=lambda name: (not _fits("key", name), name in paper.values()))
    distinct = (n for n in candidates if column(f"{papers} RETURN count(DISTINCT p.{quoted(n)})") == [counts[label]])
    if not (key := next(distinct, None)) or not (title := paper.get("title") or _first("name", own)):
        raise _no_guess(f"is the title, or a key that differs for each {label}", own)
    mapping: dict[str, Any] = {"paper": {"label": label, "key": key, "title": title, **paper}}
    paths = _paths(read, label)
    for role in ("keyword", "author", "institution", "class"):
        for path, other in ((path, other) for path, other in paths if other != label and _fits(role, other)):
            if names := properties.get(other):
                mapping.setdefault(role, {"label": other, "name": _first("name", names) or names[0], "path": path})
        if name := _first(role, own):
            mapping.setdefault(role, {"property": name})
    if cites := _first("citation", [path for path, _ in paths if "(" not in path and path.endswith(">")]):
        mapping["citation"] = {"path": cites}
    if "keyword" not in mapping:
        raise _no_guess("holds keywords", [*labels, *own])
    return ExistingGraph.model_validate(mapping)


def _paths(read: Execute, label: str) -> list[tuple[str, str]]:
    """Paths from some papers with the labels at their ends: the commonest of one step, then those of two."""

    def step(kind: str, forward: bool) -> str:
        return f"-[:{_spelt(kind)}]->" if forward else f"<-[:{_spelt(kind)}]-"

    start = f"MATCH (p:{quoted(label)}) WITH p LIMIT {_SAMPLE} MATCH (p)-[e]-(m) WHERE e.litkg IS NULL"
    near = f"{start} UNWIND labels(m) AS label RETURN type(e), startNode(e) = p, label, count(*) AS n ORDER BY n DESC"
    far = (
        f"{start} AND NOT m:{quoted(label)} CALL (m, e) {{ MATCH (m)-[f]-(o) WHERE f <> e RETURN f, o LIMIT 20 }} "
        f"WITH * WHERE f.litkg IS NULL AND NOT o:{quoted(label)} AND size(labels(m)) > 0 UNWIND labels(o) AS label "
        "RETURN type(e), startNode(e) = p, labels(m)[0], type(f), startNode(f) = m, label, count(*) AS n "
        "ORDER BY n DESC"
    )
    return [(step(*row[:2]), row[2]) for row in map(tuple, read(near, {})[1])] + [
        (f"{step(*row[:2])}(:{_spelt(row[2])}){step(*row[3:5])}", row[5]) for row in map(tuple, read(far, {})[1])
    ]


def _no_guess(what: str, names: list[str]) -> InputError:
    listed = ", ".join(names[:30]) or "none"
    return InputError(f"cannot tell which of these {what}: {listed}. Write [existing] as docs/existing.md shows")

"""Narrowing facts to some of their papers."""

import pandas as pd

from litkg.errors import InputError
from litkg.export.subset import Subset
from litkg.facts import Facts, among
from litkg.text.spelling import keyword_key


def select(facts: Facts, subset: Subset | None) -> Facts:
    if not subset:
        return facts
    ids = facts.papers["id"]
    chosen = pd.Series(True, index=ids.index)
    if subset.years:
        chosen &= facts.papers["year"].between(*subset.year_range()).fillna(False)
    if subset.classes:
        concepts = _under(subset.classes, facts.concepts, facts.subclass_of, "class")
        chosen &= among(ids, facts.instance_of["paper"][facts.instance_of["concept"].isin(concepts)])
    if subset.institutions:
        institutions = _under(subset.institutions, facts.institutions, facts.part_of, "institution")
        chosen &= among(ids, facts.published["paper"][facts.published["institution"].isin(institutions)])
    if not chosen.any():
        raise InputError(f"no paper is in the subset {subset}")
    return only_papers(facts, ids[chosen])


def only_papers(facts: Facts, ids: "pd.Series[str]") -> Facts:
    """These papers, their edges, and the nodes that those reach."""

    def having(table: pd.DataFrame, column: str, values: "pd.Series[str]") -> pd.DataFrame:
        return table[among(table[column], values)].reset_index(drop=True)

    kinds = ("has_keyword", "rejected_keyword", "published", "wrote", "instance_of", "cites")
    edges = {kind: having(getattr(facts, kind), "paper", ids) for kind in kinds}
    institutions = _reached(set(edges["published"]["institution"]), facts.part_of, "child", "parent")
    concepts = _reached(set(edges["instance_of"]["concept"]), facts.subclass_of, "child", "parent")
    return Facts(
        papers=having(facts.papers, "id", ids),
        keywords=having(facts.keywords, "id", edges["has_keyword"]["keyword"]),
        authors=having(facts.authors, "id", edges["wrote"]["author"]),
        institutions=having(facts.institutions, "id", institutions),
        part_of=having(facts.part_of, "child", institutions),
        concepts=having(facts.concepts, "id", concepts),
        subclass_of=having(facts.subclass_of, "child", concepts),
        thesaurus=facts.thesaurus,
        **edges,
    )


def _under(names: tuple[str, ...], nodes: pd.DataFrame, hierarchy: pd.DataFrame, noun: str) -> "pd.Series[str]":
    keys = nodes["name"].map(keyword_key)
    roots: set[str] = set()
    for name in names:
        named = (nodes["id"] == name) | (keys == keyword_key(name))
        if "code" in nodes:  # the name of G25 is 图书馆学、图书馆事业
            named |= ("、" + nodes["name"] + "、").str.contains(f"、{name.strip()}、", regex=False)
        if "code" in nodes and (coded := nodes["code"] == name.strip().upper()).any():
            named = coded
        if not name.strip() or not named.any():
            raise InputError(f"no {noun} is called {name!r}")
        roots.update(nodes["id"][named])
    return _reached(roots, hierarchy, "parent", "child")


def _reached(start: set[str], edges: pd.DataFrame, source: str, target: str) -> "pd.Series[str]":
    found, frontier = set(start), start
    while frontier := set(edges[target][edges[source].isin(frontier)]) - found:
        found |= frontier
    return pd.Series(sorted(found), dtype="str")

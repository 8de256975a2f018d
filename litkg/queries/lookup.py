"""Finding the node that a user names, and saying what comes nearest when there is none."""

import re
from collections.abc import Callable, Sequence

from litkg.errors import InputError
from litkg.queries.catalogue import named_query
from litkg.queries.title_search import MAX_CHARACTERS, search_parameters
from litkg.store.backend import Row
from litkg.store.graph import Store
from litkg.store.records import current_ids
from litkg.text.spelling import keyword_id, keyword_key

SUGGESTIONS = 5
_DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|doi:\s*)?(10\.\d+/\S+)", re.IGNORECASE)


def find_keyword(store: Store, text: str) -> str:
    if found := _by_id(store, "Keyword", text):
        return found
    key = keyword_key(text)
    key = (store.state("thesaurus") or {}).get(key, key)
    if not key and keyword_key(text):
        raise InputError(f"the thesaurus drops the keyword {text!r}")
    if found := _by_id(store, "Keyword", keyword_id(key)):
        return found
    return _by_name(store, "Keyword", text, keyword_key)


def find_institution(store: Store, text: str, key: Callable[[str], str]) -> str:
    """`key` gives the form that the spellings of an institution share."""
    return _by_id(store, "Institution", text) or _by_name(store, "Institution", text, key)


def find_class(store: Store, text: str) -> str:
    found = store.nodes("Concept", [text], []) or _with(store, "Concept", "code", text.upper())
    if found:
        return str(found[0]["id"])
    # G25 is 图书馆学、图书馆事业, and its subclass G250 is 图书馆学. That name means the wider of them.
    nodes, wanted = store.nodes("Concept", properties=["code", "name"]), keyword_key(text)
    named = [node for node in nodes if node["code"] and wanted in map(keyword_key, (node["name"] or "").split("、"))]
    widest = min(named, key=lambda node: len(node["code"]), default=None)
    if widest and all(node["code"].startswith(widest["code"]) for node in named):
        return str(widest["id"])
    return _by_name(store, "Concept", text, keyword_key)


def find_paper(store: Store, text: str) -> str:
    if found := _by_id(store, "Paper", text):
        return found
    if by_key := store.nodes("Paper", [store.schema.nodes["Paper"].prefix + text], []):  # of an attached graph
        return str(by_key[0]["id"])
    doi = _DOI.fullmatch(text)
    if doi and (papers := _with(store, "Paper", "doi", doi[1].lower())):
        return str(papers[0]["id"])
    words = " ".join(re.findall(r"[^\W_]+(?:[.:'’][^\W_]+)*", text))[:MAX_CHARACTERS]
    parameters = search_parameters(words) | {"limit": 200, "min_probability": 1.0}
    hits = store.read(named_query("search", store.kind).cypher, parameters)
    papers = [{"id": hit["paper_id"], "name": hit["title"], "year": hit["year"]} for hit in hits]
    if same := [paper for paper in papers if keyword_key(paper["name"]) == keyword_key(text)]:
        return _only(same, "paper", text)
    nearest = [f"{paper['name']} ({paper['id']})" for paper in papers[:SUGGESTIONS]]
    raise InputError(f"no paper has the id, DOI or title {text!r}{_suggesting(nearest)}")


def nearest_names(text: str, names: Sequence[str]) -> list[str]:
    from rapidfuzz import fuzz, process

    found = process.extract(text, names, scorer=fuzz.ratio, processor=str.casefold, limit=SUGGESTIONS, score_cutoff=50)
    longer = sorted((name for name in names if text.casefold() in name.casefold()), key=len)
    return list(dict.fromkeys([*longer[:2], *(name for name, _, _ in found), *longer]))[:SUGGESTIONS]


def _by_id(store: Store, label: str, text: str) -> str | None:
    return current_ids(store, label, [text]).get(text) if text.startswith(store.schema.nodes[label].prefix) else None


def _with(store: Store, label: str, name: str, value: str) -> list[Row]:
    cypher = (
        f"MATCH (n:{label} {{{name}: $value}}) WHERE {store.schema.owned('n', label)} RETURN n.id AS id ORDER BY id"
    )
    return store.read(cypher, {"value": value})


def _by_name(store: Store, label: str, text: str, key: Callable[[str], str]) -> str:
    noun = "class" if label == "Concept" else label.lower()
    if same := _with(store, label, "name", text):
        return _only(same, noun, text)
    nodes = sorted((node for node in store.nodes(label, properties=["name"]) if node["name"]), key=lambda n: n["id"])
    wanted = key(text)
    if same := [node for node in nodes if key(node["name"]) == wanted]:
        return _only(same, noun, text)
    raise InputError(f"no {noun} is called {text!r}{_suggesting(nearest_names(text, [n['name'] for n in nodes]))}")


def _only(nodes: list[Row], noun: str, text: str) -> str:
    if len(nodes) == 1:
        return str(nodes[0]["id"])
    choices = ", ".join(node["id"] + (f" ({node['year']})" if node.get("year") else "") for node in nodes[:10])
    raise InputError(f"more than one {noun} is called {text!r}: give one of the ids {choices}")


def _suggesting(names: list[str]) -> str:
    return f"; the nearest are: {'; '.join(names)}" if names else ""

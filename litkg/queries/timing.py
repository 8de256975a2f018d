"""Timing the named queries, with parameters that a graph's users would give."""

import time
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, islice
from typing import Any

from litkg.queries.catalogue import NamedQuery
from litkg.queries.parameters import cypher_parameters
from litkg.store.backend import Parameters, Result
from litkg.store.graph import Store

Ask = Callable[[str, Parameters], Result]
Subjects = Mapping[str, Sequence[Mapping[str, Any]]]  # for each kind of subject, the parameters that name some

# Ids are hashes, so the first papers by id are a random sample that is the same every time.
_PAPERS = "MATCH (p:Paper) WHERE p.id STARTS WITH 'lkp_' WITH p ORDER BY p.id LIMIT $count"
_HUB_PAPERS = 1_000
_NEIGHBOURS = {
    "keyword": "(p)-[:HAS_KEYWORD]->(n:Keyword)",
    "institution": "(p)<-[:PUBLISHED]-(n:Institution)",
    "class": "(p)-[:INSTANCE_OF]->(n:Concept)",
}


def sample_subjects(store: Store, count: int, kinds: set[str], with_hubs: bool = True) -> Subjects:
    """The ten largest hubs, then random papers' neighbours, each once while there are others."""
    papers = store.read(f"{_PAPERS} RETURN p.id AS id ORDER BY id", {"count": count})
    subjects: dict[str, list[dict[str, Any]]] = {"paper": [{"paper": paper["id"]} for paper in papers]}
    for kind, pattern in _NEIGHBOURS.items():
        if kind in kinds:
            nodes = _sample(store, pattern, count, with_hubs)
            subjects[kind] = [{kind: node["id"]} for node in nodes]
            if kind == "keyword":
                names = [node["name"] or "" for node in nodes]
                subjects["text"] = [{"text": name} for name in names if any(map(str.isalnum, name))]
    return subjects


def _sample(store: Store, pattern: str, count: int, with_hubs: bool) -> list[dict[str, Any]]:
    any_paper, hubs = pattern.replace("(p)", "()"), []
    usual = store.read(
        f"{_PAPERS} MATCH {pattern} WHERE n.id STARTS WITH 'lk' RETURN p.id AS paper, n.id AS id, n.name AS name "
        "ORDER BY paper, id",
        {"count": 3 * count},
    )
    sizes = f"MATCH {any_paper} WITH n, count(*) AS papers WHERE n.id STARTS WITH 'lk'"
    largest = "RETURN n.id AS id, n.name AS name, papers ORDER BY papers DESC, id"
    if with_hubs:
        hubs = store.read(f"{sizes} {largest} LIMIT $count", {"count": min(max(count // 10, 1), 10)})
    else:
        large = {node["id"] for node in store.read(f"{sizes} AND papers > {_HUB_PAPERS} {largest}")}
        usual = [node for node in usual if node["id"] not in large]
    return list(islice(cycle({node["id"]: node for node in hubs + usual}.values()), count))


def time_query(ask: Ask, query: NamedQuery, subjects: Subjects, warm_up: int) -> list[float]:
    """Milliseconds for each subject until the rows are there, with the look-up of a keyword's topic."""

    def answer(cypher: str, subject: Parameters) -> Result:
        return ask(cypher, cypher_parameters(ask, query, subject))

    return time_calls(answer, query.cypher, subjects.get(query.subject, []), warm_up)


def time_calls(ask: Ask, cypher: str, calls: Sequence[Parameters], warm_up: int) -> list[float]:
    for parameters in islice(cycle(calls), warm_up):
        ask(cypher, parameters)
    times = []
    for parameters in calls:
        start = time.perf_counter()
        ask(cypher, parameters)
        times.append((time.perf_counter() - start) * 1000)
    return times


def percentile(times: Sequence[float], percent: int) -> float:
    """By nearest rank: the smallest time that at least this share of the times do not exceed."""
    return round(sorted(times)[-(-len(times) * percent // 100) - 1], 2)

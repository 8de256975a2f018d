"""Latency of the named queries on a corpus with 100,000 predicted edges, on Neo4j and on the embedded store.

    python -m benchmarks.queries DATA_FOLDER [--corpus en_social] [--samples 500] [--sweep]

The edges are the default model's surest to stored keywords. The exit status is 1 if Neo4j misses a target.
"""

import argparse
import re
import statistics
import tempfile
from pathlib import Path

from litkg import api
from litkg.commands.latency import surest_edges
from litkg.queries.catalogue import LOOKUPS, NAMES, named_query
from litkg.queries.parameters import cypher_parameters
from litkg.queries.timing import sample_subjects, time_calls
from litkg.settings import Settings
from litkg.store import open_store
from tests.neo4j_server import Neo4jServer

LOOKUP_MS, AGGREGATE_MS, SLOWDOWN = 3, 10, 1.2
# Operators that read every node or edge of a kind. A range of ids that start with litkg's prefix is all of them too.
SCANS = re.compile("Scan|SeekByRange")
# What people ask who never look at a prediction.
ON_FACTS = [
    ("keyword", "MATCH (:Keyword {id: $keyword})<-[:HAS_KEYWORD]-(p:Paper) RETURN p.title LIMIT 20"),
    ("paper", "MATCH (:Paper {id: $paper})-[:HAS_KEYWORD]->(k:Keyword) RETURN k.name"),
    ("paper", "MATCH (:Paper {id: $paper})<-[:WROTE]-(a:Author) RETURN a.name"),
    (
        "keyword",
        "MATCH (:Keyword {id: $keyword})<-[:HAS_KEYWORD]-(:Paper)<-[:PUBLISHED]-(i:Institution) "
        "RETURN i.name, count(*) AS papers ORDER BY papers DESC LIMIT 20",
    ),
    (
        "institution",
        "MATCH (:Institution {id: $institution})-[:PUBLISHED]->(:Paper)-[:HAS_KEYWORD]->(k:Keyword) "
        "RETURN k.name, count(*) AS papers ORDER BY papers DESC LIMIT 20",
    ),
]


def median_on_facts(store, subjects, rounds):
    """The best of several rounds."""
    medians = []
    for _ in range(rounds):
        times = [ms for kind, text in ON_FACTS for ms in time_calls(store.backend.read, text, subjects[kind], 0)]
        medians.append(statistics.median(times))
    return min(medians)


def operators(plan):
    yield plan["operatorType"].partition("@")[0]
    for child in plan.get("children", []):
        yield from operators(child)


def scanning_queries(server, settings, subjects):
    found = {}
    with server.driver() as driver, driver.session() as session, open_store(settings) as store:
        for name in NAMES:
            query = named_query(name, "neo4j")
            plan = (
                session.run(
                    f"EXPLAIN {query.cypher}", cypher_parameters(store.fetch, query, subjects[query.subject][0])
                )
                .consume()
                .plan
            )
            if scans := sorted(set(filter(SCANS.search, operators(plan)))):
                found[name] = scans
    return found


def answers(store, subjects):
    """The rows for the hubs and ten more subjects.

    A search that fills its limit may differ between stores. So may authors' ids, which break ties among them.
    """
    queries = [named_query(name, store.kind) for name in NAMES if name != "search"]
    found = {
        q.name: [store.read(q.cypher, cypher_parameters(store.fetch, q, each)) for each in subjects[q.subject][:20]]
        for q in queries
    }
    return found | {"topic-authors": [[row["papers"] for row in rows] for rows in found["topic-authors"]]}


def measure(settings, edges, samples):
    with open_store(settings, write=True) as store:
        rounds = 10 if store.kind == "neo4j" else 2
        subjects = sample_subjects(store, samples, {"keyword", "institution", "class"})
        if store.kind == "neo4j":  # Java compiles what is used, and that must not pass for an effect of the edges.
            median_on_facts(store, subjects, 2 * rounds)
        before = median_on_facts(store, subjects, rounds)
        # Paper by paper, as publish writes them.
        store.write(lambda tx: tx.create_edges("PREDICTED_KEYWORD", sorted(edges, key=lambda edge: edge["start"])))
        after = median_on_facts(store, subjects, rounds)
        rows = answers(store, subjects)
    if store.kind == "neo4j":  # a server in use has long since compiled its code
        for _ in range(2):
            api.latency(samples=samples, settings=settings)
    latency = api.latency(samples=samples, settings=settings)
    print("", store.kind, *latency.lines(), sep="\n")
    print(f"Median query on facts: {before:.2f} ms without them, {after:.2f} ms with them: {after / before:.2f} times")
    return latency, after / before, subjects, rows


def misses(latency, slowdown):
    for name, times in latency.queries.items():
        if times.p95 > (target := LOOKUP_MS if name in LOOKUPS else AGGREGATE_MS):
            yield f"{name}: p95 is {times.p95} ms, above {target}"
    if slowdown > SLOWDOWN:
        yield f"queries on facts take {slowdown:.2f} times as long, above {SLOWDOWN}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--corpus", default="en_social")
    parser.add_argument("--edges", type=int, default=100_000)
    parser.add_argument("--samples", type=int, default=500)
    parser.add_argument("--sweep", action="store_true", help="also run `litkg latency --sweep` on Neo4j")
    arguments = parser.parse_args()
    corpus = arguments.data / "corpora" / f"{arguments.corpus}.csv.xz"
    with tempfile.TemporaryDirectory() as folder:
        embedded = Settings(home=Path(folder, "embedded"), neo4j_uri=None)
        api.ingest(corpus, settings=embedded)
        with open_store(embedded) as store:
            edges = surest_edges(store, embedded.model, arguments.edges)
        *_, embedded_rows = measure(embedded, edges, arguments.samples)
        with Neo4jServer(Path(folder, "neo4j"), small=False) as server:
            login = {"neo4j_uri": server.uri, "neo4j_username": "neo4j", "neo4j_password": server.password}
            settings = Settings(home=Path(folder, "home"), neo4j_database=None, **login)
            api.ingest(corpus, settings=settings)
            latency, slowdown, subjects, rows = measure(settings, edges, arguments.samples)
            problems = [*misses(latency, slowdown)]
            problems += [
                f"{name}: its plan has {scans}" for name, scans in scanning_queries(server, settings, subjects).items()
            ]
            problems += [f"{name}: the stores give other rows" for name in rows if rows[name] != embedded_rows[name]]
            if arguments.sweep:
                print("", *api.latency_sweep(samples=min(arguments.samples, 200), settings=settings).lines(), sep="\n")
    print(
        "", *problems or ["Every target is met, no plan scans all nodes, and the stores give the same rows."], sep="\n"
    )
    raise SystemExit(bool(problems))


if __name__ == "__main__":
    main()

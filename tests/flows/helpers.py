import pandas as pd

from litkg.example import PAPERS
from litkg.ingest.sync.decisions import Decision, record_decisions
from litkg.settings import Settings
from litkg.store import open_store

FIRST = 400  # papers of the example that the published run has seen


def write_papers(path, start, stop):
    """Some of the example's papers, without their classes, which would double the time of training."""
    papers = pd.read_csv(PAPERS, dtype=str).drop(columns="分类号")
    path.parent.mkdir(parents=True, exist_ok=True)
    papers[start:stop].to_csv(path, index=False)
    return path


def quick(settings, **nightly):
    """A small model, and no waiting."""
    return Settings(
        home=settings.home,
        inbox=settings.home.parent / "inbox",
        neo4j_uri=settings.neo4j_uri,
        neo4j_password=settings.neo4j_password,
        model={"width": 16, "max_epochs": 1, "device": "cpu"},
        nightly={"settle_seconds": 0, "retry_seconds": [], **nightly},
    )


def graph_of(settings):
    """litkg's nodes and edges, without the ids of runs."""
    with open_store(settings) as store:
        graph = {
            kind: store.edges(kind)
            if kind.isupper()
            else store.nodes(kind, properties=["title" if kind == "Paper" else "name"])
            for kind in store.counts()
        }
    return {
        kind: sorted(sorted(pair for pair in row.items() if pair[0] != "run") for row in rows)
        for kind, rows in graph.items()
    }


def decide_two(settings):
    """Accept one published prediction and reject another."""
    with open_store(settings, write=True) as store:
        good, bad = store.read(
            "MATCH (p:Paper)-[:PREDICTED_KEYWORD]->(k:Keyword) RETURN p.id AS paper, k.name AS name "
            "ORDER BY paper, name LIMIT 2"
        )
        record_decisions(store, [Decision(*good.values(), True), Decision(*bad.values(), False)])
